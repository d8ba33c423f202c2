"""The application in this process, where what it assumes of its host can be changed."""

import asyncio
import mimetypes
import threading

import httpx
import pytest
from fastapi import FastAPI

from entails import Corpus
from entails.errors import InputError
from entails.web.app import create_app
from entails.web.service import Service
from entails.web.settings import Settings

TOKEN = "a-token-for-these-tests"
CASE = {"claims": ["The ferry is back."]}


def application(method="bm25", token=None):
    return create_app(Service(Corpus.from_texts(["The ferry is back."]), {"method": method}), Settings(token=token))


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

    def judge(*_, **__):
        compiled.wait()
        raise InputError("It is compiled.")

    async def both(http):
        pairs = asyncio.gather(*(http.post("/v1/pair", json={"text": "A.", "hypothesis": "B."}) for _ in range(4)))
        await asyncio.sleep(0.2)
        try:
            return await asyncio.wait_for(http.post("/v1/check", json=CASE), 20)
        finally:
            compiled.set()
            await pairs

    monkeypatch.setattr("entails.web.workers.allowed_cores", lambda: 1)
    monkeypatch.setattr("entails.web.api.judge", judge)
    monkeypatch.setattr(Corpus, "iter_check", lambda *_, **__: iter(()))
    case = asyncio.run(both(client(application("neural"))))
    assert case.json() == {"results": []}
