"""Train the reader's adapter, on top of the judge's."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from descent import Step, descend, groups, save
from lessons import PASSES, Lesson, make_lessons
from marked import CONTRADICTED, UNSUPPORTED, records
from network import Network
from torch.nn import functional

from entails.encoder.checkpoint import Checkpoint
from entails.encoder.spec import JUDGE_MODEL
from entails.verify.method import WEIGHTS

FIRST_ADAPTED, RANK, HEAD_RANK = 4, 16, 64
RATE, WARM_UP = 5e-4, 30
TOKENS_PER_STEP, TOKENS_PER_CALL = 4000, 450
WORD_WEIGHT = 0.1  # of a token's loss, beside a sentence's


def fit_reader(data: Path, work: Path) -> Path:
    """Return the adapter's file. `work` keeps each pass's lessons and the optimiser's state."""
    checkpoint = Checkpoint(JUDGE_MODEL, [WEIGHTS / "judge.safetensors"])
    weight, bias = checkpoint["classifier.weight"], checkpoint["classifier.bias"]
    head = np.vstack([weight[:3], 0 * weight[:1]]), np.append(bias[:3], -2)  # the judge's stances start three tags
    network = Network(checkpoint, head, rank=RANK, first=FIRST_ADAPTED, head_rank=HEAD_RANK)
    steps: list[Step] = []
    for number, (_, first, last) in enumerate(PASSES):
        batches = list(groups(_lessons(data, work, number), TOKENS_PER_STEP))
        for n, batch in enumerate(batches):
            share = min((len(steps) + 1) / WARM_UP, first + (last - first) * n / len(batches))
            calls = groups(sorted(batch, key=lambda lesson: -len(lesson.ids)), TOKENS_PER_CALL)
            steps.append(Step(RATE * share, [partial(_losses, network, call) for call in calls]))
    descend(network, steps, work / "reader.state", decay=0.99)
    save({name: tensor.half() for name, tensor in network.trained.items()}, path := work / "reader.safetensors")
    return path


def fitted_answers(work: Path) -> list[str]:
    """Return the ids of the RAGTruth answers that the reader was trained on."""
    lessons = (lesson for path in work.glob("pass-*.jsonl") for lesson in records(path))
    return sorted({lesson["name"] for lesson in lessons if lesson["source"] == "ragtruth"})


def _lessons(data: Path, work: Path, number: int) -> list[Lesson]:
    if not (path := work / f"pass-{number + 1}.jsonl").exists():
        earlier = sum((Counter(amounts) for amounts, *_ in PASSES[:number]), Counter())
        lessons = list(make_lessons(data, PASSES[number][0], earlier))
        Random(number).shuffle(lessons)
        path.with_suffix(".part").write_text(
            "".join(json.dumps(asdict(one)) + "\n" for one in lessons), encoding="utf-8"
        )
        path.with_suffix(".part").replace(path)
    return [Lesson(**record) for record in records(path)]


def _losses(network: Network, lessons: Sequence[Lesson]) -> torch.Tensor:
    return torch.stack(list(map(_loss, network(lessons), lessons))).sum() / 10


def _loss(logits: torch.Tensor, lesson: Lesson) -> torch.Tensor:
    """A token's allowed tags must take its probability between them. A sentence is pooled as in `Tags`."""
    allowed = torch.tensor([[tags >> n & 1 for n in range(4)] for tags in lesson.allowed], device=logits.device)
    loss = -WORD_WEIGHT * logits.log_softmax(1).masked_fill(allowed == 0, -1e4).logsumexp(1).sum()
    faults = logits[:, 1:3].logsumexp(1) - logits[:, ::3].logsumexp(1)
    units = list(lesson.units)
    if len(units) > 1:  # the gate sees the whole answer
        units.append(([place for places, _, _ in units for place in places], 0, max(target for *_, target in units)))
    for places, label, target in units:
        weights = faults[places].softmax(0)
        odds = weights @ faults[places]
        loss = loss + functional.softplus(odds) - target * odds
        if label in (UNSUPPORTED, CONTRADICTED):
            conflict = weights.detach() @ (logits[places, 2] - logits[places, 1])
            loss = loss + functional.softplus(conflict if label == UNSUPPORTED else -conflict) / 2
    return loss
