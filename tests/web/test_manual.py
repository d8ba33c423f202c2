"""The examples in the pages on the report, the server and contributing."""

import json
import re
import shlex
from pathlib import Path

import pytest

from entails.cli import main
from entails.testing import assert_supported

ROOT = Path(__file__).parents[2]
NAMES = ("docs/report.md", "docs/server.md", "CONTRIBUTING.md")
PAGES = "".join((ROOT / name).read_text(encoding="utf-8") for name in NAMES)
SCRIPTS = re.findall(r"^```python\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL)
COMMANDS = re.findall(r"^entails ((?:check|novel) .*?)(?:  # exits with (\d))?$", PAGES, re.MULTILINE)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_the_assertions_of_a_script_hold(script):
    assert "assert" in script
    exec(script, {"__name__": __name__})


@pytest.mark.parametrize(("command", "status"), COMMANDS)
def test_a_command_writes_its_report(command, status):
    assert main(shlex.split(command)) == int(status or 0)
    assert '"quotes"' in Path(command.split()[-1]).read_text(encoding="utf-8")


def test_the_request_gets_the_answer_that_is_shown(api):
    path, body, shown = re.search(r"curl \S+:8000(\S+).*?-d '(.*?)'.*?```json\n(.*?)```", PAGES, re.DOTALL).groups()
    answer = api.post(path, json=json.loads(body)).json()
    without_scores = (re.sub(r"\b[01]\.\d+", "#", json.dumps(value)) for value in (answer, json.loads(shown)))
    assert next(without_scores) == next(without_scores)


@pytest.mark.parametrize("answer", ["", [], "Sorry, I cannot help with that."])
def test_an_answer_without_a_claim_is_not_supported(answer):
    with pytest.raises(AssertionError, match="empty"):
        assert_supported(answer, ["The ferry is back."])
