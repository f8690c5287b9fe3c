"""A cache of records by 64-bit key, which is read and written an array at a time."""

import threading
from collections.abc import Callable

import numpy as np

from ontoboost.columns.keys import Array, Ints, Keys, mix


class Memo:
    """Its size is fixed: a key has one slot, and takes it from any other. The key 0 is not held.

    >>> memo = Memo(np.dtype("i8"), bits=4)
    >>> memo.recall(np.array([7, 9], np.uint64), lambda rows: rows + 10).tolist()
    [10, 11]
    >>> memo.recall(np.array([9], np.uint64), lambda rows: rows).tolist()
    [11]
    """

    def __init__(self, record: np.dtype, bits: int) -> None:
        self._record, self._shift = record, np.uint64(64 - bits)
        self._slots = np.zeros(1 << bits, [("key", "u8"), ("record", f"V{record.itemsize}")])
        self._lock = threading.Lock()

    def recall(self, keys: Keys, make: Callable[[Ints], Array]) -> Array:
        """Each key's record. `make` is given the places in `keys` of those that are not held."""
        slots = (mix(keys) >> self._shift).view(np.int64)
        with self._lock:
            found = self._slots.take(slots)
        new = np.flatnonzero((found["key"] != keys) | (keys == 0))
        found["key"][new], found["record"][new] = keys[new], make(new).view(found.dtype["record"])
        with self._lock:
            self._slots.put(slots[new], found.take(new))
        return found["record"].view(self._record)
