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
        sums = running(values)
        return np.asarray(sums[self.stop] - sums[self.first] - sums[self.resume] + sums[self.gap])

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
    found = [Runs(*vars(tails).values(), tails.first, none, none, cuts, parts)]
    for start in range(0, len(words), _WORDS_AT_ONCE):
        found.append(search.grow(start, min(start + _WORDS_AT_ONCE, len(words))))
    return Runs.join(found)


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
        readings, words, index = self.readings, self.words, self.index
        last = np.r_[self.plain[start] : self.plain[stop], self.edited[start] : self.edited[stop]]
        last = last[words.opens[readings.first[last]]]
        # A run is its first word, its last reading, its edited reading or -1, and its gap.
        first, bag = readings.first[last], readings.bag[last]
        change, gap = (
            np.where(readings.edit[last] == PLAIN, -1, last),
            np.zeros(len(last), np.int64),
        )
        resume, steps = gap, []
        while len(first):
            ends = readings.stop[last]
            steps.append((first, ends, bag, change, gap, resume))
            fresh, near = (change < 0) & (gap == 0), self.near[ends]
            owners, last = ranges(
                np.append(self.plain[ends], self.edited[ends]),
                np.append(
                    self.plain[np.where(fresh, self.far[ends], near)], self.edited[near] * fresh
                ),
            )
            bag = np.append(bag, bag)[owners] + readings.bag[last]
            kept = np.flatnonzero(may_hold(index.growing, bag))
            owners, last, bag = owners[kept] % len(first), last[kept], bag[kept]
            at, first = readings.first[last], first[owners]
            jumps = at >= near[owners]
            kept = np.flatnonzero(
                (~jumps | words.opens[at]) & (readings.stop[last] - first <= MAX_WORDS)
            )
            owners, last, bag, at, first, jumps = (
                x[kept] for x in (owners, last, bag, at, first, jumps)
            )
            change = np.where(readings.edit[last] == PLAIN, change[owners], last)
            gap = np.where(jumps, ends[owners], gap[owners])
            resume = np.where(jumps, at, resume[owners])
        steps.append((first, first, bag, change, gap, resume))
        columns = [np.concatenate(column) for column in zip(*steps, strict=True)]
        first, ends, bag, change, gap, resume = columns
        edit = np.append(readings.edit, PLAIN)[change]
        # One word for another is no evidence of a name.
        rows = np.flatnonzero(words.closes[ends - 1] & ((ends - first > 1) | (edit < 0)))
        rows = rows[index.bags.holds(bag[rows])]
        (first, ends, bag, change, gap, resume), edit = (c[rows] for c in columns), edit[rows]
        edited = np.where(change < 0, first, readings.first[change])
        part = np.full(len(rows), ANY_PART)
        part[edit >= 0] = index.rewrites.part[edit[edit >= 0]]
        return Runs(first, ends, bag, edit, edited, gap, resume, np.zeros_like(first), part)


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
