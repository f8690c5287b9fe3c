"""How often options like this one were right in the tuning sentences."""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Array, Flags, Floats, Ints, Keys, groups, look_up, mix
from ontoboost.columns.tables import Table


@dataclass(frozen=True)
class Precedents(Table):
    """Sorted by `key`. `counts` holds the right options and all."""

    key: Keys
    counts: Floats

    def features(self, traits: Keys) -> Floats:
        found = look_up(self.key, self.counts, _salted(traits))
        return _odds(found).reshape(traits.shape)


def count_precedents(traits: Keys, units: Ints, right: Flags) -> tuple[Precedents, Floats]:
    """The precedents, and each option's features as if its own unit of text were not among them.

    A unit that repeats a trait n times weighs the square root of n.
    """
    keys, width = _salted(traits), traits.shape[1]
    distinct, group = np.unique(keys, return_inverse=True)
    local = groups(mix(group, np.repeat(units, width)))
    weight = (keys != 0) / np.sqrt(np.bincount(local)[local])
    own = (weight * np.repeat(right, width), weight)
    totals, within = (np.stack([np.bincount(by, c) for c in own], 1) for by in (group, local))
    others = np.maximum(totals[group] - within[local], 0)
    return Precedents(distinct, totals.astype(np.float32)), _odds(others).reshape(traits.shape)


def _salted(traits: Keys) -> Keys:
    salts = np.arange(traits.shape[1], dtype=np.uint64) << np.uint64(56)
    return np.asarray((traits + salts) * (traits != 0)).ravel()


def _odds(counts: Array) -> Floats:
    """0 with no precedent. Rounded, so that what is left out does not show in the remainder."""
    right, wrong = counts[:, 0], np.maximum(counts[:, 1] - counts[:, 0], 0)
    odds = np.log((10 * right + 1) / (wrong / 0.3 + 1))
    return np.asarray(np.round(odds) / 3, np.float32)
