from entails.index.sentences import SentenceIndex
from entails.lazy import cache_words
from entails.text.document import Document

DOCUMENTS = [
    Document("a", "The ferry is late. Gulls nest here.", title="Harbour notes"),
    Document("empty", ""),
    Document("b", "The ferries sail daily. The ferry is late."),
    Document("c", "A ferry, a ferry and a ferry."),
]


def test_stems_match_and_ties_go_to_the_earlier_sentence():
    index = SentenceIndex.from_documents(DOCUMENTS)
    assert [number for number, _ in index.search("Late ferries", 2)] == [0, 3]


def test_surroundings_stop_at_the_end_of_a_document():
    index = SentenceIndex.from_documents(DOCUMENTS)
    assert not index.search("harbour", 9)
    assert {number for number, _ in index.search("harbour gulls", 9, surroundings=1)} == {0, 1}


def test_a_view_has_only_what_comes_before_and_scores_it_as_the_whole_does():
    index = SentenceIndex.from_documents(DOCUMENTS)
    view = index.before("c")
    assert list(view.passages) == index.passages[:4]
    assert view.search("ferry", 9) == [hit for hit in index.search("ferry", 9) if hit[0] < 4]
    assert index.before("a").search("ferry", 9) == []


def test_a_paraphrase_is_nearest_and_a_view_finds_nothing_later():
    index = SentenceIndex.from_documents([*DOCUMENTS, Document("d", "A physician purchased an automobile.")])
    assert index.nearest("Seabirds breed.", 1) == [1]
    assert index.nearest("A doctor bought a car.", 1) == [5]
    assert index.only("d").nearest("A doctor bought a car.", 9) == [0]
    assert index.before("d").nearest("A doctor's boat", 9) == [n for n in index.nearest("A doctor's boat", 9) if n < 5]
    assert index.before("a").nearest("ferry", 9) == []


def test_the_cache_of_words_keeps_no_long_string():
    asked = []
    length = cache_words(lambda word: asked.append(word) or len(word))
    assert list(map(length, ["ferry", "x" * 1000] * 2)) == [5, 1000] * 2
    assert asked == ["ferry", "x" * 1000, "x" * 1000]
