"""The application in this process, where what it assumes of its host can be changed."""

import asyncio
import json
import mimetypes
import threading
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI

from entails import Checker, judge
from entails.encoder.runtime import Vocabulary
from entails.encoder.sharing import SharedCalls
from entails.errors import InputError, ResourceError
from entails.reports.jsonl import to_json
from entails.web.app import create_app
from entails.web.served import ServedSources
from entails.web.service import CHECKERS_KEPT, FILES_NAMED, Service
from entails.web.settings import Settings

TOKEN = "a-token-for-these-tests"
CASE = {"claims": ["The ferry is back."]}
GERMAN = "Die Fähre ist seit Montag wieder in Betrieb und fährt auf der alten Route."


@pytest.fixture(autouse=True)
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    Path("docs/ferry.txt").write_text("The ferry is back.")


def application(method="bm25", **settings):
    return create_app(Service(ServedSources(["docs"]), {"method": method}), Settings(**settings))


def client(app, root_path=""):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app, root_path=root_path), base_url="http://localhost")


def ask(app, path, root_path="", **sent):
    return asyncio.run(client(app, root_path).request("POST" if "json" in sent else "GET", path, **sent))


@pytest.mark.parametrize("mounted", [False, True])
@pytest.mark.parametrize("prefix", ["/entails", "/static"])
def test_the_token_is_needed_under_a_root_path(mounted, prefix):
    app, root_path = application(token=TOKEN), "" if mounted else prefix
    if mounted:
        (outer := FastAPI()).mount(prefix, app)
        app = outer
    right = {"Authorization": f"Bearer {TOKEN}"}
    assert ask(app, f"{prefix}/v1/check", root_path, json=CASE).status_code == 401
    assert ask(app, f"{prefix}/page/about", root_path).status_code == 401
    assert ask(app, f"{prefix}/v1/check", root_path, json=CASE, headers=right).status_code == 200
    assert ask(app, f"{prefix}/health", root_path).status_code == 200


def test_an_unknown_field_is_refused_and_a_known_ones_other_name_is_not():
    app = application()
    refused = ask(app, "/v1/check", json=CASE | {"sources": ["It is."], "treshold": 0.9})
    assert (refused.status_code, "'treshold'" in refused.text) == (422, True)
    for sources in ({}, {"retrieved_contexts": ["The ferry is back."]}):
        [result] = ask(app, "/v1/check", json={"response": "The ferry is back."} | sources).json()["results"]
        assert result["evidence"][0]["text"] == "The ferry is back."


@pytest.mark.parametrize(
    ("path", "kind"),
    [("/", "text/html"), ("/static/page.js", "text/javascript"), ("/assets/base.css", "text/css")],
)
def test_the_pages_types_do_not_come_from_the_system(monkeypatch, path, kind):
    mimetypes.init()
    for suffix in (".html", ".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert ask(application(), path).headers["Content-Type"] == f"{kind}; charset=utf-8"


def test_requests_that_wait_for_the_pair_model_leave_threads_for_check(monkeypatch):
    compiled = threading.Event()

    def compiling(*_, **__):
        compiled.wait()
        raise InputError("It is compiled.")

    async def both(http):
        pairs = asyncio.gather(*(http.post("/v1/pair", json={"text": "A.", "hypothesis": "B."}) for _ in range(40)))
        await asyncio.sleep(0.2)
        try:
            return await asyncio.wait_for(http.post("/v1/check", json=CASE), 20)
        finally:
            compiled.set()
            await pairs

    monkeypatch.setattr("entails.web.workers.allowed_cores", lambda: 1)
    monkeypatch.setattr("entails.web.api.judge", compiling)
    monkeypatch.setattr(Service, "checker", lambda *_: Checker(method="bm25"))
    case = asyncio.run(both(client(application("neural"))))
    assert case.status_code == 200


def quoted(response):
    return {quote["text"] for result in response.json()["results"] for quote in result["evidence"]}


def test_a_request_sees_the_folder_as_it_is_now():
    app = application()
    assert quoted(ask(app, "/v1/check", json=CASE)) == {"The ferry is back."}
    Path("docs/ferry.txt").write_text("The ferry is back today.")
    assert quoted(ask(app, "/v1/check", json=CASE)) == {"The ferry is back today."}
    Path("docs/ferry.txt").unlink()
    gone = ask(app, "/v1/check", json=CASE)
    assert (gone.status_code, "docs has no files" in gone.json()["error"]) == (503, True)


@pytest.mark.parametrize(("path", "checked", "own"), [("check", "claims", "sources"), ("novel", "new", "known")])
def test_a_response_says_what_was_left_out_of_the_sources_that_it_used(path, checked, own, recwarn):
    for n in range(FILES_NAMED + 2):
        Path(f"docs/{n}.txt").touch()
    app, body = application(), {checked: ["The ferry is back."], own: ["The ferry is back again.", GERMAN]}
    alone, both = (ask(app, f"/v1/{path}", json=body | {"with_served": choice}) for choice in (False, True))
    [passage] = alone.json()["left_out"]
    assert (passage["path"], "German" in passage["reason"], alone.json()["more_left_out"]) == ("1", True, 0)
    assert [file["path"] for file in both.json()["left_out"]] == ["1", *(f"docs/{n}.txt" for n in range(FILES_NAMED))]
    assert both.json()["more_left_out"] == 2
    assert (quoted(alone), quoted(both) - quoted(alone)) == ({"The ferry is back again."}, {"The ferry is back."})
    assert not [warning for warning in recwarn if "German" in str(warning.message)]
    listed = ask(app, "/v1/sources").json()
    assert (listed["documents"], len(listed["left_out"])) == (["docs/ferry.txt"], FILES_NAMED + 2)


def test_a_case_has_the_worst_verdict_of_its_claims():
    body = ask(application(), "/v1/check", json={"claims": ["The ferry is back.", "Cats purr."]}).json()
    assert [body["verdict"], *(r["verdict"] for r in body["results"])] == ["unsupported", "supported", "unsupported"]


def test_checkers_are_kept_but_only_a_few():
    service = Service(None, {"threshold": 0.7})
    own, first = service.checker(), service.checker({"threshold": 0.9})
    assert (service.checker({"threshold": 0.9}), first.options["threshold"]) == (first, 0.9)
    for n in range(CHECKERS_KEPT):
        service.checker({"threshold": n / 100})
    assert service.checker({"threshold": 0.9}) is not first
    assert service.checker({"method": "neural", "threshold": 0.7}) is own


def test_pairs_that_wait_share_calls_and_get_what_they_would_alone(monkeypatch):
    pairs = [{"text": f"The ferry carries {n} people.", "hypothesis": "The ferry carries 7 people."} for n in range(24)]
    alone = [to_json(judge(**pair)) for pair in pairs]
    sizes, inputs, asked = [], Vocabulary.inputs, threading.Barrier(len(pairs) + 1, timeout=120)

    def counted(vocabulary, batch):
        sizes.append(len(batch))
        return inputs(vocabulary, batch)

    def together(*pair, **options):
        asked.wait()
        return judge(*pair, **options)

    async def send(http):
        bodies = [*pairs[:12], {"text": " ", "hypothesis": "It is blank."}, *pairs[12:]]
        return await asyncio.gather(*(http.post("/v1/pair", json=body) for body in bodies))

    monkeypatch.setattr(Vocabulary, "inputs", counted)
    one_core = SharedCalls(1)
    monkeypatch.setattr("entails.encoder.runtime._workers", lambda _: one_core)
    monkeypatch.setattr("entails.web.api.judge", together)
    responses = asyncio.run(send(client(application("neural"))))
    assert responses.pop(12).status_code == 422
    assert [response.json()["results"][0] for response in responses] == alone
    assert sum(sizes) == len(pairs) > len(sizes)


def test_a_body_that_stalls_gets_408_and_gives_up_its_place(monkeypatch):
    async def stalling():
        yield b"{"
        await asyncio.Event().wait()

    app = application(max_requests=1)
    with monkeypatch.context() as patch:
        patch.setattr("entails.web.guard.SILENCE_SECONDS", 0.01)
        stalled = asyncio.run(client(app).post("/v1/check", content=stalling()))
    assert (stalled.status_code, "send it again" in stalled.json()["error"]) == (408, True)
    assert ask(app, "/v1/check", json=CASE).status_code == 200


def test_a_missing_model_gets_503_until_it_is_there(monkeypatch):
    def missing(_):
        raise ResourceError("the model is not here; run entails setup")

    app = application("neural")
    with monkeypatch.context() as patch:
        patch.setattr("entails.verify.judge.load_model", missing)
        for path, body in (("check", CASE), ("pair", {"text": "It is.", "hypothesis": "It was."})):
            failed = ask(app, f"/v1/{path}", json=body)
            assert (failed.status_code, failed.json()) == (503, {"error": "the model is not here; run entails setup"})
    assert ask(app, "/v1/check", json=CASE).json()["verdict"] == "supported"


def test_every_operation_but_health_needs_the_token_and_says_so():
    app = application(token=TOKEN)
    for path, operations in ask(app, "/openapi.json").json()["paths"].items():
        [(method, operation)] = operations.items()
        response = asyncio.run(client(app).request(method, path))
        found = (response.status_code, response.headers.get("WWW-Authenticate"), "security" in operation)
        assert found == ((200, None, False) if path == "/health" else (401, "Bearer", True))


def test_work_stops_once_its_client_has_gone(monkeypatch):
    began, gone, ended, taken = threading.Event(), threading.Event(), threading.Event(), []
    [result] = Checker(method="bm25").check(["It is."], ["It is."])

    def results(*_, **__):
        try:
            began.set()
            gone.wait(60)
            yield from (taken.append(n) or result for n in range(100))
        finally:
            ended.set()

    async def receive():
        if messages:
            return messages.pop()
        await asyncio.to_thread(began.wait, 60)
        return {"type": "http.disconnect"}

    monkeypatch.setattr(Checker, "iter_check", results)
    messages = [{"type": "http.request", "body": json.dumps(CASE).encode()}]
    headers = [(b"host", b"localhost"), (b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": "/v1/check", "query_string": b"", "headers": headers}
    asyncio.run(application()(scope, receive, lambda _: asyncio.sleep(0)))
    gone.set()
    assert (ended.wait(60), taken) == (True, [0])


def test_a_chat_is_checked_against_what_its_tools_gave_or_else_the_served_sources():
    tool, reply = {"role": "tool", "content": "The ferry is back now."}, {"role": "ai", "content": "The ferry is back."}
    app = application()
    assert quoted(ask(app, "/v1/check", json={"messages": [tool, reply]})) == {"The ferry is back now."}
    assert quoted(ask(app, "/v1/check", json={"messages": [reply]})) == {"The ferry is back."}
    assert quoted(ask(app, "/v1/check", json={"messages": [reply], "sources": []})) == set()


def test_chunks_and_citations_keep_their_names_beside_the_served_sources():
    chunks = [{"text": text, "metadata": {"source": "log"}} for text in ("Cats purr.", "Dogs bark loudly.")]
    body = {"answer": "Dogs bark loudly [2]. The ferry is back [ferry].", "sources": chunks, "with_served": True}
    results = ask(application(), "/v1/check", json=body).json()["results"]
    cited = [(mark["document"], mark.get("chunk"), mark["miscited"]) for r in results for mark in r["citations"]]
    assert cited == [("log", 1, False), ("docs/ferry.txt", None, False)]


@pytest.mark.parametrize("sources", [{"sources": ["docs/ferry.txt"]}, {"contexts": "docs/ferry.txt"}])
def test_a_source_that_names_a_file_is_only_those_words(sources):
    response = ask(application(), "/v1/check", json=CASE | sources)
    assert (response.status_code, quoted(response) - {"docs/ferry.txt"}) == (200, set())
