"""JSON Lines files that hold one document a line."""

from dataclasses import replace

from entails.errors import InputError
from entails.readers import limits
from entails.readers.fields import located
from entails.readers.files import InputFile, place
from entails.readers.json_records import json_records
from entails.readers.values import to_document
from entails.text.document import Document


def collection_documents(file: InputFile) -> list[Document]:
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
