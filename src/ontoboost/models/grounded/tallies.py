"""How often candidates like this one were right in training: the same words, concept, neighbour.

In training, a candidate's own unit of text (its article, as a rule) is left out of its tallies.
Otherwise the scorer would learn to trust them blindly.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoboost.columns.directory import Directory
from ontoboost.columns.keys import Array, Floats, Keys, groups, key_of, look_up, mix
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import SAME_ORDER, Candidates
from ontoboost.models.grounded.concepts import Concepts
from ontoboost.models.grounded.features import Columns, gap_kinds
from ontoboost.models.grounded.index import Index

# Those that start with "concept" add the concept's key, so that they can follow it to a new id.
TRAITS = (
    "concept_form",
    "concept_lemmas",
    "concept_roots",
    "concept",
    "concept_before",
    "concept_after",
    "words",
    "words_before",
    "words_after",
    "before",
    "after",
    "first",
    "last",
    "rewrite",
    "rewritten_word",
    "omitted",
    "omitted_with_last",
    "pause",
    "resume",
    "parent",
)
# The feature of a trait that training never had.
UNSEEN_ODDS = -1.0
_SALTS = np.array([key_of(trait) for trait in TRAITS], np.uint64)
_OF_CONCEPT = np.array([trait.startswith("concept") for trait in TRAITS])


@dataclass(frozen=True)
class Tallies(Table):
    """Sorted by `key`. `counts` holds the right candidates and all. `concept` is the key that
    is part of `key`, or 0."""

    key: Keys
    concept: Keys
    counts: Floats

    @classmethod
    def empty(cls) -> "Tallies":
        return cls(np.zeros(0, np.uint64), np.zeros(0, np.uint64), np.zeros((0, 2), np.float32))

    def moved(self, successors: Mapping[int, int]) -> "Tallies":
        """For another release, in which some concepts' keys have these successors."""
        old = np.array(sorted(successors), np.uint64)
        new = np.array([successors[key] for key in sorted(successors)], np.uint64)
        shift = look_up(old, new - old, self.concept)
        key, examples, group = np.unique(self.key + shift, return_index=True, return_inverse=True)
        return Tallies(key, (self.concept + shift)[examples], _sums(group, self.counts))


@dataclass(frozen=True)
class Ledger:
    """The tallies of all parts, with a part's number added to its keys. The last counts are 0."""

    directory: Directory
    counts: Floats

    @classmethod
    def of(cls, parts: Sequence[Tallies]) -> "Ledger":
        moved = (replace(part, key=part.key + np.uint64(n)) for n, part in enumerate(parts))
        joined = Tallies.join([Tallies.empty(), *moved])
        keys, rows = np.unique(joined.key, return_index=True)
        return cls(Directory.of(keys), np.pad(joined.counts[rows], ((0, 1), (0, 0))))

    def look_up(self, traits: Keys, parts: Array) -> Floats:
        places = self.directory.places((traits + parts.astype(np.uint64)[:, None]).ravel())
        return self.counts.take(places, axis=0).reshape(*traits.shape, 2)


def trait_keys(found: Candidates, words: Expanded, index: Index, concepts: Concepts) -> Keys:
    """By candidate and trait."""
    kinds, last, gapped = gap_kinds(words), found.stop - 1, found.gap > 0
    how = mix(gapped, found.cut)
    lemmas = mix(found.total(words.lemma * words.content), how)
    before = mix(
        np.where(kinds[found.first] < 5, words.folded[found.first - 1], 0), kinds[found.first]
    )
    following = words.folded[found.stop % len(words)]
    after = mix(np.where(kinds[found.stop] < 5, following, 0), kinds[found.stop])
    rewrite = np.minimum(found.edit, 0).astype(np.uint64)
    rows = found.edit[found.edit >= 0]
    rewrite[found.edit >= 0] = mix(index.rewrites.said[rows], index.rewrites.meant[rows])
    omitted = np.add(*index.entries.omitted.take(found.entry, 0).T)
    loose = mix((found.edits > gapped) | found.established)
    keys = np.stack(
        [
            mix(found.total(words.form), how),
            mix(lemmas, found.likeness >= SAME_ORDER),
            mix(found.total(words.root * words.content), found.cut > 0),
            loose,
            before,
            after,
            mix(found.total(words.folded), how),
            mix(lemmas, before),
            mix(lemmas, after),
            mix(before, loose),
            mix(after, loose),
            mix(words.folded[found.first], loose, found.first == last),
            mix(words.folded[last], loose, found.first == last),
            mix(rewrite, omitted > 0, found.first == last),
            mix(rewrite, words.folded[found.edited] * (found.edit >= 0)),
            mix(omitted, found.established, found.first == last),
            mix(omitted, words.root[last]) * (omitted > 0),
            mix(words.folded[found.gap - 1], words.folded[found.gap], kinds[found.gap]) * gapped,
            mix(words.folded[found.resume], kinds[found.resume]) * gapped,
            mix(concepts.parent_keys[found.concept], loose),
        ],
        axis=1,
    )
    return np.asarray(keys + _SALTS + concepts.keys[found.concept, None] * _OF_CONCEPT)


def count_tallies(
    traits: Keys, concepts: Keys, units: Array, right: Array
) -> tuple[Tallies, Floats]:
    """The tallies, and each candidate's counts without its own unit.

    A unit that repeats a trait n times weighs the square root of n. A trait that one unit alone
    has, and has wrong, counts as unseen: most are such, and they say little.
    """
    parts, others = [], np.zeros((*traits.shape, 2), np.float32)
    for column, of_concept in enumerate(_OF_CONCEPT):
        key, examples, group = np.unique(traits[:, column], return_index=True, return_inverse=True)
        local = groups(mix(group, units))
        size = np.bincount(local)[local]
        own = np.stack([right / size**0.5, 1 / size**0.5, 1 / size], axis=1)
        totals = _sums(group, own)
        rest = totals[group] - _sums(local, own)[local]
        others[:, column] = np.maximum(rest[:, :2], 0) * _telling(rest)[:, None]
        table = Tallies(key, concepts[examples] * of_concept, totals[:, :2].astype(np.float32))
        parts.append(table[_telling(totals)])
    tallies = Tallies.join(parts)
    return tallies[np.argsort(tallies.key)], others


def _telling(counts: Array) -> Array:
    return np.asarray((counts[:, 0] > 1e-3) | (counts[:, 2] > 1.5))


def _sums(group: Array, rows: Array) -> Array:
    return np.stack([np.bincount(group, column) for column in rows.T], axis=1).astype(rows.dtype)


def is_new(counts: Floats, trait: str = "concept_lemmas") -> Array:
    """Whether training has nothing to say of these words as a name of this concept."""
    return np.asarray(counts[:, TRAITS.index(trait), 1] == 0)


def tally_features(counts: Floats) -> Columns:
    """Rounded, and for large counts coarsely: what is left out must not show in the remainder."""
    right, seen = np.ascontiguousarray(counts.transpose(2, 1, 0))
    odds = np.round(np.log((right + 0.1) / (np.maximum(seen - right, 0) + 0.3)) * 2) / 2
    sizes, columns = np.round(np.log2(right + 1)), {}
    for place, trait in enumerate(TRAITS):
        columns[f"{trait}_odds"] = odds[place]
        if place < 7 or trait in ("rewrite", "omitted"):
            columns[f"{trait}_right"] = sizes[place]
    return columns
