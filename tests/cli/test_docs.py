"""The commands and the Python of the manual run, and print what it shows."""

import gzip
import json
import re
import shlex
import shutil
import subprocess
from itertools import islice
from pathlib import Path

import pytest

from entails.evaluation.rte import find_pairs
from entails.resources.manifest import PIPELINE
from entails.resources.packages import package_folder

ROOT = Path(__file__).parents[2]
PATHS = [*sorted(ROOT.glob("*.md")), ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in PATHS}
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
PARTS = {
    "sh": lambda block: block.replace("\\\n", "").splitlines(),
    "console": lambda block: re.split(r"^\$ ", block, flags=re.MULTILINE),
    "python": lambda block: [block],
}
NOT_RUN = {
    r"^(pip|apt-get) install ": "it installs",
    r"^make ": "it installs",
    r"^entails setup --(from|conda-forge)": "it fetches data from elsewhere",
    r"^python fitting/": "it needs PyTorch to be installed",
    r" --ray ": "it needs a cluster; tests/batch starts one",
    r"^entails (serve|mcp)\b": "it waits for clients; tests/web and tests/test_mcp.py start it",
    r"^curl ": "tests/web/test_manual.py sends it to a server",
    r"\bfrom mcp import ": "tests/test_mcp.py runs it",
}


def blocks(language):
    """What is to be run of each distinct block, with its page and line as the test's id."""
    found = {
        block[2]: f"{name}:{len(page[: block.end(1)].splitlines())}"
        for name, page in PAGES.items()
        for block in FENCE.finditer(page)
        if block[1] == language
    }
    return [pytest.param(run, id=place) for text, place in found.items() if (run := to_run(PARTS[language](text)))]


def to_run(parts):
    return [part for part in parts if part.strip() and not any(re.search(pattern, part) for pattern in NOT_RUN)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """Small files under the names that the commands use."""
    fact, cause = "The ferry carries 300 passengers.", "The harvest failed because the drought was long."
    sets = {
        name: [
            {"id": pair.id, "text": pair.text, "hypothesis": pair.hypothesis, "label": pair.label, "task": pair.task}
            for pair in islice(find_pairs(name), 0, 400, 25)
        ]
        for name in ("rte1-dev", "rte2-dev", "rte3-dev", "rte3-test")  # a file is taken in place of the set of its name
    }
    claims = [{"text": fact, "label": "supported"}, {"text": fact.replace("300", "500"), "label": "contradicted"}]
    key = "bank%1:17:01::"
    bank = f'<s><wf pos="NN" lemma="bank" lexsn="{key[5:]}">bank</wf></s>'
    texts = {
        **dict.fromkeys(("summary.md", "today.html"), fact),
        **{f"{name}/ferry.txt": f"{fact} {cause}" for name in ("docs", "reports", "archive", "news")},
        **{name: lines(pairs) for name, pairs in sets.items()},
        "corpus.txt": cause,
        "today.jsonl": lines([{"id": "monday", "text": fact}]),
        "cases.jsonl": lines({"id": str(n), "sources": [fact], "claims": claims} for n in range(10)),
        "pairs.csv": "text,hypothesis,label\n"
        + "".join(f"{n} red boats sail.,Boats sail.,yes\n{n} red boats sail.,Cars rust.,no\n" for n in range(5)),
        "ALL.data.xml": '<corpus><sentence><instance id="1" pos="NOUN">bank</instance></sentence></corpus>',
        "sample.xml": '<lexelt item="bank.n"><instance id="1"><context><head>bank</head></context></instance></lexelt>',
        **{f"br-a0{n}.xml": f"<contextfile><context>{bank}</context></contextfile>" for n in (1, 2)},
        **dict.fromkeys(("ALL.gold.key.txt", "sample.key", "other.key"), f"1 {key}\n"),
    }
    folder = tmp_path_factory.mktemp("manual")
    for name, text in texts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "big.txt.gz").write_bytes(gzip.compress(b"The well ran dry because of the drought."))
    for name in ("checklist.csv", "feed.jsonl"):
        shutil.copy(ROOT / "examples" / name, folder)
    shutil.copy(ROOT / "src/entails/judges/shipped/sagan.json", folder / "mine.json")
    shutil.copytree(ROOT / "examples/leases", folder / "contracts")
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "en_core_web_sm").symlink_to(package_folder(PIPELINE))  # spaCy loads a folder as it does a package
    return folder


@pytest.fixture
def folder(originals, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(originals, tmp_path / "work", symlinks=True))


@pytest.fixture
def shell(run, folder):
    """Run a line that calls entails, perhaps at the end of a pipe, and return what it prints."""

    def shell(line):
        piped, _, command = line.rpartition(" | ")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "entails", "run this line, or give the reason in NOT_RUN"
        done = run(*arguments, stdin=subprocess.check_output(shlex.split(piped), text=True) if piped else "")
        assert done.status == int(line.partition("# exits with ")[2] or 0), f"{line}\n{done.err}"
        written = re.findall(r"--(?:output|chart) (\S+)", command)
        assert all(Path(name).stat().st_size for name in written) if written else done.out
        return done.out

    return shell


def without_scores(output):
    """Scores differ a little from one processor to another."""
    return re.sub(r"\b[01]\.\d+", "#", output)


@pytest.mark.parametrize("page", PAGES)
def test_a_block_is_run_or_is_no_code(page):
    assert {language for language, _ in FENCE.findall(PAGES[page])} <= {*PARTS, "json", "text"}


@pytest.mark.parametrize("block", blocks("console"))
def test_a_command_prints_what_the_page_shows(shell, block):
    for line, _, shown in (part.partition("\n") for part in block):
        assert without_scores(shell(line)) == without_scores(shown)


@pytest.mark.parametrize("block", blocks("sh"))
def test_the_commands_of_a_block_run(shell, block):
    for line in block:
        shell(line)


@pytest.mark.parametrize("line", to_run(re.findall(r"(?<=[|,] `)entails [^`]+", PAGES["README.md"])))
def test_a_command_in_the_table_of_uses_runs(shell, line):
    shell(line)


@pytest.mark.parametrize("block", blocks("python"))
def test_the_assertions_of_a_script_hold(folder, block):
    [script] = block
    assert "assert" in script
    exec(script, {"__name__": "__main__"})


def test_a_recipe_is_short():
    assert max(len(recipe.splitlines()) for _, recipe in FENCE.findall(PAGES["docs/recipes.md"])) < 15


@pytest.mark.parametrize("page", PAGES)
def test_a_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", FENCE.sub("", PAGES[page])):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], name
