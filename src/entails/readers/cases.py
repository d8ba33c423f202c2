"""Batches of cases, each with its own sources."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from entails.errors import InputError, WrongTypeError
from entails.readers.fields import Column, as_name, as_text, is_missing, kind_of, listed, located, pick
from entails.readers.files import open_input, place
from entails.readers.json_records import json_records
from entails.readers.language import require_english
from entails.readers.records import BadCase, Case, Unreadable
from entails.readers.tables import Row, table_rows
from entails.readers.values import frame_records, plain_record, to_claims, to_documents
from entails.saving import StrPath

_CONTEXTS = ("retrieval_context", "context")
DEEPEVAL_COLUMNS = tuple(Column(name, required=False) for name in (*_CONTEXTS, "actual_output"))

_NAMED = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
_LIST_OR_TABLE = re.compile(r"""\A\[\s*['"{\]]|-\s*:?\s*\|\s*:?\s*-|\|[ :]*--""")


def from_deepeval(record: Mapping[str, object]) -> Mapping[str, object]:
    """Give a record of DeepEval's its sources: what was retrieved, or else its `context`. Any other is unchanged.

    >>> from_deepeval({"actual_output": "Yes.", "retrieval_context": "", "context": "One.|Two."})["sources"]
    ['One.', 'Two.']
    """
    passages = next(filter(None, map(record.get, _CONTEXTS)), None)
    if "actual_output" not in record or not passages or record.get("sources") not in (None, "", passages):
        return record
    if isinstance(passages, str) and not _LIST_OR_TABLE.search(passages):
        passages = passages.split("|")
    return {**record, "sources": list(map(_source, passages)) if isinstance(passages, list) else passages}


def _source(passage: object) -> object:
    named = _NAMED.fullmatch(passage) if isinstance(passage, str) else None
    return {"title": named[1], "text": named[2]} if named else passage


_ID = Column("id", ("case", "case_id"), required=False)
_SOURCES = Column(
    "sources", ("retrieved_contexts", "contexts", "retrieval_context", "context", "documents", "source"), required=False
)
_ANSWER = Column("answer", ("response", "actual_output", "output", "summary"), required=False)
_OTHER_COLUMNS = (
    _ID,
    Column("claims", required=False),
    Column("claim", required=False),
    Column("label", ("gold_label",), required=False),
    _ANSWER,
    Column("messages", required=False),
    Column("question", ("user_input", "query", "input"), required=False),
)
_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "chatbot": "assistant", "function": "tool"}
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")


def read_cases(path: StrPath) -> Iterator[Case | BadCase]:
    """Stream the cases of a JSONL file, a JSON array or a table. One that is malformed gives a BadCase.

    A case without an id is named by its line, as "line 17", or as "line 17 (2)" if it is the second on that line.
    """
    return (_case_or_error(row, name) for name, row in case_rows(path))


def case_rows(path: StrPath, more: Iterable[Column] = ()) -> Iterator[tuple[str, Row]]:
    """Yield each record of a file of cases, after its default id. `more` are further columns of a table."""
    count = 0
    with open_input(path) as file:
        if file.format() in ("json", "jsonl"):
            rows = (_json_case(value, place(file.name, line)) for line, value in json_records(file))
        else:
            columns = (replace(_SOURCES, required=True, ranked=True), *_OTHER_COLUMNS, *DEEPEVAL_COLUMNS, *more)
            rows = (_table_case(row) for row in table_rows(file, columns))
        for where, on_line in groupby(rows, lambda row: row.where):
            line = where.removeprefix(f"{file.name}, ")
            for count, row in enumerate(on_line, 1):
                yield line if count == 1 else f"{line} ({count})", row
    if not count:
        raise InputError(f"{file.name}: the file has no cases; write one JSON object a line")


def given_cases(cases: Any) -> Iterable[Any]:
    """Return the items of a list or a stream of cases, or the rows of a DataFrame."""
    if (rows := frame_records(cases)) is not None:
        return (_frame_case(row, str(n)) for n, row in enumerate(rows))
    if isinstance(cases, str | Mapping) or not isinstance(cases, Iterable):
        raise WrongTypeError(f"'cases' is {kind_of(cases)}; give a list of cases, or a DataFrame")
    return cases


def parse_case(
    record: Mapping[str, Any],
    *,
    id: str,
    on_unreadable: Callable[[Unreadable], None] | None = None,
    needs_sources: bool = True,
) -> Case:
    """Return the case that a record describes. `id` serves where the record has none."""
    if not isinstance(record, Mapping):
        raise InputError(f"the case is {kind_of(record)}; give an object with 'sources', and 'claims' or 'answer'")
    fields: dict[str, Any] = pick(plain_record(record), (_SOURCES, *_OTHER_COLUMNS))
    if "messages" in fields:
        fields = {**_from_chat(fields), **fields}
    if any(v is not None and is_missing(v) and _ANSWER.matches([str(name)]) for name, v in record.items()):
        fields.setdefault("answer", "")  # pandas reads an empty cell as NaN
    if needs_sources and "sources" not in fields:
        raise InputError(f"the case has no 'sources' (its fields are {listed(map(str, record))}); add a list of texts")
    if "claim" in fields:
        fields.setdefault("claims", [{"text": fields["claim"], "label": fields.get("label")}])
    if "claims" not in fields and "answer" not in fields:
        raise InputError("the case has neither 'claims' nor 'answer'; add one of them")
    claims = to_claims(fields.get("claims", ()))
    name = as_name(fields.get("id"), "the id") or id
    return Case(
        id=name,
        sources=to_documents(fields.get("sources", ()), of=f"case {name!r}", on_unreadable=on_unreadable),
        claims=claims,
        answer=_answer(fields, has_claims=bool(claims)),
        question=as_name(fields.get("question"), "the question"),
    )


def gives_sources(record: Mapping[str, Any]) -> bool:
    """Say whether a case has sources of its own. An empty list counts, since it says that none was found."""
    fields = pick(plain_record(record), (_SOURCES, *_OTHER_COLUMNS))
    return "sources" in fields or ("messages" in fields and "sources" in _from_chat(fields))


def field_named(name: str) -> str | None:
    """Return the field of a case that goes by `name`, if any does."""
    return next((column.name for column in (_SOURCES, *_OTHER_COLUMNS) if column.matches([name])), None)


def case_id(record: object, default: str) -> str:
    """Return the id of a record that may be malformed."""
    try:
        return as_name(pick(record if isinstance(record, Mapping) else {}, [_ID]).get("id"), "the id") or default
    except InputError:
        return default


def _answer(fields: Mapping[str, object], *, has_claims: bool) -> str | None:
    if "answer" not in fields:
        return None
    value = fields["answer"]
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    answer = (as_name(value, "the answer") or "") if is_number else as_text(value, "the answer")
    if has_claims:
        if answer.strip():
            raise InputError("the case has both 'claims' and 'answer'; keep the one to check")
        return None
    require_english(answer, "the answer")
    return answer


def _from_chat(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The last message is the answer, the user's last is the question, and the sources are what tools gave."""
    has_own = not fields.keys().isdisjoint(("claims", "claim", "answer"))
    if not isinstance(messages := fields["messages"], list | tuple):
        if has_own:
            return {}
        raise InputError(f"'messages' is {kind_of(messages)}; give a list of objects with 'role' and 'content'")
    turns = [turn for message in messages for turn in _turns(message)]
    found: dict[str, object] = {}
    if not has_own:
        if not turns or turns[-1][0] != "assistant":
            raise InputError("the last of the 'messages' is not the assistant's; end with its reply, or add 'answer'")
        found["answer"] = turns[-1][1]
    if asked := [text for role, text in turns if role == "user" and text]:
        found["question"] = asked[-1]
    if given := [text for role, text in turns if role == "tool"]:
        found["sources"] = given
    return found


def _turns(message: object) -> Iterator[tuple[str, str]]:
    """Yield a message's role and text, after any results of tools that it carries."""
    role, content = _part(message, "role") or _part(message, "type"), _part(message, "content")
    role = str(getattr(role, "value", role)).lower()
    if isinstance(content, list | tuple):
        yield from (("tool", _text(_part(p, "content"))) for p in content if _part(p, "type") == "tool_result")
    yield _ROLES.get(role, role), _text(content)


def _text(content: object) -> str:
    if isinstance(content, list | tuple):
        parts = (part if isinstance(part, str) else _part(part, "text") for part in content)
        return "".join(part for part in parts if isinstance(part, str))
    if isinstance(content, Mapping):
        return json.dumps(content, ensure_ascii=False, default=str)
    return "" if content is None else str(content)


def _part(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _frame_case(row: Mapping[Any, object], position: str) -> Mapping[Any, object] | BadCase:
    """A frame that was read from CSV has its lists as text."""
    try:
        return _with_lists(row)
    except InputError as error:
        return BadCase(case_id(plain_record(row), position), str(error))


def _with_lists(cells: Mapping[Any, object]) -> dict[Any, object]:
    values = dict(cells)
    for name, cell in cells.items():
        if isinstance(cell, str) and (field := field_named(str(name))) in ("sources", "claims"):
            values[name] = _list_in_cell(cell, name)
        elif isinstance(cell, str) and field == "messages":
            with suppress(InputError):
                values[name] = _list_in_cell(cell, name)
    return values


def _case_or_error(row: Row, line: str) -> Case | BadCase:
    if row.error:
        return BadCase(case_id(row.values, line), str(row.error))
    try:
        with located(row.where):
            return parse_case(row.values, id=line)
    except InputError as error:
        return BadCase(case_id(row.values, line), str(error))


def _json_case(value: object, where: str) -> Row:
    if isinstance(value, dict):
        return Row(where, from_deepeval(value))
    if isinstance(value, InputError):
        return Row(where, error=value)
    return Row(where, error=InputError(f"{where}: the case is {kind_of(value)}; write one JSON object a line"))


def _table_case(row: Row) -> Row:
    cells = ((name, cell) for name, cell in from_deepeval(row.values).items() if name not in _CONTEXTS)
    values = {name: cell for name, cell in cells if cell or name in ("sources", "answer")}
    try:
        with located(row.where):
            return replace(row, values=_with_lists(values))
    except InputError as error:
        return replace(row, error=error)


def _list_in_cell(cell: str, name: str) -> object:
    """A cell holds one text, or a list as JSON or as pandas writes it."""
    if not (cell.startswith("[") and cell[1:].lstrip().startswith(("'", '"', "{", "]"))):
        return [cell] if cell else []
    with warnings.catch_warnings(action="ignore"):  # Python warns of unknown escapes
        for parse in (json.loads, _python_list):
            try:
                return parse(cell)
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    raise InputError(f'the list in the {name!r} cell is malformed; write it as ["first text", "second text"]')


def _python_list(cell: str) -> object:
    """NumPy writes no commas between strings, which Python would then join into one."""
    if "".join(_STRING.sub("", cell).replace(",", "").split()) == "[]":
        return [ast.literal_eval(string) for string in _STRING.findall(cell)]
    return ast.literal_eval(cell)
