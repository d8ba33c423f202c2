"""Files to documents, claims, cases and pairs. `docs/formats.md` describes the formats."""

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
