import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entails.errors import InputError
from entails.readers import read_file
from entails.text.sentences import split_sentences


def at(x, y, text, font="C", size=10):
    escaped = re.sub(r"[()]", r"\\\g<0>", text)
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET "


def typed(picture, top=700):
    """Place each phrase where the picture has it, row by row. "^" raises what follows, up to a space."""
    content = ""
    for row, line in enumerate(picture.splitlines()):
        for found in re.finditer(r"\^\S+|[^ ^]+(?: [^ ^]+)*", line):
            x, y, text = 40 + 6 * found.start(), top - 12 * row, found[0]
            content += at(x, y + 4, text[1:], size=7) if text[0] == "^" else at(x, y, text)
    return content


@pytest.fixture
def read(write, pdf):
    def sentences(*pages, **parts):
        (document,) = read_file(write("a.pdf", pdf(*pages, **parts)))
        return [sentence.text for sentence in split_sentences(document)]

    return sentences


def test_running_lines_and_hyphens_are_hidden(write, pdf, shown):
    data = pdf(
        ["Harbour Report", "The well-", "known ferry carries pas-", "sengers and cars to the is-", "Page 1 of 2"],
        ["Harbour Report", "land every day.", "It seats 300.", "It is blue.", "Page 2 of 2"],
    )
    (document,) = read_file(write("a.pdf", data))
    assert shown(document) == [
        "The well-known ferry carries passengers and cars to the island every day. It seats 300. It is blue."
    ]
    assert document.pages == (0, document.text.index("land every day"))


def test_lines_that_differ_in_a_figure_are_not_running_lines(write, pdf, shown):
    (document,) = read_file(write("a.pdf", pdf(["Total: 300", "It rose."], ["Total: 450", "It fell."])))
    assert shown(document) == ["Total: 300", "It rose.", "Total: 450", "It fell."]


def test_a_wide_gap_parts_paragraphs(write, pdf):
    (document,) = read_file(write("a.pdf", pdf(["Timetable", "", "It sails", "at noon", "each day."])))
    assert document.text == "Timetable\n\nIt sails at noon each day."


def test_scanned_pages_are_reported_and_blank_ones_are_not(write, pdf):
    left_out = []
    (document,) = read_file(write("a.pdf", pdf(["It sails."], None, None, [], None)), on_unreadable=left_out.append)
    assert document.text == "It sails."
    assert left_out[0].reason.startswith("a.pdf: pages 2-3, 5 hold only images")


def test_a_scan_is_refused(write, pdf):
    with pytest.raises(InputError, match=r"only images.*OCR"):
        read_file(write("a.pdf", pdf(None)))


def test_an_encrypted_pdf_is_refused(write, pdf):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    with pytest.raises(InputError, match="encrypted; save a copy without its password"):
        read_file(write("a.pdf", pdf(["It sails."], trailer=lock)))


def test_a_picture_among_text_is_reported_but_not_a_logo_or_a_backdrop(write, pdf):
    def page(number, place):
        lines = "\n".join(f"Buoy {number * 7 + n} is red." for n in range(3))
        return f"q {place} cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q " + typed(lines)

    left_out = []
    pages = page(1, "60 0 0 30 400 750"), page(2, "400 0 0 100 50 300"), page(3, "612 0 0 792 0 0")
    attached = "/Names<</EmbeddedFiles<</Names[(a.xlsx)<</Type/Filespec/F(a.xlsx)>>]>>>>"
    read_file(write("a.pdf", pdf(*pages, catalog=attached)), on_unreadable=left_out.append)
    assert [re.split("[,;]", unreadable.reason)[0] for unreadable in left_out] == [
        "a.pdf: the files attached to the PDF were not read",
        "a.pdf: page 2 holds a picture",
    ]


def test_a_font_that_does_not_name_its_letters_is_refused(read):
    with pytest.raises(InputError, match="does not name its letters"):
        read(at(72, 700, r"\004\005\006 \016\017\020\021"))


COLUMNS = """
The tenant must pay for        The landlord must pay for
all electricity used in        repairs to the roof and
the flat during the term.      to the outside walls.
"""


@pytest.mark.parametrize("order", [range(6), [0, 2, 4, 1, 3, 5], [1, 3, 5, 0, 2, 4]])
def test_columns_are_read_in_turn_however_they_are_stored(read, order):
    phrases = re.findall("BT .*? ET ", typed(COLUMNS))
    assert read("".join(phrases[n] for n in order)) == [
        "The tenant must pay for all electricity used in the flat during the term.",
        "The landlord must pay for repairs to the roof and to the outside walls.",
    ]


def test_a_sentence_runs_on_past_a_footnote_and_keeps_its_page(write, pdf):
    first = typed("The ferry sails at noon. It carries\nthree hundred passengers and sixty") + at(
        40, 90, "1 In May.", size=7
    )
    (document,) = read_file(write("a.pdf", pdf(first, "", typed("cars in all. It is blue."))))
    assert [(sentence.page, sentence.text) for sentence in split_sentences(document)] == [
        (1, "1 In May."),
        (1, "The ferry sails at noon."),
        (1, "It carries three hundred passengers and sixty cars in all."),
        (3, "It is blue."),
    ]


def test_a_figure_that_opens_a_line_of_prose_is_no_list_marker(read):
    text = "The tenant must give notice of thirty\n(30) days. The number of the flat is\n85. It is on the top floor."
    assert " ".join(read(typed(text))) == text.replace("\n", " ")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("It holds 2^16 entries.", "It holds 2^16 entries."),
        ("It holds 3.5 x 10^9 cells.\n\n9 In May.", "It holds 3.5 x 10^9 cells."),
        ("It holds 10^4 cells.\n\n\n4. Results\nThey grew.", "It holds 10^4 cells."),
        ("The dose is 10^-3 units.", "The dose is 10^-3 units."),
        ("It covers 40 m^2 in all.", "It covers 40 m^2 in all."),
        ("Staff rose to 85^3 in May.\n\n\n3 Temps are not counted.", "Staff rose to 85 in May."),
        ("It cost $4.5^2 billion in 2023^3,4 alone.", "It cost $4.5 billion in 2023 alone."),
        ("Sales^(1) rose in the 4^th quarter.", "Sales rose in the 4th quarter."),
    ],
)
def test_superscripts(read, written, expected):
    assert read(typed(written))[0] == expected


def test_symbol_fonts(read):
    dose = "BT 72 700 Td /C 10 Tf (Take 5 ) Tj /S 10 Tf (m) Tj /C 10 Tf (g daily.) Tj ET "
    boxes = at(72, 680, "x", "W") + at(90, 680, "Smoker") + at(72, 668, "o", "W") + at(90, 668, "Diabetic")
    assert read(dose + boxes) == ["Take 5 µg daily.", "☒ Smoker", "☐ Diabetic"]


def test_drawn_boxes(read):
    boxes = "72 700 9 9 re S 72 680 9 9 re S 73 684 m 76 681 l 80 688 l S 72 660 9 9 re S " + at(73.5, 661, "X")
    labels = at(88, 701, "Pets allowed") + at(88, 681, "Parking") + at(88, 661, "Furnished")
    assert read(boxes + labels) == ["☐ Pets allowed", "☒ Parking", "☒ Furnished"]


@pytest.mark.parametrize("catalog", ["/AcroForm<</Fields[]>>", ""])
def test_fields_are_read_with_their_printed_labels_or_their_names(read, catalog):
    def widget(x, y, entries, width=100):
        return f"<</Subtype/Widget/Rect[{x} {y - 3} {x + width} {y + 11}]{entries}>>"

    widgets = [
        widget(200, 700, "/FT/Tx/T(f1)/V($8,000)"),
        widget(200, 670, "/FT/Tx/T(f2)"),
        widget(72, 625, "/FT/Tx/T(f3)/V(Leeds)"),
        widget(72, 580, "/FT/Tx/T(f4)/TU(Reason)/V(Moving house)"),
        widget(72, 550, "/FT/Btn/T(c1)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>", 12),
        widget(72, 530, "/FT/Btn/T(c2)/V/Off", 12),
        widget(72, 500, "/F 2/FT/Tx/T(hidden)/V(Secret)"),
    ]
    labels = at(72, 700, "Amount requested:") + at(72, 670, "Phone:") + at(72, 640, "Town")
    labels += at(90, 550, "I own a car") + at(90, 530, "I own a boat")
    assert read(labels, catalog=catalog, page=f"/Annots[{''.join(widgets)}]") == [
        "Amount requested: $8,000",
        "Phone:",
        "Town: Leeds",
        "Reason: Moving house",
        "☒ I own a car",
        "☐ I own a boat",
    ]


STATEMENT = """
                     (Dollars in thousands, except per share)

                                 Quarter Ended          Year Ended
                                    June 30,             June 30,
                                 2024      2023       2024      2023
Revenue:
  Products^(1)  ...........   $   4,820  $  4,195   $ 19,310  $ 18,004
  Repairs, net of refunds to
    customers .............         115                  502       310
Interest ..................      (1,067)     (980)    (2,101)   (1,900)
Earnings per share            $    0.97  $   1.46   $   6.08  $   6.13

The company paid no dividend.
"""


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 750 0 cm "])
def test_an_unruled_financial_statement(read, turn):
    def row(label, *figures):
        names = [f"{period} Ended June 30, {year}" for period in ("Quarter", "Year") for year in (2024, 2023)]
        return "; ".join([label, *(f"{name}: {cell}" for name, cell in zip(names, figures, strict=True) if cell)])

    assert read(turn + typed(STATEMENT))[-5:] == [
        row("Revenue; Products", "$4,820 thousand", "$4,195 thousand", "$19,310 thousand", "$18,004 thousand"),
        row("Revenue; Repairs, net of refunds to customers", "$115 thousand", "", "$502 thousand", "$310 thousand"),
        row("Interest", "-$1,067 thousand", "-$980 thousand", "-$2,101 thousand", "-$1,900 thousand"),
        row("Earnings per share", "$0.97", "$1.46", "$6.08", "$6.13"),
        "The company paid no dividend.",
    ]


def test_a_second_header_starts_a_table_under_the_same_scale(read):
    picture = """
($ in millions)
                 First Quarter
                 2024     2023    Change
Sales              12       10       20%

                   Full Year
                 2024     2023    Change
Sales              44       40       10%
"""
    assert read(typed(picture))[1:] == [
        "Sales; First Quarter 2024: $12 million; First Quarter 2023: $10 million; Change: 20%",
        "Sales; Full Year 2024: $44 million; Full Year 2023: $40 million; Change: 10%",
    ]


def test_a_table_keeps_its_header_and_scale_on_every_page(write, pdf):
    top = "($ in millions)\nTown      Sales    Costs\n"
    pages = top + "Leeds        12       10", top + "York         31       25", "Bath          8        7"
    (document,) = read_file(write("a.pdf", pdf(*map(typed, pages))))
    assert [(s.page, s.text) for s in split_sentences(document) if s.kind == "row"] == [
        (1, "Town: Leeds; Sales: $12 million; Costs: $10 million"),
        (2, "Town: York; Sales: $31 million; Costs: $25 million"),
        (3, "Town: Bath; Sales: $8 million; Costs: $7 million"),
    ]


def test_a_ruled_table_with_wrapped_and_merged_cells(read):
    picture = "Region  City   Office\n\nNorth   Leeds  Park Row\n               Floor 2\n\n        York   Closed"
    walls = "".join(f"{x} 630 m {x} 712 l S " for x in (36, 84, 126, 200))
    rules = "".join(f"{x} {y} m 200 {y} l S " for x, y in ((36, 712), (36, 690), (84, 654), (36, 630)))
    assert read(typed(picture) + walls + rules) == [
        "Region: North; City: Leeds; Office: Park Row Floor 2",
        "Region: North; City: York; Office: Closed",
    ]


@pytest.mark.parametrize("markers", [("1.", "2."), ("o ", "o ")])
def test_a_list_is_no_table(read, markers):
    assert read(typed("{}   The tenant pays rent.\n{}   The landlord mends the roof.".format(*markers))) == [
        "The tenant pays rent.",
        "The landlord mends the roof.",
    ]


seeded = settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))


@seeded
@given(st.lists(st.lists(st.none() | st.integers(0, 10**6), min_size=3, max_size=3), max_size=6), st.randoms())
def test_each_figure_stays_under_its_column_in_any_order_of_storage(read, rows, random):
    rows, names = [[1, 2, 3], *(row for row in rows if any(row))], ["North", "South", "West"]
    cells = [["" if figure is None else f"{figure:,}" for figure in row] for row in rows]
    lines = [
        f"{label:8}" + "".join(f"{cell:>12}" for cell in row)
        for label, row in zip("-ABCDEFG", [names, *cells], strict=False)
    ]
    phrases = re.findall("BT .*? ET ", typed("\n".join(lines).replace("-", " ")))
    random.shuffle(phrases)
    assert read("".join(phrases)) == [
        "; ".join([label, *(f"{name}: {cell}" for name, cell in zip(names, row, strict=True) if cell)])
        for label, row in zip("ABCDEFG", cells, strict=False)
    ]


PHRASES = st.sampled_from(["Total {}", "and so on {} too.", "{}", "({})", "$ {}", "Net of {}:"])


@settings(seeded, max_examples=150)
@given(
    st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 3)), st.tuples(PHRASES, st.integers(0, 30)), min_size=1)
)
def test_no_layout_loses_a_phrase(write, pdf, places):
    content = "".join(
        at(40 + 150 * column + shift, 700 - 12 * row, phrase.format(f"7{row}{column}"))
        for (row, column), (phrase, shift) in places.items()
    )
    (document,) = read_file(write("a.pdf", pdf(content)))
    assert set(re.findall(r"\d{3}", document.text)) == {f"7{row}{column}" for row, column in places}


def test_a_long_label_does_not_swallow_the_amounts_close_to_it(read):
    label = "Net income of all the shops"
    tight = at(40, 676, label) + at(207, 676, "$63") + at(232, 676, "$15")
    header = at(201, 700, "Q1") + at(232, 700, "Q2") + at(40, 688, "Sales") + at(207, 688, "$90") + at(232, 688, "$80")
    assert read(header + tight) == ["Sales; Q1: $90; Q2: $80", f"{label}; Q1: $63; Q2: $15"]


def test_prose_on_the_left_above_a_header_on_the_right_is_not_two_columns(read):
    picture = """
The results are in the
table that is set below.
                              Quarter        Full Year
                           2024    2023    2024    2023
                              (In millions of euros)
Sales                        12      10      44      40
"""
    assert read(typed(picture))[-1] == (
        "Sales; Quarter 2024: €12 million; Quarter 2023: €10 million; "
        "Full Year 2024: €44 million; Full Year 2023: €40 million"
    )
