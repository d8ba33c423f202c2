"""Export the judge to int8 in four usual ways: python -m benchmarks.peers.export FOLDER CALIBRATION.jsonl"""

import sys
from pathlib import Path

import nncf
import openvino
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.peers import JUDGE
from benchmarks.stopwatch import read_lines

INPUTS = ["input_ids", "attention_mask"]


def main(folder: Path, calibration: Path) -> None:
    model = AutoModelForSequenceClassification.from_pretrained(JUDGE, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(JUDGE)
    tokenizer.save_pretrained(folder)
    model.config.save_pretrained(folder)
    encoded = (tokenizer(row["text"], row["hypothesis"], return_tensors="np") for row in read_lines(calibration))
    samples = [{name: found[name] for name in INPUTS} for found in encoded]

    exact = str(folder / "fp32.onnx")
    example = tuple(torch.from_numpy(values) for values in samples[0].values())
    axes = {name: {0: "batch", 1: "length"} for name in INPUTS}
    torch.onnx.export(model, example, exact, input_names=INPUTS, dynamic_axes=axes, opset_version=17, dynamo=False)

    products = {"per_channel": True, "weight_type": QuantType.QInt8, "op_types_to_quantize": ["MatMul"]}
    quantize_dynamic(exact, folder / "onnx-dynamic.onnx", **products)
    blocks = MatMulNBitsQuantizer(exact, bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
    blocks.process()
    blocks.model.save_model_to_file(str(folder / "onnx-blocks.onnx"))

    converted = openvino.convert_model(exact)
    openvino.save_model(nncf.compress_weights(converted.clone()), folder / "openvino-weights.xml")
    kind = nncf.ModelType.TRANSFORMER
    static = nncf.quantize(converted, nncf.Dataset(samples), model_type=kind, subset_size=len(samples))
    openvino.save_model(static, folder / "openvino-static.xml")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
