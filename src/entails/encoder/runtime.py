"""Run a compiled graph on token sequences, on all the cores that the process may use."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from entails.resources.cores import allowed_cores

TOKENS_PER_CALL = 256  # enough rows to reuse each weight, few enough to stay in the processor's cache


def open_session(path: Path) -> Any:
    """Open a graph for single-threaded calls. Several such calls side by side beat one call on several threads."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read when the library starts
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it is written optimised
    options.enable_mem_pattern = False  # it would keep a plan for every shape
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@cache
def _workers(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(allowed_cores(), thread_name_prefix=f"entails-{process}")


class Vocabulary:
    """A model's tokenizer and word vectors."""

    def __init__(self, folder: Path) -> None:
        self.words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text

    def inputs(self, batch: Sequence[Encoding]) -> dict[str, NDArray[Any]]:
        """Return the graph's inputs for sequences of one length."""
        return {
            "words": self.words[np.array([sequence.ids for sequence in batch])].astype(np.float32),
            "segments": np.array([sequence.type_ids for sequence in batch], np.int64),
        }


def run(
    session: Any,
    vocabulary: Vocabulary,
    sequences: Sequence[Encoding],
    reduce: Callable[[NDArray[np.float32]], NDArray[np.float32]] = lambda output: output,
) -> list[NDArray[np.float32]]:
    """Return the graph's output for each sequence, in order. `reduce` shrinks each call's output as it arrives."""

    def call(batch: list[int]) -> NDArray[np.float32]:
        return reduce(session.run(["output"], vocabulary.inputs([sequences[n] for n in batch]))[0])

    batches = list(_batches([len(sequence) for sequence in sequences]))
    outputs: dict[int, NDArray[np.float32]] = {}
    for batch, rows in zip(batches, _workers(os.getpid()).map(call, batches), strict=True):
        outputs.update(zip(batch, rows, strict=True))
    return [outputs[n] for n in range(len(sequences))]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Group positions by length, longest first so that the workers finish together."""
    for length, group in groupby(sorted(range(len(lengths)), key=lambda n: -lengths[n]), key=lengths.__getitem__):
        positions, size = list(group), max(1, TOKENS_PER_CALL // length)
        for start in range(0, len(positions), size):
            yield positions[start : start + size]
