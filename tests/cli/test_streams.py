"""What only a real process shows: pipes, devices, signals and the locale."""

import errno
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from entails.cli.streams import OutputClosed, write

ENTAILS = [sys.executable, "-m", "entails"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


@pytest.fixture(autouse=True)
def warm_cache(run):
    """Keep the notes of a first download out of standard error."""
    run("pair", "It rains.", "It is wet.")


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*ENTAILS, "pair", "It rains.", "It is wet."], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_a_closed_pipe_is_known_on_windows_too(monkeypatch):
    class Closed(io.StringIO):
        def flush(self):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch, pytest.raises(OutputClosed):
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", Closed())
        write("A result.")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("args", [["pair", "It rains.", "It is wet."], ["--help"]])
def test_a_full_disk_gives_one_message(args):
    with Path("/dev/full").open("wb") as full:
        ended = subprocess.run([*ENTAILS, *args], stdout=full, stderr=subprocess.PIPE, text=True)
    [message] = ended.stderr.splitlines()
    assert ended.returncode == 2
    assert "No space left" in message


def test_an_interrupt_ends_quietly(tmp_path):
    pairs = tmp_path / "pairs.jsonl"
    lines = (json.dumps({"text": f"There are {n} boats.", "hypothesis": "There are boats."}) for n in range(20_000))
    pairs.write_text("\n".join(lines))
    with subprocess.Popen(
        [*ENTAILS, "pair", "--batch", pairs, "--format", "jsonl"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
        **PIPES,
    ) as process:
        first = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (first["id"], process.returncode, errors) == ("0", 130, b"")


def test_output_is_utf8_in_any_locale():
    pairs = json.dumps({"id": "Muñoz 港", "text": "It rains.", "hypothesis": "It is wet."}).encode()
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    ended = subprocess.run([*ENTAILS, "pair", "--batch", "-"], input=pairs, env=environment, check=True, **PIPES)
    assert "Muñoz 港".encode() in ended.stdout
