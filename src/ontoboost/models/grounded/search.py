"""Finding candidates: the runs of words, with at most one gap, whose bag is in the index.

Each word offers readings: its own root, and at the price of an edit, others. Runs grow a reading
at a time, all at once, for as long as their bag is part of some name.
"""

import struct
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Ints,
    Keys,
    holds,
    key_of,
    keys_of,
    look_up,
    matching,
    may_hold,
    ranges,
    running,
)
from ontoboost.columns.tables import Table
from ontoboost.models.grounded import morphology
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.names import MAX_WORDS
from ontoboost.models.grounded.words import BREAK, HYPHEN, NUMBER, PARAGRAPH, PREFIX, SPACE

# An edit from 0 up is a row of the index's rewrites.
PLAIN, TAIL, SHORT_FORM = -1, -2, -3
MAX_SKIPPED = 5
_MAX_FUNCTION_WORDS = 3
_SEEDS_AT_ONCE = 8192
_CUTS = range(2, 12)
_LONGEST = 64
_NUMERALS = keys_of(map(str, range(1, 14)))


@dataclass(frozen=True)
class Readings(Table):
    """The words from `first` up to `stop`, read as `bag`. A tail starts `cut` characters in."""

    first: Ints
    stop: Ints
    bag: Keys
    edit: Ints
    cut: Ints


@dataclass(frozen=True)
class Runs(Readings):
    """The words from `gap` up to `resume` are skipped; with no gap, both are 0.

    `edited` is the word at which the edit starts.
    """

    gap: Ints
    resume: Ints
    edited: Ints

    def total(self, values: Array) -> Array:
        """The sum of a value of each word, over each run."""
        sums = running(values)
        return np.asarray(sums[self.stop] - sums[self.first] - sums[self.resume] + sums[self.gap])

    def inner(self, values: Array) -> Array:
        """As `total`, for what precedes a word: without the word that starts each fragment."""
        starting = values[self.resume] * (self.gap > 0)
        return np.asarray(self.total(values) - values[self.first] - starting)


def find_runs(text: str, words: Expanded, index: Index, units: Array | None = None) -> Runs:
    """The runs whose bag is in the index."""
    tails = _tails(text, words, index, units)
    readings = Readings.join([*_plain(text, words), _rewritten(words, index), tails, _short(words)])
    readings = readings[may_hold(index.growing, readings.bag) | (readings.bag == 0)]
    readings = readings[np.argsort(readings.first, kind="stable")]
    offsets = readings.first.searchsorted(np.arange(len(words) + 1))
    seeds = readings[words.opens[readings.first] & (readings.bag != 0)]
    reach = _reach(words)
    return Runs.join(
        [
            _grow(seeds[start : start + _SEEDS_AT_ONCE], readings, offsets, reach, words, index)
            for start in range(0, len(seeds) + 1, _SEEDS_AT_ONCE)
        ]
    )


def _grow(
    seeds: Readings,
    readings: Readings,
    offsets: Ints,
    reach: tuple[Ints, Ints],
    words: Expanded,
    index: Index,
) -> Runs:
    near, far = reach
    none = np.zeros(len(seeds), np.int64)
    runs = Runs(**vars(seeds), gap=none, resume=none, edited=seeds.first)
    found = [runs]
    # No gap follows a number: in a table of figures, any few are part of some chemical's name.
    may_pause = np.append(words.opens, False) & np.append(False, words.shape != NUMBER)
    while len(runs):
        limit = np.where((runs.gap == 0) & may_pause[runs.stop], far[runs.stop], near[runs.stop])
        owners, added = ranges(offsets[runs.stop], offsets[limit])
        edit = readings.edit[added]
        bag = runs.bag[owners] + readings.bag[added]
        allowed = (edit == PLAIN) | ((runs.edit[owners] == PLAIN) & (edit != TAIL))
        kept = np.flatnonzero(allowed & may_hold(index.growing, bag))
        runs, reading = runs[owners[kept]], readings[added[kept]]
        jumps = reading.first >= near[runs.stop]
        runs = replace(
            runs,
            stop=reading.stop,
            bag=bag[kept],
            edit=np.where(reading.edit == PLAIN, runs.edit, reading.edit),
            edited=np.where(reading.edit == PLAIN, runs.edited, reading.first),
            gap=np.where(jumps, runs.stop, runs.gap),
            resume=np.where(jumps, reading.first, runs.resume),
        )
        sound = ~jumps | (words.opens[reading.first] & (reading.bag != 0))
        runs = runs[sound & (runs.stop - runs.first <= MAX_WORDS)]
        found.append(runs)
    runs = Runs.join(found)
    return runs[words.closes[runs.stop - 1] & holds(index.entries.bag, runs.bag)]


def _reach(words: Expanded) -> tuple[Ints, Ints]:
    """For a run that stops before each word, the words before which it may go on: with function
    words alone between, and with a gap."""
    places = np.arange(len(words) + 1)

    def before_next(flag: int) -> Ints:
        stops = np.append(words.gap & flag > 0, True)
        return np.minimum.accumulate(np.where(stops, places, len(words))[::-1])[::-1]

    content = np.append(np.flatnonzero(words.content), [len(words)] * (MAX_SKIPPED + 1))
    passed = running(words.content)
    near = np.minimum(content[passed], places + _MAX_FUNCTION_WORDS) + 1
    near = np.minimum(near, before_next(PARAGRAPH))
    far = np.minimum(content[passed + MAX_SKIPPED], places + 2 * MAX_SKIPPED) + 1
    return near, np.maximum(near, np.minimum(far, before_next(BREAK)))


def _readings(first: Ints, size: Ints | int, bag: Keys, edit: Ints | int) -> Readings:
    none = np.zeros(len(first), np.int64)
    return Readings(first, first + size, bag, none + edit, none)


def _plain(text: str, words: Expanded) -> list[Readings]:
    """Each word, and each loose prefix closed up with the word after it: `down regulation`."""
    loose = (words.gap[1:] == SPACE) & (words.short[1:] == 0)
    prefixes = np.flatnonzero((words.role[:-1] == PREFIX) & (words.short[:-1] == 0) & loose)
    joined = (
        text[words.start[at] : words.end[at]] + text[words.start[at + 1] : words.end[at + 1]]
        for at in prefixes.tolist()
    )
    roots = np.fromiter(map(_root, joined), np.uint64)
    return [
        _readings(np.arange(len(words)), 1, words.root, PLAIN),
        _readings(prefixes, 2, roots, PLAIN),
    ]


def _rewritten(words: Expanded, index: Index) -> Readings:
    """One word or two, as what they may stand for. No word of an abbreviation is idle."""
    numeral = (words.shape == NUMBER) | np.isin(words.lemma, _NUMERALS)
    singles = np.flatnonzero(words.content & ~numeral)
    pairs = singles[:-1][(np.diff(singles) == 1) & (words.gap[singles[1:]] <= HYPHEN)]
    first = np.concatenate([singles, pairs])
    said = np.concatenate([words.root[singles], words.root[pairs] + words.root[pairs + 1]])
    owners, rows = matching(index.rewrites.said, said)
    found = _readings(first[owners], 1 + (owners >= len(singles)), index.rewrites.meant[rows], rows)
    return found[(found.bag != 0) | (words.short[found.first] == 0)]


def _tails(text: str, words: Expanded, index: Index, units: Array | None) -> Readings:
    """The end of a word, where that is a one-word training mention: `trans|membrane`."""
    long = np.flatnonzero(
        (words.letters > 5)
        & (words.letters < _LONGEST)
        & (words.short == 0)
        & (len(index.tails) > 0)
    )
    _, examples, types = np.unique(words.form[long], return_index=True, return_inverse=True)
    spans = zip(
        words.start[long[examples]].tolist(), words.end[long[examples]].tolist(), strict=True
    )
    spelled = [text[start:end] for start, end in spans]
    endings = np.frombuffer(b"".join(map(_endings, spelled)), "<u8").reshape(-1, len(_CUTS))
    known = holds(index.tails, endings.ravel()).reshape(endings.shape)
    cuts, roots = (
        (known.argmax(axis=1) + _CUTS[0]) * known.any(axis=1),
        np.zeros(len(known), np.uint64),
    )
    for place in np.flatnonzero(cuts).tolist():
        roots[place] = _root(spelled[place][cuts[place] :])
    found = cuts[types] > 0
    if units is not None:
        chosen = endings[np.arange(len(known)), known.argmax(axis=1)]
        found &= look_up(index.tails, index.tail_units, chosen)[types] != units[long]
    return replace(_readings(long[found], 1, roots[types][found], TAIL), cut=cuts[types][found])


@lru_cache(maxsize=2**16)
def _endings(word: str) -> bytes:
    # A pseudogene is no gene.
    last = 0 if word.lower().startswith("pseudo") else len(word) - 3
    keys = (key_of(word[cut:].lower()) if cut < last else 0 for cut in _CUTS)
    return struct.pack(f"<{len(_CUTS)}Q", *keys)


@lru_cache(maxsize=2**14)
def _root(word: str) -> int:
    return key_of(morphology.root(morphology.fold(word[:_LONGEST])))


def _short(words: Expanded) -> Readings:
    """An abbreviation as it is written, which may be part of a name: `MCM complex`."""
    first = np.flatnonzero((words.short > 0) & words.opens)
    last = np.flatnonzero((words.short > 0) & words.closes)
    return _readings(first, last + 1 - first, words.short[first], SHORT_FORM)
