"""Fit the weights of the `neural` method on what `encode.py` saved. It needs PyTorch.

Usage: python fitting/senses/fit.py FOLDER

Two small networks are trained together: one maps a word's encoder vectors to a query, and one maps a synset's gloss
vectors, and those of its neighbours in WordNet's graph, to a sense vector. So a sense that no example shows still has
a vector. Each sense vector is then moved towards the queries of its examples.
"""

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from scipy.sparse import csr_array, diags_array
from torch import nn
from torch.nn import functional

from entails.senses.neural import FILE, key_digests
from entails.senses.vectors import ENCODERS
from entails.wordnet import WordNet, load_wordnet
from entails.wordnet.database import RELATIONS
from entails.wordnet.ragged import spread

LEAST_DEVIATION = 0.01  # three of the channels of MiniLM are dead
UPWARD = ("hypernym", "instance_hypernym", "similar_to", "pertainym", "verb_group")


@dataclass(frozen=True)
class Settings:
    """Chosen on SemEval-2007, a held-out tenth of SemCor and held-out examples of WordNet."""

    width: int = 256
    hidden: int = 768
    epochs: int = 5
    batch: int = 1024
    rate: float = 2e-3
    decay: float = 0.1
    dropout: float = 0.15
    scale: float = 16.0
    cap: int = 100
    """The most examples of one sense in an epoch."""
    prior: float = 0.5
    others: float = 0.5
    """The weight of telling a sense from the whole batch's, beside telling it from its word's."""
    seed: int = 0
    pull: float = 0.25
    """How far a sense vector moves towards its examples."""
    smoothing: float = 0.3
    """How far it then moves towards its neighbours in the graph."""
    sharpness: float = 15.0
    """The weight of the cosine in the final score."""
    frequency: float = 0.33
    """The weight of the log of WordNet's tag count."""


class Data:
    """The examples, and what is known of each synset that has an ambiguous lemma."""

    def __init__(self, wordnet: WordNet, folder: Path) -> None:
        parts = [dict(np.load(folder / f"{name}.npz")) for name in ("brown1", "brown2", "brownv", "examples")]
        self.vectors = torch.from_numpy(np.concatenate([part["vectors"] for part in parts]))
        self.senses = np.concatenate([part["senses"] for part in parts])
        self.documents = np.concatenate([part.get("documents", np.full(len(part["senses"]), -1)) for part in parts])
        """The number of each example's file in its part of SemCor, or -1 for WordNet's own examples."""
        sample = self.vectors[::7].float()
        self.mean, self.deviation = sample.mean(0), sample.std(0).clamp(min=LEAST_DEVIATION)
        sizes = np.diff(wordnet.arrays["entry_bounds"])
        self.starts, self.sizes = np.repeat(wordnet.arrays["entry_bounds"][:-1], sizes), np.repeat(sizes, sizes)

        halves = [np.load(folder / f"glosses{half}.npz") for half in (1, 2)]
        self.synsets = np.concatenate([half["synsets"] for half in halves])
        places = np.full(len(wordnet), -1)
        places[self.synsets] = np.arange(len(self.synsets))
        self.rows = places[wordnet.arrays["sense_synsets"]]
        """For each sense, its synset's place in `synsets`, or -1."""
        glosses = standard(np.concatenate([half["vectors"] for half in halves]))
        topics = standard(np.load(folder / "topics.npz")["vectors"])
        upward, around = links(wordnet, UPWARD)[self.synsets], links(wordnet, RELATIONS.values())[self.synsets]
        self.graph = averaging(around[:, self.synsets])
        lexfiles = 4 * np.eye(45, dtype=np.float32)[wordnet.arrays["lexfiles"][self.synsets]]
        columns = (glosses, topics[self.synsets], averaging(upward) @ topics, averaging(around) @ topics, lexfiles)
        self.glosses = torch.cat([torch.from_numpy(column).bfloat16() for column in columns], 1)

    def inputs(self, examples: np.ndarray) -> torch.Tensor:
        return (self.vectors[examples].float() - self.mean) / self.deviation


class Tower(nn.Module):
    """A linear map plus one hidden layer, with outputs of unit length."""

    def __init__(self, inputs: int, settings: Settings) -> None:
        super().__init__()
        self.dropout, self.width = settings.dropout, settings.width
        self.first = nn.Linear(inputs, settings.width + settings.hidden)
        self.second = nn.Linear(settings.hidden, settings.width, bias=False)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            both = self.first(self.drop(inputs.bfloat16()))
            outputs = both[:, : self.width] + self.second(self.drop(both[:, self.width :].relu()))
        return functional.normalize(outputs.float())

    def drop(self, values: torch.Tensor) -> torch.Tensor:
        """Dropout, with masks drawn from a small pool, since drawing each cell would take most of the time."""
        if not self.training:
            return values
        pool = functional.dropout(torch.ones(64, values.shape[1], dtype=values.dtype), self.dropout)
        return values * pool[torch.randint(64, (len(values),))]


def standard(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32)
    return (vectors - vectors.mean(0)) / np.maximum(vectors.std(0), LEAST_DEVIATION)


def links(wordnet: WordNet, relations: Collection[str]) -> csr_array:
    arrays = wordnet.arrays
    kept = np.isin(arrays["link_relations"], [n for n, name in enumerate(RELATIONS.values()) if name in relations])
    entries = kept.astype(np.float32), arrays["link_targets"], arrays["link_bounds"]
    return csr_array(entries, shape=(len(wordnet), len(wordnet)))


def averaging(matrix: csr_array) -> csr_array:
    return csr_array(diags_array(1 / np.maximum(matrix.sum(axis=1), 1)) @ matrix).astype(np.float32)


def batches(data: Data, examples: np.ndarray, settings: Settings, random: np.random.Generator) -> list[np.ndarray]:
    """Return an epoch. Runs of examples of one word stay together, so that a batch needs few sense vectors."""
    counts = np.bincount(data.senses[examples])[data.senses[examples]]
    drawn = random.permutation(examples[random.random(len(examples)) < settings.cap / counts])
    drawn = drawn[np.argsort(data.starts[data.senses[drawn]], kind="stable")]
    drawn = random.permutation(drawn[: len(drawn) // 6 * 6].reshape(-1, 6)).ravel()
    return np.array_split(drawn, len(drawn) // settings.batch)


def train(data: Data, examples: np.ndarray, settings: Settings) -> tuple[Tower, Tower]:
    """Return the networks for words and for synsets."""
    torch.manual_seed(settings.seed)
    random = np.random.default_rng(settings.seed)
    examples = examples[data.rows[data.senses[examples]] >= 0]
    words, synsets = Tower(data.vectors.shape[1], settings), Tower(data.glosses.shape[1], settings)
    steps = [batch for _ in range(settings.epochs) for batch in batches(data, examples, settings, random)]
    optimiser = torch.optim.AdamW([*words.parameters(), *synsets.parameters()], weight_decay=settings.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, settings.rate, len(steps), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    seen = np.minimum(np.bincount(data.senses[examples], minlength=len(data.rows)), settings.cap)
    for batch in steps:
        right = data.senses[batch]
        owners, senses = spread(data.starts[right], data.sizes[right])
        rows, columns = np.unique(data.rows[senses], return_inverse=True)
        scores = settings.scale * words(data.inputs(batch)) @ synsets(data.glosses[rows]).T
        # The prior explains what frequency can, so that the vectors need not. An example does not count itself.
        priors = torch.full_like(scores, -1e4)
        priors[owners, columns] = torch.from_numpy(
            settings.prior * np.log1p(seen[senses] - (senses == right[owners]))
        ).float()
        targets = torch.from_numpy(rows.searchsorted(data.rows[right]))
        loss = functional.cross_entropy(scores + priors, targets)
        loss = loss + settings.others * functional.cross_entropy(scores + priors.clamp(min=0), targets)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return words.eval(), synsets.eval()


@torch.no_grad()
def outputs(tower: Tower, inputs: Callable[[np.ndarray], torch.Tensor], rows: np.ndarray) -> np.ndarray:
    return torch.cat([tower(inputs(part)) for part in np.array_split(rows, len(rows) // 8192 + 1)]).numpy()


def sense_vectors(data: Data, examples: np.ndarray, words: Tower, synsets: Tower, settings: Settings) -> np.ndarray:
    """Return each synset's vector, moved towards its examples (the more it has, the further) and its neighbours."""
    examples = examples[data.rows[data.senses[examples]] >= 0]
    rows = data.rows[data.senses[examples]]
    vectors = outputs(synsets, data.glosses.__getitem__, np.arange(len(data.synsets)))
    sums = np.zeros_like(vectors)
    np.add.at(sums, rows, outputs(words, data.inputs, examples))
    vectors += settings.pull * sums / (np.bincount(rows, minlength=len(vectors))[:, None] + 2)
    vectors = unit(vectors)
    return unit(vectors + settings.smoothing * (data.graph @ vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def quantised(name: str, matrix: np.ndarray, largest: int = 127) -> dict[str, np.ndarray]:
    scales = np.abs(matrix).max(axis=1, keepdims=True) / largest
    return {name: np.round(matrix / scales).astype(np.int8), f"{name}_scales": scales.astype(np.float32)}


def tensors(wordnet: WordNet, data: Data, words: Tower, vectors: np.ndarray, settings: Settings) -> dict:
    """Return what `entails.senses.neural.Weights` reads."""
    senses = np.flatnonzero(data.sizes > 1)
    digests = key_digests(wordnet.arrays["sense_keys"][senses].tolist())
    senses = senses[digests.argsort()]
    priors = settings.frequency * np.log1p(wordnet.arrays["sense_counts"][senses])
    small = quantised("senses", settings.sharpness * vectors, 7)
    high, low = np.hsplit(small["senses"], 2)
    return {
        "mean": data.mean.numpy(),
        "deviation": data.deviation.numpy(),
        "bias": words.first.bias.detach().numpy(),
        **quantised("first", words.first.weight.detach().numpy()),
        **quantised("second", words.second.weight.detach().numpy()),
        **small,
        "senses": (high << 4) | (low & 15),
        "keys": np.sort(digests),
        "rows": data.rows[senses].astype(np.uint16),
        "priors": priors.astype(np.float16),
    }


if __name__ == "__main__":
    wordnet, settings = load_wordnet(), Settings()
    data = Data(wordnet, Path(sys.argv[1]))
    examples = np.arange(len(data.senses))
    words, synsets = train(data, examples, settings)
    vectors = sense_vectors(data, examples, words, synsets, settings)
    save_file(tensors(wordnet, data, words, vectors, settings), FILE, metadata={"encoders": ENCODERS})
    print(f"{FILE}: {FILE.stat().st_size / 1e6:.1f} MB")
