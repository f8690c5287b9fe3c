"""64-bit keys, and the array operations on them that the tagger is made of.

A bag of words has the sum of its words' keys, so word order does not change it, and a word is
added or removed by arithmetic. Sums wrap round.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Array = NDArray[Any]

_HASH = hashlib.blake2b(digest_size=8)
_ODD, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)


def key_bytes(text: str) -> bytes:
    digest = _HASH.copy()
    digest.update(text.encode("utf-8", "surrogatepass"))
    return digest.digest()


def key_of(text: str) -> int:
    return int.from_bytes(key_bytes(text), "little")


def keys_of(texts: Iterable[str]) -> Keys:
    return np.fromiter(map(key_of, texts), np.uint64)


def mix(*parts: Array) -> Keys:
    """One key for several, in their order."""
    mixed = np.ones(len(parts[0]), np.uint64)
    for part in parts:
        mixed ^= part.astype(np.uint64, copy=False)
        mixed *= _ODD
        mixed ^= mixed >> _SHIFT
    return mixed


def running(values: Array) -> Array:
    """`running(values)[b] - running(values)[a]` is the sum of `values[a:b]`."""
    sums = np.zeros(len(values) + 1, np.uint64 if values.dtype == np.uint64 else np.int64)
    sums[1:] = values
    np.add.accumulate(sums, out=sums)
    return sums


def ranges(starts: Array, ends: Array) -> tuple[Ints, Ints]:
    """Every number from each start up to its end, and before them the range that each is from.

    >>> [part.tolist() for part in ranges(np.array([5, 0, 2]), np.array([7, 0, 3]))]
    [[0, 0, 2], [5, 6, 2]]
    """
    sizes = np.maximum(ends - starts, 0)
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts + sizes - sizes.cumsum()).take(owners)


def _search(table: Keys, wanted: Keys) -> tuple[Ints, Ints]:
    """The places in `wanted` whose key is in the sorted `table`, and its first place there."""
    if not len(table):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    if len(wanted) > 2 * len(table):  # most are then ruled out by their last bits
        seen = np.zeros(32 << len(table).bit_length(), bool)
        seen[table.view(np.int64) & (len(seen) - 1)] = True
        asked = np.flatnonzero(seen[wanted.view(np.int64) & (len(seen) - 1)])
        wanted = wanted[asked]
    else:
        asked = np.arange(len(wanted))
    order = np.argsort(wanted)  # searching in order keeps to the processor's cache
    places = np.empty(len(wanted), np.int64)
    places[order] = np.minimum(table.searchsorted(wanted[order]), len(table) - 1)
    known = np.flatnonzero(table[places] == wanted)
    return asked[known], places[known]


def matching(table: Keys, wanted: Keys) -> tuple[Ints, Ints]:
    """Pairs of a place in `wanted` and a place in the sorted `table` that hold the same key."""
    known, starts = _search(table, wanted)
    owners, places = ranges(starts, table.searchsorted(wanted[known], "right"))
    return known[owners], places


def look_up(table: Keys, values: Array, wanted: Keys) -> Array:
    """The row of `values` for each wanted key of the sorted `table`, and zeros for any other."""
    found = np.zeros((len(wanted), *values.shape[1:]), values.dtype)
    known, places = _search(table, wanted)
    found[known] = values[places]
    return found


def holds(table: Keys, wanted: Keys) -> Flags:
    return look_up(table, np.broadcast_to(True, table.shape), wanted)


def among(values: Array, few: Iterable[Any]) -> Flags:
    """As `np.isin`, and quicker for a handful."""
    found = np.zeros(len(values), bool)
    for value in few:
        found |= values == value
    return found


def distinct(keys: Array) -> tuple[Ints, Ints]:
    """A place of each distinct key, in the keys' order, and for each key its number among them."""
    order = keys.argsort()
    starts, numbers = firsts(keys[order]), np.empty(len(keys), np.int64)
    numbers[order] = starts.cumsum() - 1
    return order[starts], numbers


def groups(keys: Array) -> Ints:
    """A number from 0 for each distinct key."""
    return distinct(keys)[1]


def group_sums(group: Ints, values: Array) -> Array:
    """For each item, the sum over its group."""
    return np.bincount(group, values)[group]


def maxima(owners: Ints, values: Array, size: int) -> Floats:
    """The largest value of each of `size` owners, or 0."""
    largest = np.zeros(size, np.float32)
    np.maximum.at(largest, owners, values.astype(np.float32))
    return largest


def sigmoid(values: Array) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2), np.float32)


def firsts(keys: Array) -> Flags:
    """Where each run of equal keys starts."""
    starts = np.ones(len(keys), bool)
    starts[1:] = keys[1:] != keys[:-1]
    return starts


def make_filter(keys: Keys) -> Keys:
    """A Bloom filter that sets two bits of one word for each key."""
    words = np.zeros(1 << max(len(keys) // 4, 64).bit_length(), np.uint64)
    np.bitwise_or.at(words, *_bits(words, keys))
    return words


def may_hold(words: Keys, keys: Keys) -> Flags:
    places, bits = _bits(words, keys)
    return np.asarray(words.take(places) & bits == bits)


def _bits(words: Keys, keys: Keys) -> tuple[Array, Array]:
    one = np.uint64(1)
    places = ((keys >> 12) & (len(words) - 1)).view(np.int64)
    return places, one << (keys & 63) | one << (keys >> 6 & 63)
