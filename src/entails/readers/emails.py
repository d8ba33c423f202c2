"""An email: its text under its sender and subject, and each attachment as a document of its own."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from html import escape
from typing import cast

from entails.errors import InputError
from entails.readers import limits
from entails.readers.builder import Report, fold, report_unread
from entails.readers.decoding import decode
from entails.readers.files import InputFile
from entails.readers.html import html_document
from entails.readers.values import laid_out
from entails.text.document import Document
from entails.text.words import encodable

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_FOR_MACHINES = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature|message/delivery-status")


def email_documents(
    data: bytes, name: str, *, report: Report, read_attachment: Callable[[InputFile, Report], list[Document]]
) -> list[Document]:
    """An attachment is named after the email, as in "offer.eml/prices.xlsx". One that cannot be read is reported."""
    try:
        parts = list(_parts(message_from_bytes(data, policy=policy.default), None))
    except RecursionError:
        raise limits.too_deep(name) from None
    documents: list[Document] = []
    unread: Counter[str] = Counter()
    names: Counter[str] = Counter()
    has_page = any(part.get_content_type() == "text/html" for part, _ in parts)  # which reports the pictures in it
    for part, message in parts:
        kind, file_name = part.get_content_type(), encodable(fold(part.get_filename() or ""))
        is_body = kind in ("text/plain", "text/html") and not file_name
        if part.get_content_maintype() == "image":
            unread["picture"] += part.is_attachment() or not (has_page and "content-id" in part)
        elif not _FOR_MACHINES.fullmatch(kind):
            own = name if is_body else f"{name}/{file_name or 'attachment'}"
            names[own] += 1
            own += f" ({names[own]})" if names[own] > 1 else ""
            content = cast(bytes, part.get_payload(decode=True) or b"")
            try:
                if is_body:
                    documents.append(
                        _body(decode(content, own, part.get_content_charset()), kind, message, own, report)
                    )
                else:
                    documents += read_attachment(InputFile(own, content, io.BytesIO(), len(content)), report)
            except InputError as error:
                report(str(error))
    report_unread(unread, name, report)
    return documents


def _parts(part: EmailMessage, message: EmailMessage | None) -> Iterator[tuple[EmailMessage, EmailMessage]]:
    """Yield the parts that hold content, each with its message, which may be a forwarded one."""
    message = part if message is None else message
    if not part.is_multipart():
        yield part, message
        return
    inner = cast(list[EmailMessage], part.get_payload())
    if part.get_content_subtype() == "alternative":  # the last is the richest, and keeps tables and struck text
        inner = [other for other in inner if other.is_multipart() or other.get_content_subtype() in ("plain", "html")][
            -1:
        ]
    for other in inner:
        yield from _parts(other, None if part.get_content_type() == "message/rfc822" else message)


def _body(text: str, kind: str, message: EmailMessage, name: str, report: Report) -> Document:
    subject, date = _header(message, "subject"), getattr(message["date"], "datetime", None)
    people = [f"{word} {who}" for word in ("from", "to") if (who := _header(message, word))]
    sent = [f"sent on {date.day} {date:%B %Y}"] if date else []
    opening = [line for line in (f"Email {' '.join([*people, *sent])}." if people else "", subject) if line]
    if kind == "text/html":
        document = html_document("".join(f"<p>{escape(line)}</p>" for line in opening) + text, name, report)
    else:
        document = laid_out(Document(name, "\n\n".join([*opening, _QUOTE_MARKS.sub("", text)])))
    return replace(document, title=subject or None, date=date)


def _header(message: EmailMessage, name: str) -> str:
    try:
        return encodable(fold(str(message.get(name, ""))))
    except (ValueError, IndexError, AttributeError, TypeError):  # the parser fails on some malformed addresses
        return encodable(fold(next(value for key, value in message.raw_items() if key.lower() == name)))
