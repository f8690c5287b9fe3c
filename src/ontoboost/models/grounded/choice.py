"""Choosing mentions among scored candidates that overlap."""

import numpy as np

from ontoboost.columns.keys import Flags, Floats, Ints, among, group_sums, groups, maxima
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import SAME_FORM, SAME_LEMMAS, SAME_ORDER, Candidates
from ontoboost.models.grounded.features import Columns
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.morphology import ACTION, GERUND
from ontoboost.models.grounded.names import EXACT, RELATED
from ontoboost.models.grounded.support import find_overlaps
from ontoboost.models.grounded.words import MIXED

EVEN, FAIR = 0.5, 0.35


def choose(found: Candidates, words: Expanded, scores: Floats, nests: Flags) -> Ints:
    """The rows to report. Adding rows with scores under a half removes none.

    The same words get one concept, and a concept gets one of its overlapping spans. The two sides
    of a coordination share words freely. Other overlaps are kept if each is more likely right than
    wrong, but unless its corpus `nests`, the outer of two such mentions stands alone.
    """
    pairs = find_overlaps(found, words)
    gapped = (found.gap[pairs.one] > 0) | (found.gap[pairs.other] > 0)
    coordinated = gapped & ~pairs.inside & ~pairs.around
    clashing = (
        found.concept[pairs.one] == found.concept[pairs.other]
    ) | pairs.inside & pairs.around
    outer = pairs.inside & ~pairs.around & ~clashing & (scores[pairs.other] >= EVEN)
    inner = np.zeros(len(found), bool)
    inner[pairs.one[outer & ~nests[pairs.one]]] = True
    pairs = pairs[clashing | (~coordinated & (scores[pairs.one] < EVEN))]
    rivals: dict[int, list[int]] = {}
    for one, other in zip(pairs.one.tolist(), pairs.other.tolist(), strict=True):
        rivals.setdefault(one, []).append(other)
    order = np.lexsort((found.edits, found.first - found.stop, -scores))
    taken: set[int] = set()
    for row in order[~inner[order]].tolist():
        if taken.isdisjoint(rivals.get(row, ())):
            taken.add(row)
    return np.array(sorted(taken), np.int64)


def least_scores(
    found: Candidates, words: Expanded, index: Index, columns: Columns, sure: Flags
) -> Floats:
    """What a candidate is worth on the ontology's word alone, whatever a scorer makes of it.

    A label, an exact synonym or a long one as written, perhaps in an ellipsis, has even odds, and
    so has a `sure` variant. Another plain variant of a label or an exact synonym is just worth
    reporting.
    """
    names = index.names[found.name]
    single = names.size == 1
    edges = _on_word_edges(found, words)
    whole = (found.edits == columns["ellipsis"]) & (names.letters > 2) & edges
    as_written = found.likeness >= np.where(single & (names.shape >= MIXED), SAME_FORM, SAME_ORDER)
    inverted = (columns["prepositions"] > 0) == names.compound
    is_thing = ~among(names.ending, (ACTION, GERUND))
    derived = columns["act_for_act"] | (columns["as_adjective"] & is_thing)
    variant = (inverted & (found.likeness == SAME_LEMMAS) & ~single) | (
        derived & (names.shape < MIXED)
    )
    exact, long = names.kind <= EXACT, (names.kind <= RELATED) & (names.size > 2)
    written, place = whole & (exact | long) & as_written, groups(found.place)
    cases = [written, sure & edges & (group_sums(place, written) == 0), whole & exact & variant]
    return np.select(cases, [EVEN, EVEN, FAIR], 0).astype(np.float32)


def trust(found: Candidates, scores: Floats, floors: Floats) -> Floats:
    """Raise the best candidate for some words to its floor, unless another name is written there
    and is likelier. A looser match of those words then ranks below it."""
    place = groups(found.place)
    written = (found.edits <= (found.gap > 0)) & (found.likeness >= SAME_ORDER)
    top = (floors > 0) & (floors == maxima(place, floors, len(found))[place])
    rivals = top | (written & (scores >= EVEN))
    raised = top & (scores >= maxima(place, scores * rivals, len(found))[place])
    scores = np.where(raised, np.maximum(scores, floors), scores)
    lead = maxima(place, scores * (raised & (floors >= EVEN)), len(found))[place]
    return np.where((lead > 0) & ~written & ~raised, np.minimum(scores, 1 - lead) * 0.99, scores)


def _on_word_edges(found: Candidates, words: Expanded) -> Flags:
    """`loxP` in `loxP2` is not, since digits end a word only to the search."""
    apart = np.append(words.gap > 0, True)
    return np.asarray(apart[found.first] & apart[found.stop])
