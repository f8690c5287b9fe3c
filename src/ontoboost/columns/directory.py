"""A large table of keys, with a directory that finds one in a few steps."""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Array, Flags, Ints, Keys, firsts, ranges

_LAST = np.array([2**64 - 1], np.uint64)


@dataclass(frozen=True)
class Directory:
    """Of a sorted column of hashes. Its distinct `keys` have the rows between their `bounds`, and
    `starts` has the place in `keys` for each value of the leading bits.

    >>> Directory.of(np.array([3, 3, 8], np.uint64)).matching(np.array([8, 5, 3], np.uint64))
    (array([0, 2, 2]), array([2, 0, 1]))
    """

    keys: Keys
    bounds: Array
    starts: Array

    @classmethod
    def of(cls, column: Keys) -> "Directory":
        rows = np.flatnonzero(firsts(column))
        keys, bits = column[rows], len(rows).bit_length() + 1
        starts = keys.searchsorted(np.arange(1 << bits, dtype=np.uint64) << np.uint64(64 - bits))
        bounds = np.append(rows, [len(column)] * 2)
        return cls(np.append(keys, _LAST), bounds.astype(np.int32), starts.astype(np.int32))

    def places(self, wanted: Keys) -> Ints:
        """The place of each in `keys`. An absent one gets the last, which has no rows."""
        leading = (wanted >> np.uint64(65 - len(self.starts).bit_length())).view(np.int64)
        places = self.starts.take(leading).astype(np.int64)
        found = self.keys.take(places)
        behind = np.flatnonzero(found < wanted)
        while len(behind):
            places[behind] = moved = places[behind] + 1
            found[behind] = keys = self.keys[moved]
            behind = behind[keys < wanted[behind]]
        np.maximum(places, (found != wanted) * (len(self.keys) - 1), out=places)
        return places

    def holds(self, wanted: Keys) -> Flags:
        return self.places(wanted) < len(self.keys) - 1

    def matching(self, wanted: Keys) -> tuple[Ints, Ints]:
        """Pairs of a place in `wanted` and a row of the column that hold the same key."""
        places = self.places(wanted)
        known = np.flatnonzero(places < len(self.keys) - 1)
        owners, rows = ranges(self.bounds[places[known]], self.bounds[places[known] + 1])
        return known[owners], rows
