"""Finding the runs of words whose bag is in the index: as they are, or with one edit or one gap.

Runs grow a reading at a time, all at once, for as long as their bag is part of some name.
"""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Array, Ints, Keys, may_hold, ranges, running
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.names import MAX_WORDS
from ontoboost.models.grounded.rewrites import ANY_PART
from ontoboost.models.grounded.word_readings import (
    PLAIN,
    Readings,
    edited_readings,
    plain_readings,
    tail_readings,
)
from ontoboost.models.grounded.words import BREAK, CONJUNCTION, NUMBER, PARAGRAPH

# Content words in a gap, and in one that holds a conjunction.
MAX_SKIPPED, MAX_LISTED = 3, 5
_MAX_FUNCTION_WORDS = 3
_WORDS_AT_ONCE = 16_384


@dataclass(frozen=True)
class Runs(Table):
    """The words from `first` up to `stop`, read as `bag`.

    Those from `gap` up to `resume` are skipped; with no gap, both are 0. `edited` is the word at
    which the edit starts. A tail starts `cut` characters in. Only `part` may have the edit.
    """

    first: Ints
    stop: Ints
    bag: Keys
    edit: Ints
    edited: Ints
    gap: Ints
    resume: Ints
    cut: Ints
    part: Ints

    def total(self, values: Array) -> Array:
        """The sum of a value of each word, over each run."""
        at = running(values).take
        return np.asarray(at(self.stop) - at(self.first) - at(self.resume) + at(self.gap))

    def inner(self, values: Array) -> Array:
        """As `total`, for what precedes a word: without the word that starts each fragment."""
        starting = values[self.resume] * (self.gap > 0)
        return np.asarray(self.total(values) - values[self.first] - starting)

    def words(self) -> tuple[Ints, Ints]:
        """Pairs of a run and one of its words."""
        owners, places = ranges(self.first, self.stop)
        own = (places < self.gap[owners]) | (places >= self.resume[owners])
        return owners[own], places[own]


def find_runs(text: str, words: Expanded, index: Index, units: Array | None = None) -> Runs:
    """The runs whose bag is in the index."""
    search = _Search(text, words, index)
    tails, cuts, parts = tail_readings(text, words, index, units)
    none = np.zeros(len(tails), np.int64)
    found = [Runs(**vars(tails), edited=tails.first, gap=none, resume=none, cut=cuts, part=parts)]
    for start in range(0, len(words), _WORDS_AT_ONCE):
        found.append(search.grow(start, min(start + _WORDS_AT_ONCE, len(words))))
    return Runs.join(found)


@dataclass(frozen=True)
class _Growing(Table):
    """A run that is part of some name. `change` is the row of its edited reading, or -1."""

    first: Ints
    stop: Ints
    bag: Keys
    change: Ints
    gap: Ints
    resume: Ints


class _Search:
    """The plain readings come first, and then the edited ones. Each kind is sorted by word."""

    def __init__(self, text: str, words: Expanded, index: Index) -> None:
        self.words, self.index = words, index
        kinds = plain_readings(text, words, index), edited_readings(words, index)
        self.readings = Readings.join(kinds)
        self.plain, self.edited = (
            running(np.bincount(k.first, minlength=len(words))) for k in kinds
        )
        self.edited += len(kinds[0])
        self.near, self.far = _reach(words)

    def grow(self, start: int, stop: int) -> Runs:
        """The runs that start in these words."""
        readings, plain, edited = self.readings, self.plain, self.edited
        rows = np.append(
            np.arange(plain[start], plain[stop]), np.arange(edited[start], edited[stop])
        )
        rows = rows[self.words.opens[readings.first[rows]]]
        seeds, none = readings[rows], np.zeros(len(rows), np.int64)
        change = np.where(seeds.edit == PLAIN, -1, rows)
        runs = _Growing(seeds.first, seeds.stop, seeds.bag, change, none, none)
        # One word for another is no evidence of a name.
        steps = [runs[(seeds.stop - seeds.first > 1) | (seeds.edit < 0)]]
        while len(runs := self._extend(runs)):
            steps.append(runs)
        return self._complete(_Growing.join(steps))

    def _extend(self, runs: _Growing) -> _Growing:
        """With each reading that may follow. Only a fresh run may take an edit or a gap."""
        readings, near = self.readings, self.near[runs.stop]
        fresh = (runs.change < 0) & (runs.gap == 0)
        limits = self.plain[np.where(fresh, self.far[runs.stop], near)], self.edited[near] * fresh
        starts = np.append(self.plain[runs.stop], self.edited[runs.stop])
        owners, added = ranges(starts, np.append(*limits))
        bag = np.append(runs.bag, runs.bag).take(owners) + readings.bag.take(added)
        kept = np.flatnonzero(may_hold(self.index.growing, bag))
        owners, added = owners[kept], added[kept]
        owners -= len(runs) * (owners >= len(runs))
        runs, reading = runs[owners], readings[added]
        jumps = reading.first >= near[owners]
        grown = _Growing(
            first=runs.first,
            stop=reading.stop,
            bag=bag[kept],
            change=np.where(reading.edit == PLAIN, runs.change, added),
            gap=np.where(jumps, runs.stop, runs.gap),
            resume=np.where(jumps, reading.first, runs.resume),
        )
        sound = (~jumps | self.words.opens[reading.first]) & (grown.stop - grown.first <= MAX_WORDS)
        return grown if sound.all() else grown[sound]

    def _complete(self, runs: _Growing) -> Runs:
        runs = runs[self.words.closes[runs.stop - 1] & self.index.bags.holds(runs.bag)]
        edit = np.where(runs.change < 0, PLAIN, self.readings.edit[runs.change])
        edited = np.where(runs.change < 0, runs.first, self.readings.first[runs.change])
        part, cut = np.full(len(runs), ANY_PART), np.zeros(len(runs), np.int64)
        part[edit >= 0] = self.index.rewrites.part[edit[edit >= 0]]
        return Runs(runs.first, runs.stop, runs.bag, edit, edited, runs.gap, runs.resume, cut, part)


def _reach(words: Expanded) -> tuple[Ints, Ints]:
    """For a run that stops before each word, the words before which it may go on: with function
    words alone between, and with a gap."""
    places = np.arange(len(words) + 1)

    def next_of(flags: Array) -> Ints:
        rows = np.append(np.flatnonzero(flags), len(words))
        return rows.repeat(np.diff(rows, prepend=-1))

    content = np.append(np.flatnonzero(words.content), [len(words)] * (MAX_LISTED + 1))
    passed = running(words.content)
    near = np.minimum(content[passed], places + _MAX_FUNCTION_WORDS) + 1
    near = np.minimum(near, next_of(words.gap & PARAGRAPH > 0))
    far = content[passed + MAX_LISTED]
    far = np.where(next_of(words.role == CONJUNCTION) < far, far, content[passed + MAX_SKIPPED])
    far = np.minimum(np.minimum(far, places + 2 * MAX_LISTED) + 1, next_of(words.gap & BREAK > 0))
    # No gap follows a number: in a table of figures, any few are part of some chemical's name.
    may_pause = np.append(words.opens, False) & np.append(False, words.shape != NUMBER)
    return near, np.maximum(near, far * may_pause)
