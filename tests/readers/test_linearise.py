"""One table, whatever its format, is worded in one way."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entails.readers import read_file
from entails.text.sentences import split_sentences


@pytest.fixture
def rows(write):
    def read(name, content):
        (document,) = read_file(write(name, content))
        return [sentence for sentence in split_sentences(document) if sentence.kind == "row"]

    return read


@pytest.fixture
def saved(word, workbook):
    """Save a title and a grid of "a|b" lines in a format."""

    def save(kind, title, lines):
        grid = [line.split("|") for line in lines]
        if kind == "md":
            return "\n".join([title, "", f"|{lines[0]}|", "|-" * len(grid[0]) + "|", *(f"|{x}|" for x in lines[1:])])
        if kind == "html":
            cells = ("".join(f"<t{'d' if n else 'h'}>{cell}" for cell in row) for n, row in enumerate(grid))
            return f"<p>{title}</p><table><tr>{'<tr>'.join(cells)}</table>"
        if kind == "docx":
            text = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>".format
            cells = ["".join(f"<w:tc>{text(cell)}</w:tc>" for cell in row) for row in grid]
            head = "<w:trPr><w:tblHeader/></w:trPr>"
            return word(f"{text(title)}<w:tbl><w:tr>{head}{'</w:tr><w:tr>'.join(cells)}</w:tr></w:tbl>")
        if kind == "xlsx":
            return workbook(Sheet1=[[title], [], *grid])
        csv.writer(stream := io.StringIO()).writerows([[title], *grid])
        return stream.getvalue()

    return save


TABLES = {
    "scale and its exceptions": (
        "Results (in thousands of dollars, except per share)",
        [
            "|2023|2022",
            "Revenue|48,200|(1,067)",
            "Net income per share|1.25|(0.10)",
            "Margin|(12)%|9%",
            "Employees|40|38",
        ],
        [
            "Revenue; 2023: $48,200 thousand; 2022: -$1,067 thousand",
            "Net income per share; 2023: 1.25; 2022: -0.10",
            "Margin; 2023: -12%; 2022: 9%",
            "Employees; 2023: 40; 2022: 38",
        ],
    ),
    "shares": (
        "(In millions, except number of shares, which are in thousands, and per-share amounts)",
        [
            "|2023",
            "Gross margin|$169,148",
            "Earnings per share:|",
            "Basic|$6.16",
            "Shares used per share:|",
            "Basic|15,744",
        ],
        [
            "Gross margin; 2023: $169,148 million",
            "Earnings per share; Basic; 2023: $6.16",
            "Shares used per share; Basic; 2023: 15,744 thousand",
        ],
    ),
    "units in names": (
        "Airports",
        ["Airport|Opened|Passengers (thousands)|Runway (km)|Sales £m|Growth %", "Norbury|1974|2,350|3.1|12|4"],
        ["Airport: Norbury; Opened: 1974; Passengers: 2,350 thousand; Runway: 3.1 km; Sales: £12 million; Growth: 4%"],
    ),
    "years and notes are not scaled": (
        "Sales, $000",
        ["Year|Note|Opened|Sales", "2022|4|1999|2,019", "2023|5|2001|950"],
        [
            "Year: 2022; Note: 4; Opened: 1999; Sales: $2,019 thousand",
            "Year: 2023; Note: 5; Opened: 2001; Sales: $950 thousand",
        ],
    ),
    "a row of units": (
        "Accounts",
        ["|2023|2022", "|£'000|£'000", "Turnover|900|(75)", "Dividend per share (pence)|4.5|4.0"],
        ["Turnover; 2023: £900 thousand; 2022: -£75 thousand", "Dividend per share; 2023: 4.5 pence; 2022: 4.0 pence"],
    ),
    "a scale in the corner, and units in labels": (
        "Figures",
        ["(€ millions)|2023|2022", "Sales|12|11", "Output (tonnes)|7|6"],
        ["Sales; 2023: €12 million; 2022: €11 million", "Output; 2023: 7 tonnes; 2022: 6 tonnes"],
    ),
    "a currency for the column that the title names": (
        "Prices in USD",
        ["Plan|Seats|Price", "Team|10|25"],
        ["Plan: Team; Seats: 10; Price: $25"],
    ),
    "brackets that hold no unit and no loss": (
        "Games",
        ["Team|Losses (L)|Rank (week)|Day", "Bath|4|5|(01.07)"],
        ["Team: Bath; Losses (L): 4; Rank (week): 5; Day: (01.07)"],
    ),
    "signs in the top row only": (
        "Sales (in thousands)",
        ["Region|Shops|Sales|Change", "North|12|$400|5%", "South|9|300|4"],
        [
            "Region: North; Shops: 12; Sales: $400 thousand; Change: 5%",
            "Region: South; Shops: 9; Sales: $300 thousand; Change: 4%",
        ],
    ),
    "a currency is carried down to amounts, and not to counts": (
        "Results (in thousands, except per share and restaurant data)",
        [
            "|2023",
            "Revenue|$48,200",
            "Sales from stores|(300)",
            "Restaurant costs|700",
            "Staff costs|900",
            "Diluted shares|5,100",
            "Franchised restaurants|412",
            "Stores open at year end|35",
            "Employees, full-time|1,200",
            "Year-end number of depots|14",
        ],
        [
            "Revenue; 2023: $48,200 thousand",
            "Sales from stores; 2023: -$300 thousand",
            "Restaurant costs; 2023: $700 thousand",
            "Staff costs; 2023: $900 thousand",
            "Diluted shares; 2023: 5,100 thousand",
            "Franchised restaurants; 2023: 412",
            "Stores open at year end; 2023: 35",
            "Employees, full-time; 2023: 1,200",
            "Year-end number of depots; 2023: 14",
        ],
    ),
    "where every amount has its sign, a bare figure is a count": (
        "Highlights (in millions)",
        ["|2023", "Stores|£400", "Online|£90", "Lorries|75"],
        ["Stores; 2023: £400 million", "Online; 2023: £90 million", "Lorries; 2023: 75"],
    ),
    "a column of amounts that is named like a count": (
        "Sales (in millions)",
        ["Region|Stores", "North|$40", "South|30"],
        ["Region: North; Stores: $40 million", "Region: South; Stores: $30 million"],
    ),
    "a title that states no scale": ("Sold in thousands of shops", ["Item|Count", "Tea|5"], ["Item: Tea; Count: 5"]),
    "two header rows whose merges are lost": (
        "Schools",
        ["School|2022||2023|", "|Pupils|Staff|Pupils|Staff", "Ashby|410|22|455|27"],
        ["School: Ashby; 2022 Pupils: 410; 2022 Staff: 22; 2023 Pupils: 455; 2023 Staff: 27"],
    ),
    "split figures": (
        "Results",
        ["|2023|||2022||", "Profit|$|(1,067|)|$|85|", "Margin||12|%||9|%"],
        ["Profit; 2023: -$1,067; 2022: $85", "Margin; 2023: 12%; 2022: 9%"],
    ),
    "groups": (
        "Sales",
        ["Shop|Q1|Q2", "North||", "Leeds|1|2", "York|3|4", "South||", "Bath|5|6", "Total|9|12"],
        [
            "North; Shop: Leeds; Q1: 1; Q2: 2",
            "North; Shop: York; Q1: 3; Q2: 4",
            "South; Shop: Bath; Q1: 5; Q2: 6",
            "Shop: Total; Q1: 9; Q2: 12",
        ],
    ),
    "a record without values is no group": (
        "Scores",
        ["Name|Q1|Q2", "Bob||", "Ann|3|4"],
        ["Name: Bob", "Name: Ann; Q1: 3; Q2: 4"],
    ),
    "keys that are written once": (
        "Depots",
        ["Depot|Vehicle|Count", "Leeds|Vans|14", "|Lorries|6", "York|Vans|9", "|Lorries|2"],
        [
            f"Depot: {d}; Vehicle: {v}; Count: {n}"
            for d, v, n in map(str.split, ["Leeds Vans 14", "Leeds Lorries 6", "York Vans 9", "York Lorries 2"])
        ],
    ),
    "keys and values": (
        "Marigold",
        ["Field|Value", "Built|1974", "Weight (tonnes)|90", "Ports|Tarn; Sel"],
        ["Built: 1974", "Weight: 90 tonnes", "Ports: Tarn, Sel"],
    ),
    "ticks": (
        "Plans",
        ["Plan|Backups|Support|Signed", "Team|✓|✗|☐"],
        ["Plan: Team; Backups: yes; Support: no; Signed: ☐"],
    ),
    "dates as names, and a repeated header": (
        "Stock",
        ["Item|2024-01-31|2024-02-29", "Tea|5|6", "Item|2024-01-31|2024-02-29", "Jam|7|8"],
        ["Item: Tea; 2024-01-31: 5; 2024-02-29: 6", "Item: Jam; 2024-01-31: 7; 2024-02-29: 8"],
    ),
}


@pytest.mark.parametrize("kind", ["csv", "xlsx", "html", "docx", "md"])
@pytest.mark.parametrize("case", TABLES)
def test_a_table_reads_the_same_in_every_format(rows, saved, kind, case):
    title, lines, expected = TABLES[case]
    found = rows(f"a.{kind}", saved(kind, title, lines))
    assert [row.text for row in found] == expected
    assert {row.lead_in for row in found} == {title}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Item;Price;Weight\nTea;1250,00;1,250\nJam;1.300,5;2\n",
            ["Item: Tea; Price: 1250.00; Weight: 1.250", "Item: Jam; Price: 1,300.5; Weight: 2"],
        ),
        (
            "Item,Sales ($m)\nTea,2.5E+01\nJam,1.25-\n",
            ["Item: Tea; Sales: $2.5E+01 million", "Item: Jam; Sales: -$1.25 million"],
        ),
        ("Item;Price;Rate\nTea;1,250;0.5\n", ["Item: Tea; Price: 1,250; Rate: 0.5"]),
        (
            "Exported,3 May\n\nItem,Price,Stock\nTea,4,5\nJam,6,7\n",
            ["Exported: 3 May", "Item: Tea; Price: 4; Stock: 5", "Item: Jam; Price: 6; Stock: 7"],
        ),
        ("Name,Marigold\nSeats,300\nPort,Tarn\n", ["Name: Marigold", "Seats: 300", "Port: Tarn"]),
        (",,\n,Item,Stock\n,Tea,4\n", ["Item: Tea; Stock: 4"]),
        ("Item,Stock\nTea,4\n\nStaff\nName,Age\nAnn,30\n", ["Item: Tea; Stock: 4", "Name: Ann; Age: 30"]),
        (
            "Name,Score,Town\nAnn,4,Hull\n\nBob,absent,York\nCy,5,Bath\n",
            [
                "Name: Ann; Score: 4; Town: Hull",
                "Name: Bob; Score: absent; Town: York",
                "Name: Cy; Score: 5; Town: Bath",
            ],
        ),
        ("Item,2023\nSales,4\nAll figures in £ millions.\n", ["Item: Sales; 2023: £4 million"]),
    ],
)
def test_sheets_as_people_keep_them(rows, text, expected):
    assert [row.text for row in rows("a.csv", text)] == expected


@pytest.mark.parametrize(
    ("before", "caption"),
    [
        ("<p>It was a dry year.", ""),
        ("<p>It was a dry year. Sales were as follows:", "Sales were as follows:"),
        ("<p>It was dry.<p>Kestrel Ltd<p>Sales by shop", "Kestrel Ltd. Sales by shop"),
        ("<p>Table 3: Sales. Shops that closed are left out.", "Table 3: Sales. Shops that closed are left out."),
    ],
)
def test_only_a_caption_is_carried_into_rows(rows, before, caption):
    table = "<table><tr><th>Shop<th>Sales<tr><td>Bath<td>4<tr><td>York<td>5</table>"
    assert [row.lead_in for row in rows("a.html", before + table)] == [caption, caption]


@settings(derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.lists(st.sampled_from(["", "", "@", "w@x", "Total w@x:", "(@)", "$", ")", "2023", "£m", "☐"]), max_size=5)
    )
)
def test_no_cell_is_lost(write, grid):
    numbers = iter(range(100, 1000))
    grid = [[cell.replace("@", str(next(numbers, 100))) for cell in row] for row in [["w@x", "w@x"], *grid]]
    (document,) = read_file(write("a.csv", "\n".join(map(",".join, grid))))
    assert all(cell in document.text for row in grid for cell in row)
    read = " ".join(sentence.text for sentence in split_sentences(document))
    assert all(
        cell.strip("()") in read for row in grid[9:] for cell in row if cell.strip("()").isdigit() and cell != "2023"
    )
