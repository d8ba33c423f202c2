"""JSON files: a collection with one document a record, or else one document of any shape."""

import io
from dataclasses import replace

import orjson

from entails.errors import InputError
from entails.readers import limits
from entails.readers.decoding import decode
from entails.readers.fields import Column, located
from entails.readers.files import InputFile, place
from entails.readers.json_records import json_records
from entails.readers.values import DOCUMENT_COLUMNS, laid_out, to_document
from entails.text.document import Document

_KNOWN = (*DOCUMENT_COLUMNS, Column("metadata", ("meta", "url", "source", "type")))


def json_documents(file: InputFile) -> list[Document]:
    """A file that is named as JSON Lines is always a collection, so that a record without its text is an error."""
    if file.suffix in (".jsonl", ".ndjson"):
        return _collection(file)
    data = file.read()
    text = decode(data, file.name)
    try:
        is_collection = _is_collection(orjson.loads(text))
    except orjson.JSONDecodeError:
        is_collection = True  # one value a line, or an error that is named there
    if is_collection:
        return _collection(InputFile(file.name, data, io.BytesIO()))
    return [laid_out(Document(file.name, text))]


def _is_collection(value: object) -> bool:
    records = value if isinstance(value, list) else [value]
    return bool(records) and all(isinstance(record, str) or _is_document(record) for record in records)


def _is_document(record: object) -> bool:
    """A document has a text, and no other facts, since they would be lost."""
    if not isinstance(record, dict):
        return False
    has_text = DOCUMENT_COLUMNS[0].matches([key for key, value in record.items() if isinstance(value, str)])
    return bool(has_text) and all(any(column.matches([key]) for column in _KNOWN) for key in record)


def _collection(file: InputFile) -> list[Document]:
    """A document without an id is named by its file and line, so that two files do not clash."""
    limits.check_file_size(file.size, file.name)
    documents: list[Document] = []
    first_lines: dict[str, int] = {}
    for line, value in json_records(file):
        if isinstance(value, InputError):
            raise value
        with located(place(file.name, line)):
            shares_line = bool(documents) and documents[-1].lines == ((0, line),)
            document = to_document(value, f"{file.name}:{line}" + (f":{len(documents)}" if shares_line else ""))
            if document.id in first_lines:
                raise InputError(
                    f"the id {document.id!r} is also on line {first_lines[document.id]}; give each document its own"
                )
        first_lines[document.id] = line
        documents.append(replace(document, lines=((0, line),)))
    return documents
