"""Encode SemCor and WordNet's examples and glosses, for `fit.py`. An interrupted run goes on where it stopped.

Usage: python fitting/senses/encode.py FOLDER [PART...]
"""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from entails.encoder.model import load_model
from entails.resources.packages import package_folder
from entails.senses.corpora import read_sense_corpus
from entails.senses.vectors import TOPIC_ENCODER, WORD_ENCODER, Passage, encode, passages, span_vectors
from entails.wordnet import Synset, WordNet, load_wordnet

PASSAGES_AT_ONCE = 2000

Part = dict[str, np.ndarray]


def semcor(wordnet: WordNet, section: str) -> Part:
    """Return the vector, the sense and the document of each word that has one sense of WordNet 3.0."""
    batch, senses, documents = [], [], []
    for number, path in enumerate(sorted(package_folder("semcor").glob(f"{section}/tagfiles/*.xml"))):
        [text] = read_sense_corpus(path)
        batch += passages(text)
        for keys in text.keys.values():
            sense = wordnet.find_sense(keys[0]) if len(keys) == 1 else None
            senses.append(-1 if sense is None else sense)
            documents.append(number)
    known = np.array(senses) >= 0
    part = {"vectors": in_batches(encode, batch), "senses": np.array(senses), "documents": np.array(documents)}
    return {name: values[known] for name, values in part.items()}


def examples(wordnet: WordNet) -> Part:
    """Return the vector and the sense of the word that each of WordNet's example sentences shows."""
    found = [
        (sense, Passage(example, [span]))
        for synset in wordnet.all_synsets()
        for example in synset.examples
        for sense, span in [*uses(wordnet, synset, example)][:1]
    ]
    return {"vectors": in_batches(encode, [item[1] for item in found]), "senses": np.array([item[0] for item in found])}


def uses(wordnet: WordNet, synset: Synset, example: str) -> Iterator[tuple[int, tuple[int, int]]]:
    """Yield the sense and the span of each use of one of the synset's lemmas, longest first."""
    words = [match.span() for match in re.finditer(r"\w+", example)]
    for length in range(min(4, max(len(re.split("[_'-]", lemma)) for lemma in synset.lemmas)), 0, -1):
        for (start, _), (_, end) in zip(words, words[length - 1 :], strict=False):
            for sense in wordnet.sense_ids(example[start:end], synset.pos):
                if wordnet.arrays["sense_synsets"][sense] == synset.id:
                    yield sense, (start, end)


def definition(synset: Synset) -> Passage:
    """Return `lemmas: gloss`, with the lemmas as the span."""
    lemmas = ", ".join(synset.lemmas[:4]).replace("_", " ")
    lead = "to " if synset.pos == "v" else ""
    return Passage(f"{lead}{lemmas}: {synset.gloss}", [(len(lead), len(lead) + len(lemmas))])


def glosses(wordnet: WordNet, half: int) -> Part:
    """Return the word encoder's vectors of the synsets that have an ambiguous lemma."""
    sizes = np.diff(wordnet.arrays["entry_bounds"])
    synsets = np.array_split(np.unique(wordnet.arrays["sense_synsets"][np.repeat(sizes > 1, sizes)]), 2)[half]
    model, batch = load_model(WORD_ENCODER), [definition(wordnet.synset_at(row)) for row in synsets.tolist()]
    return {"vectors": in_batches(lambda some: np.hstack(span_vectors(model, some)), batch), "synsets": synsets}


def topics(wordnet: WordNet) -> Part:
    """Return the topic encoder's vectors of every synset."""
    model, batch = load_model(TOPIC_ENCODER), [definition(synset) for synset in wordnet.all_synsets()]
    return {"vectors": in_batches(lambda some: span_vectors(model, some)[1], batch)}


def in_batches(run: Callable[[Sequence[Passage]], np.ndarray], batch: Sequence[Passage]) -> np.ndarray:
    starts = range(0, len(batch), PASSAGES_AT_ONCE)
    return np.concatenate([run(batch[start : start + PASSAGES_AT_ONCE]).astype(np.float16) for start in starts])


PARTS: dict[str, Callable[[WordNet], Part]] = {
    "brown1": lambda wordnet: semcor(wordnet, "brown1"),
    "brown2": lambda wordnet: semcor(wordnet, "brown2"),
    "brownv": lambda wordnet: semcor(wordnet, "brownv"),
    "examples": examples,
    "glosses1": lambda wordnet: glosses(wordnet, 0),
    "glosses2": lambda wordnet: glosses(wordnet, 1),
    "topics": topics,
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or PARTS:
        if not (path := folder / f"{name}.npz").exists():
            np.savez(partial := folder / "partial.npz", **PARTS[name](load_wordnet()))
            partial.rename(path)
            print(path, flush=True)
