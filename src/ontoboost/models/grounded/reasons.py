"""Saying in words how a candidate was found."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ontoboost.models.grounded.candidates import (
    SAME_FOLDED,
    SAME_FORM,
    SAME_ORDER,
    Candidates,
)
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.reading import Block
from ontoboost.models.grounded.word_readings import TAIL
from ontoboost.models.grounded.words import ARTICLE, CONJUNCTION, split_words

# By likeness, and last for a tail.
_PLAIN = np.array(
    [
        "derivation",
        "word order",
        "inflection",
        "letter case or spelling",
        "as written",
        "end of a word",
    ],
    object,
)


def rules_of(block: Block, found: Candidates, index: Index) -> list[str]:
    """For each, the steps from the text to the name, or `as written`."""
    words = block.words
    rules = _PLAIN[np.where(found.edit == TAIL, -1, found.likeness)].tolist()
    involved = found.total((words.short > 0) | (words.role == ARTICLE)) > 0
    involved |= (found.edits > 0) & (found.edit != TAIL) | found.established
    for row in np.flatnonzero(involved).tolist():
        rules[row] = "; ".join(_steps(block, found, row, index)) or "as written"
    return list(rules)


def _steps(block: Block, found: Candidates, row: int, index: Index) -> Iterator[str]:
    text, words, edit = block.text, block.words, found.edit[row]
    gap = range(found.gap[row], found.resume[row])
    places = [place for place in range(found.first[row], found.stop[row]) if place not in gap]
    expanded = [place for place in places if words.short[place]]
    for start in dict.fromkeys(words.start[expanded].tolist()):
        own = [place for place in expanded if words.start[place] == start]
        long = text[words.written[own[0], 0] : words.written[own[-1], 1]]
        yield f"abbreviation: {text[start : words.end[own[0]]]} = {' '.join(long.split())}"
    if gap:
        joined = (words.role[gap.start : gap.stop] == CONJUNCTION).any()
        yield "coordination" if joined else "inserted words"
    if edit >= 0 or index.entries.omitted[found.entry[row], 0]:
        ours = [
            (int(words.root[place]), text[words.written[place, 0] : words.written[place, 1]])
            for place in places
            if words.content[place]
        ]
        theirs = _content_words(index.texts[found.name[row]])
        said, meant = _without(ours, theirs), _without(theirs, ours)
        if edit < 0:
            yield f"{'short form in this text, ' * bool(found.established[row])}without: {meant}"
        else:
            yield f"wording: {said} for {meant}"
    elif not expanded or found.likeness[row] < SAME_FOLDED:
        articles = (words.role[places] == ARTICLE).any() and found.likeness[row] == SAME_ORDER
        if articles:
            yield "inflection or article"
        elif found.likeness[row] < SAME_FORM:
            yield _PLAIN[found.likeness[row]]


@lru_cache(maxsize=4096)
def _content_words(name: str) -> list[tuple[int, str]]:
    words = split_words(name)
    words = words[words.content]
    spans = zip(words.root.tolist(), words.start.tolist(), words.end.tolist(), strict=True)
    return [(root, name[start:end]) for root, start, end in spans]


def _without(words: list[tuple[int, str]], others: list[tuple[int, str]]) -> str:
    extra = Counter(root for root, _ in words) - Counter(root for root, _ in others)
    return " ".join(dict.fromkeys(word for root, word in words if extra[root]))
