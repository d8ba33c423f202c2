"""Run a compiled graph on token sequences, on all the cores that the process may use."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from entails.encoder.sharing import Batch, SharedCalls
from entails.resources.cores import allowed_cores

TOKENS_PER_CALL = 384  # enough rows to reuse each weight, few enough to stay in the processor's cache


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
def _workers(process: int) -> SharedCalls:
    """One pool for each process, since threads do not survive a fork."""
    return SharedCalls(allowed_cores())


class Vocabulary:
    """A model's tokenizer and word vectors."""

    def __init__(self, folder: Path) -> None:
        self.words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text

    def inputs(self, batch: Sequence[Encoding]) -> dict[str, NDArray[Any]]:
        """Return the graph's inputs for sequences of one padded length."""
        lengths = np.array([len(sequence) for sequence in batch])
        is_token = np.arange(padded(lengths[0])) < lengths[:, None]
        return {
            "words": self.words[[token for sequence in batch for token in sequence.ids]].astype(np.float32),
            "segments": np.array([segment for sequence in batch for segment in sequence.type_ids], np.int64),
            "positions": is_token.nonzero()[1].astype(np.int64),
            "places": np.where(is_token, is_token.cumsum(dtype=np.int64).reshape(is_token.shape) - 1, -1),
        }


def padded(length: int) -> int:
    """Return the length at which a sequence attends. It is its own, not its batch's, so that it rounds alike in any.

    The next of 7, 15, 23 and so on, whose 2L + 1 distances just fit in whole vectors of 16.
    """
    return length | 7


def run(
    session: Any,
    vocabulary: Vocabulary,
    sequences: Sequence[Encoding],
    reduce: Callable[[NDArray[np.float32]], NDArray[np.float32]] = lambda output: output,
) -> list[NDArray[np.float32]]:
    """Return the graph's output for each sequence, in order. `reduce` shrinks each one as it arrives."""

    kind = session.get_outputs()[0].name

    def call(batch: Sequence[Encoding]) -> list[NDArray[np.float32]]:
        inputs = vocabulary.inputs(batch)
        [output] = session.run(None, inputs)
        if kind == "logits":
            return list(map(reduce, output))
        starts = inputs["places"][1:, 0]
        return list(map(reduce, np.split(output, inputs["segments"].cumsum()[starts] if kind == "tags" else starts)))

    workers, lengths = _workers(os.getpid()), [padded(len(sequence)) for sequence in sequences]
    batches = list(_batches(lengths, workers.cores))
    shareable = [
        Batch((session, reduce, lengths[b[0]]), [sequences[n] for n in b], TOKENS_PER_CALL // lengths[b[0]])
        for b in batches
    ]
    outputs: dict[int, NDArray[np.float32]] = {}
    for batch, rows in zip(batches, workers.map(call, shareable), strict=True):
        outputs.update(zip(batch, rows, strict=True))
    return [outputs[n] for n in range(len(sequences))]


def _batches(lengths: Sequence[int], cores: int) -> Iterator[list[int]]:
    """Share out the positions of each length evenly, longest first so that the workers finish together."""
    most = min(TOKENS_PER_CALL, sum(lengths) // cores)
    for length, group in groupby(sorted(range(len(lengths)), key=lambda n: -lengths[n]), key=lengths.__getitem__):
        positions = list(group)
        calls = -(-len(positions) // max(1, most // length))
        yield from (positions[n::calls] for n in range(calls))
