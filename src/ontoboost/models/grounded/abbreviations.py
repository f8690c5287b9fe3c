"""The abbreviations that a document defines, and its words with those written out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ontoboost.columns.keys import (
    Flags,
    Ints,
    Keys,
    distinct,
    look_up,
    matching,
    mix,
    ranges,
    running,
)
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
    PARAGRAPH,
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
    `closes`. `scope` numbers the documents, from 0. Each is evidence for its own mentions alone.
    """

    scope: Ints
    written: Ints
    short: Keys
    opens: Flags
    closes: Flags


# The first word and the stop of a short form, and those of its long form.
_Definition = tuple[int, int, int, int]


def expand(text: str, words: Words, starts: Sequence[int] = (0,), *, find: bool = True) -> Expanded:
    """`starts` are the offsets at which documents start, each after a blank line.

    A use takes the nearest definition before it in its document, or else the first.
    """
    scope = np.arange(len(starts)).repeat(np.diff(words.start.searchsorted([*starts, len(text)])))
    found = sorted([*_long_first(text, words), *_short_first(text, words)] if find else ())
    use, stop, long, long_stop = _uses(words, scope, np.array(found, np.int64).reshape(-1, 4))
    origins = np.arange(len(words))
    ends, last = origins + 1, origins.copy()
    short, roots = np.zeros(len(words), np.uint64), running(words.root)
    ends[ranges(use + 1, stop)[1]] = 0
    origins[use], ends[use], last[use] = long, long_stop, stop - 1
    short[use] = roots[stop] - roots[use]
    place, source = ranges(origins, ends)
    copied, short = words[source], short[place]
    written = np.stack([copied.start, copied.end], axis=1)
    opens, closes = np.ones((2, len(place)), bool)
    rows = np.flatnonzero(short)
    place_of, source = place[rows], source[rows]
    opens[rows], closes[rows] = source == origins[place_of], source == ends[place_of] - 1
    copied.start[rows], copied.end[rows] = words.start[place_of], words.end[last[place_of]]
    copied.gap[rows] = np.where(opens[rows], words.gap[place_of], copied.gap[rows])
    copied.form[rows] = mix(copied.form[rows], short[rows])
    return Expanded(
        **vars(copied), scope=scope[place], written=written, short=short, opens=opens, closes=closes
    )


def _spelled(text: str, words: Words, first: int, stop: int) -> list[str]:
    spans = zip(words.start[first:stop].tolist(), words.end[first:stop].tolist(), strict=True)
    return [text[start:end] for start, end in spans]


def _long_first(text: str, words: Words) -> Iterator[_Definition]:
    spans = [found.span(1) for found in _AFTER.finditer(text) if _is_short_form(found[1])]
    for short, stop in words.start.searchsorted(np.array(spans, np.int64)).tolist():
        if short == stop or words.gap[short] & BREAK:
            continue
        letters = _letters(_spelled(text, words, short, stop))
        first = max(short - min(len(letters) + 5, 2 * len(letters) + 1), 0)
        gaps = enumerate(words.gap[first + 1 : short].tolist(), first + 1)
        first = max((place for place, gap in gaps if gap & (BREAK | OPEN | CLOSE)), default=first)
        window = _spelled(text, words, first, short)
        if size := _fit(letters, window, words.role[first:short].tolist()):
            yield short, stop, short - size, short


def _short_first(text: str, words: Words) -> Iterator[_Definition]:
    for found in _BEFORE.finditer(text):
        at = found.start()
        before = text[at - 14 if at > 14 else 0 : at].rsplit(None, 1)
        if not (before and _is_short_form(name := before[-1].lstrip("(["))):
            continue
        # An initial for each letter makes few words, which most clauses are not.
        if not 0 < found[1].count(" ") + found[1].count("-") + found[1].count("/") < 2 * len(name):
            continue
        edges = text.rfind(name, 0, at), at, *found.span(1)
        short, stop, long, long_stop = words.start.searchsorted(edges).tolist()
        if short == stop or long_stop - long < 2 or words.gap[long] & PARAGRAPH:
            continue
        initials = [fold(word)[0] for word in _spelled(text, words, long, long_stop)]
        roles = words.role[long:long_stop].tolist()
        content = [first for first, role in zip(initials, roles, strict=True) if role < CONJUNCTION]
        if _letters(_spelled(text, words, short, stop)) in (initials, content):
            yield short, stop, long, long_stop


@lru_cache(maxsize=2**14)
def _is_short_form(text: str) -> bool:
    """`Smith` and `Fig2` are not; `NE`, `mRNA`, `Shh` and `bp` may be."""
    letters = sum(map(str.isalpha, text))
    return 2 <= letters <= MAX_LETTERS and (letters <= 4 or sum(map(str.isupper, text)) >= 2)


def _letters(short: list[str]) -> list[str]:
    singular = [*short[:-1], bare_acronym(short[-1])]
    return [fold(char)[0] for word in singular for char in word]


def _fit(letters: list[str], window: list[str], roles: list[int]) -> int:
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


def _uses(words: Words, scope: Ints, definitions: Ints) -> Ints:
    """Each use of a short form, singular or plural, with its long form. They are in four rows, as
    a definition is in four columns."""
    short, stop = definitions.T[:2]
    # A legend may abbreviate a word as "is", but the text has other uses for that.
    usable = (stop - short > 1) | (words.role[short] < AUXILIARY) | (words.shape[short] > TITLE)
    short, stop, long, long_stop = definitions[usable].T
    if not len(short):
        return np.zeros((4, 0), np.int64)

    def spelling(first: Ints, sizes: Ints) -> Keys:
        owners, places = ranges(first, first + sizes)
        keys = mix(words.lemma[places], words.shape[places], places - first[owners], scope[places])
        return np.diff(running(keys)[running(sizes)])

    leading = words.lemma + scope.view(np.uint64)
    ways = np.array(
        sorted({*zip(leading[short].tolist(), (stop - short).tolist(), strict=True)}), np.uint64
    )
    first, rows = matching(ways[:, 0].copy(), leading)
    ends = first + ways[rows, 1].astype(np.int64)
    first, ends = first[ends <= len(words)], ends[ends <= len(words)]
    gaps = np.append(words.gap, np.uint16(BREAK))
    numbered = (gaps[ends] == HYPHEN) & (words.shape[ends % len(words)] == NUMBER)  # AP-1 is not AP
    parted = running(gaps & ~np.uint16(HYPHEN | SLASH | SPACE | LINE) > 0)
    whole = (gaps[first] > 0) & (gaps[ends] > 0) & ~numbered & (parted[ends] == parted[first + 1])

    defined = spelling(short, stop - short)
    examples, numbers = distinct(defined)
    kinds = look_up(defined[examples], np.arange(len(defined)) + 1, spelling(first, ends - first))
    known = np.flatnonzero(whole & (kinds > 0))
    known = known[np.lexsort((-ends[known], first[known]))]
    kept, free = [], 0
    for row, start, end in zip(
        known.tolist(), first[known].tolist(), ends[known].tolist(), strict=True
    ):
        if start >= free:
            kept.append(row)
            free = end
    first, ends, line = first[kept], ends[kept], (kinds[kept] - 1) * len(words)
    places = numbers * len(words) + short
    order = np.argsort(places, kind="stable")
    before = places[order].searchsorted(line + first, "right") - 1
    nearest = order[np.maximum(before, places[order].searchsorted(line))]
    return np.array([first, ends, long[nearest], long_stop[nearest]])
