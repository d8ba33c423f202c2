import pytest
from safetensors import safe_open

from entails import disambiguate, disambiguate_texts, load_wordnet
from entails.senses.corpora import parse_sense_corpus
from entails.senses.neural import FILE, key_digests, load_weights
from entails.senses.vectors import ENCODERS, passages
from entails.text.tagged import TaggedText, Token


@pytest.mark.parametrize(
    ("text", "word", "synset"),
    [
        ("I went to the bank to deposit money", "bank", "depository_financial_institution.n.01"),
        ("She sat on the bank of the river.", "bank", "bank.n.01"),
        ("The plant employs 300 workers.", "plant", "plant.n.01"),
        ("Water the plant twice a week.", "plant", "plant.n.02"),
    ],
)
def test_the_context_decides(text, word, synset):
    assert next(found.synset for found in disambiguate(text) if found.word == word) == synset


def test_a_sense_that_was_never_tagged_can_win():
    found = next(
        word for word in disambiguate("Click the left button of the mouse to open the file.") if word.word == "mouse"
    )
    wordnet = load_wordnet()
    assert (found.synset, wordnet.sense_at(wordnet.find_sense(found.key)).count) == ("mouse.n.04", 0)


def test_the_ranking_is_a_distribution_whatever_else_is_in_the_batch():
    [alone], [batched, _] = (
        list(disambiguate_texts(texts, top=99)) for texts in (["The bank."], ["The bank.", "A run."])
    )
    scores = [sense.score for sense in alone[0].ranking]
    assert (len(scores), sum(scores), scores[0]) == (10, pytest.approx(1), alone[0].score)
    assert (
        scores == sorted(scores, reverse=True) == pytest.approx([sense.score for sense in batched[0].ranking], abs=1e-4)
    )


def test_a_sentence_longer_than_the_window_is_read_to_its_end():
    tokens = [Token("x1y2z3" * 9, "x")] * 170 + [Token(word, word, "n", target=True) for word in ("river", "bank")]
    assert [word.lemma for word in disambiguate(TaggedText("", [tokens])) if word.score > 0] == ["river", "bank"]


def test_corpus_tokens_are_written_as_running_text():
    words = "".join(f"<wf>{word}</wf>" for word in ("``", "It", "is", "n't", "$", "5"))
    xml = f"<corpus><sentence>{words}<instance id='1'>a_day</instance><wf>.</wf><wf>''</wf></sentence></corpus>"
    [passage] = passages(parse_sense_corpus(xml.encode(), "a.xml")[0])
    assert (passage.text, passage.spans) == ('"It isn\'t $5 a day."', [(13, 18)])


def test_the_weights_are_small_and_cover_every_ambiguous_word():
    arrays = load_wordnet().arrays
    sizes = arrays["entry_bounds"][1:] - arrays["entry_bounds"][:-1]
    digests = key_digests(arrays["sense_keys"][sizes.repeat(sizes) > 1].tolist())
    assert sorted(digests) == list(load_weights().keys)
    assert FILE.stat().st_size < 20e6
    with safe_open(FILE, "numpy") as file:
        assert file.metadata() == {"encoders": ENCODERS}
