"""Let threads that wait for a core share a model call. A call on one short input spends much on reading weights."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, NamedTuple, TypeVar

Input = TypeVar("Input")
Output = TypeVar("Output")


class Batch(NamedTuple, Generic[Input]):
    kind: Hashable
    """Only batches of one kind share a call, and any of their functions may make it."""
    inputs: Sequence[Input]
    most: int
    """The inputs that a shared call may have in all."""


class _Waiting(NamedTuple):
    inputs: Sequence[Any]
    outputs: Future[Sequence[Any]]


class SharedCalls:
    """A thread for each core. A batch joins another caller's that has not begun, so nothing waits for company."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self._pool = ThreadPoolExecutor(cores, thread_name_prefix="entails-engine")
        self._lock = threading.Lock()
        self._open: dict[Hashable, list[_Waiting]] = {}

    def map(
        self, call: Callable[[Sequence[Input]], Sequence[Output]], batches: Iterable[Batch[Input]]
    ) -> list[Sequence[Output]]:
        """Return each batch's outputs. A caller's own batches stay apart, since they are cut to fill the cores."""
        futures: list[Future[Sequence[Output]]] = []
        try:
            with self._lock:
                opened = {}
                for kind, inputs, most in batches:
                    futures.append((own := _Waiting(inputs, Future())).outputs)
                    if (others := self._open.pop(kind, None)) and sum(len(o.inputs) for o in (*others, own)) <= most:
                        others.append(own)
                        opened[kind] = others
                    else:
                        opened[kind] = [own]
                        self._pool.submit(self._begin, call, kind, opened[kind])
                self._open |= opened
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()

    def _begin(self, call: Callable[[Sequence[Any]], Sequence[Any]], kind: Hashable, sharers: list[_Waiting]) -> None:
        with self._lock:
            if self._open.get(kind) is sharers:
                del self._open[kind]
        if wanted := [one for one in sharers if one.outputs.set_running_or_notify_cancel()]:
            _answer(call, wanted)


def _answer(call: Callable[[Sequence[Any]], Sequence[Any]], sharers: Sequence[_Waiting]) -> None:
    """If a shared call fails, each batch is tried alone, so that only its own caller gets the error."""
    try:
        outputs = call([item for one in sharers for item in one.inputs])
    except BaseException as error:
        if len(sharers) == 1:
            sharers[0].outputs.set_exception(error)
        else:
            for one in sharers:
                _answer(call, [one])
    else:
        for one in sharers:
            one.outputs.set_result(outputs[: len(one.inputs)])
            outputs = outputs[len(one.inputs) :]
