"""Limits on input, set far above real use. `docs/formats.md` states them."""

from entails.errors import LimitError

MIB = 2**20

MAX_FILE_BYTES = 256 * MIB
"""A file that is read whole. JSONL batches are streamed, so only their lines are limited."""
MAX_LINE_CHARACTERS = 64_000_000
MAX_UNPACKED_BYTES = 256 * MIB
"""What a DOCX or xlsx file unpacks to, or a PDF without its images."""
MAX_SHEET_CELLS = 20_000_000
"""Rows times columns: one stray cell in a far corner makes the whole rectangle take memory."""
MAX_NESTING = 256
"""Levels of JSON, XML, HTML or Markdown. It is also the bound that libxml2 enforces."""
MAX_CLAIM_CHARACTERS = 10_000


def check_file_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"{name}: the file is over the limit of {MAX_FILE_BYTES // MIB} MiB; split it into parts")


def check_unpacked_size(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"{name}: it unpacks to more than the limit of {MAX_UNPACKED_BYTES // MIB} MiB; split it into parts"
        )


def too_deep(where: str) -> LimitError:
    return LimitError(f"{where}: nested deeper than the limit of {MAX_NESTING} levels; flatten it or save it as text")
