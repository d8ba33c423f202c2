"""Errors as HTTP responses: a status, and `{"error": message}`."""

from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from entails.errors import EntailsError, InputError, LimitError
from entails.reports.jsonl import json_text

HANDLED = (EntailsError, RequestValidationError, HTTPException)


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json_text({"error": message}), status, headers, "application/json")


async def explain(request: Request, error: Exception) -> Response:
    """Answer one of the `HANDLED` errors."""
    match error:
        case LimitError():
            return failure(413, str(error))
        case InputError():
            return failure(422, str(error))
        case RequestValidationError():
            problem = error.errors()[0]
            if problem["type"] == "json_invalid" or isinstance(error.body, bytes):
                return failure(422, "the body is not JSON; send an object, with Content-Type: application/json")
            where = ".".join(map(str, problem["loc"][1:])) or "the body"
            return failure(413 if "too_long" in problem["type"] else 422, f"{where}: {problem['msg']}; see /docs")
        case HTTPException(status_code=400):
            return failure(422, "the body cannot be read; send JSON in UTF-8, without deep nesting")
        case HTTPException():
            return failure(error.status_code, f"{error.detail}; see /docs", error.headers)
        case _:
            return failure(503, str(error))
