import os
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from entails.cli import main
from entails.errors import InputError, UnreadableFileWarning
from entails.readers import read_file, read_sources, read_text, source_files, to_documents

GERMAN = "Die Fähre ist seit Montag wieder in Betrieb und fährt auf der alten Route."


def read(*paths):
    left_out = []
    return [document.id for document in read_sources(paths, on_unreadable=left_out.append)], left_out


def test_a_folder_is_read_in_order_without_hidden_files_links_or_pipes(write):
    for name in ("b.txt", "a/z.md", "c.log", ".secret", ".git/HEAD", "~$draft.docx"):
        write(f"news/{name}", "The ferry is back.")
    Path("news/a/loop").symlink_to("..")
    Path("news/d.txt").symlink_to("b.txt")
    os.mkfifo("news/pipe")
    expected = ["news/a/z.md", "news/b.txt", "news/c.log"]
    assert read("news/", "./news/b.txt", "news/a") == (expected, [])
    assert list(source_files(["news", "news/b.txt"])) == [Path(name) for name in expected]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "the file is empty"),
        ("a.md", b" \n\n", "the file has no text"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a binary file"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an encrypted or pre-2007 Office file"),
        ("a.docx", b"just text", "the file is damaged"),
        ("a.xlsx", b"PK\x03\x04broken", "the file is damaged"),
        ("a.pdf", b"%PDF-1.4 broken", "the file is damaged"),
        ("a.txt", GERMAN, "the text is not English"),
    ],
)
def test_a_bad_file_fails_when_named_and_is_reported_in_a_folder(write, name, content, cause):
    path = write(f"news/{name}", content)
    with pytest.raises(InputError, match=f"^{path}: {cause}.*; "):
        read(path)
    with pytest.raises(InputError, match=f"no file in the folder can be read. {path}: {cause}"):
        read("news")
    write("news/good.txt", "The ferry is back.")
    ids, (left_out,) = read("news")
    assert (ids, left_out.path) == (["news/good.txt"], path)


def test_a_missing_file_and_an_empty_folder(write):
    Path("news").mkdir()
    with pytest.raises(InputError, match="gone: no such file"):
        read("gone")
    with pytest.raises(InputError, match="news: the folder has no files"):
        read("news")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Muñoz likes crème.\r\n", "It is 5°C.\n", "It’s “only” €5."])
def test_plain_text_is_as_decoded(write, encoding, text):
    (document,) = read_file(write("a.txt", text.encode(encoding)))
    assert (document.text, document.blocks, document.path) == (text, None, "a.txt")


def test_control_characters_do_not_make_text_binary(write):
    assert read_text(write("a.txt", "\x1b[31mRed\x1b[0m é")) == "\x1b[31mRed\x1b[0m é"


def test_standard_input(stdin):
    stdin("The ferry is back.")
    (document,) = read_file("-")
    assert (document.id, document.text, document.path) == ("<stdin>", "The ferry is back.", None)


def test_jsonl_gives_a_document_a_line(write):
    lines = '{"id": 7, "title": "Ferry", "text": "Back.", "date": "2024-03-31"}\n\n{"Text": "Late."}\n'
    first, second = read_file(write("a.jsonl", lines))
    assert (first.id, first.title, first.date, first.lines) == ("7", "Ferry", datetime(2024, 3, 31), ((0, 1),))
    assert (second.id, second.text, second.lines) == ("a.jsonl:3", "Late.", ((0, 3),))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "a", "text": "Two."}', "the id 'a' is also on line 1"),
        ('{"text": "Two."', "not valid JSON"),
        ('{"name": "Two."}', "no 'text' among the fields"),
        ('{"text": "Two.", "date": "01/02/2024"}', "the date '01/02/2024' is ambiguous"),
    ],
)
def test_a_bad_jsonl_line_is_named(write, line, cause):
    with pytest.raises(InputError, match=f"a.jsonl, line 2: {cause}"):
        read_file(write("a.jsonl", '{"id": "a", "text": "One."}\n' + line))


def test_ids_are_distinct_across_files(write):
    with pytest.raises(InputError, match=r"b.jsonl: the id 'x' is also in a.jsonl"):
        read(*(write(name, '{"id": "x", "text": "One."}') for name in ("a.jsonl", "b.jsonl")))


def test_a_foreign_jsonl_line_is_reported_and_the_rest_are_kept(write):
    ids, (left_out,) = read(write("a.jsonl", f'{{"id": "en", "text": "Back."}}\n{{"text": "{GERMAN}"}}'))
    assert ids == ["en"]
    assert left_out.reason.startswith("a.jsonl, line 2: the text is not English")


def test_read_text(write):
    assert read_text(write("a.txt", "")) == ""
    assert read_text(write("a.md", "**Yes**\r\n")) == "**Yes**\r\n"
    assert read_text(write("a.html", "<h1>Ferry</h1><p>It is <b>back</b>.")) == "# Ferry\n\nIt is back."


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_csv_row_is_read_with_its_column_names(write, shown, separator):
    text = "Price list\n\nPlan|Price\nTeam|$25\n\nSolo|$5\n".replace("|", separator)
    (document,) = read_file(write("a.csv", text))
    assert shown(document) == ["Price list", "Plan: Team; Price: $25", "Plan: Solo; Price: $5"]
    assert [dict(document.lines)[block.start] for block in document.blocks] == [1, 4, 6]


def test_every_sheet_of_a_workbook_is_read(write, workbook, shown):
    data = workbook(Plans=[["Plan", "Seats"], ["Team", 10]], Dates=[["Event", "Day"], ["Launch", datetime(2024, 3, 1)]])
    (document,) = read_file(write("a.xlsx", data))
    assert shown(document) == ["Plans", "Plan: Team; Seats: 10", "Dates", "Event: Launch; Day: 2024-03-01"]


def test_a_merged_cell_belongs_to_each_of_its_rows(write, shown):
    book = openpyxl.Workbook()
    for row in ([], [None, "Port", "Day"], [None, "Tarn", "Mon"], [None, None, "Tue"]):
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(path := write("a.xlsx", b""))
    (document,) = read_file(path)
    assert shown(document) == ["Port: Tarn; Day: Mon", "Port: Tarn; Day: Tue"]
    assert [line for _, line in document.lines] == [2, 3, 4]


@pytest.mark.parametrize("date", ["2024-03-01", "2024-03", "2024/03/01", "1 Mar 2024", "March 1, 2024"])
def test_dates_that_have_one_meaning(write, date):
    assert read_file(write("a.jsonl", f'{{"text": "Back.", "date": "{date}"}}'))[0].date == datetime(2024, 3, 1)


def test_numbers_in_the_names_of_a_folder_go_by_their_value(write):
    names = ["feed/day-2.txt", "feed/day-09.txt", "feed/day-9.txt", "feed/day-10.txt", "feed/week-1.txt"]
    for name in names:
        write(name, "It sails.")
    assert [document.id for document in read_sources("feed", on_unreadable=print)] == names


def test_a_gate_does_not_pass_an_answer_with_unread_pages(write, pdf):
    answer = str(write("answer.pdf", pdf(["It sails."], None)))
    command = ["check", str(write("a.txt", "It sails.")), "--answer", answer, "--method", "bm25"]
    assert (main(command), main([*command, "--fail-on", "contradicted"])) == (0, 2)


def test_a_stray_byte_spoils_no_other_character(write):
    stray = "It’s £5".encode() + b" at the caf\xe9"
    assert read_text(write("a.txt", stray)) == "It’s £5 at the café"
    assert read_file(write("a.jsonl", b'{"text": "%b"}' % stray))[0].text == "It’s £5 at the café"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"plan": "Team", "body": "Best for five.", "seats": 5}', ["plan: Team; body: Best for five.; seats: 5"]),
        ('[{"id": 1, "body": "It leaks.", "state": "open"}]', ["id: 1; body: It leaks.; state: open"]),
        ('[\n {"plan": "Team", "trial": null}\n]', ["plan: Team; trial: unknown"]),
        ("| Plan | Seats |\n|---|---|\n| Team | 5 |\n", ["Plan: Team; Seats: 5"]),
    ],
)
def test_a_file_reads_like_the_same_string(write, shown, text, expected):
    for name in ["a.txt", "a.md" if "|" in text else "a.json"]:
        (document,) = read_file(write(name, text))
        assert (document.text, shown(document)) == (text, expected)
    assert shown(to_documents([text])[0]) == expected


def test_a_json_array_of_texts_is_a_collection(write):
    assert read(write("a.json", '[{"id": "a", "text": "One.", "url": "u"}, {"id": "b", "text": "Two."}]'))[0] == [
        "a",
        "b",
    ]


def test_a_foreign_passage_is_named_and_keeps_its_place():
    with pytest.warns(UnreadableFileWarning, match="case '7': source '0': the text is not English"):
        foreign, english = to_documents([GERMAN, "The ferry is back."], of="case '7'")
    assert (foreign.blocks, english.id, english.blocks) == ((), "1", None)
    with pytest.raises(InputError, match="not English"):
        to_documents([GERMAN, ""], of="case '7'")


def test_a_formula_that_was_never_calculated_is_reported(write, workbook):
    _, (left_out,) = read(write("a.xlsx", workbook(Sales=[["Shop", "Sales"], ["Bath", 4], ["Total", "=SUM(B2:B2)"]])))
    assert "1 uncalculated formula" in left_out.reason
