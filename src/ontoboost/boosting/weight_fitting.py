"""Fitting the evidence method's network, by L-BFGS on the softmax over each token's options."""

import numpy as np
from scipy.optimize import minimize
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
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x)
