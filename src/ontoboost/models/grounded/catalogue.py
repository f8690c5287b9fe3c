"""An ontology made ready for indexing: its concepts, their names, and its families."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from ontoboost.columns.keys import Flags
from ontoboost.models.grounded.concepts import list_concepts, live_numbers
from ontoboost.models.grounded.index import Index, Listing, build_index
from ontoboost.models.grounded.names import EXACT, Name, describe_names, names_of
from ontoboost.models.grounded.rewrites import Wording, ontology_wording
from ontoboost.ontology import Ontology

# An id prefix and a namespace, such as ("GO", "cellular_component").
Family = tuple[str, str]


class Catalogue:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.numbers = live_numbers(ontology)
        self.concepts = list_concepts(ontology, self.numbers)
        self.families: dict[Family, set[str]] = defaultdict(set)
        for id in self.numbers:
            self.families[self.family(id)].add(id)

    def family(self, id: str) -> Family:
        return prefix_of(id), self.ontology[id].namespace

    def live(self, ids: Iterable[str]) -> set[str]:
        return {live for id in ids if (live := self.ontology.resolve(id))}

    def with_descendants(self, ids: set[str]) -> set[str]:
        """Of the same id prefixes. A newer term often lacks the namespace of its parents."""
        prefixes, below = set(map(prefix_of, ids)), self.concepts.below(self.flags(ids))
        return {id for id, n in self.numbers.items() if below[n] and prefix_of(id) in prefixes}

    def flags(self, ids: Iterable[str]) -> Flags:
        marked = np.zeros(len(self.numbers), bool)
        marked[[self.numbers[id] for id in ids]] = True
        return marked

    def listing(
        self, ids: Collection[str], remembered: Sequence[Name] = (), *, strict: bool = False
    ) -> Listing:
        """`strict` is for a few general classes taken out of a family. Alone, they would claim
        every short form and inexact one-word synonym, so they get neither."""
        wanted = {self.numbers[id] for id in ids}
        names = [name for name in self._names if name.concept in wanted]
        if strict:
            names = [name for name in names if name.kind <= EXACT or " " in name.text]
        return Listing([*names, *remembered], shorten=not strict)

    def index(self, *listings: Listing) -> Index:
        return build_index(listings, self._wording)

    @cached_property
    def _names(self) -> list[Name]:
        return list(names_of((number, self.ontology[id]) for id, number in self.numbers.items()))

    @cached_property
    def _wording(self) -> Wording:
        """From all families, since the names of one are built from those of another."""
        names, bags = describe_names(self._names)
        return ontology_wording(names, bags.roots())


def prefix_of(id: str) -> str:
    return id.rpartition(":")[0]
