"""The losses, by token. Written with `keras.ops`, on logits."""

from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from ontoboost.models.config import Loss

_EPSILON = 1e-7


class TagLoss(keras.losses.Loss):
    """A weighted sum over tokens. A token's target is looked up: its tag's row of `targets`."""

    def __init__(self, settings: Loss, targets: NDArray[np.float32]) -> None:
        super().__init__(reduction="sum")
        self._settings, self._targets = settings, ops.convert_to_tensor(targets)

    def call(self, tags: Any, logits: Any) -> Any:
        settings, tags = self._settings, ops.cast(tags, "int32")
        if settings.kind == "cross_entropy" and not settings.jaccard_weight:
            return ops.sparse_categorical_crossentropy(tags, logits, from_logits=True)
        target, log_p = ops.take(self._targets, tags, axis=0), ops.log_softmax(logits)
        if settings.kind == "cross_entropy":
            return -ops.sum(target * log_p, axis=-1)
        return focal(target, log_p, settings.focal_alpha, settings.focal_gamma)


def focal(target: Any, log_p: Any, alpha: float, gamma: float) -> Any:
    """The binary focal loss of each softmax output, summed over tags.

    Keras's own averages over tags, and swaps a softmax output for its cached logits.
    """
    p = ops.exp(log_p)
    rest = 1 - target
    likelihood = target * log_p + rest * ops.log(ops.maximum(1 - p, _EPSILON))
    miss = target + p * (rest - target)
    focus = ops.square(miss) if gamma == 2 else ops.power(ops.maximum(miss, _EPSILON), gamma)
    return -ops.sum((alpha + (1 - 2 * alpha) * rest) * focus * likelihood, axis=-1)
