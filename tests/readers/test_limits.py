import base64
import os
import zlib

import pytest

from entails.errors import LimitError
from entails.readers import limits, parse_xml, read_cases, read_claims, read_file, to_claims


def test_file_size(write):
    os.truncate(path := write("a.txt", "The ferry."), limits.MAX_FILE_BYTES + 1)
    with pytest.raises(LimitError, match="over the limit of 256 MiB"):
        read_file(path)


def test_unpacked_size(write, word, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MIB)
    with pytest.raises(LimitError, match="unpacks to more than the limit of 1 MiB"):
        read_file(write("a.docx", word(" " * limits.MIB)))


def test_line_length(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 10)
    with pytest.raises(LimitError, match="line 1: the line is over the limit"):
        list(read_cases(write("a.jsonl", '{"sources": []}')))


def test_a_stray_cell_in_the_far_corner(write):
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "claim", "x"
    book.save(path := write("a.xlsx", b""))
    with pytest.raises(LimitError, match="reaches to XFD1048576"):
        read_claims(path)


@pytest.mark.parametrize("depth", [300, 5000])
@pytest.mark.parametrize(
    ("name", "opening", "closing"),
    [("a.md", ">", ""), ("a.md", "- ", ""), ("a.html", "<div>", "</div>"), ("a.jsonl", '{"a":', "}")],
)
def test_nesting(write, name, opening, closing, depth):
    with pytest.raises(LimitError, match="nested deeper than the limit of 256"):
        read_file(write(name, opening * depth + '"Deep."' + closing * depth))


@pytest.mark.parametrize(("name", "opening"), [("a.md", ">"), ("a.html", "<div>")])
def test_nesting_within_the_limit_is_read(write, shown, name, opening):
    assert shown(read_file(write(name, opening * 250 + "Deep."))[0]) == ["Deep."]


def test_xml_nesting_and_entities():
    with pytest.raises(LimitError, match="nested deeper"):
        parse_xml(b"<a>" * 300 + b"</a>" * 300, "a.xml")
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    with pytest.raises(LimitError, match="entities expand past the limit"):
        parse_xml(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a b="&e9;"/>'.encode(), "a.xml")


def test_claim_length():
    assert len(to_claims("a" * 10_000)[0].text) == 10_000
    with pytest.raises(LimitError, match="10,001 characters"):
        to_claims("a" * 10_001)


@pytest.mark.parametrize(
    ("filters", "pack"),
    [
        ("/FlateDecode", zlib.compress),
        ("[/FlateDecode/FlateDecode]", lambda data: zlib.compress(zlib.compress(data))),
        ("[/ASCII85Decode /FlateDecode]", lambda data: base64.a85encode(zlib.compress(data)) + b"~>"),
    ],
)
def test_what_a_pdf_unpacks_to(write, pdf, shown, monkeypatch, filters, pack):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MIB)

    def with_stream(entries):
        stream = f"9 0 obj\n<<{entries}/Filter {filters}>>\nstream\n".encode() + pack(b" " * 2 * limits.MIB)
        return write("a.pdf", pdf(["The ferry."]).replace(b"trailer", stream + b"\nendstream\nendobj\ntrailer"))

    with pytest.raises(LimitError, match="unpacks to more than the limit of 1 MiB"):
        read_file(with_stream(""))
    assert shown(read_file(with_stream("/Subtype/Image"))[0]) == ["The ferry."]
