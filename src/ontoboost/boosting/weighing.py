"""A small network that weighs each option's evidence. A token's options compete with `O`."""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Array, Floats, Ints, groups


@dataclass(frozen=True)
class Weights:
    """`hidden` is by feature and unit, with a last row of biases. `direct` ends with its bias."""

    hidden: Floats
    output: Floats
    direct: Floats

    def activations(self, features: Floats) -> Floats:
        return np.asarray(np.tanh(features @ self.hidden[:-1] + self.hidden[-1]))

    def log_odds(self, features: Floats, activations: Floats | None = None) -> Floats:
        units = self.activations(features) if activations is None else activations
        return np.asarray(units @ self.output + features @ self.direct[:-1] + self.direct[-1])


def shares(log_odds: Array, tokens: Ints) -> Array:
    """Each option's probability. What a token's options leave is that of `O`."""
    group, odds = groups(tokens), np.exp(np.minimum(log_odds, 50), dtype=np.float64)
    return np.asarray(odds / (np.bincount(group, odds) + 1)[group])
