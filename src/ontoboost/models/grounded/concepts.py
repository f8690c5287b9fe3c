"""An ontology's live concepts as arrays: what tagging needs of it, without the ontology."""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Array, Flags, Ints, Keys, keys_of, ranges
from ontoboost.columns.tables import Strings, Table
from ontoboost.errors import OntoboostError
from ontoboost.ontology import Ontology

# Ancestors further up are shared by most of an ontology, and support nothing in particular.
MAX_STEPS = 3


@dataclass(frozen=True)
class Kinship(Table):
    """Each concept with its `is_a` ancestors up to `MAX_STEPS` away, sorted by concept."""

    concept: Array
    ancestor: Array
    steps: Array

    def of(self, concepts: Array) -> tuple[Ints, Ints]:
        """Pairs of a place in `concepts` and a row of that concept."""
        wanted = concepts.astype(self.concept.dtype)
        return ranges(self.concept.searchsorted(wanted), self.concept.searchsorted(wanted, "right"))


@dataclass(frozen=True)
class Concepts:
    """A concept's number is its place here. `aliases` are the keys of every id that resolves.
    `parent_keys` has the largest key among each one's parents, or 0."""

    ids: Strings
    labels: Strings
    keys: Keys
    kinship: Kinship
    children: Array
    parent_keys: Keys
    aliases: Keys
    alias_concepts: Array

    def within(self, branch: str) -> Flags:
        """The concepts at or below this id."""
        inside = np.zeros(len(self.ids), bool)
        inside[self.alias_concepts[self.aliases == keys_of([branch])]] = True
        if not inside.any():
            raise OntoboostError(f"The ontology has no live concept '{branch}'. Check the id.")
        return self.below(inside)

    def below(self, tops: Flags) -> Flags:
        inside = tops.copy()
        while (new := inside[self.kinship.ancestor] & ~inside[self.kinship.concept]).any():
            inside[self.kinship.concept[new]] = True
        return inside


def live_numbers(ontology: Ontology) -> dict[str, int]:
    """The number of each live concept, for `list_concepts`."""
    return {id: n for n, id in enumerate(sorted(t.id for t in ontology.values() if not t.obsolete))}


def list_concepts(ontology: Ontology, numbers: dict[str, int]) -> Concepts:
    ids = [*ontology, *(alt for term in ontology.values() for alt in term.alt_ids)]
    aliases = {id: numbers[live] for id in ids if (live := ontology.resolve(id))}
    edges = [
        (number, aliases[parent])
        for id, number in numbers.items()
        for parent in ontology[id].parents
        if parent in aliases
    ]
    child, parent = np.array(edges, np.int32).reshape(-1, 2).T
    parents = reached = found = Kinship(child, parent, np.ones(len(edges), np.int8))
    for _ in range(MAX_STEPS - 1):
        owners, rows = parents.of(reached.ancestor)
        steps = reached.steps[owners] + 1
        reached = _distinct(Kinship(reached.concept[owners], parent[rows], steps))
        found = Kinship.join([found, reached])
    keys, parent_keys = keys_of(numbers), np.zeros(len(numbers), np.uint64)
    np.maximum.at(parent_keys, child[child != parent], keys[parent[child != parent]])
    return Concepts(
        ids=Strings.of(numbers),
        labels=Strings.of(ontology[id].label for id in numbers),
        keys=keys,
        parent_keys=parent_keys,
        kinship=_distinct(found),
        children=np.bincount(parent, minlength=len(numbers)).astype(np.int32),
        aliases=keys_of(aliases),
        alias_concepts=np.fromiter(aliases.values(), np.int32),
    )


def _distinct(pairs: Kinship) -> Kinship:
    pairs = pairs[pairs.concept != pairs.ancestor]
    keys = pairs.concept.astype(np.int64) << 32 | pairs.ancestor
    return pairs[np.unique(keys, return_index=True)[1]]
