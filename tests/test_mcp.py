"""`entails mcp`, through the SDK's own client, which holds each result to its tool's output schema."""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from mcp import Client, MCPError

from entails.cli import main
from entails.errors import ResourceError
from entails.mcp import create_server
from entails.web.served import ServedSources
from entails.web.service import Service
from entails.web.settings import Settings

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/mcp.md").read_text(encoding="utf-8")
CLAIMS = {"claims": ["The ferry is back."]}
GERMAN = "Die Fähre ist seit Montag wieder in Betrieb und fährt auf der alten Route."


@pytest.fixture
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    Path("docs/ferry.txt").write_text("The ferry is back. It carries 300 passengers.")
    return Service(ServedSources(["docs"]), {"method": "bm25"})


def with_client(service, use):
    async def connected():
        async with Client(create_server(service)) as client:
            return await use(client)

    return asyncio.run(connected())


def call(service, tool, arguments):
    return with_client(service, lambda client: client.call_tool(tool, arguments))


def test_the_pages_configuration_and_script_work_over_standard_input_and_output(monkeypatch):
    [configured] = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])["mcpServers"].values()
    script = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    assert f'command="{configured["command"]}", args={json.dumps(configured["args"])}' in script
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setattr("mcp.client.stdio.get_default_environment", os.environ.copy)  # which says where the cache is
    exec(script, {})


def test_only_the_protocol_is_on_standard_output_and_fastapi_is_not_needed(docs):
    Path("docs/empty.txt").touch()
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}
    checking = {"name": "check_claims", "arguments": CLAIMS | {"sources": ["The ferry is back.", GERMAN]}}
    script = "import sys; sys.modules['fastapi'] = None; from entails.cli import main; sys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", script, "mcp", "docs", "--method", "bm25"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, encoding="utf-8", **pipes) as server:

        def send(method, **fields):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in fields else None

        assert send("initialize", id=1, params=hello)["serverInfo"]["name"] == "entails"
        send("notifications/initialized")
        assert send("tools/call", id=2, params=checking)["structuredContent"]["verdict"] == "supported"
        rest, notes = server.communicate()
    assert (server.returncode, rest, len(notes.splitlines()), "empty.txt" in notes) == (0, "", 1, True)


def test_the_tools_are_read_only_and_name_no_path_url_or_model(docs):
    tools = with_client(docs, lambda client: client.list_tools()).tools
    assert [tool.name for tool in tools] == re.findall(r"^\| `(\w+)`", PAGE, re.MULTILINE)
    assert all(tool.annotations.read_only_hint and tool.annotations.open_world_hint is False for tool in tools)
    arguments = {name: field for tool in tools for name, field in tool.input_schema["properties"].items()}
    assert set(arguments) == {"answer", "claims", "sources", "with_served", "question"}
    assert all(field["description"] for field in arguments.values())


def test_a_result_has_what_an_agent_needs_to_mend_its_draft():
    draft = "The ferry is back. The ferry carries 500 passengers."
    source = {"id": "news", "text": "The ferry is back. The ferry carries 300 passengers."}
    reply = call(Service(None, {}), "check_answer", {"answer": draft, "sources": [source, GERMAN]})
    found = reply.structured_content
    assert json.loads(reply.content[0].text) == found
    right, wrong = found["results"]
    assert (found["verdict"], right["verdict"], wrong["verdict"]) == ("contradicted", "supported", "contradicted")
    assert any("500" in draft[span["start"] : span["end"]] for span in wrong["spans"])
    assert (wrong["evidence"][0]["document"], "300" in wrong["evidence"][0]["text"]) == ("news", True)
    assert "300" in wrong["reasons"][0]
    assert [file["path"] for file in found["left_out"]] == ["1"]


def test_calls_see_the_served_folder_as_it_is_now(docs, monkeypatch):
    def documents(arguments):
        [result] = call(docs, "check_claims", CLAIMS | arguments).structured_content["results"]
        return {quote["document"] for quote in result["evidence"]}

    own = {"sources": ["The ferry is back."]}
    assert [documents(given) for given in ({}, own)] == [{"docs/ferry.txt"}, {"0"}]
    Path("docs/ferry.txt").rename("docs/boat.txt")
    assert documents(own | {"with_served": True}) == {"0", "docs/boat.txt"}
    Path("docs/pier.txt").write_text("The pier is long.")
    monkeypatch.setattr("entails.mcp.DOCUMENTS_NAMED", 1)
    listed = call(docs, "list_sources", {}).structured_content
    assert listed == {"documents": ["docs/boat.txt"], "more_documents": 1, "left_out": [], "more_left_out": 0}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"model": "mine"}, "no argument 'model'"),
        ({"path": "docs/ferry.txt"}, "this tool takes: sources"),
        *(({"sources": [name]}, "pass the text itself") for name in ("docs/", "docs/ferry.txt", "/a/b", "file:///a")),
        ({"sources": [{"path": "docs/ferry.txt"}]}, "text: Field required"),
        ({"sources": []}, "leave it out"),
        ({"sources": "The ferry is back."}, "list"),
        ({"sources": [GERMAN]}, "not English"),
        ({"sources": ["It is. " * 2**18]}, "over the limit of 1 MiB"),
        ({"claims": []}, "at least 1"),
        ({"claims": [" "]}, "blank"),
        ({"claims": ["It is."] * 1001}, "at most 1000"),
    ],
)
def test_a_bad_call_gets_an_error_that_says_what_to_change(docs, monkeypatch, arguments, said):
    monkeypatch.setattr("entails.mcp._LIMITS", Settings(max_body_mib=1))
    reply = call(docs, "check_claims", CLAIMS | arguments)
    assert (reply.is_error, reply.structured_content) == (True, None)
    assert said in reply.content[0].text


@pytest.mark.parametrize("text", ["Yes.", "N/A", "3.5", "See docs/ferry.txt", '{"a":"b/c.txt"}'])
def test_a_short_source_is_no_path(docs, text):
    assert not call(docs, "check_claims", CLAIMS | {"sources": [text]}).is_error


def test_a_lack_of_sources_or_of_a_model_is_said(monkeypatch):
    def missing(_):
        raise ResourceError("the model is not here")

    monkeypatch.setattr("entails.verify.judge.load_model", missing)
    for arguments, said in (({}, "there are no sources"), ({"sources": ["It is."]}, "the model is not here")):
        reply = call(Service(None, {}), "check_claims", CLAIMS | arguments)
        assert (reply.is_error, said in reply.content[0].text) == (True, True)


def test_an_unknown_tool_is_an_error_of_the_protocol(docs):
    async def use(client):
        with pytest.raises(MCPError, match="choose from check_answer"):
            await client.call_tool("check", CLAIMS)

    with_client(docs, use)


def test_a_call_past_the_limit_is_refused_until_another_ends(docs, monkeypatch):
    began, finish, check = threading.Event(), threading.Event(), docs.check

    def slow(*given, **more):
        began.set()
        finish.wait(60)
        return check(*given, **more)

    async def use(client):
        first = asyncio.create_task(client.call_tool("check_claims", CLAIMS))
        await asyncio.to_thread(began.wait, 60)
        second = await client.call_tool("check_claims", CLAIMS)
        finish.set()
        return [reply.is_error for reply in (await first, second, await client.call_tool("check_claims", CLAIMS))]

    monkeypatch.setattr("entails.mcp._LIMITS", Settings(max_requests=1))
    monkeypatch.setattr(docs, "check", slow)
    assert with_client(docs, use) == [False, True, False]


def test_it_explains_why_it_cannot_start(docs, capsys, monkeypatch):
    def said(*arguments):
        assert main(["mcp", *arguments]) == 2
        output, message = capsys.readouterr()
        assert output == ""
        return message

    assert "no such file" in said("dogs")
    assert "carries the protocol" in said("-")
    monkeypatch.setattr("importlib.metadata.version", lambda _: "1.30.0")
    assert "entails[mcp]" in said()
    monkeypatch.undo()
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert "entails[mcp]" in said()
