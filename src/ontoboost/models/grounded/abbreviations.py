"""The abbreviations that a document defines, and its words with those written out."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ontoboost.columns.keys import Array, Flags, Ints, Keys, mix, ranges
from ontoboost.models.grounded.morphology import bare_acronym, fold
from ontoboost.models.grounded.words import (
    AUXILIARY,
    BREAK,
    CLOSE,
    CONJUNCTION,
    HYPHEN,
    LINE,
    NUMBER,
    OPEN,
    SLASH,
    SPACE,
    TITLE,
    Words,
)

MAX_LETTERS = 10
_SHORT = r"[^\W_][\w+/-]{1,11}"
# "long form (LF)", also with a citation or a remark after the short form.
_AFTER = re.compile(rf"[(\[]({_SHORT})(?:[)\]]|[;,]\s(?!\d+\.\d))")
# "LF (long form)", and a legend's "LF, long form;" or "LF - long form".
_BEFORE = re.compile(r"(?:\(|[,:=\u2013-][ \t])([^\W\d_][\w '/-]{5,80}+)(?:[).;\r\n]|$)")


@dataclass(frozen=True)
class Expanded(Words):
    """Words in which each use of an abbreviation is its long form, at the offsets of the use.

    `written` holds the offsets at which a word is spelled out, and `short` the roots of the
    abbreviation that it stands in for, or 0. A match may start where `opens`, and end where
    `closes`.
    """

    written: Ints
    short: Keys
    opens: Flags
    closes: Flags


@dataclass(frozen=True)
class _Definition:
    short: range
    long: range


def expand(text: str, words: Words, *, find: bool = True) -> Expanded:
    """A use takes the nearest definition before it, or else the first."""
    definitions = sorted(_definitions(text, words) if find else (), key=lambda d: d.short.start)
    starts = np.arange(len(words))
    ends, last = starts + 1, starts.copy()
    short = np.zeros(len(words), np.uint64)
    for use, long in _uses(words, definitions):
        ends[use.start + 1 : use.stop] = 0
        starts[use.start], ends[use.start], last[use.start] = long.start, long.stop, use[-1]
        short[use.start] = words.root[use.start : use.stop].sum()
    place, source = ranges(starts, ends)
    opens, closes = source == starts[place], source == ends[place] - 1
    copied = words[source]
    copied = replace(
        copied,
        start=words.start[place],
        end=words.end[last[place]],
        gap=np.where(opens, words.gap[place], copied.gap),
        form=np.where(short[place] > 0, mix(copied.form, short[place]), copied.form),
    )
    written = np.stack([words.start[source], words.end[source]], axis=1)
    return Expanded(**vars(copied), written=written, short=short[place], opens=opens, closes=closes)


def _definitions(text: str, words: Words) -> Iterator[_Definition]:
    def between(start: int, end: int) -> range:
        return range(words.start.searchsorted(start), words.start.searchsorted(end))

    def spelled(span: range) -> list[str]:
        return [text[words.start[place] : words.end[place]] for place in span]

    for found in _AFTER.finditer(text):
        short = between(*found.span(1))
        if not short or words.gap[short.start] & BREAK or not _is_short_form(found[1]):
            continue
        letters = _letters(spelled(short))
        first = max(short.start - min(len(letters) + 5, 2 * len(letters) + 1), 0)
        stops = np.flatnonzero(words.gap[first + 1 : short.start] & (BREAK | OPEN | CLOSE))
        window = range(first + (stops[-1] + 1 if len(stops) else 0), short.start)
        if size := _fit(letters, spelled(window), words.role[window.start : window.stop]):
            yield _Definition(short, window[-size:])
    for found in _BEFORE.finditer(text):
        before = text[max(found.start() - 14, 0) : found.start()].split()[-1:]
        long = between(*found.span(1))
        if not (before and len(long) > 1 and _is_short_form(name := before[0].lstrip("(["))):
            continue
        short = between(text.rfind(name, 0, found.start()), found.start())
        initials = [fold(word)[0] for word in spelled(long)]
        roles = words.role[long.start : long.stop]
        content = [first for first, role in zip(initials, roles, strict=True) if role < CONJUNCTION]
        if short and _letters(spelled(short)) in (initials, content):
            yield _Definition(short, long)


def _is_short_form(text: str) -> bool:
    """`Smith` and `Fig2` are not; `NE`, `mRNA`, `Shh` and `bp` may be."""
    letters = sum(map(str.isalpha, text))
    return 2 <= letters <= MAX_LETTERS and (letters <= 4 or sum(map(str.isupper, text)) >= 2)


def _letters(short: list[str]) -> list[str]:
    singular = [*short[:-1], bare_acronym(short[-1])]
    return [fold(char)[0] for word in singular for char in word]


def _fit(letters: list[str], window: list[str], roles: Array) -> int:
    """How many of the last words are most likely the long form, or 0.

    The letters occur in order, and the first starts the first word, as in Schwartz and Hearst
    (2003). Readings in which every word gives its initial come first.
    """
    folded = [fold(word) for word in window]
    fitting = []
    for size in range(1, len(window) + 1):
        long, their_roles = folded[-size:], roles[len(window) - size :]
        if their_roles[0] == AUXILIARY or "".join(letters) in long:
            break
        rest = iter("".join(long))
        if their_roles[0] > AUXILIARY or long[0][0] != letters[0]:
            continue
        if all(letter in rest for letter in letters) and len("".join(long)) > len(letters) + 1:
            rest = iter(letters)
            needed = (w for w, role in zip(long, their_roles, strict=True) if role < CONJUNCTION)
            initials = all(word[0] in rest for word in needed)
            if initials or (letters[-1] in long[-1] and size <= len(letters) + 1):
                fitting.append((not initials, -size if initials else size))
    return abs(min(fitting)[1]) if fitting else 0


def _uses(words: Words, definitions: list[_Definition]) -> Iterator[tuple[range, range]]:
    """Each use of a short form, singular or plural, with its long form."""

    def spelling(span: range) -> tuple[tuple[int, int], ...]:
        return tuple((int(words.lemma[place]), int(words.shape[place])) for place in span)

    known: dict[tuple[tuple[int, int], ...], list[_Definition]] = {}
    for definition in definitions:
        first = definition.short.start
        # A legend may abbreviate a word as "is", but the text has other uses for that.
        if len(definition.short) > 1 or words.role[first] < AUXILIARY or words.shape[first] > TITLE:
            known.setdefault(spelling(definition.short), []).append(definition)
    sizes: dict[int, set[int]] = {}
    for key in known:
        sizes.setdefault(key[0][0], set()).add(len(key))
    joined = np.append(words.gap == 0, False)
    numbered = np.append((words.gap == HYPHEN) & (words.shape == NUMBER), False)
    free = 0
    for first in np.flatnonzero(np.isin(words.lemma, np.array(list(sizes), np.uint64))).tolist():
        for size in sorted(sizes[int(words.lemma[first])], reverse=True):
            use = range(first, first + size)
            if first < free or use.stop > len(words) or joined[first] or joined[use.stop]:
                continue
            if numbered[use.stop]:  # AP-1 is not AP
                continue
            inner = words.gap[first + 1 : use.stop] & ~np.uint16(HYPHEN | SLASH | SPACE | LINE)
            if not inner.any() and (found := known.get(spelling(use))):
                nearest = max(bisect_right(found, first, key=lambda d: d.short.start) - 1, 0)
                yield use, found[nearest].long
                free = use.stop
