import io

import docx

from entails.readers import read_file


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_headings_lists_and_tables(write, shown):
    made = docx.Document()
    made.core_properties.title = "Plans"
    made.add_heading("Prices", 2)
    made.add_paragraph("")
    made.add_paragraph("Paid monthly", style="List Bullet 2")
    for row, texts in zip(made.add_table(2, 2).rows, [("Plan", "Price"), ("Team", "$25")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    made.save(stream := io.BytesIO())
    (document,) = read_file(write("a.docx", stream.getvalue()))
    assert (document.title, shown(document)) == ("Plans", ["Prices", "Paid monthly", "Plan: Team; Price: $25"])
    lines = dict(document.lines)
    assert [(block.kind, block.level, lines[block.start]) for block in document.blocks] == [
        ("heading", 2, 1),
        ("item", 2, 3),
        ("row", 0, 6),
    ]


def test_tracked_changes_text_boxes_and_footnotes(write, word, shown):
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('It carries ')}<w:del><w:r><w:delText>500</w:delText></w:r></w:del><w:ins>{run('300')}</w:ins>"
        f'{run(".")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
        f"<w:p><w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        f"</mc:AlternateContent></w:r><w:moveFrom>{run('Moved.')}</w:moveFrom></w:p>"
    )
    notes = f'<w:footnote w:id="2"><w:p>{run("In summer.")}</w:p></w:footnote>'
    (document,) = read_file(write("a.docx", word(body, footnotes=notes)))
    assert shown(document) == ["It carries 300.", "In a box.", "In summer."]
    assert [line for _, line in document.lines] == [1, 3, 1]
