"""Turn WordNet's files into the arrays that `WordNet` reads, and load those."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entails.errors import ResourceError
from entails.resources import progress
from entails.resources.arrays import Arrays, cached_arrays
from entails.resources.packages import package_folder
from entails.wordnet import database
from entails.wordnet.database import RELATIONS, Address, Record
from entails.wordnet.lexicon import WordNet
from entails.wordnet.ragged import bounds_of
from entails.wordnet.taxonomy import Meetings, Taxonomy
from entails.wordnet.unfolding import unfold

_TYPES = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}


ENTRY = "wordnet/3.0-3"  # raise the last number when the arrays change, so that older ones are not picked up


@cache
def load_wordnet() -> WordNet:
    """Return WordNet 3.0. It is fetched and compiled once per machine, and opened once per process."""
    return WordNet(cached_arrays(ENTRY, lambda: compile_wordnet(package_folder("wordnet"))), is_standard=True)


def compile_wordnet(folder: Path) -> Arrays:
    """Return the arrays of the database in `folder`."""
    with progress.task("Compiling WordNet"):
        try:
            records = list(database.read_records(folder))
            ids = {record.address: n for n, record in enumerate(records)}
            arrays = _synsets(records, ids) | _senses(folder, records, ids) | _exceptions(folder)
        except (OSError, ValueError, LookupError) as error:
            raise ResourceError(
                f"{folder} is not a whole WordNet database ({error}); delete or replace that folder"
            ) from error
        parents = [
            [ids[target] for relation, target in record.pointers if relation.endswith("hypernym")] for record in records
        ]
        arrays |= unfold(parents, [record.address[0] for record in records], arrays["names"])
        return arrays | {"wup_links": _links_to_ancestors(arrays)}


def _links_to_ancestors(arrays: Arrays) -> NDArray[np.uint8]:
    """Cell (node, depth) is the shortest distance, by any route, from the node to its ancestor at that depth."""
    synsets, depths, above = arrays["node_synsets"], arrays["node_depths"], arrays["least_parents"][0]
    table = np.zeros((len(synsets), depths.max() + 1), np.uint8)
    table[:, 0] = depths
    taxonomy = Taxonomy(WordNet(arrays))
    nodes = ancestors = np.flatnonzero(depths > 1)
    while len(nodes):
        ancestors = above[ancestors]
        table[nodes, depths[ancestors]] = Meetings(taxonomy, synsets[nodes], synsets[ancestors]).links
        nodes, ancestors = nodes[depths[ancestors] > 1], ancestors[depths[ancestors] > 1]
    return table


def _synsets(records: Sequence[Record], ids: Mapping[Address, int]) -> dict[str, NDArray[Any]]:
    codes = {relation: n for n, relation in enumerate(RELATIONS.values())}
    links = [dict.fromkeys((codes[name], ids[target]) for name, target in record.pointers) for record in records]
    flat = np.array([link for row in links for link in row], np.int32).reshape(-1, 2)
    texts = [f"{' '.join(word for word, _ in record.words)}|{record.gloss}".encode() for record in records]
    return {
        "pos": _strings(record.address[0] for record in records),
        "offsets": np.array([record.address[1] for record in records], np.int32),
        "lexfiles": np.array([record.lexfile for record in records], np.uint8),
        "texts": np.frombuffer(b"".join(texts), np.uint8),
        "text_bounds": bounds_of(map(len, texts)),
        "link_bounds": bounds_of(map(len, links)),
        "link_relations": flat[:, 0].astype(np.uint8),
        "link_targets": flat[:, 1].copy(),
    }


def _senses(folder: Path, records: Sequence[Record], ids: Mapping[Address, int]) -> dict[str, NDArray[Any]]:
    """Senses are in the order of their entries, `lemma pos`, and within an entry by frequency."""
    entries = sorted((f"{lemma} {pos}", lemma, found) for lemma, pos, found in database.read_entries(folder))
    names = [""] * len(records)
    keys, synsets = [], []
    for _, lemma, addresses in entries:
        for number, address in enumerate(addresses, 1):
            record = records[ids[address]]
            if record.words[0][0].lower() == lemma:
                names[ids[address]] = f"{lemma}.{record.kind}.{number:02}"
            keys.append(_key(lemma, record, records, ids))
            synsets.append(ids[address])
    counts = database.read_tag_counts(folder)
    return {
        "names": _strings(names),
        "entries": _strings(entry for entry, _, _ in entries),
        "entry_bounds": bounds_of(len(addresses) for _, _, addresses in entries),
        "sense_keys": _strings(keys),
        "sense_synsets": np.array(synsets),
        "sense_counts": np.array([counts.get(key, 0) for key in keys], np.int32),
    }


def _key(lemma: str, record: Record, records: Sequence[Record], ids: Mapping[Address, int]) -> str:
    """Keys are worked out, since Debian's build has no `index.sense`."""
    number = next(number for word, number in record.words if word.lower() == lemma)
    head = ":"
    if record.kind == "s":
        address = next(target for relation, target in record.pointers if relation == "similar_to")
        word, head_number = records[ids[address]].words[0]
        head = f"{word.lower()}:{head_number:02}"
    return f"{lemma}%{_TYPES[record.kind]}:{record.lexfile:02}:{number:02}:{head}"


def _exceptions(folder: Path) -> dict[str, NDArray[Any]]:
    return {"exceptions": _strings(" ".join(row) for row in database.read_exceptions(folder))}


def _strings(values: Iterable[str]) -> NDArray[np.bytes_]:
    return np.array([value.encode() for value in values], np.bytes_)
