import pytest

from entails import disambiguate
from entails.counts.local import LocalCounts
from entails.errors import LimitError
from entails.text.tagged import TaggedText, Token

# WordNet describes pine.n.01 as "a coniferous tree". The other sense, the timber, gets no hits from these texts.
TEXTS = [
    "Old a coniferous tree fell.",
    "A coniferous tree.",
    "The coniferous pine fell.",
    "A pine is coniferous.",
    "Pine nuts.",
]
SENTENCE = TaggedText("", [[Token("Old", "old"), Token("pine", "pine", "n", target=True), Token("fell", "fall")]])


@pytest.mark.parametrize(("query", "weight"), [("bag", 1 / 2), ("string", 1 / 2), ("relaxed", 1 / (2 + 3))])
def test_each_form_of_query_on_paper(query, weight):
    counts = LocalCounts.from_texts(TEXTS + ["Filler."] * 200)
    [word] = disambiguate(SENTENCE, method="web-lesk", query=query, counts=counts)
    assert (word.synset, word.score, word.tied) == ("pine.n.01", pytest.approx(weight), False)


def test_queries_that_a_service_cannot_take_leave_a_seeded_choice():
    class Narrow:
        def count(self, clauses):
            raise LimitError("too long")

    with pytest.warns(UserWarning, match="past the service's limits"):
        words = [disambiguate(SENTENCE, method="web-lesk", query="bag", counts=Narrow(), seed=n)[0] for n in range(12)]
    assert {(word.synset, word.tied) for word in words} == {("pine.n.01", True), ("pine.n.02", True)}
