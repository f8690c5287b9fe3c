"""Entity profiles: what a source says of each concept, and the filter that chooses among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field

from ontoboost.document import Mention
from ontoboost.errors import OntoboostError
from ontoboost.formats.manifest import Strict
from ontoboost.ontology import Ontology, Synonym, Term

Texts = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]

# A profile is a `Term`. A source gives all of its own, anew for each call.
Profiles = Callable[[], Iterable[Term]]


class Filter(Strict):
    """`scopes` holds synonym scopes or types. `include` and `exclude` hold ids, with wildcards."""

    labels: bool = True
    scopes: Texts = Field(default=["EXACT"])
    include: Texts = Field(default=[])
    exclude: Texts = Field(default=[])
    branches: Texts = Field(default=[])

    def chooser(self, ontology: Ontology | None) -> Callable[[str], bool]:
        """Whether an id is wanted."""
        include, exclude = (
            re.compile("|".join(translate(p.replace("_", ":")) for p in patterns) or "(?!)", re.I)
            for patterns in (self.include or ["*"], self.exclude)
        )
        below = _descendants(self.branches, ontology) if self.branches else None

        def wanted(id: str) -> bool:
            plain = id.replace("_", ":")
            return bool(include.match(plain)) and not exclude.match(plain)

        return wanted if below is None else lambda id: id in below and wanted(id)

    def names(self, term: Term) -> list[str]:
        scopes = self._scopes
        synonyms = [s.text for s in term.synonyms if s.scope in scopes or s.type.upper() in scopes]
        return [text for text in (term.label * self.labels, *synonyms) if text.strip()]

    @cached_property
    def _scopes(self) -> set[str]:
        return {scope.upper() for scope in self.scopes}


def _descendants(branches: Sequence[str], ontology: Ontology | None) -> set[str]:
    if ontology is None:
        raise OntoboostError("A branch needs a hierarchy. Give an ontology as the source.")
    children = defaultdict(list)
    for term in ontology.values():
        for parent in term.parents:
            children[ontology.resolve(parent)].append(term.id)
    queue = []
    for branch in branches:
        if (id := ontology.resolve(branch)) is None:
            raise OntoboostError(f"The ontology has no live concept '{branch}'. Check the id.")
        queue.append(id)
    found: set[str] = set()
    for id in queue:
        if id not in found:
            found.add(id)
            queue += children[id]
    return found


def ontology_profiles(ontology: Ontology) -> Profiles:
    return lambda: (term for term in ontology.values() if not term.obsolete)


def corpus_profiles(mentions: Iterable[Mention], ontology: Ontology) -> Profiles:
    """A concept's commonest wording is its label, and the others are exact synonyms."""
    wordings: Mapping[str, Counter[str]] = defaultdict(Counter)
    for mention in mentions:
        if len(mention.spans) == 1 and not (term := ontology.term_for(mention.id)).obsolete:
            wordings[term.id][" ".join(mention.text.split())] += 1
    terms = []
    for id, counts in sorted(wordings.items()):
        label, *others = (text for text, _ in counts.most_common())
        synonyms = tuple(Synonym(text, "EXACT") for text in others)
        terms.append(replace(ontology.term_for(id), label=label, synonyms=synonyms))
    return lambda: terms


@dataclass(frozen=True)
class Source:
    """`ontology` gives a hierarchy, where there is one."""

    profiles: Profiles
    ontology: Ontology | None = None
