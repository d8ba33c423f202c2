"""Write an ONNX graph one operator at a time, with its weights streamed to a file beside it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

RUNTIME_DOMAIN = "com.microsoft"
RUNTIME_OPERATORS = {"FusedMatMul", "MatMulIntegerToFloat"}
PAGE = 4096  # weights that start on a page are mapped into memory instead of copied

Value = str | NDArray[Any] | list[int]
"""The name of an operator's result, or a constant."""


class Graph:
    """A graph under construction."""

    def __init__(self, weights: BinaryIO | None = None) -> None:
        """Large constants go to `weights`, an open file in the folder where the graph will be saved."""
        self._weights = weights
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._small: dict[tuple[str, tuple[int, ...], bytes], str] = {}

    def input(self, name: str, dtype: type[np.generic], *shape: str | int) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        """Add an operator, and return the name of its result."""
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, results: int, operator: str, *inputs: Value, **attributes: Any) -> list[str]:
        outputs = [f"{operator}{len(self._nodes)}.{n}" for n in range(results)]
        domain = RUNTIME_DOMAIN if operator in RUNTIME_OPERATORS else None
        names = [value if isinstance(value, str) else self._constant(np.asarray(value)) for value in inputs]
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        if self._weights is None or array.nbytes < PAGE:
            known = self._small.setdefault((array.dtype.str, array.shape, array.tobytes()), name)
            if known == name:
                self._constants.append(numpy_helper.from_array(array, name))
            return known
        self._weights.write(bytes(-self._weights.tell() % PAGE))
        tensor = onnx.TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        tensor.data_location = onnx.TensorProto.EXTERNAL
        place = {"location": Path(self._weights.name).name, "offset": self._weights.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(array.tobytes())
        self._constants.append(tensor)
        return name

    def save(self, path: Path, outputs: Mapping[str, str]) -> None:
        """Write the graph. `outputs` maps each output's public name to its value."""
        nodes = self._nodes + [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(nodes, "entails", self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString())
