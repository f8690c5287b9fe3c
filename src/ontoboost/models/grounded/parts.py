"""Dividing an ontology among the scorers of a model, and indexing the parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ontoboost.columns.keys import Flags, key_of
from ontoboost.formats.manifest import Strict
from ontoboost.models.grounded.catalogue import Catalogue, prefix_of
from ontoboost.models.grounded.concepts import Concepts
from ontoboost.models.grounded.index import Index, Listing
from ontoboost.models.grounded.model import Head
from ontoboost.models.grounded.names import REMEMBERED, Name
from ontoboost.models.grounded.tallies import Ledger, Tallies

# Concepts compete only within a part. A smaller family shares its part with the other small ones.
_OWN_PART = 1000


class Role(Strict):
    """`head` is the place of the part's head in the model, or None for the neutral scorer.

    `nests` reports a mention inside another of the part. The unused classes of the head `under`
    are not reported inside that head's mentions.
    """

    head: int | None = None
    under: int | None = None
    skips_articles: bool = False
    nests: bool = False


@dataclass(frozen=True)
class Part:
    """A listed concept that is not `reported` still keeps its words from other concepts."""

    role: Role
    listing: Listing
    reported: Flags
    tallies: Tallies = field(default_factory=Tallies.empty)


@dataclass(frozen=True)
class Tables:
    """The arrays of all parts. `reported` is by part and concept."""

    concepts: Concepts
    index: Index
    reported: Flags
    ledger: Ledger


@dataclass(frozen=True)
class Division:
    """`roles` has one for each part. The parts of one scorer are next to each other."""

    roles: list[Role]
    tables: Tables


def join_parts(catalogue: Catalogue, parts: Sequence[Part]) -> Division:
    index = catalogue.index(*(part.listing for part in parts))
    reported = np.array([part.reported for part in parts] or [catalogue.flags(())])
    ledger = Ledger.of([part.tallies for part in parts])
    return Division([p.role for p in parts], Tables(catalogue.concepts, index, reported, ledger))


def divide(catalogue: Catalogue, heads: Sequence[Head], *, whole: bool, foreign: bool) -> Division:
    """Each head takes the concepts that its corpus judged, and the new ones among them.

    In a `foreign` ontology, the neutral scorer takes what is left of a head's families, and the id
    prefixes that no head knows. With `whole` it takes everything else, unused classes too.
    """
    judged = [catalogue.live(head.memory.judged) for head in heads]
    claimed = set().union(*judged)
    parts, silenced = [], []
    taken: set[str] = set()
    for place, (head, own) in enumerate(zip(heads, judged, strict=True)):
        families = (members for members in catalogue.families.values() if _mostly(members, own))
        ids = own | (catalogue.with_descendants(set().union(*families)) - claimed)
        # Unresolved, since a class that is now merged into another must not silence that one.
        unused = ids.intersection(head.memory.unused)
        taken |= ids
        if ids - unused:
            role = Role(
                head=place,
                skips_articles=head.memory.skips_articles,
                nests=head.scorer.layout.nests,
            )
            parts.append(_trained_part(role, catalogue, head, ids, unused))
        if whole and unused:
            listing = catalogue.listing(unused, strict=True)
            silenced.append(Part(Role(under=place), listing, catalogue.flags(unused)))

    known = {prefix_of(id) for head in heads for id in head.memory.judged}
    near, far = [], []
    for (prefix, namespace), members in sorted(catalogue.families.items()):
        begun = any(_mostly(own, members) for own in judged if own)
        if prefix not in known and (whole or foreign):
            far.append(members - taken)
        elif prefix in known and (whole or (foreign and (begun or not claimed or not namespace))):
            near.append(members - taken)
    for groups, nests in ((near, False), (far, True)):
        for ids in _pooled(groups):
            parts.append(Part(Role(nests=nests), catalogue.listing(ids), catalogue.flags(ids)))
    return join_parts(catalogue, parts + silenced)


def _mostly(ids: set[str], among: set[str]) -> bool:
    return 2 * len(ids & among) >= len(ids)


def _pooled(groups: list[set[str]]) -> Iterator[set[str]]:
    yield from (ids for ids in groups if len(ids) >= _OWN_PART)
    if rest := set().union(*(ids for ids in groups if len(ids) < _OWN_PART)):
        yield rest


def _trained_part(
    role: Role, catalogue: Catalogue, head: Head, ids: set[str], unused: set[str]
) -> Part:
    resolve = catalogue.ontology.resolve
    remembered = [
        Name(text, catalogue.numbers[live], REMEMBERED)
        for id, texts in head.memory.mentions.items()
        if (live := resolve(id))
        for text in texts
    ]
    moved = {
        key_of(id): key_of(live) for id in head.memory.judged if (live := resolve(id) or id) != id
    }
    listing = catalogue.listing(ids, remembered)
    return Part(role, listing, catalogue.flags(ids - unused), head.tallies.moved(moved))
