"""Write the inputs, a folder for each. No setting was chosen on any but the public claims and answers."""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from benchmarks.stopwatch import read_lines
from entails import Document, load_wordnet
from entails.evaluation.rte import rte_pairs
from entails.resources.packages import package_folder, plain_texts
from entails.senses.corpora import read_sense_corpus
from entails.senses.tagging import tag_texts
from entails.senses.vectors import passages
from entails.text.sentences import split_sentences
from entails.text.tagged import UNIVERSAL_TAGS, TaggedText, Token

SAMPLED = 20
"""Where the peer would take many minutes, it gets one item in this many."""

_TAGS = {pos: tag for tag, pos in reversed(UNIVERSAL_TAGS.items())}


def write_lines(path: Path, records: Iterable[object]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def rte(folder: Path, count: int | None = None, split: str = "test") -> None:
    pairs = islice(rte_pairs(splits=[split]), count)
    write_lines(folder / "pairs.jsonl", ({"text": pair.text, "hypothesis": pair.hypothesis} for pair in pairs))


def public_set(folder: Path, path: Path, claims: int) -> None:
    """Take about this many claims, evenly spread. Those of one case stay together, unless there is only one case."""
    cases = read_lines(path)
    step = max(1, sum(len(case["claims"]) for case in cases) // claims)
    sample = cases[::step] if len(cases) > 1 else [cases[0] | {"claims": cases[0]["claims"][::step]}]
    write_lines(folder / "cases.jsonl", sample)


def answers(folder: Path, path: Path, count: int) -> None:
    """Take answers that are evenly spread, so that they share no sources, and leave their labels out."""
    cases = read_lines(path)
    kept = ("id", "sources", "question", "answer")
    write_lines(
        folder / "cases.jsonl",
        ({k: case[k] for k in kept if k in case} for case in cases[:: len(cases) // count][:count]),
    )


def one_claim(folder: Path, skip: int = 0) -> None:
    """A folder of three news stories, and a sentence of one of them."""
    stories = list(islice((story for story in _news() if 6 <= len(_sentences(story)) <= 15), 3 * skip, 3 * skip + 3))
    (folder / "sources").mkdir()
    for n, story in enumerate(stories):
        (folder / "sources" / f"{n}.txt").write_text(story["text"], encoding="utf-8")
    claim = _sentences(stories[1])[2]
    (folder / "claim.txt").write_text(claim, encoding="utf-8")
    write_lines(folder / "cases.jsonl", [{"sources": stories, "claims": [{"id": "0", "text": claim}]}])


def feed(folder: Path, known: int, new: int, skip: int = 0) -> None:
    """Stories with this many sentences, and those that follow them. The peer gets a sample of the new sentences."""
    stories = _news()
    write_lines(folder / "known.jsonl", _take(stories, known))
    write_lines(folder / "new.jsonl", later := list(_take(islice(stories, skip, None), new)))
    sentences = [{"text": text} for story in later for text in _sentences(story)]
    write_lines(folder / "sample.jsonl", sentences[:: SAMPLED if new >= SAMPLED**2 else 1])


def collection(folder: Path, count: int | None = None) -> None:
    texts = islice(plain_texts(["reuters", "movie_reviews"]), count)
    write_lines(folder / "documents.jsonl", ({"id": str(n), "text": text} for n, text in enumerate(texts)))


def running_text(folder: Path, sentences: int, skip: int = 0) -> None:
    stories = list(_take(islice(_news(), skip, None), sentences))
    write_lines(folder / "texts.jsonl", stories)
    _for_peers(folder, list(tag_texts((story["id"], story["text"]) for story in stories)))


def tagged_text(folder: Path, files: int, skip: int = 0) -> None:
    """Files of SemCor, as one corpus in Raganato's format."""

    def element(token: Token) -> str:
        name, id = ("instance", f' id="{token.id}"') if token.target else ("wf", "")
        return f'<{name}{id} lemma={quoteattr(token.lemma)} pos="{_TAGS.get(token.pos)}">{escape(token.word)}</{name}>'

    paths = sorted(package_folder("semcor").glob("brown1/tagfiles/*.xml"))[skip : skip + files]
    texts = [text for path in paths for text in read_sense_corpus(path)]
    parts = ("".join(f"<sentence>{''.join(map(element, s))}</sentence>\n" for s in text.sentences) for text in texts)
    (folder / "texts.xml").write_text(f"<corpus><text>{'</text><text>'.join(parts)}</text></corpus>", encoding="utf-8")
    _for_peers(folder, texts)


def synsets(folder: Path, rows: int, columns: int, seed: int = 0) -> None:
    """Every pair from two lists of random nouns."""
    arrays = load_wordnet().arrays
    nouns, generator = arrays["names"][arrays["pos"] == b"n"].astype(str).tolist(), random.Random(seed)
    lines = [f"{a},{b}\n" for a, b in product(generator.sample(nouns, rows), generator.sample(nouns, columns))]
    (folder / "pairs.csv").write_text("".join(["a,b\n", *lines]), encoding="utf-8")
    sample = generator.sample(lines, max(1, len(lines) // SAMPLED))
    (folder / "sample.csv").write_text("".join(["a,b\n", *sample]), encoding="utf-8")


def _for_peers(folder: Path, texts: list[TaggedText]) -> None:
    write_lines(folder / "passages.jsonl", (passage.text for text in texts for passage in passages(text)))
    sentences = [(sentence, [token.word for token in sentence]) for text in texts for sentence in text.sentences]
    targets = ([words, token.lemma, token.pos] for sentence, words in sentences for token in sentence if token.target)
    write_lines(folder / "targets.jsonl", targets)


def _news() -> Iterator[dict[str, str]]:
    """Reuters stories in the order that they came, with their lines unwrapped and without their headlines."""
    for path in sorted(package_folder("reuters").glob("t*/*"), key=lambda path: int(path.name)):
        text = " ".join(path.read_text("latin-1").partition("\n")[2].replace("&lt;", "<").split())
        if text.count(" the ") >= 3:  # the others are tables of figures
            yield {"id": path.name, "text": text}


def _sentences(story: dict[str, str]) -> list[str]:
    return [sentence.text for sentence in split_sentences(Document(story["id"], story["text"]))]


def _take(stories: Iterator[dict[str, str]], sentences: int) -> Iterator[dict[str, str]]:
    while sentences > 0:
        story = next(stories)
        found = split_sentences(Document(story["id"], story["text"]))[:sentences]
        sentences -= len(found)
        yield story | {"text": story["text"][: found[-1].end]}
