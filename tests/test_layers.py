"""Imports point one way, in the order of the table in docs/architecture.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "entails"
ROWS = re.findall(r"^\| (`.+?`) \|", (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8"), re.MULTILINE)
LEVEL = {name: level for level, row in enumerate(ROWS) for name in re.findall(r"`(\w+)`", row)}


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("entails."):
            yield node.module.split(".")[1]


def test_no_package_imports_from_a_row_above_it():
    upward = {
        (path.relative_to(SOURCE).as_posix(), other)
        for path in SOURCE.rglob("*.py")
        if not (package := path.relative_to(SOURCE).parts[0].removesuffix(".py")).startswith("__")
        for other in imported_packages(path)
        if LEVEL[other] < LEVEL[package]
    }
    assert upward == {("corpus/results.py", "reports")}  # a result's notebook view


def test_the_default_method_loads_no_heavy_library():
    script = (
        "import sys, entails; entails.check(['A boat left.'], sources=['The ferry left.']); entails.judge('A.', 'B.');"
        "print([m for m in ('torch', 'transformers', 'spacy', 'nltk', 'entails.wordnet') if m in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
