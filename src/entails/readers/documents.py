"""One file to its documents, whatever its format."""

import os
import warnings
from collections.abc import Callable
from dataclasses import replace

from entails.errors import InputError, UnreadableFileWarning
from entails.readers.builder import Report
from entails.readers.decoding import decode
from entails.readers.docx import docx_document
from entails.readers.files import STDIN, InputFile, open_input, place
from entails.readers.html import html_document, html_text
from entails.readers.inline import between
from entails.readers.json_documents import json_documents
from entails.readers.language import require_english
from entails.readers.markdown import markdown_document
from entails.readers.records import Unreadable
from entails.readers.slides import pptx_document
from entails.readers.spreadsheets import delimited_document, workbook_document
from entails.readers.values import laid_out
from entails.saving import StrPath
from entails.text.document import Document

OnUnreadable = Callable[[Unreadable], None]


def warn_unreadable(unreadable: Unreadable) -> None:
    warnings.warn(unreadable.reason, UnreadableFileWarning, stacklevel=2)


def read_file(path: StrPath, *, on_unreadable: OnUnreadable = warn_unreadable) -> list[Document]:
    """Return a file's documents, or raise InputError if none can be read.

    `on_unreadable` is told of parts that are left out: pictures, embedded documents, or a record that is not English.
    """
    with open_input(path) as file:
        documents = read_open(file, on_unreadable=on_unreadable)
    return documents if os.fspath(path) == STDIN else [replace(document, path=file.name) for document in documents]


def read_open(file: InputFile, *, on_unreadable: OnUnreadable) -> list[Document]:
    """As `read_file`, for a file that is open or in memory."""
    reasons: list[str] = []
    documents = _readable(file, reasons.append)
    for reason in reasons:
        on_unreadable(Unreadable(file.name, reason))
    return documents


def _readable(file: InputFile, report: Report) -> list[Document]:
    reasons: list[str] = []
    documents = _documents(file, reasons.append) if file.head else []
    if not any(document.text.strip() for document in documents):
        if reasons:
            raise InputError(reasons[0])
        cause = "the file has no text" if file.head else "the file is empty"
        raise InputError(f"{file.name}: {cause}; check that it was saved, or leave it out")
    for reason in reasons:
        report(reason)
    return _english(documents, file.name, report)


def read_text(path: StrPath, *, on_unreadable: OnUnreadable = warn_unreadable) -> str:
    """Return a text file as decoded, or the text of a PDF, DOCX, PPTX, HTML or email file. It may be empty."""
    with open_input(path) as file:
        return read_open_text(file, on_unreadable=on_unreadable)


def read_open_text(file: InputFile, *, on_unreadable: OnUnreadable) -> str:
    """As `read_text`, for a file that is open or in memory."""
    if file.head and file.format() in ("pdf", "docx", "pptx", "html", "email"):
        documents = _documents(file, lambda reason: on_unreadable(Unreadable(file.name, reason)))
        text = "\n\n".join(map(_as_prose, documents))
    else:
        text = decode(file.read(), file.name)
    require_english(text, file.name)
    return text


def _documents(file: InputFile, report: Report) -> list[Document]:
    match file.format():
        case "jsonl" | "json":
            return json_documents(file)
        case "pdf":
            from entails.readers.pdf import pdf_document  # PDFium is slow to load

            return [pdf_document(file.read(), file.name, report=report)]
        case "email":
            from entails.readers.emails import email_documents  # the parser is slow to load

            return email_documents(file.read(), file.name, report=report, read_attachment=_readable)
        case "docx" | "xlsx" | "pptx" as kind:
            readers = {"docx": docx_document, "xlsx": workbook_document, "pptx": pptx_document}
            return [readers[kind](file.read(), file.name, report)]
        case "html":
            return [html_document(html_text(file.read(), file.name), file.name, report)]
        case "markdown":
            return [markdown_document(decode(file.read(), file.name), file.name, report)]
        case "csv":
            return [delimited_document(decode(file.read(), file.name), file.name)]
        case _:
            return [laid_out(Document(file.name, decode(file.read(), file.name)))]


def _english(documents: list[Document], name: str, report: Report) -> list[Document]:
    kept, errors = [], []
    for document in documents:
        line = document.lines[0][1] if document.lines and len(documents) > 1 else None
        try:
            require_english(document.text, document.id if document.id.startswith(f"{name}/") else place(name, line))
            kept.append(document)
        except InputError as error:
            errors.append(error)
    if not kept:
        raise errors[0]
    for left_out in errors:
        report(str(left_out))
    return kept


def _as_prose(document: Document) -> str:
    """Write an extracted document as Markdown, which is how an answer is read."""
    if document.blocks is None:
        return "".join(document.text[start:end] for start, end in between(0, len(document.text), document.hidden))
    forms = {"heading": "# {}", "item": "- {}", "code": "````code\n{}\n````"}
    return "\n\n".join(
        forms.get(block.kind, "{}").format(block.reading or document.text[block.start : block.end])
        for block in document.blocks
    )
