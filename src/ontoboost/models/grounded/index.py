"""The index of an ontology's parts, which one pass over a text searches together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontoboost.columns.keys import Array, Keys, make_filter, may_hold, mix
from ontoboost.columns.tables import Strings
from ontoboost.models.grounded.entries import Entries, list_entries
from ontoboost.models.grounded.names import REMEMBERED, SHARED, Bags, Name, Names, describe_names
from ontoboost.models.grounded.rewrites import Rewrites, Wording, list_rewrites, trained_wording
from ontoboost.models.grounded.words import CONTENT

SHORTEST_TAIL = 4


class Listing(NamedTuple):
    """The names of one part. Concepts compete only within a part."""

    names: Sequence[Name]
    shorten: bool = True


@dataclass(frozen=True)
class Tails:
    """The one-word training mentions, in lower case. A longer word may end in one."""

    words: Strings
    part: Array
    unit: Array

    @cached_property
    def rows(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for row in range(len(self.words)):
            found[self.words[row]].append(row)
        return dict(found)

    @cached_property
    def endings(self) -> frozenset[str]:
        return frozenset(word[-SHORTEST_TAIL:] for word in self.rows)


@dataclass(frozen=True)
class Index:
    """`entries` are sorted by bag. `growing` is a filter of the bags that are part of some name,
    `complete` of those of the entries, and `reworded` of those that a rewrite replaces.
    `vocabulary` has a key for each concept with each root of its names."""

    names: Names
    texts: Strings
    entries: Entries
    rewrites: Rewrites
    tails: Tails
    growing: Keys
    complete: Keys
    reworded: Keys
    vocabulary: Keys


def build_index(listings: Sequence[Listing], wording: Wording) -> Index:
    tables, entries, bags_of_parts, vocabulary, trained = [], [], [], [], []
    tails: dict[tuple[str, int], int] = {}
    for part, (names, shorten) in enumerate(listings or [Listing(())]):
        table, bags = describe_names(names, part)
        found, partial = list_entries(table, bags, wording, shorten=shorten)
        entries.append(replace(found, name=found.name + sum(map(len, tables))))
        tables.append(table)
        bags_of_parts.append(partial)
        own = np.repeat(table.kind != REMEMBERED, table.size)
        vocabulary.append(mix(np.repeat(table.concept, table.size), bags.words.root)[own])
        trained.append(list(trained_wording(table, bags)))
        for name in _single_words(names, table, bags):
            key = name.text.lower(), part
            tails[key] = name.unit if tails.get(key, name.unit) == name.unit else SHARED
    joined, growing = Entries.join(entries), make_filter(np.concatenate(bags_of_parts))
    rewrites = list_rewrites(wording, trained)
    rewrites = rewrites[may_hold(growing, rewrites.meant)]
    return Index(
        names=Names.join(tables),
        texts=Strings.of(name.text for listing in listings for name in listing.names),
        entries=joined[np.argsort(joined.bag, kind="stable")],
        rewrites=rewrites,
        tails=Tails(
            Strings.of(word for word, _ in tails),
            np.array([part for _, part in tails], np.int32),
            np.array(list(tails.values()), np.int32),
        ),
        growing=growing,
        complete=make_filter(np.unique(joined.bag)),
        reworded=make_filter(rewrites.said),
        vocabulary=np.unique(np.concatenate(vocabulary)),
    )


def _single_words(names: Sequence[Name], table: Names, bags: Bags) -> list[Name]:
    single = np.flatnonzero((table.kind == REMEMBERED) & (table.size == 1))
    words = bags.words[bags.bounds[single]]
    fit = single[(words.role == CONTENT) & (words.letters >= SHORTEST_TAIL)]
    return [names[row] for row in fit.tolist()]
