import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from entails.counts import load_counts, remote
from entails.counts.infinigram import InfiniGram
from entails.counts.mediawiki import MediaWiki
from entails.errors import InputError, LimitError, ResourceError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(dict(parse_qsl(urlsplit(self.path).query)))

    def do_POST(self):
        self.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def answer(self, request):
        self.server.requests.append(request | {"agent": self.headers["User-Agent"], "time": time.monotonic()})
        answer = self.server.answers.pop(0)
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTAILS_CACHE", str(tmp_path))
    monkeypatch.setenv("ENTAILS_CONTACT", "me@example.org")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers, server.url = [], [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def hits(count):
    return {"query": {"searchinfo": {"totalhits": count}}}


def test_infinigram_is_asked_once_and_the_cache_holds_no_words(server, tmp_path):
    server.answers = [{"count": 7, "approx": False}]
    for counts in (load_counts(f"infini-gram:pile@{server.url}"), InfiniGram(f"pile@{server.url}")):
        assert counts.count(["river bank", ("mud", "rock AND roll")]) == 7
    [request] = server.requests
    assert (request["index"], request["query_type"]) == ("pile", "count")
    assert request["query"] == "river bank AND mud OR rock and roll"
    assert b"river" not in (tmp_path / "remote-counts.sqlite").read_bytes()


def test_infinigram_gets_four_terms_at_a_time_spaced_out(server):
    server.answers = [{"count": 1}, {"count": 2}]
    assert InfiniGram(f"@{server.url}", interval=0.1).count(["x", tuple("abcde")]) == 3
    first, second = server.requests
    assert (first["query"], second["query"]) == ("x AND a OR b OR c OR d", "x AND e")
    assert second["time"] - first["time"] >= 0.1


def test_infinigram_errors_with_status_200_are_not_counts_and_sampled_zeros_are_flagged(server):
    server.answers = [{"error": "Invalid index"}, {"count": 0, "approx": True}]
    counts = InfiniGram(f"@{server.url}", interval=0)
    with pytest.raises(ResourceError, match="Invalid index"):
        counts.count(["a"])
    with pytest.warns(UserWarning, match="zeros may be false"):
        assert counts.count(["a"]) == 0


def test_infinigram_samples_as_little_as_it_may_and_a_sampled_zero_is_not_kept(server):
    server.answers = [{"count": 0, "approx": True}, {"count": 40, "approx": True}]
    counts = InfiniGram(f"@{server.url}", interval=0)
    with pytest.warns(UserWarning, match="zeros may be false"):
        assert [counts.count(["bank", "mud"]) for _ in range(3)] == [0, 40, 40]
    assert [request["max_clause_freq"] for request in server.requests] == [500_000] * 2


@pytest.mark.parametrize(
    ("warning", "expected"),
    [("The search timed out, only partial results are available.", [9, 9]), ("Something else is amiss.", [2, 9])],
)
def test_a_total_that_mediawiki_warns_of_is_not_kept(server, warning, expected):
    server.answers = [hits(2) | {"warnings": {"search": {"warnings": warning}}}, hits(9)]
    counts = MediaWiki(server.url, interval=0)
    assert [counts.count(["bank"]) for _ in range(2)] == expected


def test_queries_past_a_limit_are_not_sent(server):
    infinigram = InfiniGram(f"@{server.url}")
    for counts, query in (
        (infinigram, list("abcde")),
        (infinigram, ["a" * 1001]),
        (MediaWiki(server.url), ["a" * 299]),
    ):
        with pytest.raises(LimitError):
            counts.count(query)
    assert not server.requests


def test_mediawiki_gets_quoted_words_and_a_contact(server):
    server.answers = [hits(12), {"query": {"statistics": {"articles": 99}}}]
    counts = MediaWiki(server.url, interval=0)
    assert (counts.count(["river bank", 'insource:"x"*']), counts.count([])) == (12, 99)
    request = server.requests[0]
    assert (request["list"], request["srinfo"], request["srsearch"]) == (
        "search",
        "totalhits",
        '"river bank" "insource x"',
    )
    assert "me@example.org" in request["agent"]


def test_mediawiki_counts_alternatives_by_subtraction(server):
    server.answers = [hits(70), hits(100)]
    assert MediaWiki(server.url, interval=0).count(["bank", ("mud", "sand")]) == 30
    assert [request["srsearch"] for request in server.requests] == ['"bank" -"mud" -"sand"', '"bank"']


def test_mediawiki_needs_a_contact(server, monkeypatch):
    monkeypatch.delenv("ENTAILS_CONTACT")
    with pytest.raises(InputError, match="ENTAILS_CONTACT"):
        MediaWiki(server.url)


def test_a_busy_service_is_asked_again_when_it_says(server):
    server.answers = [(429, {"Retry-After": "1"}, {}), {"error": {"code": "maxlag"}}, (503, {}, {}), hits(5)]
    assert MediaWiki(server.url, interval=0).count(["a"]) == 5
    assert server.requests[1]["time"] - server.requests[0]["time"] >= 1


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(500, {}, {})] * remote.ATTEMPTS, "status 500"),
        ([(429, {"Retry-After": "86400"}, {})], "run this again later"),
        ([(404, {}, "<html>")], "no count"),
    ],
)
def test_a_service_that_keeps_failing_gives_one_error(server, answers, message):
    server.answers = list(answers)
    with pytest.raises(ResourceError, match=message):
        MediaWiki(server.url, interval=0).count(["a"])
    assert len(server.requests) == len(answers)
