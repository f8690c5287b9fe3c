"""Boosted trees: fitted by LightGBM, and written as arrays."""

from collections.abc import Iterator
from typing import Any

import lightgbm
import numpy as np

from ontoboost.columns.keys import Array
from ontoboost.errors import OntoboostError
from ontoboost.models.grounded.forest import Forest

# In log odds. The leaves are kept in single precision.
EXPORT_TOLERANCE = 1e-3


def fit_trees(
    rows: Array, right: Array, weights: Array, start: Array, **settings: Any
) -> lightgbm.Booster:
    """Trees that add to the log odds `start`. They are the same on any number of cores."""
    fixed = {"objective": "binary", "deterministic": True, "force_col_wise": True, "verbose": -1}
    # LightGBM needs both classes and some rows. These two weigh nothing.
    data = lightgbm.Dataset(
        np.vstack([rows, np.zeros((2, rows.shape[1]), rows.dtype)]),
        np.append(right, [0, 1]),
        weight=np.append(weights, [1e-6, 1e-6]),
        init_score=np.append(start, [0, 0]),
    )
    return lightgbm.train(fixed | {"max_bin": 63, "lambda_l2": 5} | settings, data)


def log_odds(trees: lightgbm.Booster, rows: Array) -> Array:
    return np.asarray(trees.predict(rows, raw_score=True)) if len(rows) else np.zeros(0)


def trees_to_forest(trees: lightgbm.Booster, sample: Array) -> Forest:
    """Checked against LightGBM on the rows of `sample`."""
    roots = [tree["tree_structure"] for tree in trees.dump_model()["tree_info"]]
    nodes = [list(_nodes(root)) for root in roots]
    splits = max(max(map(len, nodes)) // 2, 1)
    questions, parents = np.zeros((2, splits, len(roots)), np.int32)
    values = np.zeros((splits + 1, len(roots)), np.float32)
    numbers = {(0, np.inf): 0}  # for a smaller tree's unused splits
    for tree, own in enumerate(nodes):
        for node, leaf in own:
            if "leaf_value" in node:
                values[leaf, tree] = node["leaf_value"]
            else:
                asked = node["split_feature"], node["threshold"]
                questions[node["split_index"], tree] = numbers.setdefault(asked, len(numbers))
                parents[node["split_index"], tree] = leaf
    features, thresholds = np.array(list(numbers)).T
    # The features are single precision, so the threshold is the largest such that is not above.
    single = thresholds.astype(np.float32)
    single = np.where(single > thresholds, np.nextafter(single, np.float32(-np.inf)), single)
    forest = Forest(features.astype(np.int32), single, questions, parents, values)
    difference = np.abs(forest.log_odds(sample.T) - log_odds(trees, sample)).max(initial=0)
    if not difference <= EXPORT_TOLERANCE:
        raise OntoboostError(
            f"The exported trees differ from LightGBM by {difference:.2g}, more than "
            f"{EXPORT_TOLERANCE}. The model was not saved."
        )
    return forest


def _nodes(root: dict[str, Any]) -> Iterator[tuple[dict[str, Any], int]]:
    """Each node, with the leaf that it is or that it splits."""
    queue = [(root, 0)]
    for node, leaf in queue:
        yield node, leaf
        if "leaf_value" not in node:
            queue += ((node["left_child"], leaf), (node["right_child"], node["split_index"] + 1))
