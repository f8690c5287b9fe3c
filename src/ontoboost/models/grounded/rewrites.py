"""Wording: words that may stand for others in a name, such as `formation` for `development`.

An ontology shows it where two names of one concept differ in a few words, and training shows it
where a mention and a name of its concept do.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ontoboost.columns.keys import Array, Keys
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.names import EXACT, REMEMBERED, SHARED, Bags, Names

Bag = tuple[int, ...]
Change = tuple[Bag, Bag]

MAX_SAID, MAX_MEANT = 2, 3
MAX_PER_PHRASE = 6
ANY_PART = -1
_NAMES_COMPARED = 12


@dataclass(frozen=True)
class Rewrites(Table):
    """Sorted by `said`, the bag in a text, which may stand for the bag `meant` in a name.

    `support` counts the concepts that show it in the ontology, and `share` is their part of all
    that use `said`. `whole` marks two whole names of one concept. One that was `trained` holds
    in its own `part` alone.
    """

    said: Keys
    meant: Keys
    support: Array
    share: Array
    whole: Array
    trained: Array
    unit: Array
    part: Array


@dataclass(frozen=True)
class Wording:
    """What an ontology's synonyms show. `omitted` is the share of a root's concepts that also
    have a name without it."""

    changes: dict[Change, tuple[int, float, bool]]
    omitted: dict[int, float]


def ontology_wording(names: Names, bags: Sequence[Bag]) -> Wording:
    support: Counter[Change] = Counter()
    users: Counter[int] = Counter()
    whole: set[Change] = set()
    for own in _by_concept(names, bags).values():
        users.update({root for bag in own for root in bag})
        shown = set()
        for first, second in combinations(list(own)[:_NAMES_COMPARED], 2):
            change = _difference(first, second)
            if change != (first, second):
                shown |= {change, change[::-1]}
            if max(own[first], own[second]) <= EXACT:
                whole |= {(first, second), (second, first)}
        support.update(c for c in shown if len(c[0]) <= MAX_SAID and len(c[1]) <= MAX_MEANT)

    options: dict[Bag, list[tuple[float, int, bool, Bag]]] = defaultdict(list)
    for said, meant in support.keys() | whole:
        count, is_whole = support[said, meant], (said, meant) in whole
        if _is_short(said, meant):
            share = (count + is_whole) / (min(users[root] for root in said) + 1)
            if is_whole or (count > 1 and share > 0.03) or share > 0.1:
                options[said].append((share, count, is_whole, meant))
    changes = {
        (said, meant): (count, share, is_whole)
        for said, found in options.items()
        for share, count, is_whole, meant in sorted(found, reverse=True)[:MAX_PER_PHRASE]
    }
    return Wording(changes, {root: support[(), (root,)] / (n + 2) for root, n in users.items()})


def trained_wording(names: Names, words: Bags) -> Iterator[tuple[Change, int]]:
    """How each training mention differs from the nearest names of its concept, with its unit."""
    remembered = np.flatnonzero(names.kind == REMEMBERED).tolist()
    if not remembered:
        return
    bags = words.roots()
    known = _by_concept(names, bags)
    for place in remembered:
        bag = tuple(sorted(bags[place]))
        changes = [_difference(bag, name) for name in known.get(int(names.concept[place]), ())]
        least = min((len(said) + len(meant) for said, meant in changes), default=0)
        for said, meant in changes:
            if len(said) + len(meant) == least and _is_short(said, meant):
                yield (said, meant), int(names.unit[place])


def list_rewrites(wording: Wording, trained: Sequence[Iterable[tuple[Change, int]]]) -> Rewrites:
    """`trained` has the changes of each part. One that the ontology shows is never owed to a unit
    of training text."""
    units: dict[tuple[Change, int], int] = {}
    for part, changes in enumerate(trained):
        for change, unit in changes:
            if change not in wording.changes:
                units[change, part] = unit if units.get((change, part), unit) == unit else SHARED
    listed = [
        (change, (*shown, False, SHARED, ANY_PART)) for change, shown in wording.changes.items()
    ]
    listed += [
        (change, (0, 0.0, False, True, unit, part)) for (change, part), unit in units.items()
    ]
    rows = sorted((sum(said) % 2**64, sum(meant) % 2**64, *rest) for (said, meant), rest in listed)
    kinds = (np.uint64, np.uint64, np.int32, np.float32, bool, bool, np.int32, np.int32)
    return Rewrites(*(np.array([row[n] for row in rows], kind) for n, kind in enumerate(kinds)))


def _is_short(said: Bag, meant: Bag) -> bool:
    return 0 < len(said) <= MAX_SAID and 0 < len(meant) <= MAX_MEANT


def _by_concept(names: Names, bags: Sequence[Bag]) -> dict[int, dict[Bag, int]]:
    """Each concept's distinct bags in the ontology, with the best kind of name that has each."""
    found: dict[int, dict[Bag, int]] = defaultdict(dict)
    for concept, kind, bag in zip(names.concept.tolist(), names.kind.tolist(), bags, strict=True):
        if bag and kind != REMEMBERED:
            key = tuple(sorted(bag))
            found[concept][key] = min(found[concept].get(key, kind), kind)
    return found


def _difference(first: Bag, second: Bag) -> Change:
    """What is left of two sorted bags without the roots that they share."""
    only_first, only_second = [], list(second)
    for root in first:
        if root in only_second:
            only_second.remove(root)
        else:
            only_first.append(root)
    return tuple(only_first), tuple(only_second)
