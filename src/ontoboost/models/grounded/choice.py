"""Choosing mentions among scored candidates that overlap."""

import numpy as np

from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import SAME_FORM, SAME_ORDER, Candidates
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.keys import Flags, Floats, Ints, groups, maxima
from ontoboost.models.grounded.names import EXACT
from ontoboost.models.grounded.support import find_overlaps
from ontoboost.models.grounded.words import MIXED

EVEN = 0.5


def choose(found: Candidates, words: Expanded, scores: Floats) -> Ints:
    """The rows to report. The best go first, so a lower `min_score` only adds mentions.

    The same words get one concept, and a concept gets one of its overlapping spans. The two sides
    of a coordination share words freely. Other overlaps, nested mentions among them, are kept if
    each is more likely right than wrong.
    """
    pairs = find_overlaps(found, words)
    gapped = (found.gap[pairs.one] > 0) | (found.gap[pairs.other] > 0)
    coordinated = gapped & ~pairs.inside & ~pairs.around
    clashing = (
        found.concept[pairs.one] == found.concept[pairs.other]
    ) | pairs.inside & pairs.around
    pairs = pairs[clashing | (~coordinated & (scores[pairs.one] < EVEN))]
    rivals: dict[int, list[int]] = {}
    for one, other in zip(pairs.one.tolist(), pairs.other.tolist(), strict=True):
        rivals.setdefault(one, []).append(other)
    chosen: set[int] = set()
    for row in np.lexsort((found.edits, found.first - found.stop, -scores)).tolist():
        if chosen.isdisjoint(rivals.get(row, ())):
            chosen.add(row)
    return np.array(sorted(chosen), np.int64)


def trust_names(
    found: Candidates, words: Expanded, index: Index, scores: Floats, *, nests: bool
) -> Floats:
    """With no corpus to say otherwise, a label or an exact synonym as written has even odds."""
    names = index.names[found.name]
    acronym = (names.shape >= MIXED) & (names.size == 1)
    as_written = found.likeness >= np.where(acronym, SAME_FORM, SAME_ORDER)
    named = as_written & (found.edits == 0) & (names.kind <= EXACT) & (names.letters > 2)
    named &= _on_word_edges(found, words)
    place = groups(found.place)
    named &= scores >= maxima(place, scores * named, len(found))[place]
    if not nests:
        rows = np.flatnonzero(named | (scores >= EVEN))
        pairs = find_overlaps(found[rows], words)
        named[rows[pairs.one[pairs.inside & ~pairs.around]]] = False
    return np.where(named, np.maximum(scores, EVEN), scores)


def _on_word_edges(found: Candidates, words: Expanded) -> Flags:
    """`loxP` in `loxP2` is not, since digits end a word only to the search."""
    return np.asarray((words.gap[found.first] > 0) & (np.append(words.gap, 1)[found.stop] > 0))
