"""The one-word training mentions, with which a longer word may end: `trans|membrane`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ontoboost.columns.keys import Array
from ontoboost.columns.memo import Memo
from ontoboost.columns.tables import Strings
from ontoboost.models.grounded.names import REMEMBERED, SHARED, Bags, Name, Names
from ontoboost.models.grounded.words import CONTENT, root_key

SHORTEST_TAIL = 4
# How many letters may come before a tail.
CUTS = range(2, 12)


@dataclass(frozen=True)
class Tails:
    """`words` are in lower case."""

    words: Strings
    part: Array
    unit: Array

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for row in range(len(self.words)):
            found[self.words[row]].append(row)
        return dict(found)

    @cached_property
    def endings(self) -> frozenset[str]:
        return frozenset(word[-SHORTEST_TAIL:] for word in self._rows)

    @cached_property
    def known(self) -> Memo:
        """Whether a word has a tail, by the key of its form."""
        return Memo(np.dtype(bool), bits=17)

    @cached_property
    def of(self) -> Callable[[str], list[tuple[int, int, int]]]:
        """For a word in lower case, each part's longest tail: its cut, its row and its root."""
        rows, parts = self._rows, self.part.tolist()

        @lru_cache(maxsize=2**14)
        def find(word: str) -> list[tuple[int, int, int]]:
            found: dict[int, tuple[int, int, int]] = {}
            for cut in () if word.startswith("pseudo") else CUTS:  # a pseudogene is no gene
                for row in rows.get(word[cut:], ()):
                    found.setdefault(parts[row], (cut, row, root_key(word[cut:])))
            return list(found.values())

        return find


def single_words(names: Sequence[Name], table: Names, bags: Bags) -> list[Name]:
    single = np.flatnonzero((table.kind == REMEMBERED) & (table.size == 1))
    words = bags.words[bags.bounds[single]]
    fit = single[(words.role == CONTENT) & (words.letters >= SHORTEST_TAIL)]
    return [names[row] for row in fit.tolist()]


def list_tails(parts: Sequence[Sequence[Name]]) -> Tails:
    units: dict[tuple[str, int], int] = {}
    for part, names in enumerate(parts):
        for name in names:
            key = name.text.lower(), part
            units[key] = name.unit if units.get(key, name.unit) == name.unit else SHARED
    return Tails(
        Strings.of(word for word, _ in units),
        np.array([part for _, part in units], np.int32),
        np.array(list(units.values()), np.int32),
    )
