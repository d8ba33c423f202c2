"""Turn a checkpoint into the files that the runtime loads, and convert those for another kind of processor."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.external_data_helper import ExternalDataInfo, uses_external_data
from tokenizers import Encoding, Tokenizer

from entails.encoder.checkpoint import Checkpoint, Floats
from entails.encoder.graph import Graph
from entails.encoder.products import Channels, ExactProducts, Int8Products, Products
from entails.encoder.runtime import Vocabulary, open_session, run
from entails.encoder.spec import TAGGING_WINDOW, Spec
from entails.encoder.transformer import Transformer
from entails.resources import progress

SAMPLES = Path(__file__).with_name("samples.tsv")
MOST_DRIFT = 0.1
"""The error of int8 on the samples, relative to the size of the outputs, above which a model stays in fp32."""


def save_vocabulary(model: str, folder: Path) -> None:
    """Write the tokenizer and the word vectors, which every compiled form of a model shares."""
    checkpoint = Checkpoint(model)
    source = checkpoint.file("tokenizer.json")
    try:
        tokenizer = json.loads(Tokenizer.from_file(str(source)).to_str())
    except Exception as error:  # the library raises nothing narrower
        raise checkpoint.unusable(f"its tokenizer.json is damaged ({error})", "download or save it again") from error
    if tokenizer["model"]["type"] == "Unigram":  # its pieces include "[SEP]", which a user's text must not turn into
        special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
        tokenizer["model"]["vocab"] = [[p, -100.0 if p in special else n] for p, n in tokenizer["model"]["vocab"]]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer, ensure_ascii=False), encoding="utf-8")
    words = checkpoint.stored("embeddings.word_embeddings.weight")
    words = words if words.dtype == np.float16 else words.astype(np.float32)
    with (folder / "words.npy").open("wb") as file:
        # np.save reports a full disk as a count of bytes, without the cause.
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(words))
        file.write(words.data)


def save_model(spec: Spec, vocabulary: Vocabulary, folder: Path, *, unsigned: bool) -> None:
    """Write the graph, its weights and its description."""
    checkpoint = Checkpoint(spec.model, spec.adapters)
    with progress.task(f"Compiling {spec.model.partition('@')[0]}", total=2) as advance:
        quantized = spec.precision == "int8" and _save_int8(spec, checkpoint, vocabulary, folder, unsigned=unsigned)
        advance(1)
        if not quantized:
            _save_graph(spec, checkpoint, ExactProducts(), folder)
        advance(1)
    window = TAGGING_WINDOW if spec.output == "tags" else checkpoint.window
    about = {"window": window, "labels": checkpoint.labels, "precision": "int8" if quantized else "fp32"}
    (folder / "model.json").write_text(json.dumps(about), encoding="utf-8")


def _save_graph(spec: Spec, checkpoint: Checkpoint, products: Products, folder: Path) -> tuple[Graph, str]:
    with (folder / "weights.bin").open("wb") as weights:
        graph = Graph(weights)
        output = Transformer(graph, checkpoint, products, spec).build()
    graph.save(folder / "model.onnx", {spec.output: output})
    return graph, output


def _save_int8(spec: Spec, checkpoint: Checkpoint, vocabulary: Vocabulary, folder: Path, *, unsigned: bool) -> bool:
    """Write the int8 graph, and return whether it follows the exact one on the samples."""
    pairs = [tuple(line.split("\t")) for line in SAMPLES.read_text(encoding="utf-8").splitlines()]
    pairs.append((" ".join(text for text, _ in pairs[::2]), pairs[0][1]))  # a long text has ranges of its own
    samples = [sample for sample in vocabulary.tokenizer.encode_batch(pairs) if len(sample) <= checkpoint.window]
    exact, channels = _measure(spec, checkpoint, vocabulary, samples, folder)
    _save_graph(spec, checkpoint, Int8Products(channels, unsigned), folder)
    outputs = run(open_session(folder / "model.onnx"), vocabulary, samples)
    error = np.concatenate([output.ravel() for output in outputs]) - exact
    return bool(np.linalg.norm(error) <= MOST_DRIFT * np.linalg.norm(exact))


def _measure(
    spec: Spec, checkpoint: Checkpoint, vocabulary: Vocabulary, samples: list[Encoding], folder: Path
) -> tuple[Floats, dict[str, Channels]]:
    """Run the exact model on the samples. Return its outputs, and what each dense layer was given."""
    products = ExactProducts()
    graph, output = _save_graph(spec, checkpoint, products, folder)
    graph.save(folder / "model.onnx", {spec.output: output, **products.inputs})
    session = open_session(folder / "model.onnx")
    outputs, *inputs = zip(*(session.run(None, vocabulary.inputs([sample])) for sample in samples), strict=True)
    channels = {
        name: Channels.measure(np.concatenate(rows)) for name, rows in zip(products.inputs, inputs, strict=True)
    }
    return np.concatenate([output.ravel() for output in outputs]), channels


def save_saturation_probe(path: Path) -> None:
    """Write a graph whose output is 0 if the signed int8 kernel is exact on this processor."""
    graph, size = Graph(), 64
    codes, weight = np.full((4, size), 255, np.uint8), np.full((size, size), 127, np.int8)
    one = np.array(1, np.float32)
    product = graph("MatMulIntegerToFloat", codes, weight, one, one)
    graph.save(path, {"output": graph("Sub", product, np.array(255 * 127 * size, np.float32))})


_WEIGHT, _ZERO_POINT = 1, 5  # among the inputs of MatMulIntegerToFloat


def save_converted(source: Path, folder: Path, *, unsigned: bool) -> None:
    """Copy the compiled model in `source`. An unsigned weight is the signed one plus 128, so the results are equal."""
    for file in source.iterdir():
        shutil.copyfile(file, folder / file.name)
    model = onnx.load(folder / "model.onnx", load_external_data=False)
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    wanted = onnx.TensorProto.UINT8 if unsigned else onnx.TensorProto.INT8
    for n, node in enumerate(model.graph.node):
        if node.op_type != "MatMulIntegerToFloat":
            continue
        weight = constants[node.input[_WEIGHT]]
        if weight.data_type != wanted:
            _flip_top_bits(weight, folder)
            weight.data_type = wanted
        node.input[_ZERO_POINT] = f"middle{n}" if unsigned else ""
        if unsigned:
            middle = np.full(weight.dims[-1], 128, np.uint8)
            model.graph.initializer.append(numpy_helper.from_array(middle, node.input[_ZERO_POINT]))
    (folder / "model.onnx").write_bytes(model.SerializeToString())


def _flip_top_bits(tensor: onnx.TensorProto, folder: Path) -> None:
    if uses_external_data(tensor):
        place = ExternalDataInfo(tensor)
        codes = np.memmap(folder / place.location, np.uint8, "r+", place.offset or 0, tuple(tensor.dims))
        codes ^= 128
        codes.flush()
    else:
        tensor.raw_data = (np.frombuffer(tensor.raw_data, np.uint8) ^ 128).tobytes()
