"""Choosing mentions among scored candidates that overlap."""

import numpy as np

from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import SAME_FORM, SAME_ORDER, Candidates
from ontoboost.models.grounded.features import Columns
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.keys import Flags, Floats, Ints, groups, maxima
from ontoboost.models.grounded.names import EXACT
from ontoboost.models.grounded.support import find_overlaps
from ontoboost.models.grounded.words import MIXED

EVEN = 0.5


def choose(found: Candidates, words: Expanded, scores: Floats, *, nests: bool) -> Ints:
    """The rows to report. Adding rows with scores under a half removes none.

    The same words get one concept, and a concept gets one of its overlapping spans. The two sides
    of a coordination share words freely. Other overlaps are kept if each is more likely right than
    wrong, but unless the corpus `nests`, the outer of two such mentions stands alone.
    """
    pairs = find_overlaps(found, words)
    gapped = (found.gap[pairs.one] > 0) | (found.gap[pairs.other] > 0)
    coordinated = gapped & ~pairs.inside & ~pairs.around
    clashing = (
        found.concept[pairs.one] == found.concept[pairs.other]
    ) | pairs.inside & pairs.around
    outer = pairs.inside & ~pairs.around & ~clashing & (scores[pairs.other] >= EVEN)
    inner = set() if nests else set(pairs.one[outer].tolist())
    pairs = pairs[clashing | (~coordinated & (scores[pairs.one] < EVEN))]
    rivals: dict[int, list[int]] = {}
    for one, other in zip(pairs.one.tolist(), pairs.other.tolist(), strict=True):
        rivals.setdefault(one, []).append(other)
    chosen: set[int] = set()
    for row in np.lexsort((found.edits, found.first - found.stop, -scores)).tolist():
        if row not in inner and chosen.isdisjoint(rivals.get(row, ())):
            chosen.add(row)
    return np.array(sorted(chosen), np.int64)


def plainly_named(found: Candidates, words: Expanded, index: Index, columns: Columns) -> Flags:
    """A label or an exact synonym as it is written, perhaps in an ellipsis."""
    names = index.names[found.name]
    single = names.size == 1
    as_written = found.likeness >= np.where(single & (names.shape >= MIXED), SAME_FORM, SAME_ORDER)
    named = (
        as_written
        & (found.edits == columns["ellipsis"])
        & (names.kind <= EXACT)
        & (names.letters > 2)
    )
    return np.asarray(named & _on_word_edges(found, words))


def trust(found: Candidates, scores: Floats, trusted: Flags) -> Floats:
    """Give even odds to the best trusted candidate for some words, unless another whole name is
    likely. A candidate with more edits then ranks below it."""
    place = groups(found.place)
    lean = found.edits <= (found.gap > 0)
    rival = maxima(place, scores * (trusted | lean & (scores >= EVEN)), len(found))[place]
    raised = trusted & (scores >= rival)
    scores = np.where(raised, np.maximum(scores, EVEN), scores)
    lead = maxima(place, scores * raised, len(found))[place]
    return np.where((lead > 0) & ~lean, np.minimum(scores, 1 - lead) * 0.99, scores)


def _on_word_edges(found: Candidates, words: Expanded) -> Flags:
    """`loxP` in `loxP2` is not, since digits end a word only to the search."""
    return np.asarray((words.gap[found.first] > 0) & (np.append(words.gap, 1)[found.stop] > 0))
