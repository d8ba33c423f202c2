from entails import Corpus
from entails.encoder.model import Model
from entails.novelty import digest, in_order, novel
from entails.readers import to_documents
from entails.verify.reader import Reader


def test_dated_documents_are_sorted_around_the_others():
    dates = ["2024-03-02", None, "2024-03-01T23:00-05:00", "2024-03-01T12:00", "2024-03-01T12:00Z"]
    documents = to_documents({"text": "", "date": date} for date in dates)
    assert [document.id for document in in_order(documents)] == ["3", "1", "4", "0", "2"]


def test_a_document_is_known_only_to_those_after_it():
    found = novel(["Buoys float. Buoys drift.", "Buoys sink. Gulls nest.", "---"], method="bm25")
    assert [(sentence.status, sentence.news_share) for sentence in found] == [
        *[("new", 1.0)] * 2,
        *[("repeated", 0.5), ("new", 0.5)],
    ]


def test_what_asserts_nothing_is_no_news():
    found = novel(["The buoy is red.", "The buoy is red and has a bell. Thanks for reading!", "Any questions?"])
    assert [(sentence.status, sentence.news_share) for sentence in found[1:]] == [
        ("new", 1.0),
        ("skipped", 1.0),
        ("skipped", None),
    ]
    assert ["bell" in span.text and "red" not in span.text for span in found[1].spans] == [True]


def test_a_digest_tells_each_correction_once_and_a_reversal_again():
    feed = [f"The fire injured {number} people." for number in ("three", "five", "five", "three")]
    assert [sentence.document for sentence in digest(novel(feed), feed)] == ["0", "1", "3"]


def results_story(company, *, cents=14, quarter="third"):
    return (
        f"{company} reports {quarter}-quarter results\n\n{company} said that its {quarter}-quarter profit rose. "
        f"Earnings were {cents} cents a share. The board declared a two-for-one split. The record date is May 4."
    )


def statuses(new, known):
    return [sentence.status for sentence in Corpus.from_texts(known).novel([new])]


def test_a_copy_of_a_story_needs_no_model(monkeypatch):
    monkeypatch.setattr(Model, "run", lambda self, sequences: [1 / 0 for _ in sequences])
    story = results_story("Halden Mills")
    found = Corpus.from_texts([results_story("Orbit Foods", cents=9), story]).novel(
        [story.replace(" a share", "\na share")]
    )
    assert {(sentence.status, sentence.evidence[0].document) for sentence in found} == {("repeated", "1")}


def test_a_copy_is_read_if_its_source_goes_on(monkeypatch):
    pages, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda self, asked: pages.extend(asked) or read(self, asked))
    story, retraction = results_story("Halden Mills"), "The company later said that there is no such record date."
    statuses(story, [f"{story} {retraction}"])
    assert any(retraction in page.passages.values() for page in pages)


def test_the_same_words_about_another_company_are_news():
    assert statuses(results_story("Halden Mills"), [results_story("Orbit Foods", cents=9)])[1:] == ["new"] * 4


def test_another_quarter_is_no_correction():
    known = [results_story("Halden Mills", cents=9, quarter="second")]
    assert "conflicting" not in statuses(results_story("Halden Mills"), known)


def test_a_changed_figure_in_the_same_story_conflicts():
    known = [results_story("Orbit Foods"), results_story("Halden Mills", cents=9)]
    assert statuses(results_story("Halden Mills"), known)[1:] == ["repeated", "conflicting", "repeated", "repeated"]


ARCHIVE = [
    results_story(f"{name} Group", cents=n) for n, name in enumerate(["Ash", "Birch", "Cedar", "Elm", "Fir"] * 2)
]


def test_a_story_is_not_pieced_together_from_an_archive():
    assert statuses(results_story("Halden Mills", cents=4), ARCHIVE)[1:] == ["new"] * 4


def test_an_archive_finds_the_story_that_is_corrected():
    found = statuses(results_story("Halden Mills"), [*ARCHIVE, results_story("Halden Mills", cents=9)])
    assert found[1:] == ["repeated", "conflicting", "repeated", "repeated"]
