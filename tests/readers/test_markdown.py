import pytest

from entails.readers import answer_document, read_file
from entails.text.sentences import split_sentences

PAGE = """---
title: "Ferry notes"
---
# The *Marigold* #

> It is **back**, says
> [the operator](https://example.org/a_(b) "Home").

- First
  - [x] Nested `code`

| Plan | Price |
|------|------:|
| **Team** | $25 |

```sh
ferry --start
```
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_blocks_and_markup(write, shown, ending):
    text = PAGE.replace("\n", ending)
    (document,) = read_file(write("a.md", text))
    assert (document.text, document.title) == (text, "Ferry notes")
    assert [(block.kind, block.level, part) for block, part in zip(document.blocks, shown(document), strict=True)] == [
        ("heading", 1, "The Marigold"),
        ("paragraph", 0, "It is back, says the operator."),
        ("item", 1, "First"),
        ("item", 2, "[x] Nested code"),
        ("row", 0, "Plan: Team; Price: $25"),
        ("code", 0, "ferry --start"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("***Very*** __bold__ and _light_.", ["Very bold and light."]),
        ("2*3*4 and 2**8 and 5 * 3 and snake_case_name", None),
        ("A List<String> if x <y and z> 3.", None),
        ("10<sup>6</sup> cells", ["10<sup>6 cells"]),
        ("`*kept*` and \\*escaped\\* R&amp;D", ["*kept* and *escaped* R&D"]),
        ("It costs ~~$30~~ $25.", ["It costs $25."]),
        ("[![badge](a.svg)](b)\n\nSee [docs][d] and [sic].\n\n[d]: https://example.org", ["See docs and [sic]."]),
        ("<!-- note\n\nmore -->\n<div><p>One.</p><p>Two.</p></div>", ["One.", "Two."]),
        ("| a | b |\n|-|-|\n| x \\| y | one<br>two | extra |", ["a: x | y; b: one two; extra"]),
        ("**Price:**$5, ~5 or 6~, “_é_”", ["Price:$5, ~5 or 6~, “é”"]),
        ("It is <del>not </del>`<b>` late.[^1]\n\n[^1]: Ibid.", ["It is <b> late.", "Ibid."]),
        ("Pets: ☐ Yes ☒ No\nParking: ☒ Yes ☐ No", ["Pets: ☐ Yes ☒ No", "Parking: ☒ Yes ☐ No"]),
        ("**Ann:** I will\ngo\n**Tom:** So will I", ["Ann: I will go", "Tom: So will I"]),
        ("Plans\nPlan | Seats\n--|--\nTeam | 10", ["Plans", "Plan: Team; Seats: 10"]),
        (
            "<table><caption>Sales</caption>\n<tr><th>Shop<th>Q1\n<tr><td>Bath<td>(4)</table> Late.",
            ["Sales", "Shop: Bath; Q1: -4", "Late."],
        ),
        ("Title\n=====\nIt is late.\n---", ["Title", "It is late."]),
    ],
)
def test_inline_markup(write, shown, text, expected):
    assert shown(read_file(write("a.md", text))[0]) == (expected or [text])


@pytest.mark.parametrize(
    "mark",
    [
        "[1]",
        " [2, 3]",
        "[^1]",
        "【4†source】",
        " [doc1][doc2]",
        " [Source 2]",
        " (Source: a.pdf)",
        "[1](https://a.org)",
    ],
)
def test_citation_marks_are_hidden(shown, mark):
    assert shown(answer_document(f"It is late{mark}. It is full.")) == ["It is late. It is full."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("    The ferry is late.\n\n\tIt is full.", ["The ferry is late.", "It is full."]),
        ("Times:\n\n    - It is\n      late.\n    - It is full.", ["Times:", "It is late.", "It is full."]),
        ("` The ferry is late,' she said.", None),
        ("```The ferry is late.```", ["The ferry is late."]),
        ("``` The ferry is late.\nIt is full.", ["The ferry is late. It is full."]),
        ("```markdown\n- It is late.\n```", ["It is late."]),
        ("42.", None),
        ("1974. It was dry.", None),
        ("It is in the range [1, 5], as `a[1]` was in [2019].", ["It is in the range [1, 5], as a[1] was in [2019]."]),
        ("<answer>It is late.</answer>", ["It is late."]),
        ("It is late [1].\n\nSources:\n[1] Harbour Gazette, p. 3\n- https://a.org", ["It is late."]),
        ("Sources:\n- Coal is the main one.", ["Sources:", "Coal is the main one."]),
        ("", []),
    ],
)
def test_an_answer_loses_no_assertion(shown, text, expected):
    document = answer_document(text)
    assert document.text == text
    assert shown(document) == ([text] if expected is None else expected)
    assert all(block.kind != "code" for block in document.blocks)


def test_code_in_an_answer_is_a_code_block():
    document = answer_document("Run it:\n\n```\nferry --start\n```\n\n```python\nprint(1)")
    assert [block.kind for block in document.blocks] == ["paragraph", "code", "code"]


def test_a_picture_is_reported_but_a_badge_is_not(write):
    left_out = []
    read_file(write("a.md", "[![CI](a.svg)](b) Sales:\n\n![A table](c.png)"), on_unreadable=left_out.append)
    assert [file.reason.partition(";")[0] for file in left_out] == ["a.md: not read: 1 picture"]


def test_an_exponent_is_read_as_one():
    assert split_sentences(answer_document("It is 10<sup>-6</sup> g."))[0].text == "It is 10^-6 g."
