"""Writing an ONNX graph node by node."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_OPSET, _IR_VERSION = 18, 9

# An element type and a shape, with None for a size that varies.
Port = tuple[int, Sequence[int | None]]


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def add(self, operator: str, *inputs: str, output: int = 0, **attributes: Any) -> str:
        """Add a node, and name the one output of it that is wanted."""
        name = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [""] * output + [name], **attributes))
        return name

    def dense(self, inputs: str, kernel: Any, bias: Any) -> str:
        return self.add(
            "Add", self.add("MatMul", inputs, self.constant(kernel)), self.constant(bias)
        )

    def to_bytes(self, name: str, inputs: Mapping[str, Port], outputs: Mapping[str, Port]) -> bytes:
        given, produced = (
            [helper.make_tensor_value_info(port, *kind) for port, kind in ports.items()]
            for ports in (inputs, outputs)
        )
        model = helper.make_model(
            helper.make_graph(self._nodes, name, given, produced, self._constants),
            opset_imports=[helper.make_opsetid("", _OPSET)],
            ir_version=_IR_VERSION,
        )
        onnx.checker.check_model(model)
        return bytes(model.SerializeToString())
