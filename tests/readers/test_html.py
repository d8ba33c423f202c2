import pytest

from entails.readers import read_file

PAGE = """<!DOCTYPE html>
<html><head><title>Ferry  news</title>
<style>p {
  color: red }</style></head>
<body><nav>Home</nav><h2>Back</h2>
<p>The ferry is <b>back</b>.<sup><a href="#n">[1]</a></sup> <!-- a
comment --><script>
alert(1)</script>It carries
300 R&amp;D staff.
<ul><li>One<ul><li>Two</ul></ul>
<p hidden>No.</p><pre>x = 1</pre>
</body></html>
Late 10<sup>6</sup>.
"""


def test_blocks_title_and_lines(write, shown):
    (document,) = read_file(write("a.html", PAGE))
    assert document.title == "Ferry news"
    assert shown(document) == [
        "Back",
        "The ferry is back. It carries 300 R&D staff.",
        "One",
        "Two",
        "x = 1",
        "Late 10^6.",
    ]
    assert [(block.kind, block.level) for block in document.blocks[:5]] == [
        ("heading", 2),
        ("paragraph", 0),
        ("item", 1),
        ("item", 2),
        ("code", 0),
    ]
    lines = dict(document.lines)
    assert [lines[document.text.index(words)] for words in ("The ferry", "It carries", "300", "Late")] == [6, 8, 9, 13]


def test_lines_are_counted_in_a_very_long_file(write):
    (document,) = read_file(write("a.html", "<p>First.</p>" + "\n" * 70_000 + "<p>Second.</p>\n<p>Third.</p>"))
    assert [line for _, line in document.lines] == [1, 70_001, 70_002]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><th>Plan<th>Seats<tr><td>Team<td><p>10", ["Plan: Team; Seats: 10"]),
        ("<tr><th>Name<td>Marigold<tr><th>Seats<td>300", ["Name: Marigold", "Seats: 300"]),
        (
            "<tr><td>Name<td>Marigold<tr><td>Seats<td>300<tr><td>Built<td>1974",
            ["Name: Marigold", "Seats: 300", "Built: 1974"],
        ),
        (
            "<tr><th>Port<th>Day<tr><td rowspan=2>Tarn<td>Mon<tr><td>Tue",
            ["Port: Tarn; Day: Mon", "Port: Tarn; Day: Tue"],
        ),
        (
            "<tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year<tr><td>Team<td>$2<td>$20",
            ["Plan: Team; Price Month: $2; Price Year: $20"],
        ),
        ("<tr><td><h1>News</h1>It is back.<td>It is full.", ["News", "It is back.", "It is full."]),
    ],
)
def test_tables(write, shown, rows, expected):
    assert shown(read_file(write("a.html", f"<table>{rows}</table>"))[0]) == expected
