import pytest

CORPUS = """<corpus><text id="d"><sentence>
<instance id="t0" lemma="bank" pos="NOUN">Banks</instance><instance id="t1" lemma="lend" pos="VERB">lend</instance>
<instance id="t2" lemma="xyzzy" pos="NOUN">xyzzy</instance><instance id="t3" lemma="money" pos="NOUN">money</instance>
</sentence></text></corpus>"""
GOLD = "t0 bank%1:14:00::\nt1 lend%2:40:00:: lend%2:40:01::\nt2 xyzzy%1:00:00::\nt3 money%1:21:00::\n"


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "tiny.gold.key.txt").write_text(GOLD)
    (path := tmp_path / "tiny.data.xml").write_text(CORPUS)
    return path


def test_a_text_gives_a_record_for_each_content_word(run):
    text = "I went to the bank to deposit money"
    records = run("senses", text, "--format", "jsonl").records
    assert [text[record["start"] : record["end"]] for record in records] == ["went", "bank", "deposit", "money"]
    assert {"lemma": "bank", "pos": "n", "key": "bank%1:14:00::"}.items() <= records[1].items()
    assert records[1]["ranking"][0]["score"] == records[1]["score"] > 0.5


def test_a_corpus_in_each_format(run, corpus):
    command = ("senses", "--batch", corpus, "--method", "first-sense", "--format")
    assert run(*command, "keys").out == "t0 bank%1:17:01::\nt1 lend%2:40:01::\nt3 money%1:21:00::\n"
    assert [record["key"] is None for record in run(*command, "jsonl").records] == [False, False, True, False]
    assert [row["id"] for row in run(*command, "csv").rows] == ["t0", "t1", "t2", "t3"]
    assert "not in WordNet" in run(*command, "text").out.splitlines()[2]


@pytest.mark.parametrize(
    ("source", "last"), [("The bank.", "<stdin>:4-8 bank%1:17:01::"), (CORPUS, "t3 money%1:21:00::")]
)
def test_standard_input_may_be_text_or_a_corpus(run, source, last):
    assert run("senses", "--batch", "-", "--method", "first-sense", "--format", "keys", stdin=source).out.endswith(
        f"{last}\n"
    )


def test_markup_in_a_document_is_not_read(run, tmp_path):
    (path := tmp_path / "page.md").write_text(text := "The [bank](http://example.org/river) closed.")
    records = run("senses", "--batch", path, "--method", "first-sense", "--format", "jsonl").records
    assert [text[record["start"] : record["end"]] for record in records] == ["bank", "closed"]


def test_scores_on_paper(run, corpus):
    """The first sense is right for two of the three words that WordNet has, out of four."""
    whole, nouns, verbs = run("eval", "senses", corpus, "--method", "first-sense", "--format", "jsonl").records
    assert [whole[name] for name in ("precision", "recall", "f1", "coverage")] == [0.6667, 0.5, 0.5714, 0.75]
    assert (nouns["instances"], nouns["f1"], verbs["f1"]) == (3, 0.4, 1)
    assert whole["signature"].startswith("task:wsd|method:first-sense|backoff:first-sense|wordnet:3.0|data:tiny|")


def test_another_system_s_answers_share_their_credit(run, corpus):
    done = run("eval", "senses", corpus, "--answers", "-", stdin="t0 bank%1:14:00:: bank%1:17:01::\n")
    assert done.out.splitlines()[1].split() == ["all", "4", "50.0", "12.5", "20.0", "25.0", "–"]


def test_bad_input_gets_one_message(run, corpus):
    corpus.with_name("tiny.gold.key.txt").unlink()
    for arguments, message in [
        (["senses"], "give either"),
        (["senses", " "], "empty"),
        (["senses", "A bank.", "--format", "xml"], "keys"),
        (["eval", "senses", corpus], "--gold"),
        (["eval", "senses", corpus, "--gold", "-"], "none of its instances"),
        (["setup", "everything"], "choose from data"),
    ]:
        done = run(*arguments, stdin="other a%1:01:00::")
        assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
        assert message in done.err
