"""Opening a graph in ONNX Runtime, and cutting its input to size."""

import os
from collections.abc import Iterator

import onnxruntime

from ontoboost.errors import FileError


def start_session(
    graph: bytes, source: object, threads: int = 0, *, gpu: bool = False
) -> onnxruntime.InferenceSession:
    """With `threads` at 0, it uses `OMP_NUM_THREADS` or else every core. `gpu` takes effect under
    onnxruntime-gpu."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    threads = threads or (int(allowed) if allowed.isdecimal() else 0)
    cuda = {"CUDAExecutionProvider"}.intersection(onnxruntime.get_available_providers())
    providers = [*(cuda if gpu else ()), "CPUExecutionProvider"]
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    onnxruntime.disable_telemetry_events()
    try:
        return onnxruntime.InferenceSession(graph, options, providers=providers)
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise FileError(source, f"ONNX Runtime cannot load the network: {error}") from None


def windows(length: int, size: int, margin: int) -> Iterator[tuple[slice, slice]]:
    """Yield at most `size` items to run, and which of those to keep.

    Each item is kept once, from a window that gives it at least the margin on both sides.
    """
    stride = size if length <= size else size - 2 * margin
    for start in range(0, length, stride):
        first, end = max(start - margin, 0), min(start + stride, length)
        yield slice(first, end + margin), slice(start - first, end - first)
