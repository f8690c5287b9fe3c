"""Boosted trees: fitted by LightGBM, and written as an ONNX graph."""

from collections.abc import Iterator
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import TensorProto, helper

from ontoboost.columns.keys import Array
from ontoboost.errors import OntoboostError
from ontoboost.models.session import start_session

# In log odds. The graph adds its leaves in single precision.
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


def trees_to_onnx(trees: lightgbm.Booster, sample: Array) -> bytes:
    """A graph from `features` to log odds, checked against LightGBM on the rows of `sample`."""
    nodes = [
        (number, *node)
        for number, tree in enumerate(trees.dump_model()["tree_info"])
        for node in _nodes(tree["tree_structure"])
    ]
    tree, place, feature, threshold, left, right, value = map(np.array, zip(*nodes, strict=True))
    leaf = left == 0
    # The features are single precision, so the threshold is the largest such that is not above.
    single = threshold.astype(np.float32)
    single = np.where(single > threshold, np.nextafter(single, np.float32(-np.inf)), single)
    ensemble = helper.make_node(
        "TreeEnsembleRegressor",
        ["features"],
        ["log_odds"],
        domain="ai.onnx.ml",
        n_targets=1,
        nodes_treeids=tree.tolist(),
        nodes_nodeids=place.tolist(),
        nodes_featureids=feature.tolist(),
        nodes_values=single.tolist(),
        nodes_modes=np.where(leaf, "LEAF", "BRANCH_LEQ").tolist(),
        nodes_truenodeids=left.tolist(),
        nodes_falsenodeids=right.tolist(),
        target_treeids=tree[leaf].tolist(),
        target_nodeids=place[leaf].tolist(),
        target_ids=[0] * int(leaf.sum()),
        target_weights=value[leaf].astype(float).tolist(),
    )
    inputs, outputs = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, width])]
        for name, width in (("features", sample.shape[1]), ("log_odds", 1))
    ]
    model = helper.make_model(
        helper.make_graph([ensemble], "trees", inputs, outputs),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("ai.onnx.ml", 3)],
        ir_version=9,
    )
    onnx.checker.check_model(model)
    graph = bytes(model.SerializeToString())
    exported = start_session(graph, "The new trees").run(None, {"features": sample})[0][:, 0]
    difference = np.abs(exported - log_odds(trees, sample)).max(initial=0)
    if not difference <= EXPORT_TOLERANCE:
        raise OntoboostError(
            f"The exported trees differ from LightGBM by {difference:.2g}, more than "
            f"{EXPORT_TOLERANCE}. The model was not saved."
        )
    return graph


def _nodes(root: dict[str, Any]) -> Iterator[tuple[int, int, float, int, int, float]]:
    """Each node's number, feature, threshold, children and value, level by level."""
    queue = [root]
    for place, node in enumerate(queue):
        if "leaf_value" in node:
            yield place, 0, 0.0, 0, 0, node["leaf_value"]
        else:
            yield place, node["split_feature"], node["threshold"], len(queue), len(queue) + 1, 0.0
            queue += (node["left_child"], node["right_child"])
