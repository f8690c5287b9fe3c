"""Ontology Boosting (Devkota et al. 2023), for all tokens at once. It never sees a gold tag."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontoboost.boosting.choices import Choices
from ontoboost.boosting.leading import LeadingTags
from ontoboost.boosting.params import Formula
from ontoboost.columns.keys import ranges
from ontoboost.data.iob import OUTSIDE, concept_of, concepts_of
from ontoboost.data.sentence import Sentence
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
        self._bounds, self._ancestors, self._distances = _ancestry(tags, ontology)

    def choose(self, leading: LeadingTags, formula: Formula) -> Entries:
        """The entry that each token ends up with."""
        chosen = leading.likeliest.copy()
        tokens = _candidates(leading, formula)
        entries, probs = top_entries(leading, tokens, formula.k)
        unsure = triggered(surprisal(probs).sum(axis=1), probs[:, 0], formula)
        tokens = tokens[unsure]
        own, support = self.evidence(leading, tokens, entries[unsure])
        chosen[tokens] += best_rank(own, support, formula)
        return chosen

    def evidence(
        self, leading: LeadingTags, tokens: Entries, entries: Entries
    ) -> tuple[Floats, Floats]:
        """`p(x) I(x)` and the ancestors' `sum(p(a) I(a) / n(a))` for some tokens' top entries."""
        ids = leading.ids[entries]
        own = leading.probs[entries] * self._information[ids]
        support = np.zeros(own.shape)
        # In a dense block of tokens by tags, an ancestor's probability is one look-up.
        size = max(min(_CELLS_AT_ONCE // len(leading.tags), len(tokens)), 1)
        dense = np.zeros((size, len(leading.tags)), leading.probs.dtype)
        for start in range(0, len(tokens), size):
            block = slice(start, start + size)
            rows, listed = _expand(leading.bounds, tokens[block])
            cells = rows, leading.ids[listed]
            dense[cells] = leading.probs[listed]
            owners, links = _expand(self._bounds, ids[block].ravel())
            ancestors = self._ancestors[links]
            probs = dense[owners // ids.shape[1], ancestors]
            terms = probs * self._information[ancestors] / self._distances[links]
            support[block] = np.bincount(owners, terms, ids[block].size).reshape(-1, ids.shape[1])
            dense[cells] = 0
        return own, support


class FormulaBooster:
    """The paper's formula behind the interface of a method."""

    def __init__(self, formula: Formula, counts: Mapping[str, int], ontology: Ontology) -> None:
        self._formula = formula
        self._booster = lru_cache(1)(lambda tags: Booster(list(tags), counts, ontology))

    def boost(self, sentences: Sequence[Sentence], leading: LeadingTags) -> Choices:
        formula, booster = self._formula, self._booster(tuple(leading.tags))
        chosen = booster.choose(leading, formula)

        def explain(token: int) -> str:
            tokens = np.array([token])
            entries, probs = top_entries(leading, tokens, formula.k)
            own, support = booster.evidence(leading, tokens, entries)
            scores = (formula.beta * own + formula.alpha * support)[0]
            rank = chosen[token] - entries[0, 0]
            return (
                f"entropy {surprisal(probs).sum():.2f} (threshold {formula.threshold:.2f}); "
                f"score {scores[rank]:.3f} against {scores[0]:.3f}, of which "
                f"{formula.alpha * support[0, rank]:.3f} from ancestors"
            )

        return Choices(leading.names(chosen), leading.probs[chosen], explain)


def _expand(bounds: Entries, rows: NDArray[np.integer]) -> tuple[Entries, Entries]:
    """Every entry of some rows of a sparse table, each with its row's place in `rows`."""
    return ranges(bounds[rows], bounds[rows + 1])


def _candidates(leading: LeadingTags, formula: Formula) -> Entries:
    """The tokens that may trigger, told from their first two tags. Most tokens cannot.

    No later tag is likelier than the second, and `-p log2(p)` rises up to `1 / e`, which bounds
    the entropy. Single precision is twice as fast, and a margin covers its rounding.
    """
    first, margin = leading.likeliest, 1 + 1e-3
    top: NDArray[Any] = leading.probs.take(first)
    second = np.minimum(leading.probs.take(first + 1, mode="clip"), 1 / np.e)
    rivals = np.minimum(np.diff(leading.bounds), min(formula.k, len(leading.tags))) - 1
    bound = (surprisal(top) + rivals.astype(top.dtype) * surprisal(second)) * margin
    return np.flatnonzero((rivals > 0) & triggered(bound, top / margin, formula))


def top_entries(leading: LeadingTags, tokens: Entries, k: int) -> tuple[Entries, Floats]:
    """The first `k` entries of some tokens, and their probabilities.

    A token with fewer repeats its first entry at probability 0, where it loses every tie.
    """
    first = leading.bounds[tokens]
    sizes = leading.bounds[tokens + 1] - first
    ranks = np.arange(min(k, int(sizes.max(initial=1))))
    listed = ranks < sizes[:, None]
    entries = first[:, None] + ranks * listed
    return entries, np.multiply(leading.probs[entries], listed, dtype=np.float64)


def surprisal(probs: Floats) -> Floats:
    """`-p log2(p)`, which is 0 at 0."""
    return -probs * np.log2(np.maximum(probs, np.finfo(probs.dtype).tiny))


def triggered(entropies: Floats, top: Floats, formula: Formula) -> NDArray[np.bool_]:
    return (entropies > formula.threshold) | (top < formula.probability_bound)


def best_rank(own: Floats, support: Floats, formula: Formula) -> Entries:
    """The column with the highest score. A tie goes to the likelier tag."""
    return np.asarray((formula.beta * own + formula.alpha * support).argmax(axis=1))


def _ancestry(tags: list[str], ontology: Ontology) -> tuple[Entries, Entries, Entries]:
    """For each tag, the tags of its ancestors with the same B/I prefix: the bounds of its entries,
    and each entry's tag and distance."""
    nodes: dict[str, int] = {}
    node_of = {
        c: nodes.setdefault(ontology.term_for(c).id, len(nodes)) for c in sorted(concepts_of(tags))
    }
    subsumers = [ontology.subsumers(id) for id in nodes]
    rows = np.repeat(np.arange(len(nodes)), np.fromiter(map(len, subsumers), int))
    columns = np.fromiter(map(nodes.get, chain(*subsumers), repeat(-1)), int)
    distances = np.fromiter(chain(*(up.values() for up in subsumers)), int)
    kept = (columns >= 0) & (distances > 0)
    # A slot is a concept with a prefix: the B slots, then the I slots, then one for O.
    size = len(nodes)
    slot_of = np.array(
        [2 * size if t == OUTSIDE else node_of[concept_of(t)] + size * (t[0] == "I") for t in tags]
    )
    lower, upper = (np.append(side[kept], side[kept] + size) for side in (rows, columns))
    below, links = _expand(lower.searchsorted(np.arange(2 * size + 2)), slot_of)
    by_slot = np.argsort(slot_of, kind="stable")
    pairs, places = _expand(slot_of[by_slot].searchsorted(np.arange(2 * size + 2)), upper[links])
    bounds = below[pairs].searchsorted(np.arange(len(tags) + 1))
    return bounds, by_slot[places], np.tile(distances[kept], 2)[links[pairs]]
