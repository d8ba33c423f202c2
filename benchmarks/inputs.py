"""Time input past each limit, and at ten times the size: python -m benchmarks.inputs limits|growth|pdf|table WORK

Every run is a whole process under a 2 GB cap on its address space. It needs openpyxl.
"""

import io
import json
import os
import resource
import sys
import time
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import openpyxl

from benchmarks.processes import ENTAILS, Run, measure
from entails.readers import limits, read_file

CAP = 2 * 2**30
CHECK = ["check", "{}", "--claim", "The buoy is red.", "--method", "bm25"]
CLAIMS = ["check", "examples/ferry", "--claims", "{}", "--method", "bm25", "--format", "jsonl"]
BATCH = ["check", "--batch", "{}", "--method", "bm25", "--format", "jsonl"]
PAIRS = ["pair", "--batch", "{}", "--method", "levenshtein", "--format", "jsonl"]
FEED = ["novel", "{}", "--method", "bm25", "--format", "jsonl"]


def run(command: list[str], path: Path, *, check: bool) -> Run:
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (CAP, CAP))
    return measure(*ENTAILS, *(word.format(path) for word in command), check=check, preexec_fn=cap)


def lines(form: str, count: int) -> bytes:
    return "".join(form.replace("@", str(n)) for n in range(count)).encode()


def docx(body: bytes) -> bytes:
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        space = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        archive.writestr("word/document.xml", b'<document xmlns="%b"><body>%b</body></document>' % (space, body))
    return stream.getvalue()


def xlsx(cells: dict[str, object]) -> bytes:
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def pdf(contents: list[bytes]) -> bytes:
    kids = b" ".join(b"%d 0 R" % (3 + 2 * n) for n in range(len(contents)))
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(contents), kids)]
    for packed in (zlib.compress(content, 1) for content in contents):
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]%b/Contents %d 0 R>>" % (font, len(objects) + 2)
        )
        objects.append(b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(packed), packed))
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%%PDF-1.4\n%btrailer\n<</Root 1 0 R>>\n%%%%EOF" % body


def page(number: int) -> bytes:
    return b"BT /F 11 Tf 14 TL 72 760 Td %b ET" % lines(f"(Buoy {number}-@ is red and lies off the pier.) Tj T* ", 40)


def report_page(number: int) -> bytes:
    """Two columns of prose above an unruled table: about 4,400 characters."""
    placed = [
        (x, 760 - 11 * n, f"and buoy {number}-{n} is red and lies off the pier at the harbour mouth,")
        for x in (50, 320)
        for n in range(25)
    ]
    placed += [(330 + 60 * n, 440, f"{2021 + n}") for n in range(4)]
    for row in range(30):
        y = 425 - 12 * row
        placed += [(50, y, f"Cost of berth {number}-{row}")]
        placed += [(330 + 60 * n, y, f"{1000 + number * row * n:,}") for n in range(4)]
    return "".join(f"BT /F 9 Tf {x} {y} Td ({text}) Tj ET " for x, y, text in placed).encode()


def laughs() -> bytes:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    return f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a><pair id="&e12;"><t>&e12;</t><h>Ha.</h></pair></a>'.encode()


PAST_LIMITS: dict[str, tuple[list[str], Callable[[], bytes]]] = {
    "size.txt": (CHECK, lambda: b" " * (limits.MAX_FILE_BYTES + 1)),
    "line.jsonl": (BATCH, lambda: b'{"answer": "' + b"a" * limits.MAX_LINE_CHARACTERS),
    "unpacked.docx": (CHECK, lambda: docx(b" " * limits.MAX_UNPACKED_BYTES)),
    "unpacked.pdf": (CHECK, lambda: pdf([b" " * 2 * limits.MAX_UNPACKED_BYTES])),
    "cells.xlsx": (CLAIMS, lambda: xlsx({"A1": "claim", "XFD1048576": "x"})),
    "nesting.jsonl": (CHECK, lambda: b'{"a":' * 10**5),
    "nesting.html": (CHECK, lambda: b"<div>" * 10**5 + b"Deep."),
    "nesting.md": (CHECK, lambda: b">" * 10**5 + b"Deep."),
    "nesting.docx": (CHECK, lambda: docx(b"<p>" * 10**5 + b"</p>" * 10**5)),
    "entities.xml": (PAIRS, laughs),
    "claim.txt": (CLAIMS, lambda: b"word " * 10**6),
}
SENTENCE = "Buoy @ is red and lies off the pier."
GROWING: dict[str, tuple[list[str], int, Callable[[int], bytes]]] = {
    "source.txt": (CHECK, 5000, lambda n: lines(f"{SENTENCE} ", n)),
    "source.md": (CHECK, 2000, lambda n: lines(f"- *{SENTENCE}*\n", n)),
    "source.html": (CHECK, 2000, lambda n: lines(f"<p>{SENTENCE}</p>\n", n)),
    "source.docx": (CHECK, 2000, lambda n: docx(lines(f"<p><r><t>{SENTENCE}</t></r></p>", n))),
    "source.pdf": (CHECK, 50, lambda n: pdf(list(map(page, range(n))))),
    "source.csv": (CHECK, 2000, lambda n: b"Buoy,Colour\n" + lines("@,red\n", n)),
    "source.xlsx": (CHECK, 2000, lambda n: xlsx({f"A{row + 1}": f"Buoy {row} is red." for row in range(n)})),
    "claims.csv": (CLAIMS, 1000, lambda n: b"id,claim\n" + lines(f"@,{SENTENCE}\n", n)),
    "pairs.jsonl": (PAIRS, 3000, lambda n: lines(json.dumps({"text": SENTENCE, "hypothesis": "Red."}) + "\n", n)),
    "cases.jsonl": (BATCH, 150, lambda n: lines(json.dumps({"sources": [SENTENCE], "claims": ["Red."]}) + "\n", n)),
    "feed.jsonl": (FEED, 100, lambda n: lines(json.dumps({"text": f"{SENTENCE} " * 5}) + "\n", n)),
}


def past_limits(work: Path) -> None:
    for name, (command, content) in PAST_LIMITS.items():
        (path := work / name).write_bytes(content())
        done = run(command, path, check=False)
        path.unlink()
        message = done.messages.replace(f"{work}{os.sep}", "")
        print(f"{name:14} exit {done.status}, {done.seconds:.2f} s, {done.megabytes:.0f} MB: {message}")


def growth(work: Path) -> None:
    for name, (command, usual, content) in GROWING.items():
        measured = []
        for count in (usual, 10 * usual):
            (path := work / name).write_bytes(content(count))
            done = run(command, path, check=True)
            measured.append(f"{count:>6,}: {done.seconds:.2f} s, {done.megabytes:.0f} MB")
        print(f"{name:12}", *measured, sep="   ")


def long_pdf(work: Path) -> None:
    """Reading alone, in this process. It should take under 5 s."""
    (path := work / "report.pdf").write_bytes(pdf(list(map(report_page, range(200)))))
    start = time.process_time()
    (document,) = read_file(path)
    seconds, rows = time.process_time() - start, sum(block.kind == "row" for block in document.blocks or ())
    print(f"{len(document.pages)} pages, {len(document.text):,} characters, {rows:,} rows: {seconds:.2f} s of CPU")


def long_table(work: Path) -> None:
    """One claim against 50,000 rows, by the default method, as a whole process. It should take under 3 s."""
    rows = [["SKU", "Product", "Price", "Weight (kg)", "Warehouse"]]
    rows += [[f"AB-{n}", f"Buoy {n % 97}", f"${n % 900}.50", str(n % 40), "Leeds"] for n in range(50_000)]
    (work / "stock.csv").write_text("\n".join(map(",".join, rows)))
    sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(work / "stock.xlsx")
    for path in (work / "stock.csv", work / "stock.xlsx"):
        start = time.process_time()
        read_file(path)
        reading = time.process_time() - start
        done = measure(*ENTAILS, "check", str(path), "--claim", "SKU AB-41007 costs $507.50.", "--format", "jsonl")
        verdict = json.loads(done.output)["verdict"]
        print(
            f"{path.name:10} {verdict}: {done.seconds:.2f} s, {done.megabytes:.0f} MB; reading {reading:.2f} s of CPU"
        )


if __name__ == "__main__":
    {"limits": past_limits, "growth": growth, "pdf": long_pdf, "table": long_table}[sys.argv[1]](Path(sys.argv[2]))
