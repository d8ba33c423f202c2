"""Fit a low-rank adapter (LoRA, Hu et al. 2021) with PyTorch, on a GPU if there is one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file
from torch.nn import functional
from torch.nn.utils import parametrize
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from entails.encoder.spec import JUDGE_MODEL, RANKER_MODEL
from examples import Example


@dataclass(frozen=True)
class Recipe:
    model: str
    rank: int
    rate: float
    epochs: int
    tokens_per_step: int


RECIPES = {"ranker": Recipe(RANKER_MODEL, 16, 1e-3, 2, 16_000), "judge": Recipe(JUDGE_MODEL, 8, 5e-4, 2, 8_000)}

STRENGTH = 0.65
"""The share of the fitted change that is kept. At full strength it does worse on sets that it was not fitted to."""


class LowRank(torch.nn.Module):
    def __init__(self, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.up = torch.nn.Parameter(torch.zeros(outputs, rank))
        self.down = torch.nn.Parameter(torch.randn(rank, inputs) / math.sqrt(inputs))

    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return weight + self.up @ self.down


def fit_adapter(recipe: Recipe, examples: Sequence[Example], path: Path) -> None:
    """Write the adapter. The last logit is that of being evidence; the judge's first three are its stances."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    name, _, revision = recipe.model.partition("@")
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision, dtype=torch.float32)
    changes = _prepare(model, recipe.rank)
    model.to(device).train()
    lengths = [len(ids) for ids in tokenizer([e.first for e in examples], [e.second for e in examples])["input_ids"]]
    rng = Random(0)
    steps = [batch for _ in range(recipe.epochs) for batch in batches(lengths, recipe.tokens_per_step, rng)]
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, recipe.rate, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / 40, 1 - n / len(steps)))
    usual_size = len(examples) * recipe.epochs / len(steps)
    for step in steps:
        batch = [examples[n] for n in step]
        inputs = tokenizer([e.first for e in batch], [e.second for e in batch], padding=True, return_tensors="pt")
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"), parametrize.cached():
            logits = model(**inputs.to(device)).logits
        (_loss(logits.float(), batch) / usual_size).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    tensors = {f"{layer}.weight.{part}": getattr(c, part) for layer, c in changes.items() for part in ("up", "down")}
    tensors = {key: tensor * STRENGTH if key.endswith(".up") else tensor for key, tensor in tensors.items()}
    tensors |= dict(model.classifier.named_parameters("classifier"))
    save_file({key: tensor.detach().half().cpu() for key, tensor in tensors.items()}, path)


def _prepare(model: torch.nn.Module, rank: int) -> dict[str, LowRank]:
    model.requires_grad_(False)
    changes = {}
    for name, layer in list(model.named_modules()):
        if isinstance(layer, torch.nn.Linear) and ".layer." in name:
            changes[name] = LowRank(layer.out_features, layer.in_features, rank)
            parametrize.register_parametrization(layer, "weight", changes[name])
    head = model.classifier
    if head.out_features > 1:  # the further logit starts as "not neutral"
        start = torch.tensor([[0.5, -1.0, 0.5]])
        head.weight = torch.nn.Parameter(torch.cat([head.weight, start @ head.weight]))
        head.bias = torch.nn.Parameter(torch.cat([head.bias, start @ head.bias]))
    head.requires_grad_(True)
    return changes


def batches(lengths: Sequence[int], tokens: int, rng: Random) -> Iterator[list[int]]:
    """Yield batches of similar length, in random order. Examples beyond the window are left out."""
    groups: list[list[int]] = [[]]
    longest = 0
    for n in sorted(
        (n for n, size in enumerate(lengths) if size <= 512), key=lambda n: lengths[n] * rng.uniform(1, 1.3)
    ):
        if (len(groups[-1]) + 1) * max(longest, lengths[n]) > tokens:
            groups.append([])
            longest = 0
        groups[-1].append(n)
        longest = max(longest, lengths[n])
    yield from rng.sample(groups, len(groups))


def _loss(logits: torch.Tensor, batch: Sequence[Example]) -> torch.Tensor:
    """A stance label may allow two stances, and then asks only that they take the probability between them."""
    rows = [(e.weight, e.evidence is not None, bool(e.evidence), *e.stances) for e in batch]
    weight, labelled, evidence, allowed = torch.tensor(rows, device=logits.device).float().split([1, 1, 1, 3], dim=1)
    loss = labelled * functional.binary_cross_entropy_with_logits(logits[:, -1:], evidence, reduction="none")
    if logits.shape[1] > 1:
        loss = loss - (logits[:, :3].log_softmax(1) + (allowed + 1e-9).log()).logsumexp(1, keepdim=True)
    return (weight * loss).sum()
