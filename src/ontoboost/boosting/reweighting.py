"""Ontology Boosting (Devkota et al. 2023), for all tokens at once. It never sees a gold tag."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoboost.boosting.leading import LeadingTags
from ontoboost.boosting.params import Formula
from ontoboost.data.iob import OUTSIDE, concept_of
from ontoboost.ontology import Ontology

Floats = NDArray[np.float64]
Entries = NDArray[np.int64]

_CELLS_AT_ONCE = 2**20


class Booster:
    """Holds what the formula needs to know of one list of tags."""

    def __init__(self, tags: list[str], counts: Mapping[str, int], ontology: Ontology) -> None:
        # A tag that training never saw counts as seen once.
        frequency = np.array([max(counts.get(tag, 0), 1) for tag in tags])
        self._information: Floats = -np.log(frequency / max(sum(counts.values()), 1))
        self._ancestry = _ancestry(tags, ontology)

    def choose(self, leading: LeadingTags, formula: Formula) -> Entries:
        """The entry that each token ends up with."""
        chosen = leading.likeliest.copy()
        entries, probs = top_entries(leading, formula.k)
        tokens = np.flatnonzero(triggered(entropy(probs), probs[:, 0], formula))
        own, support = self.evidence(leading, tokens, entries[tokens])
        chosen[tokens] += best_rank(own, support, formula)
        return chosen

    def evidence(
        self, leading: LeadingTags, tokens: Entries, entries: Entries
    ) -> tuple[Floats, Floats]:
        """`p(x) I(x)` and the ancestors' `sum(p(a) I(a) / n(a))` for some tokens' top entries."""
        ids = leading.ids[entries]
        own = leading.probs[entries] * self._information[ids]
        support = np.zeros(own.shape)
        table = sparse.csr_array(
            (leading.probs, leading.ids, leading.bounds), shape=(len(leading), len(leading.tags))
        )
        # Dense blocks of tokens by tags make the look-up of an ancestor's probability one index.
        size = max(_CELLS_AT_ONCE // len(leading.tags), 1)
        for start in range(0, len(tokens), size):
            block = slice(start, start + size)
            dense = table[tokens[block]].toarray()
            ancestors = self._ancestry[ids[block].ravel()]
            owner = np.repeat(np.arange(ancestors.shape[0]), np.diff(ancestors.indptr))
            probs = dense[owner // ids.shape[1], ancestors.indices]
            terms = probs * self._information[ancestors.indices] / ancestors.data
            support[block] = np.bincount(owner, terms, ids[block].size).reshape(-1, ids.shape[1])
        return own, support


def top_entries(leading: LeadingTags, k: int) -> tuple[Entries, Floats]:
    """Each token's first `k` entries and their probabilities.

    A token with fewer repeats its first entry at probability 0, where it loses every tie.
    """
    sizes = np.diff(leading.bounds)
    ranks = np.arange(min(k, sizes.max(initial=1)))
    listed = ranks < sizes[:, None]
    entries = leading.likeliest[:, None] + ranks * listed
    return entries, np.multiply(leading.probs[entries], listed, dtype=np.float64)


def surprisal(probs: Floats) -> Floats:
    """`-p log2(p)`, which is 0 at 0."""
    return -probs * np.log2(np.maximum(probs, np.finfo(float).tiny))


def entropy(probs: Floats) -> Floats:
    """Of each row as it stands, not renormalised."""
    return np.asarray(surprisal(probs).sum(axis=1))


def triggered(entropies: Floats, top: Floats, formula: Formula) -> NDArray[np.bool_]:
    return (entropies > formula.threshold) | (top < formula.probability_bound)


def best_rank(own: Floats, support: Floats, formula: Formula) -> Entries:
    """The column with the highest score. A tie goes to the likelier tag."""
    return np.asarray((formula.beta * own + formula.alpha * support).argmax(axis=1))


def _ancestry(tags: list[str], ontology: Ontology) -> sparse.csr_array:
    """Tags by tags: the distance from each to those of its ancestors with the same B/I prefix."""
    named = [(id, tag[0], concept_of(tag)) for id, tag in enumerate(tags) if tag != OUTSIDE]
    places: dict[tuple[str, str], list[int]] = {}
    for id, prefix, concept in named:
        places.setdefault((prefix, ontology.term_for(concept).id), []).append(id)
    cells = [
        (distance, id, other)
        for id, prefix, concept in named
        for ancestor, distance in ontology.subsumers(concept).items()
        if distance
        for other in places.get((prefix, ancestor), ())
    ]
    distances, rows, columns = np.array(cells, np.int64).reshape(-1, 3).T
    return sparse.csr_array((distances, (rows, columns)), shape=(len(tags), len(tags)))
