"""Tables made from large input files, which the cache folder keeps under the files' hashes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ontoboost.files import reading


def shelved(path: Path, write: Callable[[], None], dtype: DTypeLike) -> NDArray[Any]:
    """Map the bare array at `path`, after `write` has made it if it is not there."""
    if not path.exists():
        write()
    with reading(path):
        return np.asarray(np.memmap(path, dtype, "r"))
