import pytest

from entails.errors import InputError
from entails.readers import Pair, read_pairs

PAIR = '<pair id="7" {}="YES" task="IE"><t>It is\n back&mdash;now.</t><h>It runs.</h></pair>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", f'<!DOCTYPE c SYSTEM "rte.dtd"><c>{PAIR.format("value")}</c>'),
        ("a.xml", f'<!DOCTYPE c SYSTEM "rte.dtd"><c>{PAIR.format("entailment")}</c>'),
        ("a.tsv", "index\tpairID\tsentence1\tsentence2\tgold_label\ttask\n1\t7\tIt is back—now.\tIt runs.\tYES\tIE"),
        ("a.jsonl", '{"id": 7, "premise": "It is back—now.", "hypothesis": "It runs.", "label": "YES", "task": "IE"}'),
    ],
)
def test_pairs(write, name, content):
    assert list(read_pairs(write(name, content))) == [Pair("7", "It is back—now.", "It runs.", "YES", "IE")]


def test_a_numeric_label_is_kept(write):
    assert list(read_pairs(write("a.jsonl", '{"t": "A.", "h": "B.", "label": 0}'))) == [Pair("0", "A.", "B.", "0")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<c>\n<pair><t>A.</t></pair></c>", "line 2: the hypothesis is blank or missing"),
        ("a.xml", "<c>\n<pair></c>", "line 2: not well-formed XML"),
        ("a.xml", "<c/>", "the file has no pairs"),
        ("a.csv", "left,right\nA.,B.", "no header names 'text' and 'hypothesis'"),
    ],
)
def test_bad_pairs(write, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read_pairs(write(name, content)))


def test_an_external_entity_is_not_fetched(write):
    write("other.txt", "Other text.")
    xml = '<!DOCTYPE c [<!ENTITY x SYSTEM "other.txt">]><c><pair><t>&x;</t><h>B.</h></pair></c>'
    with pytest.raises(InputError, match="the entity &x; is not expanded"):
        list(read_pairs(write("a.xml", xml)))
