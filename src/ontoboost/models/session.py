"""Opening a graph in ONNX Runtime."""

import onnxruntime

from ontoboost.errors import FileError


def start_session(graph: bytes, source: object, threads: int = 0) -> onnxruntime.InferenceSession:
    """With `threads` at 0, it uses every core."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    onnxruntime.disable_telemetry_events()
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise FileError(source, f"ONNX Runtime cannot load the network: {error}") from None
