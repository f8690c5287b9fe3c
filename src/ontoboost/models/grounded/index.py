"""The index of one part of an ontology: each name under its bag of roots, whole and shortened."""

from collections.abc import Sequence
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
    make_filter,
    may_hold,
    mix,
    ranges,
    running,
)
from ontoboost.columns.tables import Strings, Table
from ontoboost.models.grounded.names import (
    BROAD,
    MAX_WORDS,
    REMEMBERED,
    SHARED,
    Bags,
    Name,
    Names,
    describe_names,
)
from ontoboost.models.grounded.rewrites import (
    Rewrites,
    Wording,
    list_rewrites,
    trained_wording,
)
from ontoboost.models.grounded.words import CONTENT

# A longer name is found only whole and in its own order.
MAX_SHUFFLED = 8
MAX_SHORTENED = 6
# Of the concepts that share a shortened name, the likeliest few are kept.
MAX_RIVALS = 3
_COMMON_ROOTS = 30

# Sorted bags, and how many names hold each.
_Usage = tuple[Keys, Array]


@dataclass(frozen=True)
class Entries(Table):
    """Sorted by `bag`: a name without its `omitted` roots (0 for none).

    `place` is that of the first omitted root: 0 at the start, 1 inside, 2 at the end. `optional`
    is how freely the ontology's synonyms omit them. `rivals` counts the concepts with this bag.
    `uses` counts the names that hold all of this name, and `implied` is their share of those that
    hold the bag: most names with `expression` have `gene expression`.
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

    @property
    def likely(self) -> Flags:
        """Whether the ontology itself suggests that the omitted words go without saying."""
        return np.asarray((self.optional > 0.02) | (self.implied > 0.3))


@dataclass(frozen=True)
class Index:
    """`growing` is a filter of the bags that are part of some name. `roots` are sorted, with the
    number of names that have each. `tails` are the one-word training mentions, and
    `vocabulary` has a key for each concept with each root of its names."""

    names: Names
    texts: Strings
    entries: Entries
    rewrites: Rewrites
    growing: Keys
    roots: Keys
    root_counts: Array
    tails: Keys
    tail_units: Array
    vocabulary: Keys


def build_index(names: Sequence[Name], wording: Wording, *, shorten: bool = True) -> Index:
    table, bags = describe_names(names)
    own = np.repeat(table.kind != REMEMBERED, table.size)
    roots, counts = np.unique(bags.words.root[own], return_counts=True)
    usable = np.flatnonzero((table.size > 0) & (table.size <= MAX_WORDS))
    remembered = table.kind[usable] == REMEMBERED
    usage = np.unique(_parts_of_names(table, bags, usable[~remembered]), return_counts=True)
    whole = _without(table, bags, usable, np.zeros((len(usable), 0), np.int64), wording, usage)
    parts = [replace(whole, rivals=_rivals(whole, table))]
    if shorten:
        common = roots[np.argsort(-counts, kind="stable")[:_COMMON_ROOTS]]
        parts.append(_shortened(table, bags, common, wording, usage))
    entries = Entries.join(parts)
    growing = make_filter(np.append(usage[0], _parts_of_names(table, bags, usable[remembered])))
    rewrites = list_rewrites(wording, trained_wording(table, bags.roots()))
    tails, tail_units = _tails(table, bags)
    return Index(
        names=table,
        texts=Strings.of(name.text for name in names),
        entries=entries[np.argsort(entries.bag, kind="stable")],
        rewrites=rewrites[may_hold(growing, rewrites.meant) | (rewrites.meant == 0)],
        growing=growing,
        roots=roots,
        root_counts=counts.astype(np.int32),
        vocabulary=np.unique(mix(np.repeat(table.concept, table.size), bags.words.root)[own]),
        tails=tails,
        tail_units=tail_units,
    )


def _tails(table: Names, bags: Bags) -> tuple[Keys, Array]:
    single = (table.kind == REMEMBERED) & (table.size == 1)
    words = bags.words[bags.bounds[:-1][single]]
    fit = (words.role == CONTENT) & (words.letters > 3)
    units = table.unit[single][fit]
    tails, examples, group = np.unique(words.folded[fit], return_index=True, return_inverse=True)
    mixed = np.bincount(group, units != units[examples][group], len(tails)) > 0
    return tails, np.where(mixed, SHARED, units[examples])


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
        implied=uses / (look_up(*usage, bag) + 1),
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
    several = table.size[found.name] - (found.omitted > 0).sum(axis=1) > 1
    return found[(rank < MAX_RIVALS) & (found.likely | several & (found.rivals <= 2 * MAX_RIVALS))]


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
