"""Writes ONNX graphs, operator by operator."""

import numpy as np
import onnx

_HEADER = '<ir_version: 10, opset_import: ["": 20, "com.microsoft": 1]> network'

Input = str | np.ndarray | list[int]


class Graph:
    """Lines in ONNX's text syntax. A call adds an operator and returns its output's name; arrays become weights."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._weights: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: Input, name: str = "") -> str:
        name = name or f"v{len(self._lines)}"
        self._lines.append(f"{name} = {operator}({', '.join(map(self._named, inputs))})")
        return name

    def several(self, count: int, operator: str, *inputs: Input) -> list[str]:
        """For an operator with several outputs."""
        names = [f"v{len(self._lines)}_{at}" for at in range(count)]
        self(operator, *inputs, name=", ".join(names))
        return names

    def model(self, signature: str) -> onnx.ModelProto:
        model = onnx.parser.parse_model("\n".join([_HEADER, signature, "{", *self._lines, "}"]))
        model.graph.initializer.extend(self._weights)
        return model

    def _named(self, value: Input) -> str:
        if isinstance(value, str):
            return value or '""'
        self._weights.append(onnx.numpy_helper.from_array(np.asarray(value), f"w{len(self._weights)}"))
        return self._weights[-1].name
