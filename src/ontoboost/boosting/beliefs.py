"""What a tagger believes of each token, by concept: `B-` and `I-` taken together."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ontoboost.boosting.leading import LeadingTags
from ontoboost.columns.keys import Array, Floats, Ints, firsts, ranges
from ontoboost.data.iob import OUTSIDE, concept_of
from ontoboost.metrics.tokens import token_similarity
from ontoboost.ontology import Ontology

# A concept under this probability adds too little to an expected similarity to be looked up.
_FAINT = 0.003
_CONTENDERS = 5


class ConceptNumbers:
    """Numbers for concepts as they are met. `O` is 0, and the ids of one term share a number."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.ids = ontology, [OUTSIDE]
        self._numbers = {OUTSIDE: 0}
        self._similarity = lru_cache(2**19)(
            lambda one, other: token_similarity(self.ids[one], self.ids[other], ontology)
        )

    def of(self, ids: Iterable[str]) -> Ints:
        return np.fromiter(map(self._number, ids), np.int64)

    def _number(self, id: str) -> int:
        if id not in self._numbers:
            live = self.ontology.term_for(id).id
            if live not in self._numbers:
                self._numbers[live] = len(self.ids)
                self.ids.append(id)  # as the tagger spells it
            self._numbers[id] = self._numbers[live]
        return self._numbers[id]

    def similarities(self, ones: Ints, others: Ints) -> Floats:
        pairs, places = np.unique(ones << 32 | others, return_inverse=True)
        found = map(self._similarity, (pairs >> 32).tolist(), (pairs & 0xFFFFFFFF).tolist())
        return np.fromiter(found, np.float32)[places]


class Beliefs:
    """A sparse table of tokens by concepts, with `token`, `concept` and `p` for each entry."""

    def __init__(self, tokens: Ints, concepts: Ints, probs: Array) -> None:
        self._keys, entries = np.unique(tokens << 32 | concepts, return_inverse=True)
        self.token, self.concept = self._keys >> 32, self._keys & 0xFFFFFFFF
        self.p = np.minimum(np.bincount(entries, probs, len(self._keys)), 1).astype(np.float32)

    @classmethod
    def of(cls, leading: LeadingTags, numbers: ConceptNumbers, prefix: str = "") -> "Beliefs":
        """With a `prefix`, of those tags alone."""
        tokens = np.repeat(np.arange(len(leading)), np.diff(leading.bounds))
        concepts = numbers.of(map(concept_of, leading.tags))[leading.ids]
        kept = np.array([tag.startswith(prefix) for tag in leading.tags])[leading.ids]
        return cls(tokens[kept], concepts[kept], leading.probs[kept])

    def at(self, tokens: Ints, concepts: Ints | int) -> Floats:
        if not len(self._keys):
            return np.zeros(len(tokens), np.float32)
        wanted = tokens << 32 | concepts
        places = np.minimum(self._keys.searchsorted(wanted), len(self._keys) - 1)
        return np.asarray(self.p[places] * (self._keys[places] == wanted))

    def contenders(self, least: float) -> Ints:
        """The entries of each token's likeliest few concepts, of those over `least`. A flat
        softmax would otherwise make every concept an option of every token."""
        rows = np.flatnonzero((self.p > least) & (self.concept > 0))
        rows = rows[np.lexsort((-self.p[rows], self.token[rows]))]
        own = self.token[rows]
        return np.sort(rows[np.arange(len(rows)) - own.searchsorted(own) < _CONTENDERS])

    def expected(self, tokens: Ints, concepts: Ints, numbers: ConceptNumbers) -> Array:
        """The mean similarity of each concept to what its token may be."""
        rows = self.contenders(_FAINT)
        own = self.token[rows]
        owners, places = ranges(own.searchsorted(tokens), own.searchsorted(tokens, "right"))
        similar = numbers.similarities(concepts[owners], self.concept[rows[places]])
        return np.bincount(owners, similar * self.p[rows[places]], len(tokens))


def best_rows(owners: Ints, values: Array) -> Ints:
    """For each distinct owner, in order, the row with its largest value. The first wins a tie."""
    order = np.argsort(owners, kind="stable")
    opens, values = firsts(owners[order]), values[order]
    order = order[values == np.maximum.reduceat(values, np.flatnonzero(opens))[opens.cumsum() - 1]]
    return np.asarray(order[firsts(owners[order])])
