"""What the loss makes of each tag: A2's smoothed targets, and class weights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoboost.data.iob import OUTSIDE, concept_of
from ontoboost.ontology import Ontology


def smoothed_targets(tags: Sequence[str], ontology: Ontology, weight: float) -> NDArray[np.float32]:
    """A row for each true tag: 1 for itself, `weight * Jaccard` for tags with its B/I prefix."""
    columns: dict[tuple[str, str], int] = {}
    cells = [
        (row, columns.setdefault((tag[0], subsumer), len(columns)))
        for row, tag in enumerate(tags)
        for subsumer in ([OUTSIDE] if tag == OUTSIDE else ontology.subsumers(concept_of(tag)))
    ]
    member = sparse.csr_array((np.ones(len(cells), np.float32), np.transpose(cells)))
    shared = (member @ member.T).toarray()
    sizes = shared.diagonal()
    targets: NDArray[np.float32] = np.float32(weight) * shared / (sizes[:, None] + sizes - shared)
    np.fill_diagonal(targets, 1)
    return targets


def class_weights(counts: Sequence[int], power: float) -> NDArray[np.float64]:
    """Each tag's weight in the loss: its count to the `-power`, scaled to a mean of 1 a token.

    >>> class_weights([3, 1], 1).round(2).tolist()
    [0.67, 2.0]
    """
    weights = np.maximum(counts, 1) ** -float(power)
    return np.asarray(weights / np.average(weights, weights=counts))
