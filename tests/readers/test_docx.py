import io

import docx
import pytest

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


def styled(settings, text):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def field(data):
    return f"<w:r><w:fldChar><w:ffData>{data}</w:ffData></w:fldChar></w:r>"


def math(tag, **parts):
    inner = "".join(f"<mc:{name}><mc:r><mc:t>{text}</mc:t></mc:r></mc:{name}>" for name, text in parts.items())
    return f"<mc:oMath><mc:{tag}><mc:{tag}Pr/>{inner}</mc:{tag}></mc:oMath>"


STYLES = (
    '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Draft"><w:basedOn w:val="Note"/></w:style>'
)
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:lvlText w:val="\uf0a8"/>'
    '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        (run("Pets are ") + styled("<w:dstrike/>", "not ") + styled('<w:strike w:val="0"/>', "fine"), "Pets are fine"),
        (run("Due") + styled('<w:rStyle w:val="Draft"/>', ", or waived"), "Due"),
        ('<w:pPr><w:pStyle w:val="Note"/></w:pPr>' + run("Waived") + styled('<w:vanish w:val="0"/>', "Due"), "Due"),
        (field('<w:checkBox><w:default w:val="0"/></w:checkBox>') + run("Pets"), "☐ Pets"),
        (field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') + run("Pets"), "☒ Pets"),
        (field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>') + run("Pets"), "☐ Pets"),
        (field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="Yes"/><w:listEntry w:val="No"/></w:ddList>'), "No"),
        ('<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>' + run("Pets"), "☐ Pets"),
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "5 µg"),
        (run("5 ") + styled('<w:rFonts w:ascii="Symbol"/>', "m") + run("g"), "5 µg"),
        (math("f", num="a+1", den="2") + run(" of ") + math("sSup", e="10", sup="-6"), "(a+1)/2 of 10^-6"),
        (math("rad", deg="", e="16"), "√(16)"),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Never ')}</w:p><w:p>{run('sublet.')}", "Never sublet."),
    ],
)
def test_marks_keep_their_meaning(write, word, shown, paragraph, expected):
    (document,) = read_file(write("a.docx", word(f"<w:p>{paragraph}</w:p>", styles=STYLES, numbering=NUMBERING)))
    assert shown(document) == [expected]


def test_what_is_not_text_is_reported(write, word):
    picture = '<mc:pic><mc:xfrm><mc:ext cx="{0}" cy="{0}"/></mc:xfrm></mc:pic>'.format
    objects = f"{picture(3_000_000)}{picture(200_000)}<w:object><mc:imagedata/></w:object>"
    left_out = []
    read_file(write("a.docx", word(f"<w:p>{run('See:')}<w:r>{objects}</w:r></w:p>")), on_unreadable=left_out.append)
    assert [file.reason.partition(";")[0] for file in left_out] == ["a.docx: not read: 1 picture, 1 embedded document"]
