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
        (
            "<tr><th>Name<th>Year<th>Pay<tr><td>Ann<br>Roe<td>2023<br>2022<td><p>$5<p>$4",
            ["Name: Ann Roe; Year: 2023; Pay: $5", "Name: Ann Roe; Year: 2022; Pay: $4"],
        ),
        ("<tr><th>Plan<th>Month<th>Year<tr><td>Solo<td colspan=2>Free", ["Plan: Solo; Month: Free; Year: Free"]),
        ("<tr><td>Large filer<td>☐<td>Small filer<td>☒", ["Large filer: ☐; Small filer: ☒"]),
        ("<tr><td>•<td>It is back.", ["It is back."]),
        ("<tr><td><h1>News</h1>It is back.<td>It is full.", ["News", "It is back.", "It is full."]),
    ],
)
def test_tables(write, shown, rows, expected):
    assert shown(read_file(write("a.html", f"<table>{rows}</table>"))[0]) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<input type=checkbox>Pets<br><label><input type=radio checked>Parking</label>", ["☐ Pets", "☒ Parking"]),
        ("<div><input type=checkbox></div><div>Pets</div>", ["☐ Pets"]),
        ("<dt>Pets:<dd><input type=checkbox><dt>Notes", ["Pets: ☐", "Notes"]),
        (
            "Rent <input value=900><input type=hidden value=x><select><option>a<option selected>weekly",
            ["Rent 900 weekly"],
        ),
        ('<font face=Wingdings>o</font> Shell, 5 <span style="font-family: Symbol">m</span>g', ["☐ Shell, 5 µg"]),
        ('<span style="text-decoration: line-through">$30</span> $25', ["$25"]),
        ("It rose by 5.<sup>3</sup> So 10<sup><i>−4</i></sup> m<sup>2</sup>", ["It rose by 5. So 10^-4 m2"]),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", ["1/2"]),
        (b'<meta charset="iso-8859-15">\xa4500', ["€500"]),
        (b'<meta charset="iso-8859-1">\x80500', ["€500"]),
        ("£5".encode(), ["£5"]),
    ],
)
def test_marks_keep_their_meaning(write, shown, page, expected):
    assert shown(read_file(write("a.html", page))[0]) == expected


def test_pictures_and_frames_are_reported_but_icons_are_not(write):
    page, left_out = '<p>Sales<img src=a><img src=b width=16><img src=c alt=""><iframe src=d></iframe>', []
    read_file(write("a.html", page), on_unreadable=left_out.append)
    assert [file.reason.partition(";")[0] for file in left_out] == ["a.html: not read: 1 picture, 1 embedded page"]
