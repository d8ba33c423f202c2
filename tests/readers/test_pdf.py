import pytest

from entails.errors import InputError
from entails.readers import read_file


def test_running_lines_and_hyphens_are_hidden(write, pdf, shown):
    data = pdf(
        ["Harbour Report", "The well-", "known ferry carries pas-", "sengers and cars to the is-", "Page 1 of 2"],
        ["Harbour Report", "land every day.", "It seats 300.", "It is blue.", "Page 2 of 2"],
    )
    (document,) = read_file(write("a.pdf", data))
    assert shown(document) == [
        "The well-known ferry carries passengers and cars to the island every day. It seats 300. It is blue."
    ]
    assert document.blocks is None
    assert document.pages == (0, document.text.rindex("Harbour Report"))


def test_lines_that_differ_in_a_figure_are_not_running_lines(write, pdf, shown):
    (document,) = read_file(write("a.pdf", pdf(["Total: 300", "It rose."], ["Total: 450", "It fell."])))
    assert shown(document) == ["Total: 300 It rose. Total: 450 It fell."]


def test_a_wide_gap_parts_paragraphs(write, pdf):
    (document,) = read_file(write("a.pdf", pdf(["Timetable", "", "It sails", "at noon", "each day."])))
    assert document.text == "Timetable\n\nIt sails\nat noon\neach day.\n"


def test_scanned_pages_are_reported_and_blank_ones_are_not(write, pdf):
    left_out = []
    (document,) = read_file(write("a.pdf", pdf(["It sails."], None, None, [], None)), on_unreadable=left_out.append)
    assert document.text == "It sails.\n"
    assert left_out[0].reason.startswith("a.pdf: pages 2-3, 5 hold only images")


def test_a_scan_is_refused(write, pdf):
    with pytest.raises(InputError, match=r"only images.*OCR"):
        read_file(write("a.pdf", pdf(None)))


def test_an_encrypted_pdf_is_refused(write, pdf):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    with pytest.raises(InputError, match="encrypted; save a copy without its password"):
        read_file(write("a.pdf", pdf(["It sails."], trailer=lock)))
