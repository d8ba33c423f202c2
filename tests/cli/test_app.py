import shlex
import subprocess
import sys
from importlib import metadata

import pytest

from entails.judges import JUDGES
from entails.judges.table import METHODS


def test_version(run):
    assert run("--version").out == f"entails {metadata.version('entails')}\n"


def test_no_command_shows_the_commands(run):
    shown = run()
    assert shown.status == 2
    assert {"check", "novel", "pair"} <= set(shown.err.split())


@pytest.mark.parametrize(("command", "methods"), [("check", METHODS), ("novel", METHODS), ("pair", JUDGES)])
def test_help_lists_the_methods_and_the_shared_options(run, command, methods):
    shown = run(command, "--help")
    assert shown.status == 0
    assert all(word in shown.out for word in [*methods, "--model", "--precision", "--format"])


def test_a_process_cleans_up_and_flushes_before_it_ends_with_its_status():
    script = (
        "import atexit; from entails.cli import app; "
        "app.main = lambda: atexit.register(print, 'cleaned up', end='') and 7; app.run()"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout, ended.stderr) == (7, "cleaned up", "")


def test_help_imports_nothing_heavy():
    script = "import sys, entails.cli; entails.cli.main(['check', '--help']); print(*sys.modules, file=sys.stderr)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert not {"numpy", "onnxruntime", "tantivy", "huggingface_hub", "lxml", "rich"} & set(modules)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("chek", "No such command"),
        ("check examples/ferry", "nothing to check"),
        ("check --claim A", "no SOURCE"),
        ("check examples/ferry --claim", "--claim"),
        ("check examples/ferry --claim A --answer examples/answer.txt", "--claim and --answer cannot"),
        ("check examples/ferry --batch examples/cases.jsonl", "own sources"),
        ("check --batch examples/cases.jsonl --each", "own sources"),
        ("check --batch examples/cases.jsonl --question Why?", "own sources"),
        ("check examples/ferry --claim A --column text", "--column"),
        ("check - --answer -", "standard input"),
        ("check examples/ferry --claim A --each --fail-on miscited", "citations are not checked"),
        ("check examples/ferry --claim A --max-rate 0.1", "needs --fail-on"),
        ("check examples/ferry --claim A --fail-on unsupported --max-rate 5", "from 0 to 1"),
        ("check examples/ferry --claim A --fail-on wrong", "not_supported"),
        ("check examples/ferry --claim A --format xml", "jsonl"),
        ("check examples/ferry --claim A --method guess", "neural"),
        ("check examples/ferry --claim A --precision int4", "fp32"),
        ("check examples/ferry --claim A --model examples/leases --format csv", "examples/leases"),
        ("check missing.txt --claim A", "missing.txt"),
        ("check examples/ferry --claims missing.csv", "missing.csv"),
        ("check --batch missing.jsonl --format csv", "missing.jsonl"),
        ("novel examples/follow-up.txt --known examples/ferry --fail-on unsupported", "conflicting"),
        ("pair A", "HYPOTHESIS"),
        ("pair A B --batch examples/pairs.csv", "one or the other"),
        ("pair --batch missing.csv", "missing.csv"),
    ],
)
def test_bad_input_gives_one_message_and_no_results(run, command, message):
    refused = run(*shlex.split(command))
    assert (refused.status, refused.out) == (2, "")
    [line] = refused.err.splitlines()
    assert line.startswith("entails: error: ")
    assert message in line


def test_an_error_does_not_pass_control_characters_on(run):
    assert run("check", "\x1b[2Jmissing\u202e.txt", "--claim", "A").err.removesuffix("\n").isprintable()


def test_a_bug_is_not_mistaken_for_a_failed_gate(run, monkeypatch):
    monkeypatch.setattr("entails.cli.pair.open_display", lambda: 1 / 0)
    failed = run("pair", "A", "B")
    assert failed.status == 2
    assert "unexpected ZeroDivisionError" in failed.err
    monkeypatch.setenv("ENTAILS_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        run("pair", "A", "B")
