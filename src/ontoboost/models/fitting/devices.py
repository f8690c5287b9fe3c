"""The device that Keras trains on. Each backend takes the first GPU that it can see."""

from typing import Any

import keras


def has_gpu() -> bool:
    return _gpu_name() is not None


def describe_device() -> str:
    name = _gpu_name()
    return f"{f'GPU ({name})' if name else 'CPU'}, with {keras.backend.backend()}"


def _gpu_name() -> str | None:
    backend = keras.backend.backend()
    library: Any = __import__(backend)
    if backend == "tensorflow":
        gpus = library.config.get_visible_devices("GPU")
        details = map(library.config.experimental.get_device_details, gpus)
        return next((str(found.get("device_name", "unnamed")) for found in details), None)
    if backend == "jax":
        return next((str(d.device_kind) for d in library.devices() if d.platform != "cpu"), None)
    # Keras decides for PyTorch, and may choose Apple's or Intel's GPU too.
    device = keras.ops.zeros(()).device
    if device.type == "cuda":
        return str(library.cuda.get_device_name(device))
    return None if device.type == "cpu" else str(device.type)
