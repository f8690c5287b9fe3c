"""The index of an ontology's parts, which one pass over a text searches together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ontoboost.columns.directory import Directory
from ontoboost.columns.keys import Keys, make_filter, may_hold, mix
from ontoboost.columns.tables import Strings
from ontoboost.models.grounded.entries import Entries, list_entries
from ontoboost.models.grounded.names import REMEMBERED, Name, Names, describe_names
from ontoboost.models.grounded.rewrites import Rewrites, Wording, list_rewrites, trained_wording
from ontoboost.models.grounded.tails import Tails, list_tails, single_words


class Listing(NamedTuple):
    """The names of one part. Concepts compete only within a part."""

    names: Sequence[Name]
    shorten: bool = True


@dataclass(frozen=True)
class Index:
    """`bags` finds entries, and `said` rewrites. `growing` is a filter of the bags that are part
    of some name.
    `vocabulary` has a key for each concept with each root of its names."""

    names: Names
    texts: Strings
    entries: Entries
    rewrites: Rewrites
    tails: Tails
    growing: Keys
    bags: Directory
    said: Directory
    vocabulary: Keys


def build_index(listings: Sequence[Listing], wording: Wording) -> Index:
    tables: list[Names] = []
    entries, bags_of_parts, vocabulary, trained, tails = [], [], [], [], []
    for part, (names, shorten) in enumerate(listings or [Listing(())]):
        table, bags = describe_names(names, part)
        found, partial = list_entries(table, bags, wording, shorten=shorten)
        entries.append(replace(found, name=found.name + sum(map(len, tables))))
        tables.append(table)
        bags_of_parts.append(partial)
        own = np.repeat(table.kind != REMEMBERED, table.size)
        vocabulary.append(mix(np.repeat(table.concept, table.size), bags.words.root)[own])
        trained.append(list(trained_wording(table, bags)))
        tails.append(single_words(names, table, bags))
    joined, growing = Entries.join(entries), make_filter(np.concatenate(bags_of_parts))
    joined = joined[np.argsort(joined.bag, kind="stable")]
    rewrites = list_rewrites(wording, trained)
    rewrites = rewrites[may_hold(growing, rewrites.meant)]
    return Index(
        names=Names.join(tables),
        texts=Strings.of(name.text for listing in listings for name in listing.names),
        entries=joined,
        rewrites=rewrites,
        tails=list_tails(tails),
        growing=growing,
        bags=Directory.of(joined.bag),
        said=Directory.of(rewrites.said),
        vocabulary=np.unique(np.concatenate(vocabulary)),
    )
