"""The interface of a word encoder."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Words = Sequence[str]
Vectors = NDArray[np.float32]


class WordEncoder(Protocol):
    """`shape` is the number of layers and their width."""

    shape: tuple[int, int]

    def encode(self, sentences: Sequence[Words]) -> list[Vectors]:
        """For each sentence, an array by word, layer and dimension. No sentence affects another."""
