"""What an id becomes in a newer release, and in a slim of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from ontoboost.errors import OntoboostError
from ontoboost.ontology.ontology import Ontology
from ontoboost.ontology.term import Term


@dataclass(frozen=True)
class Move:
    """`suggestions` are what the ontology offers for a flagged id. None of them is chosen."""

    terms: tuple[Term, ...]
    change: str
    suggestions: tuple[str, ...] = ()

    @property
    def flagged(self) -> bool:
        return self.change.startswith("flagged")


class Migration:
    def __init__(
        self, ontology: Ontology, slim: Iterable[str] | None = None, name: str = ""
    ) -> None:
        self._ontology = ontology
        self._prefixes = {id.rpartition(":")[0] for id in ontology}
        self._slim = {live for id in slim or () if (live := ontology.resolve(id))}
        if slim is not None and not self._slim:
            subsets = sorted({subset for term in ontology.values() for subset in term.subsets})
            raise OntoboostError(
                f"The slim '{name}' has no term of the ontology. Give a file, or one of the "
                f"ontology's subsets: {', '.join(subsets) or 'it has none'}."
            )
        self.move = cache(self._move)

    def _move(self, id: str) -> Move:
        ontology = self._ontology
        if (live := ontology.resolve(id)) is None:
            if not ontology.knows(id):
                ours = id.rpartition(":")[0] in self._prefixes
                return Move((Term(id),), "flagged: unknown" if ours else "of another ontology")
            return Move((Term(id),), "flagged: obsolete", self._suggestions(id))
        if self._slim and live not in self._slim:
            above = self._above(live) & self._slim
            nearest = above - {
                top for own in above for top in self._above(own) if own not in self._above(top)
            }
            if not nearest:
                return Move((ontology[live],), "flagged: outside the slim")
            return Move(tuple(ontology[top] for top in sorted(nearest)), "rolled up")
        change = "unchanged" if live == id else "replaced" if id in ontology else "merged"
        return Move((ontology[live],), change)

    def _suggestions(self, id: str) -> tuple[str, ...]:
        """The live terms that its replacements and `consider` lead to."""
        queue, found = [id], []
        for own in queue:
            term = self._ontology.term_for(own)
            if not term.obsolete:
                found.append(term.id)
            queue += [other for other in term.replaced_by + term.consider if other not in queue]
        return tuple(dict.fromkeys(found))

    def _above(self, id: str) -> set[str]:
        """By `is_a` and `part_of`, as GO maps to its slims."""
        queue, found = [id], set[str]()
        for own in queue:
            term = self._ontology.term_for(own)
            new = {self._ontology.term_for(up).id for up in term.parents + term.wholes} - found
            found |= new
            queue += new
        return found - {id}
