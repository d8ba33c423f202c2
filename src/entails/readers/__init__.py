"""Files to documents, claims, cases and pairs. `docs/formats.md` describes the formats.

The names here are imported when they are first used, so that `--help` needs no format's library.
"""

from typing import TYPE_CHECKING

from entails.lazy import lazy_names

if TYPE_CHECKING:
    from entails.readers.answers import answer_document
    from entails.readers.cases import parse_case, read_cases
    from entails.readers.claims import read_claims
    from entails.readers.containers import element_text, parse_xml
    from entails.readers.documents import read_file, read_text
    from entails.readers.language import foreign_language, require_english
    from entails.readers.pairs import read_pairs
    from entails.readers.records import BadCase, Case, Claim, Pair, Span, Unreadable
    from entails.readers.sources import read_sources, source_files
    from entails.readers.values import to_claims, to_documents

_MODULES = {
    "entails.readers.answers": ("answer_document",),
    "entails.readers.cases": ("parse_case", "read_cases"),
    "entails.readers.claims": ("read_claims",),
    "entails.readers.containers": ("element_text", "parse_xml"),
    "entails.readers.documents": ("read_file", "read_text"),
    "entails.readers.language": ("foreign_language", "require_english"),
    "entails.readers.pairs": ("read_pairs",),
    "entails.readers.records": ("BadCase", "Case", "Claim", "Pair", "Span", "Unreadable"),
    "entails.readers.sources": ("read_sources", "source_files"),
    "entails.readers.values": ("to_claims", "to_documents"),
}

__all__ = [
    "BadCase",
    "Case",
    "Claim",
    "Pair",
    "Span",
    "Unreadable",
    "answer_document",
    "element_text",
    "foreign_language",
    "parse_case",
    "parse_xml",
    "read_cases",
    "read_claims",
    "read_file",
    "read_pairs",
    "read_sources",
    "read_text",
    "require_english",
    "source_files",
    "to_claims",
    "to_documents",
]

if not TYPE_CHECKING:
    __getattr__ = lazy_names(__name__, _MODULES)
