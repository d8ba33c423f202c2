"""Gradient descent on an adapter's tensors. It goes on from its last saved step."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

import torch
from safetensors.torch import load_file, save_file

from entails.batching import chunks
from entails.resources.cores import allowed_cores

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
SAVE_EVERY = 20


class Trainable(Protocol):
    trained: dict[str, torch.Tensor]
    """The adapter's tensors, under the names that the engine reads."""

    def refresh(self) -> None:
        """Work out again whatever is kept between calls and depends on the adapter."""


class Tokens(Protocol):
    @property
    def ids(self) -> list[int]: ...


T = TypeVar("T", bound=Tokens)


class Step(NamedTuple):
    rate: float
    calls: Sequence[Callable[[], torch.Tensor]]
    """Each returns the loss of a part of the batch."""


def descend(network: Trainable, steps: Sequence[Step], state: Path, *, decay: float) -> None:
    """Take the steps that `state` does not have yet. `decay` is that of Adam's second moments."""
    torch.set_num_threads(1)  # a thread for each core, with a call of its own, does more than threads that share one
    optimizer = torch.optim.AdamW(network.trained.values(), betas=(0.9, decay), weight_decay=0.01, foreach=True)
    done, losses, began = _restore(network, optimizer, state), [], time.monotonic()
    with ThreadPoolExecutor(allowed_cores(), initializer=torch.set_num_threads, initargs=(1,)) as workers:
        for number, step in enumerate(steps[done:], done + 1):
            losses.append(_take(network, optimizer, step, workers))
            if number % SAVE_EVERY == 0 or number == len(steps):
                _save(network, optimizer, number, state)
                loss, pace = sum(losses) / len(losses), (time.monotonic() - began) / len(losses)
                print(f"{state.stem}, step {number} of {len(steps)}: loss {loss:.3f}, {pace:.1f} s a step", flush=True)
                losses, began = [], time.monotonic()


def groups(inputs: Sequence[T], tokens: int) -> Iterator[list[T]]:
    """Yield runs of `inputs` with about so many tokens."""
    return chunks(inputs, first=tokens, largest=tokens, weigh=lambda one: len(one.ids))


def save(tensors: dict[str, torch.Tensor], path: Path) -> None:
    save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def _take(network: Trainable, optimizer: torch.optim.Optimizer, step: Step, workers: ThreadPoolExecutor) -> float:
    """The calls' gradients are added in a fixed order, so the number of cores does not change the result."""
    trained = list(network.trained.values())

    def gradients(call: Callable[[], torch.Tensor]) -> tuple[torch.Tensor, ...]:
        loss = call()
        return loss.detach(), *torch.autograd.grad(loss, trained)

    network.refresh()
    loss, *sums = (sum(parts) for parts in zip(*workers.map(gradients, step.calls), strict=True))
    for tensor, gradient in zip(trained, sums, strict=True):
        tensor.grad = gradient
    torch.nn.utils.clip_grad_norm_(trained, 1.0)
    optimizer.param_groups[0]["lr"] = step.rate
    optimizer.step()
    return float(loss)


def _save(network: Trainable, optimizer: torch.optim.Optimizer, step: int, path: Path) -> None:
    moments = {
        f"{name}/{key}": value
        for name, tensor in network.trained.items()
        for key, value in optimizer.state[tensor].items()
    }
    save(moments | network.trained | {"step": torch.tensor(step)}, path)


def _restore(network: Trainable, optimizer: torch.optim.Optimizer, path: Path) -> int:
    if not path.exists():
        return 0
    saved = load_file(path, device=DEVICE)
    for name, tensor in network.trained.items():
        tensor.data.copy_(saved[name])
        optimizer.state[tensor] = {
            key.partition("/")[2]: value.clone() for key, value in saved.items() if key.startswith(f"{name}/")
        }
    return int(saved["step"])
