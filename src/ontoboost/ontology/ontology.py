"""An ontology as a mapping from id to term, with its hierarchy and similarities."""

import logging
from collections.abc import Iterable, Iterator, Mapping

from ontoboost.errors import FileError, some
from ontoboost.ontology.term import Term

WANG_DECAY = 0.65

log = logging.getLogger(__name__)


class Ontology(Mapping[str, Term]):
    """Terms by primary id, obsolete ones included. Terms that share an id are merged.

    The hierarchy's methods take any id: one that `resolve` can place stands for its live term,
    and any other is a root with no relatives.

    >>> cells = Ontology([Term("cell"), Term("neuron", parents=("cell",), alt_ids=("nerve",))])
    >>> cells.subsumers("nerve")
    {'neuron': 0, 'cell': 1}
    >>> cells.jaccard("neuron", "cell")
    0.5
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        self._terms: dict[str, Term] = {}
        for term in terms:
            known = self._terms.get(term.id)
            self._terms[term.id] = known.merge(term) if known else term
        self._primary = {alt: term.id for term in self._terms.values() for alt in term.alt_ids}
        self._subsumers: dict[tuple[str, bool], dict[str, int]] = {}

    def __getitem__(self, id: str) -> Term:
        return self._terms[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self._terms)

    def resolve(self, id: str) -> str | None:
        """The live term that `id` stands for, through `alt_id` and `replaced_by`.

        None if the id is unknown, or obsolete with no single replacement.
        """
        seen = set()
        while id not in seen:
            seen.add(id)
            term = self._terms.get(id)
            if term and not term.obsolete:
                return id
            id = term.replaced_by[0] if term and len(term.replaced_by) == 1 else self._alias(id)
        return None

    def knows(self, id: str) -> bool:
        """Whether `id` is a term, live or obsolete, or another id for one."""
        return id in self._terms or self._alias(id) in self._terms

    def _alias(self, id: str) -> str:
        """An `alt_id`'s term. CRAFT's `SO_EXT:0000006`, unless it is a term, is `SO:0000006`."""
        return self._primary.get(id) or (id if id in self._terms else id.replace("_EXT:", ":"))

    def term_for(self, id: str) -> Term:
        """The live term for `id`, else its obsolete term, else a bare one."""
        return self._terms.get(self.resolve(id) or self._alias(id)) or Term(id)

    def subsumers(self, id: str, *, genera: bool = False) -> Mapping[str, int]:
        """The concept and its `is_a` ancestors, each with its shortest distance.

        With `genera`, the genus of a logical definition counts as a parent too.
        """
        if (id, genera) not in self._subsumers:
            queue = [self.term_for(id)]
            distances = {queue[0].id: 0}
            for term in queue:
                for parent in map(self.term_for, term.parents + (term.genera if genera else ())):
                    if parent.id not in distances:
                        distances[parent.id] = distances[term.id] + 1
                        queue.append(parent)
            self._subsumers[id, genera] = distances
        return self._subsumers[id, genera]

    def depth(self, id: str) -> int:
        """The fewest `is_a` steps to a root. Under a cycle with no root, to the farthest term."""
        subsumers = self.subsumers(id)
        to_roots = (steps for top, steps in subsumers.items() if not self.term_for(top).parents)
        return min(to_roots, default=max(subsumers.values()))

    def jaccard(self, first: str, second: str) -> float:
        """The Jaccard index of two concepts' subsumers."""
        ours, theirs = self.subsumers(first).keys(), self.subsumers(second).keys()
        return len(ours & theirs) / len(ours | theirs)

    def wang(self, first: str, second: str) -> float:
        """Wang similarity, as the CRAFT shared task computes it."""
        sides = self.subsumers(first, genera=True), self.subsumers(second, genera=True)
        shared = total = 0.0
        for side, other in (sides, sides[::-1]):
            for ancestor, distance in side.items():
                total += WANG_DECAY**distance
                shared += WANG_DECAY**distance * (ancestor in other)
        return shared / total

    def subset(self, ids: Iterable[str]) -> "Ontology":
        """The part that describes `ids`: their terms and all that those terms lead to."""
        kept: set[str] = set()
        queue = list(ids)
        for id in queue:
            if id not in kept:
                kept.add(id)
                term = self._terms.get(id) or Term(id)
                queue += (self._alias(id), *term.parents, *term.genera, *term.replaced_by)
        return Ontology(self._terms[id] for id in sorted(kept) if id in self._terms)

    def check_ids(self, ids: Iterable[str], source: object, *, partial: bool = False) -> None:
        """Report the ids of `source` that are unknown, and refuse it if most of them are.

        Where the ontology is meant to cover only a part of `source`, one known id is enough.
        """
        distinct = set(ids)
        unknown = sorted(id for id in distinct if not self.knows(id))
        if unknown:
            cause = (
                f"the ontology lacks {len(unknown)} of its {len(distinct)} ids ({some(unknown)})."
            )
            if len(unknown) > (len(distinct) - 1 if partial else len(distinct) / 2):
                raise FileError(source, f"{cause} Give the ontology they come from (--ontology).")
            log.warning("%s: %s", source, cause)
