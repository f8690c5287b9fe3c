"""The entries of one part of an ontology: each name under its bag of roots, whole and shortened."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Flags,
    Ints,
    Keys,
    firsts,
    group_sums,
    groups,
    look_up,
    mix,
    ranges,
    running,
)
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.names import BROAD, EXACT, MAX_WORDS, REMEMBERED, Bags, Names
from ontoboost.models.grounded.rewrites import Wording

# A longer name is found only whole and in its own order.
MAX_SHUFFLED = 8
MAX_SHORTENED = 6
# Of the concepts that share a shortened name, the likeliest few are kept.
MAX_RIVALS = 3
_COMMON_ROOTS = 30

# Sorted keys, and how many names hold each.
_Usage = tuple[Keys, Array]


@dataclass(frozen=True)
class Entries(Table):
    """A name without its `omitted` roots (0 for none), whose other roots make `bag`.

    `place` is that of the first omitted root: 0 at the start, 1 inside, 2 at the end. `optional`
    is how freely the ontology's synonyms omit them. `rivals` counts the concepts with this bag.
    `uses` counts the names that hold all of this name, and `implied` is their share of those that
    hold the bag: most names with `expression` have `gene expression`. The first omitted root is
    the rarer, and `breadth` is the share of names that have it.

    A `likely` entry is a candidate wherever it is written. A `head` is a compound without its
    first word, where the ontology seldom has the rest alone: `fork` for `replication fork`.
    """

    bag: Keys
    name: Array
    lemmas: Keys
    omitted: Keys
    place: Array
    optional: Array
    rivals: Array
    uses: Array
    implied: Array
    breadth: Array
    likely: Flags
    head: Flags


def list_entries(
    table: Names, bags: Bags, wording: Wording, *, shorten: bool
) -> tuple[Entries, Keys]:
    """The entries, and each bag that is part of some name."""
    usable = np.flatnonzero((table.size > 0) & (table.size <= MAX_WORDS))
    remembered = table.kind[usable] == REMEMBERED
    usage = np.unique(_parts_of_names(table, bags, usable[~remembered]), return_counts=True)
    whole = _without(table, bags, usable, np.zeros((len(usable), 0), np.int64), wording, usage)
    found = [replace(whole, rivals=_rivals(whole, table))]
    if shorten:
        own = np.repeat(table.kind != REMEMBERED, table.size)
        roots, counts = np.unique(bags.words.root[own], return_counts=True)
        common = roots[np.argsort(-counts, kind="stable")[:_COMMON_ROOTS]]
        shortened = _worthwhile(_shortened(table, bags, common, wording, usage), whole, table)
        found.append(_rarer_first(shortened, (roots, counts), len(table)))
    growing = np.append(usage[0], _parts_of_names(table, bags, usable[remembered]))
    return Entries.join(found), growing


def _without(
    table: Names, bags: Bags, names: Ints, places: Ints, wording: Wording, usage: _Usage
) -> Entries:
    """Entries for `names`, each without the words in its row of `places`."""
    words, first = bags.words, bags.bounds[names]
    gone = first[:, None] + places
    sums = running(words.root)
    omitted = np.zeros((len(names), 2), np.uint64)
    omitted[:, : places.shape[1]] = words.root[gone]
    distinct, which = np.unique(omitted, return_inverse=True)
    shares = np.array([wording.omitted.get(root, 1) for root in distinct.tolist()], np.float32)
    full = sums[bags.bounds[names + 1]] - sums[first]
    bag, uses = full - omitted.sum(axis=1), look_up(*usage, full).astype(np.float32)
    last = (places == table.size[names, None] - 1).any(axis=1)
    return Entries(
        bag=bag,
        name=names.astype(np.int32),
        lemmas=table.lemmas[names] - words.lemma[gone].sum(axis=1),
        omitted=omitted,
        place=np.where(last, 2, (places > 0).all(axis=1)).astype(np.int8),
        optional=shares[which].reshape(-1, 2).prod(axis=1),
        rivals=np.zeros(len(names), np.int32),
        uses=uses,
        implied=(uses / (look_up(*usage, bag) + 1)).astype(np.float32),
        breadth=np.zeros(len(names), np.float32),
        likely=np.ones(len(names), bool),
        head=np.zeros(len(names), bool),
    )


def _shortened(table: Names, bags: Bags, common: Keys, wording: Wording, usage: _Usage) -> Entries:
    """Each name without any one word, or without two that are common in the ontology."""
    parts = []
    for size in range(2, MAX_SHORTENED + 1):
        names = np.flatnonzero((table.size == size) & (table.kind < BROAD))
        is_common = np.isin(bags.words.root[bags.bounds[names, None] + np.arange(size)], common)
        for count in range(1, min(size, 3)):
            options = np.array(list(combinations(range(size), count)))
            rows, chosen = np.nonzero(is_common[:, options].all(axis=2) | (count == 1))
            parts.append(_without(table, bags, names[rows], options[chosen], wording, usage))
    found = Entries.join(parts)
    found = replace(found, rivals=_rivals(found, table))
    found = found[
        np.lexsort((table.kind[found.name], -found.optional - found.implied / 4, found.bag))
    ]
    found = found[np.sort(np.unique(mix(found.bag, table.concept[found.name]), True)[1])]
    places = np.arange(len(found))
    rank = places - np.maximum.accumulate(places * firsts(found.bag))
    return found[rank < MAX_RIVALS]


def _worthwhile(found: Entries, whole: Entries, table: Names) -> Entries:
    """Without those that are next to never right, which would be most of a text's candidates."""
    omitted, names = (found.omitted > 0).sum(axis=1), table[found.name]
    left = names.size - omitted
    suggested = (found.optional > 0.02) | (found.implied > 0.3) | (found.rivals <= 2 * MAX_RIVALS)
    alone = (omitted == 1) & (found.optional > 0.1) & (found.implied > 0.3)
    likely = np.where(left > 1, suggested & (found.implied > 0.15), alone)
    head = (names.kind <= EXACT) & names.compound & (found.place == 0) & (omitted == 1)
    head &= (found.implied >= 0.7) & ~np.isin(found.bag, whole.bag[table.kind[whole.name] <= EXACT])
    return replace(found, likely=likely, head=head)[likely | head]


def _rarer_first(found: Entries, roots: _Usage, names: int) -> Entries:
    counts = look_up(*roots, found.omitted.ravel()).reshape(-1, 2)
    second = (found.omitted[:, 1] > 0) & (counts[:, 1] < counts[:, 0])
    return replace(
        found,
        omitted=np.where(second[:, None], found.omitted[:, ::-1], found.omitted),
        breadth=(np.where(second, counts[:, 1], counts[:, 0]) / max(names, 1)).astype(np.float32),
    )


def _rivals(entries: Entries, table: Names) -> Array:
    """Training mentions do not count, since an article's own would then tell on it."""
    counted = np.zeros(len(entries), bool)
    own = np.flatnonzero(table.kind[entries.name] != REMEMBERED)
    pairs = mix(entries.bag[own], table.concept[entries.name[own]])
    counted[own[np.unique(pairs, return_index=True)[1]]] = True
    return group_sums(groups(entries.bag), counted).astype(np.int32)


def _parts_of_names(table: Names, bags: Bags, usable: Ints) -> Keys:
    """The bags of some of the words of each name."""
    sums = running(bags.words.root)
    long = usable[table.size[usable] > MAX_SHUFFLED]
    owners, ends = ranges(bags.bounds[long] + 1, bags.bounds[long + 1] + 1)
    parts = [sums[ends] - sums[bags.bounds[long]][owners], bags.words.root[ends - 1]]
    for size in range(1, MAX_SHUFFLED + 1):
        starts = bags.bounds[usable[table.size[usable] == size]]
        subsets = np.zeros((len(starts), 1), np.uint64)
        for place in range(size):
            subsets = np.hstack([subsets, subsets + bags.words.root[starts + place, None]])
        parts.append(subsets[:, 1:].ravel())
    return np.concatenate(parts)
