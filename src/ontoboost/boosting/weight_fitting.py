"""Fitting the evidence method's network, by L-BFGS on the softmax over each token's options."""

from collections import deque
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from ontoboost.boosting.weighing import Weights
from ontoboost.columns.keys import Array, Flags, Floats, Ints, groups

# Hidden units in each of several networks, whose log odds are averaged.
_UNITS, _NETWORKS = 8, 3
# The pull of each weight towards 0, which leaves the tagger's own odds.
_HIDDEN_DECAY, _DIRECT_DECAY = 10.0, 5.0
_STEPS = 150


def fit_weights(features: Floats, prior: Floats, tokens: Ints, right: Flags, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    # The products are small. More threads would only wait on each other, and change the sums.
    with threadpool_limits(1):
        fitted = [_fit(features, prior, groups(tokens), right, random) for _ in range(_NETWORKS)]
    return Weights(
        np.hstack([weights.hidden for weights in fitted]),
        np.hstack([weights.output / np.float32(_NETWORKS) for weights in fitted]),
        np.mean([weights.direct for weights in fitted], axis=0),
    )


def _fit(
    features: Floats, prior: Floats, group: Ints, right: Flags, random: np.random.Generator
) -> Weights:
    rows = features.shape[1] + 1
    deep = (rows + 1) * _UNITS
    decay = np.repeat([_HIDDEN_DECAY, _DIRECT_DECAY], [deep, rows])

    def unpack(flat: Array) -> Weights:
        hidden, output, direct = np.split(flat.astype(np.float32), [rows * _UNITS, deep])
        return Weights(hidden.reshape(rows, _UNITS), output, direct)

    def loss(flat: Array) -> tuple[float, Array]:
        weights = unpack(flat)
        units = weights.activations(features)
        log_odds = np.minimum(weights.log_odds(features, units) + prior, 50).astype(np.float64)
        odds = np.exp(log_odds)
        totals = np.bincount(group, odds) + 1
        error = (odds / totals[group] - right).astype(np.float32)
        inner = np.outer(error, weights.output) * (1 - units**2)
        slopes = (
            features.T @ inner,
            inner.sum(0),
            units.T @ error,
            features.T @ error,
            error.sum(),
        )
        value = np.log(totals).sum() - log_odds @ right + decay @ flat**2 / 2
        return value, np.concatenate([np.ravel(slope) for slope in slopes]) + decay * flat

    start = np.append(random.normal(0, 0.2, deep), np.zeros(rows))
    return unpack(descend(loss, start, _STEPS))


def descend(loss: Callable[[Array], tuple[float, Array]], point: Array, steps: int) -> Array:
    """L-BFGS with a backtracking search. SciPy's would add half to the size of the base install.

    >>> def bowl(x):
    ...     return (x - 3) ** 2 @ [1, 100], 2 * (x - 3) * [1, 100]
    >>> descend(bowl, np.zeros(2), 20).round(4).tolist()
    [3.0, 3.0]
    """
    value, slope = loss(point)
    moves: deque[tuple[Array, Array]] = deque(maxlen=10)
    for _ in range(steps):
        way, shares = -slope, []
        for move, turn in reversed(moves):
            shares.append(move @ way / (move @ turn))
            way = way - shares[-1] * turn
        if moves:
            way = way * (moves[-1][0] @ moves[-1][1]) / (moves[-1][1] @ moves[-1][1])
        else:
            way = way / max(float(np.linalg.norm(way)), 1)
        for (move, turn), share in zip(moves, reversed(shares), strict=True):
            way = way + move * (share - turn @ way / (move @ turn))
        for _ in range(20):
            lower, next_slope = loss(point + way)
            if lower < value + 1e-4 * (slope @ way):
                break
            way = way / 2
        else:
            break
        if way @ (next_slope - slope) > 0:
            moves.append((way, next_slope - slope))
        point, value, slope = point + way, lower, next_slope
    return point
