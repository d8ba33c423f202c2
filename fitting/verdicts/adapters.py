"""Fit the low-rank adapters (LoRA, Hu et al. 2021) of the judge and the ranker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from descent import Step, descend, groups, save
from network import Network
from tokenizers import Tokenizer
from torch.nn import functional

from entails.encoder.checkpoint import Checkpoint
from entails.encoder.spec import JUDGE_MODEL, RANKER_MODEL
from examples import Example


@dataclass(frozen=True)
class Recipe:
    model: str
    rank: int
    rate: float
    epochs: int
    tokens_per_step: int
    tokens_per_call: int


RECIPES = {
    "ranker": Recipe(RANKER_MODEL, 16, 1e-3, 2, 16_000, 900),
    "judge": Recipe(JUDGE_MODEL, 8, 5e-4, 2, 8_000, 600),
}
WARM_UP = 40
STRENGTH = 0.65
"""The share of the fitted change that is kept. At full strength it does worse on sets that it was not fitted to."""


@dataclass(frozen=True)
class Encoded:
    example: Example
    ids: list[int]
    second: int

    @property
    def outputs(self) -> list[int]:
        return [0]


def fit_adapter(recipe: Recipe, examples: Sequence[Example], path: Path) -> None:
    """Write the adapter. The last logit is that of being evidence; the judge's first three are its stances.

    Examples beyond the model's window are left out.
    """
    checkpoint = Checkpoint(recipe.model)
    weight, bias = checkpoint["classifier.weight"], checkpoint["classifier.bias"]
    if len(bias) > 1:  # the further logit starts as "not neutral"
        start = np.array([0.5, -1.0, 0.5])
        weight, bias = np.vstack([weight, start @ weight]), np.append(bias, start @ bias)
    network = Network(checkpoint, (weight, bias), rank=recipe.rank)
    tokenizer = Tokenizer.from_file(str(checkpoint.file("tokenizer.json")))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokens = zip(examples, tokenizer.encode_batch([(e.first, e.second) for e in examples]), strict=True)
    inputs = [Encoded(e, own.ids, own.type_ids.index(1)) for e, own in tokens if len(own) <= checkpoint.window]
    rng = Random(0)
    order = [one for _ in range(recipe.epochs) for one in rng.sample(inputs, len(inputs))]
    batches = list(groups(order, recipe.tokens_per_step))

    def loss(call: Sequence[Encoded]) -> torch.Tensor:
        return _loss(torch.cat(network(call)), [one.example for one in call]) * len(batches) / len(order)

    steps = []
    for n, batch in enumerate(batches):
        calls = groups(sorted(batch, key=lambda one: -len(one.ids)), recipe.tokens_per_call)
        share = min((n + 1) / WARM_UP, 1 - n / len(batches))
        steps.append(Step(recipe.rate * share, [partial(loss, call) for call in calls]))
    descend(network, steps, path.with_suffix(".state"), decay=0.999)
    save({name: (t * STRENGTH if name.endswith(".up") else t).half() for name, t in network.trained.items()}, path)


def _loss(logits: torch.Tensor, batch: Sequence[Example]) -> torch.Tensor:
    """A stance label may allow two stances, and then asks only that they take the probability between them."""
    rows = [(e.weight, e.evidence is not None, bool(e.evidence), *e.stances) for e in batch]
    weight, labelled, evidence, allowed = torch.tensor(rows, device=logits.device).float().split([1, 1, 1, 3], dim=1)
    loss = labelled * functional.binary_cross_entropy_with_logits(logits[:, -1:], evidence, reduction="none")
    if logits.shape[1] > 1:
        loss = loss - (logits[:, :3].log_softmax(1) + (allowed + 1e-9).log()).logsumexp(1, keepdim=True)
    return (weight * loss).sum()
