"""Judge pairs with an int8 export, as fast as it goes: without torch, sorted by length, and a stream to each core."""

import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from benchmarks import stopwatch

BATCH = 4  # the fastest of 4, 8, 16 and 32
CORES = len(os.sched_getaffinity(0))

Network = Callable[[dict[str, np.ndarray]], np.ndarray]


@cache
def onnx_runtime(model: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.with_suffix(".onnx"), options)
    return lambda inputs: session.run(None, inputs)[0]


@cache
def open_vino(model: Path) -> Network:
    import openvino

    compiled = openvino.compile_model(model.with_suffix(".xml"), "CPU", {"NUM_STREAMS": CORES})
    request = cache(lambda thread: compiled.create_infer_request())
    return lambda inputs: request(threading.get_ident()).infer(inputs)[0]


def pair(load: Callable[[Path], Network], name: str, folder: Path) -> stopwatch.Work:
    exports = folder.parent / "exports"
    network, tokenizer = load(exports / name), Tokenizer.from_file(str(exports / "tokenizer.json"))
    labels = json.loads((exports / "config.json").read_bytes())["id2label"]
    pairs = [(row["text"], row["hypothesis"]) for row in stopwatch.read_lines(folder / "pairs.jsonl")]

    def judge(batch: list[list[int]]) -> np.ndarray:
        ids = np.array([tokens + [0] * (len(batch[0]) - len(tokens)) for tokens in batch])
        return network({"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64)}).argmax(axis=1)

    def work() -> list[str]:
        tokens = [encoding.ids for encoding in tokenizer.encode_batch(pairs)]
        order = np.argsort([-len(ids) for ids in tokens])
        batches = [[tokens[n] for n in order[start : start + BATCH]] for start in range(0, len(order), BATCH)]
        with ThreadPoolExecutor(CORES) as pool:
            found = np.concatenate(list(pool.map(judge, batches)))
        return [labels[str(label)] for label in found[np.argsort(order)]]

    return work


if __name__ == "__main__":
    runtimes = {
        **dict.fromkeys(("onnx-dynamic", "onnx-blocks"), onnx_runtime),
        **dict.fromkeys(("openvino-weights", "openvino-static"), open_vino),
    }
    stopwatch.main({name: partial(pair, load, name) for name, load in runtimes.items()})
