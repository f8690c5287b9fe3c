"""The names that a text is searched for: labels, synonyms and training mentions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontoboost.columns.keys import Array, Ints, Keys, among, keys_of, mix, running
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.words import ARTICLE, BREAK, COMMA, PREPOSITION, Words, split_words
from ontoboost.ontology import Term

KINDS = (
    "label",
    "exact synonym",
    "narrow synonym",
    "related synonym",
    "broad synonym",
    "training mention",
)
LABEL, EXACT, NARROW, RELATED, BROAD, REMEMBERED = range(6)
_SCOPES = {"EXACT": EXACT, "NARROW": NARROW, "RELATED": RELATED, "BROAD": BROAD}

# For a name or a rewrite that is not owed to one unit of the training text alone.
SHARED = -1
MAX_WORDS = 100

_REMARK = re.compile(r"\s\([^()]*\)$|,\s[^,\d]*$")
_TOWARDS = keys_of(["to", "into"])
_AGENT, _INVOLVED = keys_of(["by", "involved"])


class Name(NamedTuple):
    text: str
    concept: int
    kind: int
    unit: int = SHARED


@dataclass(frozen=True)
class Names(Table):
    """`lemmas` is the bag of a name's `size` content words. The other keys cover all its words,
    save `cycle`, which is of their roots in order, from whichever one they start.

    `breaks` marks a name with a full stop or the like inside, and `compound` one with no
    function word.
    """

    part: Array
    concept: Array
    kind: Array
    unit: Array
    size: Array
    lemmas: Keys
    order: Keys
    cycle: Keys
    head: Keys
    destination: Keys
    agent: Keys
    folded: Keys
    form: Keys
    shape: Array
    ending: Array
    letters: Array
    breaks: Array
    commas: Array
    compound: Array


@dataclass(frozen=True)
class Bags:
    """The content words of many names. Name `n` has those from `bounds[n]` to `bounds[n + 1]`."""

    words: Words
    bounds: Ints

    def roots(self) -> list[tuple[int, ...]]:
        roots = self.words.root.tolist()
        return [tuple(roots[a:b]) for a, b in pairwise(self.bounds.tolist())]


def names_of(terms: Iterable[tuple[int, Term]]) -> Iterator[Name]:
    """Without a last remark, in brackets or after a comma, a name is a related one."""
    for concept, term in terms:
        seen = set()
        for text, kind in [
            (term.label, LABEL),
            *((s.text, _SCOPES[s.scope]) for s in term.synonyms),
        ]:
            for name in (
                Name(text, concept, kind),
                Name(_REMARK.sub("", text).rstrip(), concept, RELATED),
            ):
                if name.text not in seen:
                    seen.add(name.text)
                    yield name


def describe_names(names: Sequence[Name], part: int = 0) -> tuple[Names, Bags]:
    texts = [" ".join(name.text.split()) for name in names]
    words = split_words("\n\n".join(texts))
    bounds = words.start.searchsorted(running(np.array([len(t) + 2 for t in texts], np.int64)))
    first, last = bounds[:-1], bounds[1:] - 1
    owners = np.repeat(np.arange(len(names)), np.diff(bounds))
    inner = np.arange(len(words)) != first[owners]
    content = words.content | ~inner | (np.arange(len(words)) == last[owners])

    pairs, onward = order_keys(words)

    def total(values: Array) -> Array:
        return np.diff(running(values)[bounds])

    def highest(values: Array) -> Array:
        found = np.zeros(len(names), np.uint8)
        np.maximum.at(found, owners, values)
        return found

    # The root of the word before the first preposition.
    linked = np.flatnonzero((words.role == PREPOSITION) & inner)[::-1]
    heads = np.zeros(len(names), np.uint64)
    heads[owners[linked]] = words.root[linked - 1]
    table = Names(
        part=np.full(len(names), part, np.int32),
        concept=np.array([name.concept for name in names], np.int32),
        kind=np.array([name.kind for name in names], np.int32),
        unit=np.array([name.unit for name in names], np.int32),
        size=total(content).astype(np.int32),
        lemmas=total(words.lemma * content),
        order=total(words.lemma * (words.role != ARTICLE) + pairs[:-1]) - pairs[onward[first]],
        cycle=cycle_keys(words.root[content], owners[content], len(names)),
        head=heads,
        destination=total(destinations(words) * inner),
        agent=total(agents(words) * inner),
        folded=total(words.folded),
        form=total(words.form),
        shape=highest(words.shape),
        ending=highest(words.ending * (np.arange(len(words)) == last[owners])),
        letters=np.minimum(total(words.letters), 255).astype(np.uint8),
        compound=total(~words.content) == 0,
        breaks=total((words.gap & BREAK > 0) & inner) > 0,
        commas=total((words.gap & COMMA > 0) & inner) > 0,
    )
    return table, Bags(words[content], running(table.size))


def order_keys(words: Words) -> tuple[Keys, Ints]:
    """For each word a key of it with the word before, and where the next such word is.

    Their sum tells one order of words from another. Articles have no part in it.
    """
    counted = np.flatnonzero(words.role != ARTICLE)
    keys = np.zeros(len(words) + 1, np.uint64)
    keys[counted] = mix(np.roll(words.lemma[counted], 1), words.lemma[counted])
    return keys, np.append(counted, len(words))[running(words.role != ARTICLE)]


def destinations(words: Words) -> Keys:
    """The root of each word that follows `to` or `into`, and 0 for any other."""
    counted = np.flatnonzero(words.role != ARTICLE)
    after = counted[1:][among(words.folded[counted[:-1]], _TOWARDS)]
    roots = np.zeros(len(words), np.uint64)
    roots[after] = words.root[after]
    return roots


def agents(words: Words) -> Keys:
    """The root of each word that follows `by` or `involved in`, and 0 for any other."""
    counted = np.flatnonzero(words.role != ARTICLE)
    folded = words.folded[counted]
    marked = (folded == _AGENT) | ((np.roll(folded, 1) == _INVOLVED) & ~words.content[counted])
    roots = np.zeros(len(words), np.uint64)
    roots[counted[1:][marked[:-1]]] = words.root[counted[1:][marked[:-1]]]
    return roots


def cycle_keys(roots: Keys, owners: Ints, size: int) -> Keys:
    """For each of `size` owners, a key of its roots as a ring. `growth of the eye` and `eye
    growth` have one ring, and `A regulates B` and `B regulates A` two."""
    bounds = owners.searchsorted(np.arange(size + 1))
    following = np.arange(1, len(roots) + 1)
    following = np.where(following == bounds[owners + 1], bounds[owners], following)
    return np.diff(running(mix(roots, roots[following]))[bounds])
