"""The command against a hub on this machine. The hub's client reads its settings on import, so each is a process."""

import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import entails

CHECK = ["check", "-", "--claim", "A boat left.", "--format", "jsonl"]


@pytest.fixture
def hub():
    """A hub that has no models, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_response(404)
            self.send_header("X-Error-Code", "RepoNotFound")
            self.end_headers()

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def run(arguments, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "HF_HUB_OFFLINE"} | settings
    command = [sys.executable, "-m", "entails", *arguments]
    return subprocess.run(command, input="The ferry left.", env=environment, capture_output=True, text=True)


def test_an_unknown_model_is_named(hub, tmp_path):
    done = run([*CHECK, "--model", "nobody/nothing"], HF_ENDPOINT=hub[0], HF_HOME=str(tmp_path))
    assert done.returncode == 2
    assert done.stderr.startswith("entails: error: unknown model 'nobody/nothing'")
    assert done.stderr.count("\n") == 1
    assert hub[1] == ["/nobody/nothing/resolve/main/config.json"]  # and no report of who is asking


def test_no_network_on_first_use_says_so(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        done = run(CHECK, HF_ENDPOINT=endpoint, HF_HUB_CACHE=str(tmp_path), ENTAILS_CACHE=str(tmp_path))
    assert done.returncode == 2
    assert "the first run needs the network" in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_warm_cache_needs_no_hub(hub, tmp_path):
    entails.check(["A boat left."], sources=["The ferry left."])
    done = run(CHECK, HF_ENDPOINT=hub[0], HF_HUB_CACHE=str(tmp_path))
    assert (done.returncode, done.stderr, hub[1]) == (0, "", [])
    assert '"verdict": "supported"' in done.stdout
