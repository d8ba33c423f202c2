"""The example in the page on the server."""

import json
import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/server.md").read_text(encoding="utf-8")


def test_the_request_gets_the_answer_that_is_shown(api):
    path, body, shown = re.search(r"curl \S+:8000(\S+).*?-d '(.*?)'.*?```json\n(.*?)```", PAGE, re.DOTALL).groups()
    answer = api.post(path, json=json.loads(body)).json()
    without_scores = (re.sub(r"\b[01]\.\d+", "#", json.dumps(value)) for value in (answer, json.loads(shown)))
    assert next(without_scores) == next(without_scores)
