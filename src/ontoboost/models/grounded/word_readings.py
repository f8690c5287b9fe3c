"""What each word may be read as: its own root, and at the price of an edit, others."""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Ints,
    Keys,
    distinct,
    holds,
    keys_of,
    may_hold,
    ranges,
    running,
)
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.tails import CUTS, SHORTEST_TAIL
from ontoboost.models.grounded.words import HYPHEN, LONGEST_REDUCED, NUMBER, PREFIX, SPACE, root_key

# An edit from 0 up is a row of the index's rewrites.
PLAIN, TAIL, SHORT_FORM = -1, -2, -3
_NUMERALS = np.sort(keys_of(map(str, range(1, 14))))


@dataclass(frozen=True)
class Readings(Table):
    """The words from `first` up to `stop`, read as `bag`."""

    first: Ints
    stop: Ints
    bag: Keys
    edit: Ints


def _readings(first: Ints, size: Ints | int, bag: Keys, edit: Ints | int) -> Readings:
    return Readings(first, first + size, bag, np.zeros(len(first), np.int64) + edit)


def _by_word(*kinds: Readings) -> Readings:
    joined = Readings.join(kinds)
    return joined[np.argsort(joined.first, kind="stable")]


def plain_readings(text: str, words: Expanded, index: Index) -> Readings:
    """Each word, and each loose prefix closed up with the word after it: `down regulation`."""
    at = np.flatnonzero(words.role[:-1] == PREFIX)
    at = at[(words.gap[at + 1] == SPACE) & (words.short[at] == 0) & (words.short[at + 1] == 0)]
    edges = np.stack([words.start[at], words.end[at], words.start[at + 1], words.end[at + 1]], 1)
    roots = np.fromiter(
        (root_key(text[a:b] + text[c:d]) for a, b, c, d in edges.tolist()), np.uint64
    )
    known = np.flatnonzero(may_hold(index.growing, words.root))
    return _by_word(_readings(known, 1, words.root[known], PLAIN), _readings(at, 2, roots, PLAIN))


def edited_readings(words: Expanded, index: Index) -> Readings:
    return _by_word(_rewritten(words, index), _short(words, index))


def _rewritten(words: Expanded, index: Index) -> Readings:
    """One word or two, as what they may stand for."""
    singles = np.flatnonzero(words.content & (words.shape != NUMBER))
    singles = singles[~holds(_NUMERALS, words.lemma[singles])]
    pairs = singles[:-1][(np.diff(singles) == 1) & (words.gap[singles[1:]] <= HYPHEN)]
    first = np.concatenate([singles, pairs])
    said = np.concatenate([words.root[singles], words.root[pairs] + words.root[pairs + 1]])
    owners, rows = index.said.matching(said)
    return _readings(first[owners], 1 + (owners >= len(singles)), index.rewrites.meant[rows], rows)


def _short(words: Expanded, index: Index) -> Readings:
    """An abbreviation as it is written, which may be part of a name: `MCM complex`."""
    short = np.flatnonzero(words.short)
    first, last = short[words.opens[short]], short[words.closes[short]]
    found = _readings(first, last + 1 - first, words.short[first], SHORT_FORM)
    return found[may_hold(index.growing, found.bag)]


def tail_readings(
    text: str, words: Expanded, index: Index, units: Array | None
) -> tuple[Readings, Ints, Ints]:
    """The end of a word, where that is a one-word training mention: `trans|membrane`.

    With each comes how many characters are cut, and the part whose mention it is.
    """
    tails = index.tails
    fit = (words.letters >= CUTS[0] + SHORTEST_TAIL) & (words.letters < LONGEST_REDUCED)
    long = np.flatnonzero(fit & (words.short == 0) & (len(tails.words) > 0))
    examples, types = distinct(words.form[long])
    places, endings = long[examples], tails.endings

    def spelled(rows: Ints) -> list[str]:
        spans = zip(
            words.start[places[rows]].tolist(), words.end[places[rows]].tolist(), strict=True
        )
        return [text[start:end].lower() for start, end in spans]

    def have_tails(rows: Ints) -> Array:
        found = (w[-SHORTEST_TAIL:] in endings and bool(tails.of(w)) for w in spelled(rows))
        return np.fromiter(found, bool)

    tailed = np.flatnonzero(tails.known.recall(words.form[places], have_tails))
    found = [
        (number, *tail)
        for number, word in zip(tailed.tolist(), spelled(tailed), strict=True)
        for tail in tails.of(word)
    ]
    number, cut, row, root = np.array(found, np.uint64).reshape(-1, 4).T
    bounds = running(np.bincount(number.astype(np.int64), minlength=len(examples)))
    owners, rows = ranges(bounds[types], bounds[types + 1])
    if units is not None:
        foreign = tails.unit[row[rows]] != units[long[owners]]
        owners, rows = owners[foreign], rows[foreign]
    readings = _readings(long[owners], 1, root[rows], TAIL)
    return readings, cut[rows].astype(np.int64), tails.part[row[rows]].astype(np.int64)
