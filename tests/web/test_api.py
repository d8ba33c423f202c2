import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from entails.cli import main

CASES = Path(__file__).parents[2] / "examples/cases.jsonl"
CASE = {"sources": ["The ferry is back."], "claims": ["The ferry is back."]}
JSON = {"Content-Type": "application/json"}


def test_clients_at_once_get_what_the_batch_prints(api, capsys):
    main(["check", "--batch", str(CASES), "--format", "jsonl"])
    printed = list(map(json.loads, capsys.readouterr().out.splitlines()))
    cases = list(map(json.loads, CASES.read_bytes().splitlines())) * 8
    with ThreadPoolExecutor(16) as pool:
        answers = pool.map(lambda case: api.post("/v1/check", json=case).json()["results"], cases)
    assert [result for answer in answers for result in answer] == printed * 8


@pytest.mark.parametrize(
    ("path", "body", "field", "value"),
    [
        ("check", {"claims": ["The Marigold carries 500 passengers."]}, "verdict", "contradicted"),
        ("novel", {"new": ["The crossing to Tern Island takes 35 minutes."]}, "status", "repeated"),
        ("pair", {"text": "A doctor bought a car.", "hypothesis": "A doctor bought a vehicle."}, "label", "entailment"),
        ("senses", {"text": "A river.", "method": "first-sense"}, "synset", "river.n.01"),
        ("similarity", {"a": "car", "b": "automobile", "measure": "path"}, "scores", {"path": 1.0}),
    ],
)
def test_each_endpoint_answers(api, path, body, field, value):
    assert api.post(f"/v1/{path}", json=body).json()["results"][0][field] == value


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ({"json": CASE}, 200),
        ({"json": CASE, "headers": {"Authorization": "Bearer wrong"}}, 401),
        ({"json": CASE, "headers": {"Host": "other.example"}}, 403),
        ({"json": CASE, "headers": {"Origin": "http://other.example"}}, 403),
        ({"json": CASE, "headers": {"Origin": "null"}}, 403),
        ({"json": CASE | {"claims": ["It is."] * 1001}}, 413),
        ({"content": b" " * (2**20 + 1), "headers": JSON}, 413),
        ({"content": iter([b" " * 2**20, b" "]), "headers": JSON}, 413),
        ({"content": b"{", "headers": JSON}, 422),
        ({"content": b'"\xff"', "headers": JSON}, 422),
        ({"content": rb'{"sources": ["\ud800"], "claims": ["a"]}', "headers": JSON}, 422),
        ({"json": CASE | {"model": "mine"}}, 422),
        ({"json": CASE | {"sources": [{"path": "README.md"}]}}, 422),
        ({"json": {"claims": ["There are no sources."]}}, 422),
    ],
)
def test_a_bad_request_is_refused_with_a_message(strict, sent, status):
    response = strict.post("/v1/check", **sent)
    assert (response.status_code, list(response.json()) == ["error"]) == (status, status != 200)


def test_a_full_server_says_so_and_stays_healthy(strict):
    def slowly():
        yield b" "
        time.sleep(0.3)
        refused = strict.post("/v1/check", json=CASE)
        statuses.extend([refused.status_code, refused.headers.get("Retry-After"), strict.get("/health").status_code])
        yield json.dumps(CASE).encode()

    statuses = []
    assert strict.post("/v1/check", content=slowly(), headers=JSON).status_code == 200
    assert statuses == [429, "1", 200]


def test_serve_explains_why_it_cannot_start(api, capsys, monkeypatch):
    monkeypatch.delenv("ENTAILS_TOKEN", raising=False)
    assert main(["serve", "--port", str(api.base_url.port)]) == 2
    assert "another --port" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "fastapi", None)  # from here on, nothing can be bound
    for arguments, remedy in (([], "entails[serve]"), (["--host", "0.0.0.0"], "ENTAILS_TOKEN")):
        assert main(["serve", *arguments]) == 2
        assert remedy in capsys.readouterr().err


def test_requests_generated_from_the_specification_get_documented_answers(api, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", checks, "--phases", "examples,fuzzing", "--seed", "1", "--suppress-health-check", "all"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", str(api.base_url.join("/openapi.json")), *options]
    examples = ["--max-examples", os.environ.get("API_EXAMPLES", "15"), "--request-timeout", "300"]
    run = subprocess.run([*command, *examples], cwd=tmp_path, capture_output=True, text=True, check=False)
    print(run.stdout, run.stderr)
    assert run.returncode == 0


def test_a_case_without_claims_gives_the_record_of_an_empty_answer(strict):
    [record] = strict.post("/v1/check", json=CASE | {"claims": []}).json()["results"]
    assert (record["verdict"], record["spans"]) == ("skipped", [])


def test_the_specification_has_the_fields_that_are_sent(strict):
    schemas = strict.get("/openapi.json").json()["components"]["schemas"]
    assert set(schemas["Unbacked"]["properties"]) == {"start", "end", "text", "label"}
    assert {"spans", "written", "opens_case"} & set(schemas["Result"]["properties"]) == {"spans"}


def test_a_served_file_does_not_support_itself(api):
    minutes = CASES.with_name("ferry") / "board-minutes.txt"
    body = {"answer": minutes.read_text(encoding="utf-8"), "method": "bm25"}
    results = api.post("/v1/check", json=body).json()["results"]
    assert "board-minutes.txt: it is the very text" in results[0]["reasons"][-1]
    assert not any(minutes.name in quote["document"] for result in results for quote in result["evidence"])
