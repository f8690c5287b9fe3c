"""A seeded sample of the names that each case accepts, from a stream of any length.

Each name has a rank for each case, which follows from its text and the seed. A category keeps the
lowest, so a case is tried only on the names that could still enter.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Ints, key_of, mix, running
from ontoboost.errors import OntoboostError
from ontoboost.ontology import Term
from ontoboost.suites.case import Case, Name, Neighbours, Wording
from ontoboost.suites.profiles import Filter

# More than GO has. Terms that are further apart in a source are not each other's neighbours.
TERMS_AT_ONCE = 100_000


@dataclass(frozen=True, slots=True)
class Drawn:
    rank: int
    name: str
    term: Term
    wording: Wording


class _Names:
    """The names of a stretch of terms, each on one line."""

    def __init__(self, stretch: Sequence[Term], chosen: Filter) -> None:
        self.terms: list[Term] = []
        self.texts: list[str] = []
        for term in stretch:
            for text in chosen.names(term):
                self.terms.append(term)
                self.texts.append(" ".join(text.split()))
        self.neighbours = Neighbours(stretch)
        self._lines = "\n".join(self.texts)
        self._starts = running(np.fromiter(map(len, self.texts), np.int64) + 1)
        encoded = self._lines.encode(errors="replace").splitlines()
        self.keys = mix(*(np.fromiter(map(f, encoded), "u8") for f in (zlib.crc32, zlib.adler32)))

    def holding(self, pattern: str) -> Ints:
        found = [match.start() for match in re.finditer(pattern, self._lines, re.MULTILINE)]
        return np.unique(self._starts.searchsorted(found, "right") - 1)


class Reservoir:
    """The best `size` of each of a case's categories, with no text twice."""

    def __init__(self, case: Case, size: int, seed: int) -> None:
        self.case, self._size = case, size
        self._salt = np.uint64(key_of(f"{seed} {case.id}"))
        self._kept: dict[int | None, list[Drawn]] = defaultdict(list)

    def categories(self) -> dict[str, list[Drawn]]:
        if not self.case.group:
            return {self.case.id: self._kept[None]}
        return {f"{self.case.id}-{n}": self._kept[n] for n in sorted(filter(None, self._kept))}

    def add(self, names: _Names) -> None:
        texts, terms, around = names.texts, names.terms, names.neighbours
        ranks = mix(names.keys ^ self._salt, names.keys)
        order = names.holding(self.case.needs) if self.case.needs else np.arange(len(texts))
        # A rank's last bits give way to the place: sorting values is ten times as fast as places.
        last = np.uint64((1 << len(texts).bit_length()) - 1)
        order = (np.sort(ranks[order] & ~last | order.astype(np.uint64)) & last).astype(np.int64)
        parts: Iterable[tuple[int | None, Ints]] = [(None, order)]
        if self.case.group:
            groups = np.fromiter(map(self.case.group, texts), np.int64)[order]
            parts = ((group, order[groups == group]) for group in np.unique(groups).tolist())
        for group, places in parts:
            kept = self._kept[group]
            if len(kept) == self._size:
                places = places[ranks[places] < kept[-1].rank]
            found: dict[tuple[str, str], Drawn] = {}
            for place, rank in zip(places.tolist(), ranks[places].tolist(), strict=True):
                if drawn := self._try(Name(texts[place], terms[place], around, rank)):
                    found.setdefault((drawn.wording.lead, drawn.wording.text), drawn)
                    if len(found) == self._size:
                        break
            merged: dict[tuple[str, str], Drawn] = {}
            for drawn in sorted([*kept, *found.values()], key=lambda drawn: drawn.rank):
                merged.setdefault((drawn.wording.lead, drawn.wording.text), drawn)
            kept[:] = list(merged.values())[: self._size]

    def _try(self, name: Name) -> Drawn | None:
        made = self.case.make(name)
        if not made:
            return None
        if self.case.kind == "term":
            return Drawn(name.seed, name.text, name.term, Wording(name.text))
        if isinstance(made, str):
            return (
                None if made == name.text else Drawn(name.seed, name.text, name.term, Wording(made))
            )
        if not isinstance(made, Wording):
            raise OntoboostError(
                f"The case {self.case.id} returned {made!r}, and a {self.case.kind} returns text. "
                "To choose names as they are, give it kind='term'."
            )
        inner = made.term
        return Drawn(name.seed, inner.label if inner else name.text, inner or name.term, made)


def fill(
    reservoirs: Sequence[Reservoir],
    profiles: Iterable[Term],
    chosen: Filter,
    wanted: Callable[[str], bool],
) -> int:
    """Return the number of names that were offered."""
    offered = 0
    for stretch in _stretches(profiles):
        names = _Names([term for term in stretch if wanted(term.id)], chosen)
        for reservoir in reservoirs if names.texts else ():
            reservoir.add(names)
        offered += len(names.texts)
    return offered


def _stretches(profiles: Iterable[Term]) -> Iterator[list[Term]]:
    stretch, size = [], 0
    for term in profiles:
        stretch.append(term)
        if len(stretch) == TERMS_AT_ONCE or (size := size + len(term.synonyms)) > 2 * TERMS_AT_ONCE:
            yield stretch
            stretch, size = [], 0
    yield stretch
