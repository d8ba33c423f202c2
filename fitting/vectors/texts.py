"""The sentences that the word vectors are fitted to. Search is measured on Reuters and SciFact, which are left out."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from entails.resources.packages import package_folder
from entails.text.document import Document
from entails.text.sentences import split_sentences
from entails.wordnet import load_wordnet

CORPORA = {"abc": 25_000, "gutenberg": 12_000, "movie_reviews": 12_000, "state_union": 8_000, "webtext": 5_000}
SETS = {"cg2c": 12_000, "evidence-inference": 3_000, "expertqa": 12_000, "factcheckgpt": 10_000, "wice": 15_000}
SETS |= {"contractnli": 3_000, "fm2": 4_000, "qags": 4_000, "refchecker": 6_000}
"""The most sentences that are taken from each."""
LONGEST = 300


def sentences(data: Path) -> list[str]:
    """WordNet's glosses and examples bring the rare words, and the rest brings prose as it is written."""
    found = []
    for synset in load_wordnet().all_synsets():
        found += [f"{synset.lemmas[0].replace('_', ' ')}, {synset.gloss}"[:LONGEST], *synset.examples]
    for name, most in CORPORA.items():
        files = sorted(filter(Path.is_file, package_folder(name).rglob("*")))
        found += _sample((file.read_text("latin-1") for file in files), most)
    for name, most in SETS.items():
        found += _sample(_sources(data / "check" / f"{name}.jsonl"), most)
    return list(dict.fromkeys(found))


def _sources(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8") as file:
        yield from (source["text"] for line in file for source in json.loads(line)["sources"])


def _sample(texts: Iterable[str], most: int) -> list[str]:
    split = (sentence.text for text in texts for sentence in split_sentences(Document("", text)))
    usable = list(dict.fromkeys(text for text in split if 20 <= len(text) <= LONGEST))
    return Random(0).sample(usable, min(most, len(usable)))
