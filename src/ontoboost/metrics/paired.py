"""How far one tagging beats another by the token metrics, with a paired bootstrap interval."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontoboost.data.iob import OUTSIDE
from ontoboost.metrics.tokens import concept_pairs, token_similarity
from ontoboost.ontology import Ontology

SAMPLES = 2000


def gain_intervals(
    documents: Sequence[str],
    gold: Sequence[str],
    before: Sequence[str],
    after: Sequence[str],
    ontology: Ontology,
) -> dict[str, tuple[float, float]]:
    """95% intervals of the gains in `similarity` and `f1`. The sequences have an item a token.

    Whole documents are drawn, since one of them repeats its wordings.
    """
    places: dict[str, list[int]] = {}
    for token, document in enumerate(documents):
        places.setdefault(document, []).append(token)
    size = len(places)
    draws = np.random.default_rng(0).multinomial(size, [1 / size] * size, SAMPLES)

    def resampled(tags: Sequence[str]) -> NDArray[np.float64]:
        pairs = [
            concept_pairs((gold[t] for t in own), (tags[t] for t in own), ontology)
            for own in places.values()
        ]
        return _scores(pairs, draws, ontology)

    ends = np.quantile(resampled(after) - resampled(before), [0.025, 0.975], axis=1).T.tolist()
    return {name: (low, high) for name, (low, high) in zip(("similarity", "f1"), ends, strict=True)}


def _scores(
    pairs: Sequence[Counter[tuple[str, str]]], draws: NDArray[np.int64], ontology: Ontology
) -> NDArray[np.float64]:
    """Similarity and F1, for each row of `draws`: how often each document counts."""
    concepts = {OUTSIDE}.union(concept for found in pairs for pair in found for concept in pair)
    column = {concept: place for place, concept in enumerate(sorted(concepts))}
    counts, similarity = np.zeros((3, len(pairs), len(column))), np.zeros(len(pairs))
    for row, found in enumerate(pairs):
        for (true, guess), count in found.items():
            counts[0, row, column[true]] += count
            counts[1, row, column[guess]] += count
            counts[2, row, column[true]] += count * (true == guess)
            similarity[row] += count * token_similarity(true, guess, ontology)
    support, guessed, right = draws @ counts
    f1 = (support * 2 * right / np.maximum(support + guessed, 1)).sum(axis=1)
    return np.asarray(np.array([draws @ similarity, f1]) / np.maximum(support.sum(axis=1), 1))
