import sys
import warnings

import pytest

from entails.cli.display import open_display
from entails.errors import UnreadableFileWarning
from entails.resources import progress


@pytest.fixture
def pretend_terminal(capsys, monkeypatch):
    def pretend():
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)

    return pretend


def test_a_log_gets_a_line_for_set_up_and_none_for_routine_work(capsys):
    with open_display():
        with progress.task("Downloading a model", 2000, "bytes") as advance:
            advance(2000)
        with progress.task("Compiling a model", 2) as advance:
            advance(2)
        with progress.task("Indexing", 5) as advance:
            advance(5)
    assert capsys.readouterr() == ("", "entails: Downloading a model\nentails: Compiling a model\n")


def test_a_terminal_gets_a_bar_and_its_cursor_back(capsys, pretend_terminal):
    pretend_terminal()
    with open_display(), progress.task("Downloading [bold]a model", 2000, "bytes") as advance:
        advance(1000)
    out, err = capsys.readouterr()
    assert out == ""
    assert "Downloading [bold]a model" in err
    assert "of 2.0 kB" in err
    assert err.rindex("\x1b[?25h") > err.rindex("\x1b[?25l")


@pytest.mark.parametrize(("quiet_seconds", "drawn"), [(0, True), (3600, False)])
def test_only_a_long_run_draws_a_bar(capsys, monkeypatch, pretend_terminal, quiet_seconds, drawn):
    pretend_terminal()
    monkeypatch.setattr("entails.cli.bars.QUIET_SECONDS", quiet_seconds)
    with open_display() as display:
        assert list(display.track("abc", "Checking", 3)) == ["a", "b", "c"]
    assert ("1 of 3" in capsys.readouterr().err) == drawn


def test_a_warning_of_the_library_is_one_safe_line(capsys):
    with open_display():
        warnings.warn("scan\x1b.pdf: page 2 holds only images", UnreadableFileWarning, stacklevel=1)
    assert capsys.readouterr().err == "entails: warning: scan\ufffd.pdf: page 2 holds only images\n"
