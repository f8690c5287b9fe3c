"""A text made ready for the search, in blocks of bounded size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ontoboost.models.grounded.abbreviations import Expanded, expand
from ontoboost.models.grounded.names import MAX_WORDS
from ontoboost.models.grounded.words import BREAK, split_words

# Longer than any CRAFT article. A block is the "document" whose other mentions give support.
BLOCK_WORDS = 30_000


@dataclass(frozen=True)
class Block:
    """Some words of `text`. A mention belongs to the block whose `own` words it starts in; the
    others are there so that none is cut."""

    text: str
    words: Expanded
    own: range


def read_blocks(text: str, *, abbreviations: bool = True) -> Iterator[Block]:
    words = expand(text, split_words(text), find=abbreviations)
    start = 0
    while start < len(words):
        stop = min(start + BLOCK_WORDS, len(words))
        if stop < len(words):
            ends = np.flatnonzero(words.gap[stop - BLOCK_WORDS // 10 : stop] & BREAK)
            stop -= BLOCK_WORDS // 10 - int(ends[-1]) if len(ends) else 0
        first = max(start - MAX_WORDS, 0)
        part = words[first : stop + 2 * MAX_WORDS]
        part = replace(part, opens=part.opens.copy(), closes=part.closes.copy())
        part.opens[0] = part.closes[-1] = True
        yield Block(text, part, range(start - first, stop - first))
        start = stop
