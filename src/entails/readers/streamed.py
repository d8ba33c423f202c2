"""Read a corpus of any size in bounded memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from entails.batching import chunks
from entails.errors import InputError
from entails.readers.decoding import stream_lines
from entails.readers.documents import OnUnreadable, read_file
from entails.readers.fields import located
from entails.readers.files import name_of, open_input, place
from entails.readers.json_records import json_records
from entails.readers.records import Unreadable
from entails.readers.sources import source_files
from entails.readers.values import to_document
from entails.saving import StrPath
from entails.text.sentences import split_sentences
from entails.text.words import encodable

PIECE_CHARACTERS = 2**18


def stream_texts(
    paths: Iterable[StrPath], *, on_unreadable: OnUnreadable, but: StrPath | None = None
) -> Iterator[tuple[str, Iterator[str]]]:
    """Yield the name of each file with its text, in pieces. Plain text and JSON Lines are never held whole.

    A named file that cannot be read raises InputError; one that is found in a folder goes to `on_unreadable`.
    `but` is a database that is being written, perhaps in one of the folders, and is passed over with its journal.
    """
    given = list(paths)
    named = set(map(name_of, given))
    own = {Path(f"{but}{ending}").resolve() for ending in ("", "-journal") if but}
    for file in source_files(given, on_unreadable=on_unreadable):
        if file.resolve() in own:
            continue
        name = name_of(file)
        pieces = _gathered(_parts(file, on_unreadable))
        yield name, pieces if name in named else _or_left_out(pieces, name, on_unreadable)


def _or_left_out(pieces: Iterator[str], name: str, on_unreadable: OnUnreadable) -> Iterator[str]:
    try:
        yield from pieces
    except InputError as error:
        on_unreadable(Unreadable(name, str(error)))


def _parts(path: StrPath, on_unreadable: OnUnreadable) -> Iterator[str]:
    with open_input(path) as file:
        if not file.head:
            raise InputError(f"{file.name}: the file is empty; check that it was saved, or leave it out")
        kind = file.format()
        if kind == "text":
            yield from stream_lines(file)
        elif kind == "jsonl":
            for line, value in json_records(file):
                if isinstance(value, InputError):
                    raise value
                with located(place(file.name, line)):
                    text = to_document(value, "").text
                yield f"{text}\n\n"
        elif file.name == name_of("-"):
            raise InputError(f"{file.name}: {kind.upper()} is not streamed; name the file, or give plain text or JSONL")
        else:
            documents = read_file(path, on_unreadable=on_unreadable)
            yield from (f"{sentence.text}\n\n" for document in documents for sentence in split_sentences(document))


def _gathered(parts: Iterable[str]) -> Iterator[str]:
    """A stray byte deep in a corpus becomes a question mark."""
    held = chunks(parts, first=PIECE_CHARACTERS, largest=PIECE_CHARACTERS, weigh=len)
    return (encodable("".join(piece)) for piece in held)
