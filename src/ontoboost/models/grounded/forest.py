"""Boosted trees as arrays, run on 64 candidates at a time.

A tree runtime walks each tree for each row, and spends its time on branches that it mispredicts.
Here each question is answered once for all rows, as bits, and a split divides a leaf's rows in two
with one `and`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontoboost.columns.keys import Array, Floats

# Leaves are summed as whole numbers of this unit, so that the order of the sum does not matter.
_UNIT = 2.0**-22
_CELLS_AT_ONCE = 2**18
# So many values stay in the processor's cache.
_COMPARED_AT_ONCE = 2**16


@dataclass(frozen=True)
class Forest:
    """A question asks whether one of the `features` is over its `threshold`.

    A tree starts as leaf 0. Its split `n` asks its `questions[n]` of its leaf `parents[n]`, and
    moves the rows that say yes to leaf `n + 1`. Those two are by split and tree, and `values` by
    leaf and tree.
    """

    features: Array
    thresholds: Floats
    questions: Array
    parents: Array
    values: Floats

    def is_sound(self, features: int) -> bool:
        splits = np.arange(len(self.values) - 1)[:, None]
        ranges = (
            (self.features, features),
            (self.questions, len(self.features)),
            (self.parents, splits + 1),
        )
        return (
            self.features.shape == self.thresholds.shape == (self.features.size,)
            and self.questions.shape == self.parents.shape == self.values[1:].shape
            and 2 <= len(self.values) <= 256
            and all(a.dtype.kind == "i" and ((a >= 0) & (a < end)).all() for a, end in ranges)
        )

    @cached_property
    def _tables(self) -> tuple[int, Array]:
        """The bits of a leaf's number, and the sums by byte for as many trees as one can hold."""
        leaves, trees = self.values.shape
        bits = (leaves - 1).bit_length()
        together = 8 // bits
        values = np.zeros((1 << bits, -(-trees // together) * together), np.int32)
        values[:leaves, :trees] = np.round(self.values / _UNIT)
        codes = np.arange(256)
        sums = sum(
            values[codes >> n * bits & (1 << bits) - 1, n::together] for n in range(together)
        )
        return bits, np.ascontiguousarray(np.transpose(sums))

    def log_odds(self, matrix: Floats) -> Floats:
        """`matrix` is by feature and row."""
        size = max(_CELLS_AT_ONCE // self.values.shape[1] // 64, 1) * 64
        sums = [self._sums(matrix[:, at : at + size]) for at in range(0, matrix.shape[1], size)]
        return np.asarray(np.concatenate([np.zeros(0), *sums]) * _UNIT, np.float32)

    def _sums(self, matrix: Floats) -> Array:
        rows, trees, (bits, tables) = matrix.shape[1], self.values.shape[1], self._tables
        padded = np.zeros((len(matrix), -(-rows // 64) * 64), matrix.dtype)
        padded[:, :rows] = matrix
        answers = np.empty((len(self.features), padded.shape[1]), bool)
        step = max(_COMPARED_AT_ONCE // rows, 1)
        for own in (slice(at, at + step) for at in range(0, len(answers), step)):
            values = padded.take(self.features[own], axis=0)
            np.greater(values, self.thresholds[own, None], out=answers[own])
        asked = np.packbits(answers, axis=1).view(np.uint64).take(self.questions, axis=0)
        together, width = 8 // bits, asked.shape[2]
        leaves = np.zeros((1 << bits, len(tables) * together, width), np.uint64)
        leaves[0] = ~leaves[0]
        flat = leaves.reshape(-1, width)
        for split, places in enumerate(self.parents * leaves.shape[1] + np.arange(trees)):
            held = flat.take(places, axis=0)
            moved = np.bitwise_and(held, asked[split], out=leaves[split + 1, :trees])
            flat[places] = held ^ moved

        # Bit b of a row's leaf is set where it is in any leaf whose number has that bit.
        planes = []
        while half := len(leaves) // 2:
            planes.append(np.bitwise_or.reduce(leaves[half:]))
            leaves = leaves[:half] | leaves[half:]
        codes = np.zeros((len(tables), width * 8), np.uint64)
        for tree in reversed(range(together)):
            for plane in planes:
                codes += codes
                codes += np.unpackbits(plane[tree::together].view(np.uint8), axis=1).view(np.uint64)
        starts = np.arange(0, tables.size, 256, dtype=np.min_scalar_type(tables.size))
        places = codes.view(np.uint8)[:, :rows] + starts[:, None]
        return np.asarray(tables.take(places, mode="wrap").sum(axis=0, dtype=np.int32))
