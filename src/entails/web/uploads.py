"""Files and pasted text from the page, as documents. They are read in memory and never stored."""

import io
from collections.abc import Iterable

from pydantic import Base64Bytes

from entails.readers.documents import OnUnreadable, read_open
from entails.readers.files import InputFile
from entails.text.document import Document
from entails.web.schemas import Shape, Term


class Upload(Shape):
    name: Term
    """It labels the evidence and hints at the format. Nothing is opened by this name."""
    content: Base64Bytes


def read_uploads(uploads: Iterable[Upload], on_unreadable: OnUnreadable) -> tuple[Document, ...]:
    files = (InputFile(upload.name, upload.content, io.BytesIO(), len(upload.content)) for upload in uploads)
    return tuple(document for file in files for document in read_open(file, on_unreadable=on_unreadable))
