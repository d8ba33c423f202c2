"""Offsets hold for any text, and no input makes a reader raise anything but EntailsError."""

import csv
import io
import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entails.errors import EntailsError
from entails.readers import answer_document, read_cases, read_claims, read_file, read_pairs, read_text

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)

MARKDOWN = [
    *"*_`[]()<>|#-\\!~=\t\n\r \xa0\x0c\0é😀",
    "\n\n",
    "\r\n",
    "```",
    "> ",
    "- ",
    "1. ",
    "1974. ",
    "    ",
    "word",
    "[1]",
]
MARKDOWN += ["<table><tr><td>a<td>b", "</table>", "☐", "Ann: ", "&amp;", "<s>", "</s>", "![", "[^1]"]
MARKDOWN += ["|-|-|\n", "a|b\n", "<br>", "<div>", "<!--", "-->", "](u)", "---\n", "Sources:\n", "[a]: b\n", "~~", "**"]
TAGS = ["p", "table", "tr", "td", "th", "li", "pre", "h1", "sup", "a", "b", "br", "script", "caption", "td rowspan=2"]
HTML = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in TAGS),
    "<td colspan=3>",
    "<input type=checkbox>",
    "<math><mfrac><mn>",
    "$",
    "(7",
    "word",
    "7",
    "\n",
    "&#0;",
    "<!--",
]
TABLE = [*",;\t|\"\n\r []'", "claim", "text", "hypothesis", "sources", "answer", "id", "It is late.", "7", "sep=;"]
CUES = ["WEBVTT\n", "00:01.000 --> 00:02.000\n", "\n", "\r\n", "1\n", "<v Sam>", "</v>", "Ann: ", "- ", "It is. ", "so"]
EMAIL = [
    *(
        f"Content-Type: {kind}\n"
        for kind in ("text/html; charset=hex", "multipart/mixed; boundary=b", "message/rfc822")
    ),
    *("From: ", "Date: ", "Subject: ", "Content-Transfer-Encoding: base64\n", "--b\n", "\n", "<@", '"', "é", "Late."),
]
KEYS = [
    "id",
    "text",
    "title",
    "date",
    "sources",
    "claims",
    "claim",
    "answer",
    "label",
    "evidence",
    "hypothesis",
    "start",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "Late.", "\ud800", "2024"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=12,
)


def texts(pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map("".join)


def check_offsets(document):
    for spans in ([(block.start, block.end) for block in document.blocks or ()], document.hidden):
        assert all(0 <= start < end <= len(document.text) for start, end in spans)
        assert all(first[1] <= second[0] for first, second in pairwise(spans))
    assert all(first[0] < second[0] for first, second in pairwise(document.lines or ()))


def read_every_way(path):
    with suppress(EntailsError):
        for document in read_file(path, on_unreadable=lambda _: None):
            check_offsets(document)
    for reader in (read_claims, read_cases, read_pairs, read_text):
        with suppress(EntailsError):
            list(reader(path))


@seeded
@given(texts(MARKDOWN))
def test_markdown_offsets(write, text):
    document = answer_document(text)
    assert document.text == text
    check_offsets(document)
    read_every_way(write("a.md", text))


@seeded
@given(st.lists(st.tuples(st.sampled_from(["", "# ", "- ", "> ", "> 1. "]), st.sampled_from(["", "*", "**", "`"]))))
def test_markdown_shows_exactly_its_words(shown, styles):
    text = "".join(f"{prefix}Café😀 {mark}n{index}{mark} [2]\r\n\r\n" for index, (prefix, mark) in enumerate(styles))
    assert shown(answer_document(text)) == [f"Café😀 n{index}" for index in range(len(styles))]


@seeded
@given(
    st.lists(st.sampled_from([" ", "\n", "\r\n", "<p>", "</p>\n", "<b>\n", "</b> ", "<br>", " <!--\n-->", "<li\n>"]))
)
def test_each_html_word_knows_its_line(write, gaps):
    text = "start " + "".join(f"{gap}w{index}." for index, gap in enumerate(gaps))
    (document,) = read_file(write("a.html", text))
    for word in (f"w{index}." for index in range(len(gaps))):
        line = max(mark for mark in document.lines if mark[0] <= document.text.index(word))[1]
        assert line == text.count("\n", 0, text.index(word)) + 1


@seeded
@given(st.lists(texts([*',;"\n é', "word"]).map("A {}.".format), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_claims_survive_a_csv_writer(write, claims, separator):
    csv.writer(stream := io.StringIO(), delimiter=separator).writerows([("id", "claim"), *enumerate(claims)])
    assert [claim.text for claim in read_claims(write("a.csv", stream.getvalue()))] == claims


@pytest.mark.parametrize(
    ("name", "pieces"), [("a.html", HTML), ("a.vtt", CUES), ("a.eml", EMAIL), ("a.csv", TABLE), ("a.txt", TABLE)]
)
@seeded
@given(data=st.data())
def test_fuzzed_text(write, name, pieces, data):
    read_every_way(write(name, data.draw(texts(pieces))))


@seeded
@given(st.lists(VALUES, max_size=3))
def test_fuzzed_json(write, records):
    read_every_way(write("a.jsonl", "\n".join(map(json.dumps, records))))


@pytest.fixture(scope="module")
def samples(pdf, word, workbook):
    return {
        "a.pdf": pdf(["Report", "The fer-", "ry is back."], None),
        "a.docx": word("<w:p><w:r><w:t>It is back.</w:t></w:r></w:p>"),
        "a.xlsx": workbook(Data=[["claim"], ["It is back."]]),
        "a.xml": b'<?xml version="1.0"?><c><pair id="1"><t>A.</t><h>B.</h></pair></c>',
        "a.json": '[{"text": "Café", "sources": [], "answer": ""}]'.encode("utf-16"),
    }


@pytest.mark.filterwarnings("ignore::entails.errors.UnreadableFileWarning")
@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx", "a.xml", "a.json"])
@seeded
@given(edits=st.lists(st.tuples(st.integers(0, 10_000), st.binary(max_size=2)), max_size=4))
def test_damaged_files(write, samples, name, edits):
    data = bytearray(samples[name])
    for position, replacement in edits:
        data[position % len(data) : position % len(data) + 1] = replacement
    read_every_way(write(name, bytes(data)))
