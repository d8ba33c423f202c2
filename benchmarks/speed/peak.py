"""How near the engine comes to the most that this processor does in int8."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from entails.encoder.checkpoint import Checkpoint
from entails.encoder.graph import Graph
from entails.encoder.model import load_model
from entails.encoder.runtime import open_session
from entails.encoder.spec import JUDGE_MODEL, Spec
from entails.evaluation.rte import rte_pairs
from entails.resources.cores import allowed_cores

SHAPES = ((96, 384, 768), (192, 768, 768), (384, 768, 768), (384, 1536, 384))
PRODUCTS = 200


def matrix_peak() -> float:
    """Return the operations a second of bare products that stay in the cache, on all cores, at their best."""
    return max(_rate(*shape) for shape in SHAPES)


def engine_rate() -> float:
    """Return the operations a second that the judge's dense layers need, over all of its time on the RTE test pairs."""
    model, config = load_model(Spec(JUDGE_MODEL, "logits")), Checkpoint(JUDGE_MODEL).config
    sequences = model.tokenizer.encode_batch([(pair.text, pair.hypothesis) for pair in rte_pairs(splits=["test"])])
    width, layers = config["hidden_size"], config["num_hidden_layers"]
    projections, rest = 3 * width**2, width**2 + 2 * width * config["intermediate_size"]
    # Past its attention, the last layer runs for the first token only.
    products = sum(map(len, sequences)) * (layers * projections + (layers - 1) * rest) + len(sequences) * rest
    start = time.perf_counter()
    model.run(sequences)
    return 2 * products / (time.perf_counter() - start)


def _rate(rows: int, inputs: int, outputs: int) -> float:
    generator, graph = np.random.default_rng(0), Graph()
    weight = generator.integers(-127, 128, (inputs, outputs), np.int8)
    codes = {graph.input("codes", np.uint8, rows, inputs): generator.integers(0, 256, (rows, inputs), np.uint8)}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(allowed_cores()) as pool:
        corner = graph("Slice", graph("MatMulInteger", "codes", weight), [0], [1])
        graph.save(Path(folder, "product.onnx"), {"output": graph("Cast", corner, to=1)})
        session, seconds = open_session(Path(folder, "product.onnx")), []
        for _ in range(10):
            start = time.perf_counter()
            list(pool.map(lambda _: [session.run(None, codes) for _ in range(PRODUCTS)], range(allowed_cores())))
            seconds.append(time.perf_counter() - start)
    return 2 * rows * inputs * outputs * PRODUCTS * allowed_cores() / min(seconds)
