"""A test case: a function of a term's name, which chooses it or words it anew."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from ontoboost.document import Span
from ontoboost.ontology import Term

Kind = Literal["term", "variant", "negative"]
Item = TypeVar("Item")


class Neighbours:
    """The terms that are read together: all of an ontology, or a stretch of a very large table."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms = terms

    @cached_property
    def by_label(self) -> dict[str, Term]:
        return {term.label: term for term in self._terms}

    @cached_property
    def by_rest(self) -> dict[str, list[Term]]:
        """By a label without its first word."""
        found = defaultdict(list)
        for term in self._terms:
            found[term.label.partition(" ")[2]].append(term)
        return dict(found)


class Name(NamedTuple):
    """A label or a synonym of `term`."""

    text: str
    term: Term
    neighbours: Neighbours
    seed: int

    def pick(self, items: Sequence[Item]) -> Item:
        """The same for one name and one seed."""
        return random.Random(self.seed).choice(items)


@dataclass(frozen=True, slots=True)
class Wording:
    """`spans` are the mention's in `text`, if not all of it. `term` is the concept, if not the
    name's own. `others` may be found there too. `lead` is a sentence to go before."""

    text: str
    spans: tuple[Span, ...] = ()
    term: Term | None = None
    others: tuple[str, ...] = ()
    lead: str = ""


@dataclass(frozen=True)
class Case:
    """`make` takes a `Name`, and returns something false to pass it over.

    For the kind `term` it otherwise returns True. For a `variant`, which must be found as the
    name's concept, and a `negative`, which must not, it returns the new text; the same text
    passes the name over. `group` divides the names among categories, by an ending for the id.
    `needs` is a regular expression that a name must hold, which finds rare ones sooner.
    """

    id: str
    make: Callable[[Name], Wording | str | bool | None]
    kind: Kind = "variant"
    group: Callable[[str], int] | None = None
    needs: str = ""
