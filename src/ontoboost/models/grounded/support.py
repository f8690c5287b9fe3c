"""What the other candidates say of each one: its rivals, its repeats and its relatives."""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import (
    Flags,
    Floats,
    Ints,
    Keys,
    distinct,
    group_sums,
    groups,
    holds,
    maxima,
    mix,
    ranges,
)
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import Candidates
from ontoboost.models.grounded.concepts import Concepts
from ontoboost.models.grounded.features import Columns, repeat_groups


@dataclass(frozen=True)
class Overlaps(Table):
    """Each pair of candidates that share a content word, both ways round.

    `inside` is true where `one` has no word that `other` lacks, and `around` the other way.
    """

    one: Ints
    other: Ints
    inside: Flags
    around: Flags


def find_overlaps(found: Candidates, words: Expanded) -> Overlaps:
    owners, places = found.words()
    own = words.content[places]
    bits = np.zeros(len(found), np.uint64)
    np.add.at(
        bits, owners, own.astype(np.uint64) << (places - found.first[owners]).astype(np.uint64)
    )
    following = (found.line + found.first).searchsorted(found.line + found.stop)
    early, late = ranges(np.arange(len(found)) + 1, following)
    shared = (bits[early] >> (found.first[late] - found.first[early]).astype(np.uint64)) & bits[
        late
    ]
    early, late, count = early[shared > 0], late[shared > 0], np.bitwise_count(shared[shared > 0])
    within = [count == np.bitwise_count(bits[side]) for side in (early, late)]
    return Overlaps.join([Overlaps(early, late, *within), Overlaps(late, early, *within[::-1])])


def support_features(
    found: Candidates, words: Expanded, concepts: Concepts, chance: Floats
) -> Columns:
    """`chance` is the sieve's probability for each candidate."""
    pairs = find_overlaps(found, words)
    mine, theirs = found.concept[pairs.one], found.concept[pairs.other]
    same_concept, lineage = mine == theirs, _lineage(concepts, found.concept)
    is_below, is_above = holds(lineage, mix(mine, theirs)), holds(lineage, mix(theirs, mine))
    gapped = found.gap[pairs.other] > 0

    def best(chosen: Flags) -> Floats:
        return maxima(pairs.one[chosen], chance[pairs.other[chosen]], len(found))

    crossing = ~pairs.inside & ~pairs.around
    columns: Columns = {
        "chance": chance,
        "best_here": best(pairs.inside & pairs.around),
        "best_longer": best(pairs.inside & ~pairs.around & ~gapped),
        "best_longer_gapped": best(pairs.inside & ~pairs.around & gapped),
        "best_shorter": best(pairs.around & ~pairs.inside),
        "best_crossing": best(crossing & ~gapped),
        "best_crossing_gapped": best(crossing & gapped),
        "best_shorter_ancestor": best(pairs.around & is_below),
        "best_longer_descendant": best(pairs.inside & is_above),
        "best_here_descendant": best(pairs.inside & pairs.around & is_above),
        "same_longer": best(same_concept & pairs.inside),
        "same_other": best(same_concept & ~pairs.inside),
    }
    covered = np.maximum(columns["best_longer"], columns["best_longer_gapped"])
    columns["lead_here"] = chance - columns["best_here"]
    columns["lead_longer"] = chance - covered

    belief = chance * (1 - covered)
    concept, wording = repeat_groups(found, words)
    elsewhere = group_sums(concept, belief**2) - group_sums(wording, belief**2)
    columns["wording_mean"] = group_sums(wording, chance) / np.bincount(wording)[wording]
    columns["concept_elsewhere"] = np.round(elsewhere, 3)
    columns |= _relatives(found, concepts, belief)
    for name in ("concept_elsewhere", "ancestors", "descendants"):
        here = pairs.inside & pairs.around
        rival = maxima(pairs.one[here], columns[name][pairs.other[here]], len(found))
        columns[f"{name}_of_rival"] = rival
    return columns


def _lineage(concepts: Concepts, present: Ints) -> Keys:
    """A sorted key for each of these concepts with each of its near ancestors."""
    _, rows = concepts.kinship.of(present[distinct(present)[0]])
    return np.sort(mix(concepts.kinship.concept[rows], concepts.kinship.ancestor[rows]))


def _relatives(found: Candidates, concepts: Concepts, belief: Floats) -> Columns:
    """As in Ontology Boosting, a relative's belief is divided by its distance."""
    present, concept = np.unique(found.lane << 32 | found.concept, return_inverse=True)
    strength = maxima(concept, belief, len(present))
    owners, rows = concepts.kinship.of(present & 0xFFFFFFFF)
    ancestor, steps = concepts.kinship.ancestor[rows], concepts.kinship.steps[rows]
    breadth = np.sqrt(concepts.children[ancestor])
    ancestor = present[owners] >> 32 << 32 | ancestor
    places = np.minimum(present.searchsorted(ancestor), len(present) - 1)
    weight = (present[places] == ancestor) / steps
    family = group_sums(groups(ancestor), strength[owners] / steps) - strength[owners] / steps
    return {
        "ancestors": np.bincount(owners, strength[places] * weight, len(present))[concept],
        "descendants": np.bincount(places, strength[owners] * weight, len(present))[concept],
        "cousins": maxima(owners, np.round(family / steps / breadth, 3), len(present))[concept],
    }
