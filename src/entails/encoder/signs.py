"""Turn a compiled model's signed int8 weights into unsigned ones, or back, without its checkpoint."""

import shutil
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.external_data_helper import ExternalDataInfo, uses_external_data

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
