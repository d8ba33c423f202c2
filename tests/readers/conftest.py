import io
import sys

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a fresh working folder, and return its relative path."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write_file


@pytest.fixture
def stdin(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


@pytest.fixture(scope="session")
def shown():
    """What is read of a document: each block's text less what is hidden, with white space folded."""

    def visible(document):
        hidden = {offset for start, end in document.hidden for offset in range(start, end)}

        def part(start, end):
            return " ".join("".join(document.text[i] for i in range(start, end) if i not in hidden).split())

        if document.blocks is None:
            return [part(0, len(document.text))]
        return [block.reading or part(block.start, block.end) for block in document.blocks]

    return visible


@pytest.fixture(scope="session")
def workbook():
    def build(**sheets):
        import openpyxl

        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(stream := io.BytesIO())
        return stream.getvalue()

    return build


@pytest.fixture(scope="session")
def word():
    """Build a DOCX file from the XML of its body and of other parts."""

    def build(body, **parts):
        import zipfile

        spaces = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
                archive.writestr(zipfile.ZipInfo(f"word/{name}.xml"), f"<w:{name} {spaces}>{xml}</w:{name}>", 8)
        return stream.getvalue()

    return build


@pytest.fixture(scope="session")
def pdf():
    """Build a PDF. A page is a list of lines, with "" for a gap, or None for a picture, or its own operators."""

    def content(lines):
        if isinstance(lines, str):
            return lines
        if lines is None:
            return "q 200 0 0 200 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"
        return "BT /F 11 Tf 14 TL 72 760 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"

    def build(*pages, trailer="", catalog="", page=""):
        kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
        objects = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
        names = {"F": "Helvetica", "C": "Courier", "B": "Courier-Bold", "S": "Symbol", "W": "Wingdings"}
        fonts = "".join(f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for key, name in names.items())
        font = f"/Resources<</Font<<{fonts}>>>>{page}"
        for stream in map(content, pages):
            objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{font}/Contents {len(objects) + 2} 0 R>>")
            objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()

    return build
