import pytest

from entails.errors import InputError
from entails.readers import Claim, read_claims, to_claims
from entails.wordnet.term_pairs import read_term_pairs

TEXTS = ["Muñoz sells crème, milk and tea.", "It is late."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Muñoz sells crème, milk and tea.\r\n\r\n  It is late.  "),
        ("a.md", "# Claims\n```\n1. Muñoz sells crème, milk and tea.\n- It is late.\n```"),
        ("a.csv", '"Muñoz sells crème, milk and tea."\nIt is late.\n'),
        ("a.csv", "Claim\nMuñoz sells crème, milk and tea.\nIt is late.\n"),
        ("a.csv", "Claims;\n;\nNote; CLAIM \nx;Muñoz sells crème, milk and tea.\n;\ny;It is late.".encode("cp1252")),
        ("a.csv", 'sep=,\ntext,n\n"Muñoz sells crème, milk and tea.",1\ntext,n\nIt is late.\n'),
        ("a.txt", "n\tStatement\r\n1\tMuñoz sells crème, milk and tea.\r\n2\tIt is late.".encode("utf-16")),
        ("a.jsonl", '{"Claim": "Muñoz sells crème, milk and tea."}\n"It is late."\n'),
        ("a.json", '[\n "Muñoz sells crème, milk and tea.",\n {"text": "It is late."}\n]'),
    ],
)
def test_claims_as_people_save_them(write, name, content):
    assert read_claims(write(name, content)) == [Claim("0", TEXTS[0]), Claim("1", TEXTS[1])]


def test_a_workbook(write, workbook):
    data = workbook(Notes=[["Read me"]], Data=[[], ["Claims"], ["ID", "Claim", "Label"], [7, TEXTS[1], "supported"]])
    assert read_claims(write("a.xlsx", data)) == [Claim("7", TEXTS[1], "supported")]
    with pytest.raises(InputError, match="the sheets 'A', 'B' could each be the table"):
        read_claims(write("b.xlsx", workbook(A=[["claim"], ["x"]], B=[["claim"], ["y"]])))


def test_a_table_on_standard_input(stdin):
    stdin("id,claim\na,It is late.\n")
    assert read_claims("-") == [Claim("a", "It is late.")]


def test_column_settles_an_ambiguous_table(write):
    path = write("a.csv", "Statement,Text\nOne.,Two.\n")
    with pytest.raises(InputError, match=r"line 1: 'claim' could be 'Statement' or 'Text'.*--column"):
        read_claims(path)
    assert read_claims(path, column="text") == [Claim("0", "Two.")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,claim\n1,It is late, and full.\n", "line 2: the row has more cells than the header's 2"),
        ('id,claim\n1,"It is late.\n2,It is full.\n', "line 2: a quoted cell is not closed"),
        ("id,claim\n1,It is late.\n2,\n", "line 3: the claim is blank"),
        ("id,finding\n1,It is late.\n", "line 1: no header names 'claim' .this row has 'id', 'finding'.*--column"),
        ("Finding\nIt is late.\n", "no header names 'claim'"),
        ("id,claim\n", "the file has no claims"),
    ],
)
def test_a_bad_table_names_its_fault(write, content, message):
    with pytest.raises(InputError, match=message):
        read_claims(write("a.csv", content))


def test_a_stray_quote_in_tsv_swallows_no_row(write):
    claims = read_claims(write("a.tsv", 'id\tclaim\n1\t"It is late.\n2\tIt is 5"\n'))
    assert [claim.text for claim in claims] == ['"It is late.', 'It is 5"']


def test_a_tables_columns_are_found_by_their_aliases(write):
    pairs = read_term_pairs(write("a.tsv", "Word 1\tB\tscore\ncar\tbus\t3\n"))
    assert (pairs.where(0), pairs.a, pairs.b) == ("a.tsv, line 2", ["car"], ["bus"])


def test_to_claims():
    assert to_claims("One.") == (Claim("0", "One."),)
    assert to_claims([{"id": 0, "text": "One."}, "Two.", Claim("x", "Three.")])[1:] == (
        Claim("1", "Two."),
        Claim("x", "Three."),
    )


@pytest.mark.parametrize(("claim", "cause"), [(" ", "is blank"), ("a\ud800", "lone surrogate"), (3, "is a number")])
def test_to_claims_names_a_bad_claim(claim, cause):
    with pytest.raises(InputError, match=f"claim 1: the claim .*{cause}"):
        to_claims(["One.", claim])


@pytest.mark.parametrize("body", ["claim\nIt sank.\n", "It sank.\n", "id,claim\r\n0,It sank.\r\n"])
def test_a_markdown_fence_around_a_table_is_not_a_claim(write, body):
    assert [claim.text for claim in read_claims(write("a.csv", f"```csv\n{body}```\n"))] == ["It sank."]
