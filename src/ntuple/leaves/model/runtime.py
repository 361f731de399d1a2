"""An ONNX model, checked and run. Only this module imports onnx and onnxruntime."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from ntuple.errors import UserError

MAX_MODEL_BYTES = 100_000_000
_FATAL_ONLY = 4  # every error also arrives as an exception


def check_size(name: str, size: int) -> None:
    if size > MAX_MODEL_BYTES:
        raise UserError(f"The model {name} has {size:,} bytes; the limit is {MAX_MODEL_BYTES:,}.")


@lru_cache(maxsize=4)
def open_model(name: str, data: bytes, inputs: int) -> "Model":
    """One for all the threads and batches of a process."""
    return Model(name, data, inputs)


class Model:
    """It runs on the thread that calls it, without the GIL, and starts no thread of its own."""

    def __init__(self, name: str, data: bytes, inputs: int) -> None:
        self._name = name
        check_size(name, len(data))
        onnx, onnxruntime = _libraries()
        try:
            parsed = onnx.load_model_from_string(data)
        except Exception as error:
            raise UserError(f"{name} is not an ONNX model: {_one_line(error)}") from error
        if not parsed.HasField("graph"):
            raise UserError(f"{name} is not an ONNX model: it has no graph.")
        for tensor in _within(parsed, onnx.TensorProto):
            if tensor.data_location == onnx.TensorProto.EXTERNAL:
                raise self.fault(
                    "points to other files for its weights. Save it as one file: "
                    "torch.onnx.export takes external_data=False."
                )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        try:
            self._session = onnxruntime.InferenceSession(
                data, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:
            raise self.fault(f"does not load: {_one_line(error)}") from error
        self._input = self._only_input(inputs)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """The log-odds of each row."""
        try:
            (output,) = self._session.run(None, {self._input: rows})
        except Exception as error:
            raise self.fault(f"fails on {len(rows)} rows: {_one_line(error)}") from error
        if output.shape not in ((len(rows),), (len(rows), 1)):
            raise self.fault(
                f"gives the shape {list(output.shape)} for {len(rows)} rows. "
                "It must give [rows] or [rows, 1]."
            )
        if not np.isfinite(output).all():
            raise self.fault("gave a score that is NaN or infinite.")
        return output.ravel()

    def _only_input(self, width: int) -> str:
        inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
        if (len(inputs), len(outputs)) != (1, 1):
            raise self.fault(
                f"must have one input and one output, not {len(inputs)} and {len(outputs)}. "
                "A classifier has two outputs; export a regressor that gives log-odds."
            )
        if outputs[0].type not in ("tensor(float)", "tensor(double)", "tensor(float16)"):
            raise self.fault(f"gives {outputs[0].type}. It must give log-odds, as floats.")
        if inputs[0].type != "tensor(float)":
            raise self.fault(f"takes {inputs[0].type}. It must take float32.")
        fixed = [size if isinstance(size, int) else None for size in inputs[0].shape]
        if fixed not in ([None, width], [None, None], []):  # the last: it does not say
            raise self.fault(
                f"takes the shape {inputs[0].shape}. It must take [rows, {width}], with a column "
                "for each name in inputs= and any number of rows."
            )
        return str(inputs[0].name)

    def fault(self, text: str) -> UserError:
        return UserError(f"The model {self._name} {text}")


def _libraries() -> tuple[Any, Any]:
    # onnxruntime reports to Microsoft unless this is set when it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnx
        import onnxruntime
    except ImportError as error:
        raise UserError(
            "A model needs onnx and onnxruntime, which are the extra `onnx`. "
            "Install it: pip install 'ntuple[onnx]', or in a checkout, scripts/setup onnx"
        ) from error
    return onnx, onnxruntime


def _within(message: Any, kind: type) -> Iterator[Any]:
    """Every protobuf message of this kind, however deep in subgraphs, attributes and functions."""
    if isinstance(message, kind):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _within(part, kind)


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
