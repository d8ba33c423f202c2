"""The commands and the Python in the README and the guides do what those pages show."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDES = ("check", "checker", "engine", "methods", "novelty", "senses", "similarity")
PATHS = [ROOT / "README.md", *(ROOT / "docs" / f"{name}.md" for name in GUIDES)]
PAGES = "".join(path.read_text(encoding="utf-8") for path in PATHS)
OUTPUTS = dict(re.findall(r"^```console\n\$ entails ([^\n]+)\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL))
SCRIPTS = re.findall(r"^```python\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL)


def without_scores(output):
    """Scores differ a little from one processor to another."""
    return re.sub(r"\b[01]\.\d+", "#", output)


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_command_prints_what_the_page_shows(run, command):
    assert without_scores(run(*shlex.split(command)).out) == without_scores(OUTPUTS[command])


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_the_assertions_of_a_script_hold(script, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    assert "assert " in script
    exec(script, {})
