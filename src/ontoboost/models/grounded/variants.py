"""Rewordings of a name that leave no doubt, however seldom a corpus has shown them."""

import numpy as np

from ontoboost.columns.keys import Flags, among, key_of
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import SAME_LEMMAS, Candidates
from ontoboost.models.grounded.features import Columns
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.morphology import ADJECTIVE, ADVERB, GERUND
from ontoboost.models.grounded.names import EXACT, cycle_keys
from ontoboost.models.grounded.words import PARAGRAPH, PREFIX

_OF = key_of("of")
_READ = (
    "prepositions",
    "short_form",
    "size",
    "skipped_auxiliaries",
    "skipped_commas",
    "skipped_conjunctions",
)


def sure_variants(found: Candidates, words: Expanded, index: Index, columns: Columns) -> Flags:
    """Of a label or an exact synonym.

    For `regulation of cell growth` they are `cell growth regulation`, `regulating cell growth`,
    `regulation of cellular growth`, `regulation of normal cell growth`, and a known wording put in
    for its later words. So is a long name with its own abbreviation.
    """
    rows = np.flatnonzero(
        (columns["name_size"] > 2) & (columns["kind"] <= EXACT) & (found.edits < 2)
    )
    own, of = found[rows], {name: columns[name][rows] for name in _READ}
    names, last = index.names[own.name], own.stop - 1
    owners, places = own.words()
    kept = words.content[places]
    ring = cycle_keys(words.root[places[kept]], owners[kept], len(own)) == names.cycle
    whole, same_words = ring & (own.edits == 0), own.likeness >= SAME_LEMMAS

    # The head is the first word, or the second after `negative`, `negatively` or `down`.
    loose = words.role[own.first] == PREFIX
    led = loose | among(words.ending[own.first], (ADJECTIVE, ADVERB))
    head = np.maximum(np.minimum(own.first + led, last - 1), own.first)
    after = np.minimum(head + 1, last)
    heads = (words.root[head] == names.head) | (loose & (of["prepositions"] > 0))
    closed = loose & (own.total(words.content) > names.size)  # `down regulation` as one word
    turned = whole & same_words & (of["prepositions"] == 0) & (words.root[last] == names.head)
    gerund = whole & heads & (words.ending[head] == GERUND) & words.content[after]
    inserted = (ring & same_words | closed) & (own.gap == head + 1) & (own.resume == head + 3)
    inserted &= of["skipped_commas"] + of["skipped_conjunctions"] + of["skipped_auxiliaries"] == 0
    reworded = (own.edit >= 0) & (own.edited > after)
    linked = (
        heads
        & (words.folded[after] == _OF)
        & (whole | closed & (own.edits == 0) | inserted | reworded)
    )
    phrase = ~names.compound & (of["size"] > 2) & (turned | gerund | linked)

    sure = np.zeros(len(found), bool)
    sure[rows] = phrase | (of["short_form"] & (names.size > 3))
    return sure


def stands_alone(found: Candidates, words: Expanded) -> Flags:
    """As a heading does. What training saw of these words in sentences does not speak for it."""
    parted = np.append(words.gap & PARAGRAPH > 0, True)
    return np.asarray(parted[found.first] & parted[found.stop])
