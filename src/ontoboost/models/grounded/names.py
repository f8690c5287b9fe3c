"""The names that a text is searched for: labels, synonyms and training mentions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontoboost.models.grounded.keys import Array, Ints, Keys, mix, running
from ontoboost.models.grounded.tables import Table
from ontoboost.models.grounded.words import BREAK, Words, is_prefix, split_words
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
MAX_WORDS = 60

_REMARK = re.compile(r"\s+\([^()]*\)$")
_HYPHENATED = re.compile(r"\b([^\W\d_]{2,6})-(?=[^\W\d_]{3})")


class Name(NamedTuple):
    text: str
    concept: int
    kind: int
    unit: int = SHARED


@dataclass(frozen=True)
class Names(Table):
    """`lemmas` is the bag of a name's `size` content words. The other keys cover all its words.

    `breaks` marks a name with a full stop or the like inside, and `compound` one with no
    function word.
    """

    concept: Array
    kind: Array
    unit: Array
    size: Array
    lemmas: Keys
    order: Keys
    folded: Keys
    form: Keys
    shape: Array
    ending: Array
    letters: Array
    breaks: Array
    compound: Array


@dataclass(frozen=True)
class Bags:
    """The content words of many names. Name `n` has those from `bounds[n]` to `bounds[n + 1]`."""

    words: Words
    bounds: Ints
    text: str

    def roots(self) -> list[tuple[int, ...]]:
        roots = self.words.root.tolist()
        return [tuple(roots[a:b]) for a, b in pairwise(self.bounds.tolist())]


def names_of(terms: Iterable[tuple[int, Term]]) -> Iterator[Name]:
    """A name that ends with a remark in brackets is also a related name without it."""
    for concept, term in terms:
        seen = set()
        for text, kind in [
            (term.label, LABEL),
            *((s.text, _SCOPES[s.scope]) for s in term.synonyms),
        ]:
            for name in Name(text, concept, kind), Name(_REMARK.sub("", text), concept, RELATED):
                if name.text not in seen:
                    seen.add(name.text)
                    yield name


def close_up(text: str) -> str:
    """Join a prefix to its word, as the search does in a text.

    >>> close_up("post-synaptic T-cell")
    'postsynaptic T-cell'
    """
    return _HYPHENATED.sub(lambda m: m[1] if is_prefix(m[1]) else m[0], text)


def describe_names(names: Sequence[Name]) -> tuple[Names, Bags]:
    texts = [close_up(" ".join(name.text.split())) for name in names]
    text = "\n\n".join(texts)
    words = split_words(text)
    bounds = words.start.searchsorted(running(np.array([len(t) + 2 for t in texts], np.int64)))
    first, last = bounds[:-1], bounds[1:] - 1
    owners = np.repeat(np.arange(len(names)), np.diff(bounds))
    inner = np.arange(len(words)) != first[owners]
    content = words.content | ~inner | (np.arange(len(words)) == last[owners])

    def total(values: Array) -> Array:
        return np.diff(running(values)[bounds])

    def highest(values: Array) -> Array:
        found = np.zeros(len(names), np.uint8)
        np.maximum.at(found, owners, values)
        return found

    table = Names(
        concept=np.array([name.concept for name in names], np.int32),
        kind=np.array([name.kind for name in names], np.int32),
        unit=np.array([name.unit for name in names], np.int32),
        size=total(content).astype(np.int32),
        lemmas=total(words.lemma * content),
        order=total(words.lemma + neighbour_keys(words) * inner),
        folded=total(words.folded),
        form=total(words.form),
        shape=highest(words.shape),
        ending=highest(words.ending * (np.arange(len(words)) == last[owners])),
        letters=np.minimum(total(words.letters), 255).astype(np.uint8),
        compound=total(~words.content) == 0,
        breaks=total((words.gap & BREAK > 0) & inner) > 0,
    )
    return table, Bags(words[content], running(table.size), text)


def neighbour_keys(words: Words) -> Keys:
    """For each word, a key of it and the word before. Their sum tells one order from another."""
    return mix(np.roll(words.lemma, 1), words.lemma)
