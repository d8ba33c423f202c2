import io

import pytest
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from entails.errors import InputError
from entails.readers import read_file
from entails.text.sentences import split_sentences


def place(top):
    return Inches(1), Inches(top), Inches(4), Inches(1)


def test_slides_are_read_from_the_top_with_their_tables_charts_and_notes(write):
    deck = Presentation()
    first, second, hidden = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text, second.shapes.title.text, hidden.shapes.title.text = "Sales ($m)", "Share", "Draft"
    hidden.element.set("show", "0")
    paragraph = first.shapes.add_textbox(*place(5)).text_frame.paragraphs[0]
    for words in ("Bath is ", "not ", "open."):
        paragraph.add_run().text = words
    paragraph.runs[1].font._element.set("strike", "sngStrike")
    table = first.shapes.add_table(2, 2, *place(2)).table
    for cell, text in zip(table.iter_cells(), ["Shop", "2023", "Bath", "(4)"], strict=True):
        cell.text = text
    first.notes_slide.notes_text_frame.text = "It was a wet year."
    shares = CategoryChartData(number_format="0%")
    shares.categories = ["Tea", "Jam"]
    shares.add_series("2023", [0.75, 0.25])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, *place(2), shares)
    Image.new("L", (1, 1)).save(picture := io.BytesIO(), "PNG")
    second.shapes.add_picture(picture, *place(4))
    deck.save(stream := io.BytesIO())

    left_out = []
    (document,) = read_file(write("a.pptx", stream.getvalue()), on_unreadable=left_out.append)
    assert [(sentence.page, sentence.text) for sentence in split_sentences(document)] == [
        (1, "Sales ($m)"),
        (1, "Shop: Bath; 2023: -$4 million"),
        (1, "Bath is open."),
        (1, "It was a wet year."),
        (2, "Share"),
        (2, "Tea; 2023: 75%"),
        (2, "Jam; 2023: 25%"),
    ]
    assert "not read: 1 picture, 1 hidden slide;" in left_out[0].reason


def test_another_kind_of_file_is_named_as_damaged(write, word):
    with pytest.raises(InputError, match=r"a\.pptx: the file is damaged"):
        read_file(write("a.pptx", word("")))
