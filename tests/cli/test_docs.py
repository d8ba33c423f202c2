"""The commands and the Python in the README and the guide do what those pages show."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = "".join((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/check.md"))
OUTPUTS = dict(re.findall(r"^```console\n\$ entails ([^\n]+)\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL))
SCRIPTS = re.findall(r"^```python\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL)


def without_scores(output):
    """Scores differ a little from one processor to another."""
    return re.sub(r"\b[01]\.\d+", "#", output)


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_command_prints_what_the_page_shows(run, command):
    assert without_scores(run(*shlex.split(command)).out) == without_scores(OUTPUTS[command])


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_the_assertions_of_a_script_hold(script):
    assert "assert " in script
    exec(script, {})
