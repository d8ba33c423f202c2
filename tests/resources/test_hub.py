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
    """A hub with the model `some/one`, the paths that it was asked for, and the statuses to answer with first."""
    asked, statuses = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            status, headers = 404, {"X-Error-Code": "RepoNotFound"}
            if self.path.startswith("/some/one/"):
                status = statuses.pop(0) if statuses else 200
                headers = {"X-Repo-Commit": "a" * 40, "ETag": '"b"', "Content-Length": "2"}
                headers |= {"Retry-After": "86400"} if len(statuses) > 9 else {}
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"{}" * (self.command == "GET" and status != 404))

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked, statuses
        server.shutdown()


def run(arguments, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "HF_HUB_OFFLINE"} | settings
    command = [sys.executable, *(["-c", arguments] if isinstance(arguments, str) else ["-m", "entails", *arguments])]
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


@pytest.mark.parametrize("statuses", [[429], [503], [200, 200, 503]])
def test_a_busy_hub_is_asked_again(hub, tmp_path, statuses):
    hub[2].extend(statuses)
    script = "from entails.resources.hub import fetch_file; print(fetch_file('some/one', 'config.json').read_text())"
    done = run(script, HF_ENDPOINT=hub[0], HF_HUB_CACHE=str(tmp_path))
    assert (done.stdout, hub[2]) == ("{}\n", []), done.stderr


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({}, "status 429; run this again later"),
        ({"HF_HUB_OFFLINE": "1"}, "HF_HUB_OFFLINE"),
        ({"ALL_PROXY": "socks5://me:secret@{place}", "no_proxy": ""}, "ALL_PROXY"),
        ({"ALL_PROXY": "socks://me:secret@{place}", "no_proxy": ""}, "ALL_PROXY"),
    ],
)
def test_what_keeps_the_hub_away_is_named(hub, tmp_path, setting, cause):
    hub[2].extend([429] * 99)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        setting = {
            name: text.format(place=f"127.0.0.1:{unanswered.getsockname()[1]}") for name, text in setting.items()
        }
        done = run(["pair", "A.", "B.", "--model", "some/one"], HF_ENDPOINT=hub[0], HF_HOME=str(tmp_path), **setting)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "secret" not in done.stderr


def test_a_warm_cache_needs_no_hub(hub, tmp_path):
    entails.check(["A boat left."], sources=["The ferry left."])
    done = run(CHECK, HF_ENDPOINT=hub[0], HF_HUB_CACHE=str(tmp_path))
    assert (done.returncode, done.stderr, hub[1]) == (0, "", [])
    assert '"verdict": "supported"' in done.stdout
