"""The whole state of a training run, in one file, so that a killed run resumes exactly."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ontoboost.errors import FileError
from ontoboost.formats.arrays import read_arrays, write_arrays
from ontoboost.formats.manifest import Manifest
from ontoboost.models.history import Epoch

Arrays = Sequence[NDArray[Any]]


class _Manifest(Manifest):
    remedy = "Delete it to train from the start."

    format: str = "ontoboost-checkpoint"
    version: int = 1
    fingerprint: str
    history: list[Epoch]


def write_checkpoint(path: Path, fingerprint: str, history: list[Epoch], state: Arrays) -> None:
    manifest = _Manifest(fingerprint=fingerprint, history=history)
    write_arrays(path, manifest, {str(i): array for i, array in enumerate(state)}, compress=False)


def read_checkpoint(path: Path, fingerprint: str, like: Arrays) -> tuple[list[Epoch], Arrays]:
    """Read the epochs so far, and arrays with the shapes of `like`."""
    manifest, arrays = read_arrays(path, _Manifest)
    state = list(arrays.values())
    if manifest.fingerprint != fingerprint or [a.shape for a in state] != [a.shape for a in like]:
        raise FileError(path, f"is from a run with other data or settings. {_Manifest.remedy}")
    return manifest.history, state
