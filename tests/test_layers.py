"""Imports point one way, in the order of the table in docs/architecture.md."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

from entails.lazy import import_name

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "entails"
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (`.+?`) \|", PAGE.partition("## A claim's way")[0], re.MULTILINE)
LEVEL = {name: level for level, row in enumerate(ROWS) for name in re.findall(r"`(\w+)`", row)}


MODULES = {".".join(path.with_suffix("").parts[len(SOURCE.parts) - 1 :]): path for path in SOURCE.rglob("*.py")}
MODULES = {name.removesuffix(".__init__"): path for name, path in MODULES.items()}
IMPORTS = {
    name: {
        inner if (inner := f"{node.module}.{alias.name}") in MODULES else node.module
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "entails"
        for alias in node.names
    }
    for name, path in MODULES.items()
}
PAPERS = ("judges", "senses", "wordnet", "counts")


def package(module):
    return [*module.split("."), ""][1]


def test_a_package_imports_only_from_the_rows_below_it():
    pairs = {(package(name), package(other)) for name, others in IMPORTS.items() for other in others}
    assert not {(a, b) for a, b in pairs if a not in ("", "__main__", b) and LEVEL[b] <= LEVEL[a]}


def test_there_is_no_circle_of_imports():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_every_name_that_is_imported_late_exists():
    sources = (path.read_text(encoding="utf-8") for path in MODULES.values())
    paths = {path for source in sources for path in re.findall(r'"(entails\.[\w.]+:\w+)"', source)}
    assert len(paths) > 10
    assert all(callable(import_name(path)) for path in paths)


def test_the_default_method_imports_nothing_of_the_papers():
    assert not {package(other) for name in IMPORTS if package(name) == "verify" for other in IMPORTS[name]} & {*PAPERS}


def test_the_page_lists_every_step_of_the_default_method():
    steps = {
        f"entails.{name}" for name in re.findall(r"^\| `([\w.]+)` \|", PAGE.partition("## A claim's way")[2], re.M)
    }
    assert {name for name in MODULES if name.startswith("entails.verify.")} <= steps <= set(MODULES)
    assert len(steps) <= 12


def test_the_default_method_loads_no_heavy_library():
    script = (
        "import sys, entails; entails.check(['A boat left.'], sources=['The ferry left.']); entails.judge('A.', 'B.');"
        f"heavy = ('torch', 'transformers', 'spacy', 'nltk', *(f'entails.{{p}}.' for p in {PAPERS}));"
        "print([m for m in sys.modules if m.startswith(heavy)])"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
        == "['entails.judges.table']\n"
    )
