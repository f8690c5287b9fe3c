"""Texts made ready for the search, in blocks of bounded size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from ontoboost.columns.keys import Flags, Ints, ranges, running
from ontoboost.models.grounded.abbreviations import Expanded, expand
from ontoboost.models.grounded.names import MAX_WORDS
from ontoboost.models.grounded.words import BREAK, PARAGRAPH, split_words

# Longer than any CRAFT article. A longer text is cut into scopes of about this size.
BLOCK_WORDS = 30_000

_BETWEEN = "\n\n"


@dataclass(frozen=True)
class Block:
    """Some words of `text`, which is the texts joined: many short ones, or a piece of a long one.

    A mention belongs to the block that has its first word as its `own`; the others are there so
    that none is cut. For each scope, `sources` has the place of its text, and `offsets` where that
    starts in `text`.
    """

    text: str
    words: Expanded
    own: Flags
    sources: Ints
    offsets: Ints


def read_blocks(texts: Sequence[str], *, abbreviations: bool = True) -> Iterator[Block]:
    """What is found in a text does not depend on the others."""
    text = _BETWEEN.join(texts)
    starts = [0, *accumulate(len(piece) + len(_BETWEEN) for piece in texts[:-1])]
    words = expand(text, split_words(text), starts, find=abbreviations)
    bounds = words.scope.searchsorted(np.arange(len(texts) + 1))
    words.gap[bounds[bounds < len(words)]] = BREAK | PARAGRAPH
    held: list[tuple[int, int, int]] = []

    def block() -> Block:
        sources, own_first, own_stop = np.array(held).T
        first = np.maximum(own_first - MAX_WORDS, bounds[sources])
        stop = np.minimum(own_stop + 2 * MAX_WORDS, bounds[sources + 1])
        scope, rows = ranges(first, stop)
        part = (
            words
            if np.array_equal(first[1:], stop[:-1]) and len(rows) == len(words)
            else words[rows]
        )
        edges = running(stop - first)
        part.gap[edges[:-1]] = BREAK | PARAGRAPH
        part.opens[edges[:-1]] = part.closes[edges[1:] - 1] = True
        own = (rows >= own_first[scope]) & (rows < own_stop[scope])
        return Block(text, replace(part, scope=scope), own, sources, np.array(starts)[sources])

    for source, edges in enumerate(pairwise(bounds.tolist())):
        for start, stop in _scopes(words, *edges):
            if held and stop - held[0][1] > BLOCK_WORDS:
                yield block()
                held.clear()
            held.append((source, start, stop))
    if held:
        yield block()


def _scopes(words: Expanded, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Each is cut at the end of a sentence, if its last tenth has one."""
    while start < end:
        stop = min(start + BLOCK_WORDS, end)
        if stop < end:
            ends = np.flatnonzero(words.gap[stop - BLOCK_WORDS // 10 : stop] & BREAK)
            stop -= BLOCK_WORDS // 10 - int(ends[-1]) if len(ends) else 0
        yield start, stop
        start = stop
