"""Train the reader's adapter, on top of the judge's. It goes on from its last saved step."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from random import Random

import torch
from lessons import Lesson, make_lessons
from marked import CONTRADICTED, UNSUPPORTED, records
from network import Network
from safetensors.torch import load_file, save_file
from torch.nn import functional

from entails.encoder.checkpoint import Checkpoint
from entails.encoder.spec import JUDGE_MODEL
from entails.resources.cores import allowed_cores
from entails.verify.method import WEIGHTS

FIRST = {
    **{"ragtruth": 1500, "answers": 3700, "json": 220, "replies": 850, "choices": 200, "stories": 650, "written": 120},
    **{"records": 350, "accounts": 350, "matrices": 300, "infotabs": 600, "tabfact": 450, "invented": 500, "rte": 240},
    **{"summedits": 550, "fm2": 600, "cg2c": 500, "factcheckgpt": 350, "evidence-inference": 270, "expertqa": 200},
    **{"wice-words": 150, "contractnli": 100, "scifact": 90, "qags": 80, "wice": 60, "mtrag": 50},
}
SECOND = {source: round(1.4 * amount) for source, amount in FIRST.items()} | {"scoped": 1800}
THIRD = {source: round(amount / 16) for source, amount in SECOND.items()} | {"mixed": 600, "stories": 100}
THIRD |= {"repeated answers": 800, "repeated mixed": 500, "repeated stories": 120, "repeated ragtruth": 70}
PASSES = [(FIRST, 1, 1), (SECOND, 1, 0), (THIRD, 0.3, 0)]
"""How many examples of each set, and the share of RATE at the start and at the end."""
RATE, WARM_UP = 5e-4, 30
TOKENS_PER_STEP, TOKENS_PER_CALL = 4000, 450
WORD_WEIGHT = 0.1  # of a token's loss, beside a sentence's
SAVE_EVERY = 20


def fit_reader(data: Path, work: Path) -> Path:
    """Return the adapter's file. `work` keeps each pass's lessons and the optimiser's state."""
    torch.set_num_threads(1)  # a thread for each core, with a batch of its own, does more than threads that share one
    checkpoint = Checkpoint(JUDGE_MODEL, [WEIGHTS / "judge.safetensors"])
    network = Network(checkpoint, "cuda" if torch.cuda.is_available() else "cpu")
    optimizer = torch.optim.AdamW(network.trained.values(), RATE, betas=(0.9, 0.99), weight_decay=0.01, foreach=True)
    done, step = _restore(network, optimizer, work), 0
    with ThreadPoolExecutor(allowed_cores(), initializer=torch.set_num_threads, initargs=(1,)) as workers:
        for number, (_, first, last) in enumerate(PASSES):
            steps = list(_groups(_lessons(data, work, number), TOKENS_PER_STEP))
            losses, began = [], time.monotonic()
            for n, lessons in enumerate(steps):
                if (step := step + 1) <= done:
                    continue
                falling = first + (last - first) * n / len(steps)
                optimizer.param_groups[0]["lr"] = RATE * min(step / WARM_UP, falling)
                losses.append(_step(network, optimizer, lessons, workers))
                if step % SAVE_EVERY == 0 or n == len(steps) - 1:
                    _save(network, optimizer, step, work)
                    speed = len(losses) * TOKENS_PER_STEP / (time.monotonic() - began)
                    place = f"pass {number + 1}, step {n + 1} of {len(steps)}"
                    print(f"{place}: loss {sum(losses) / len(losses):.3f}, {speed:.0f} tokens/s", flush=True)
                    losses, began = [], time.monotonic()
    return work / "reader.safetensors"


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


def _groups(lessons: Sequence[Lesson], tokens: int) -> Iterator[list[Lesson]]:
    group: list[Lesson] = []
    for lesson in lessons:
        group.append(lesson)
        if sum(len(one.ids) for one in group) >= tokens:
            yield group
            group = []
    yield from filter(None, [group])


def _step(
    network: Network, optimizer: torch.optim.Optimizer, lessons: list[Lesson], workers: ThreadPoolExecutor
) -> float:
    """The calls' gradients are added in a fixed order, so the number of cores does not change the result."""
    trained = list(network.trained.values())

    def gradients(call: list[Lesson]) -> tuple[torch.Tensor, ...]:
        loss = sum(_loss(logits, lesson) for logits, lesson in zip(network(call), call, strict=True)) / 10
        return loss.detach(), *torch.autograd.grad(loss, trained)

    network.project_positions()
    calls = _groups(sorted(lessons, key=lambda lesson: -len(lesson.ids)), TOKENS_PER_CALL)
    loss, *sums = (sum(parts) for parts in zip(*workers.map(gradients, calls), strict=True))
    for tensor, gradient in zip(trained, sums, strict=True):
        tensor.grad = gradient
    torch.nn.utils.clip_grad_norm_(trained, 1.0)
    optimizer.step()
    return float(loss)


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


def _save(network: Network, optimizer: torch.optim.Optimizer, step: int, work: Path) -> None:
    state = {
        f"{name}/{key}": value
        for name, tensor in network.trained.items()
        for key, value in optimizer.state[tensor].items()
    }
    files = {
        "reader": {name: tensor.half() for name, tensor in network.trained.items()},
        "state": state | network.trained | {"step": torch.tensor(step)},
    }
    for name, tensors in files.items():
        save_file({key: tensor.detach().cpu().contiguous() for key, tensor in tensors.items()}, work / "saving")
        (work / "saving").replace(work / f"{name}.safetensors")


def _restore(network: Network, optimizer: torch.optim.Optimizer, work: Path) -> int:
    if not (path := work / "state.safetensors").exists():
        return 0
    saved = load_file(path, device=network.device)
    for name, tensor in network.trained.items():
        tensor.data.copy_(saved[name])
        optimizer.state[tensor] = {
            key.partition("/")[2]: value.clone() for key, value in saved.items() if key.startswith(f"{name}/")
        }
    return int(saved["step"])
