"""The record of a training run, and its rule for stopping early."""

from collections.abc import Sequence

from ontoboost.formats.manifest import Strict


class Epoch(Strict):
    loss: float
    dev_f1: float
    dev_similarity: float
    seconds: float


def best_epoch(history: Sequence[Epoch]) -> int:
    """The epoch, counted from 1, with the highest dev F1 plus similarity. The first wins a tie.

    While nothing scores above 0 the network has yet to leave `O`, and the last epoch counts.
    """
    scores = [epoch.dev_f1 + epoch.dev_similarity for epoch in history]
    return scores.index(max(scores)) + 1 if any(scores) else len(scores)
