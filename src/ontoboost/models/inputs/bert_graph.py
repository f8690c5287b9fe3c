"""The weights of a BERT-family model as an ONNX graph, so that running it needs no PyTorch."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto

from ontoboost.errors import FileError
from ontoboost.models.graph import Graph
from ontoboost.models.inputs.bert_files import BertConfig
from ontoboost.models.inputs.encoder import Vectors

# From a task model's names, old checkpoints' and DistilBERT's, to those of a bare BERT.
_RENAMED = {
    r"^(bert|roberta|electra|distilbert)\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"^transformer\.": "encoder.",
    r"q_lin": "self.query",
    r"k_lin": "self.key",
    r"v_lin": "self.value",
    r"out_lin": "output.dense",
    r"sa_layer_norm": "attention.output.LayerNorm",
    r"ffn\.lin1": "intermediate.dense",
    r"ffn\.lin2": "output.dense",
    r"output_layer_norm": "output.LayerNorm",
}


def read_weights(path: Path) -> dict[str, Vectors]:
    stored: Mapping[str, Any]
    try:
        if path.suffix == ".safetensors":
            from safetensors.numpy import load_file

            stored = load_file(path)
        else:
            import torch

            # This reader builds tensors and runs nothing that the file names.
            tensors = torch.load(path, map_location="cpu", weights_only=True)
            stored = {name: tensor.float() for name, tensor in tensors.items()}
    except Exception as error:  # the two libraries' errors have no narrower base
        cause = str(error).partition("\n")[0]
        raise FileError(path, f"cannot be read as plain weights ({cause}).") from None
    weights = {}
    for name, array in stored.items():
        for old, new in _RENAMED.items():
            name = re.sub(old, new, name)
        weights[name] = np.asarray(array, np.float32)
    return weights


def bert_to_onnx(config: BertConfig, weights: Mapping[str, Vectors]) -> bytes:
    """From `input_ids` with no padding, to the embeddings, the middle layer and the last."""
    graph = Graph()

    def pair(name: str) -> tuple[Vectors, Vectors]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def dense(name: str, inputs: str) -> str:
        kernel, bias = pair(name)
        return graph.dense(inputs, kernel.T, bias)

    def normalised(name: str, *terms: str) -> str:
        scales = map(graph.constant, pair(f"{name}.LayerNorm"))
        total = graph.add("Add", *terms)
        return graph.add("LayerNormalization", total, *scales, epsilon=config.layer_norm_eps)

    def heads(name: str, inputs: str, order: list[int]) -> str:
        shape = graph.constant([0, 0, config.num_attention_heads, -1])
        return graph.add("Transpose", graph.add("Reshape", dense(name, inputs), shape), perm=order)

    def gelu(inputs: str) -> str:
        root, one, half = (graph.constant(np.float32(value)) for value in (2**0.5, 1, 0.5))
        gate = graph.add("Add", graph.add("Erf", graph.add("Div", inputs, root)), one)
        return graph.add("Mul", graph.add("Mul", inputs, gate), half)

    places = weights["embeddings.position_embeddings.weight"][config.first_position :]
    if (kinds := weights.get("embeddings.token_type_embeddings.weight")) is not None:
        places = places + kinds[0]
    length = graph.add("Shape", "input_ids", start=1)
    hidden = normalised(
        "embeddings",
        graph.add(
            "Gather", graph.constant(weights["embeddings.word_embeddings.weight"]), "input_ids"
        ),
        graph.add("Slice", graph.constant(places), graph.constant([0]), length),
    )
    if "embeddings_project.weight" in weights:
        hidden = dense("embeddings_project", hidden)
    layers = [hidden]
    scale = graph.constant(np.float32((config.hidden_size / config.num_attention_heads) ** -0.5))
    for number in range(config.num_hidden_layers):
        layer = f"encoder.layer.{number}"
        query = heads(f"{layer}.attention.self.query", hidden, [0, 2, 1, 3])
        key = heads(f"{layer}.attention.self.key", hidden, [0, 2, 3, 1])
        value = heads(f"{layer}.attention.self.value", hidden, [0, 2, 1, 3])
        shares = graph.add("Softmax", graph.add("Mul", graph.add("MatMul", query, key), scale))
        mixed = graph.add("Transpose", graph.add("MatMul", shares, value), perm=[0, 2, 1, 3])
        mixed = graph.add("Reshape", mixed, graph.constant([0, 0, -1]))
        attended = dense(f"{layer}.attention.output.dense", mixed)
        hidden = normalised(f"{layer}.attention.output", attended, hidden)
        wide = gelu(dense(f"{layer}.intermediate.dense", hidden))
        hidden = normalised(f"{layer}.output", dense(f"{layer}.output.dense", wide), hidden)
        layers.append(hidden)
    kept = (layers[0], layers[len(layers) // 2], layers[-1])
    spread = (graph.add("Unsqueeze", layer, graph.constant([2])) for layer in kept)
    return graph.to_bytes(
        "bert",
        {"input_ids": (TensorProto.INT64, [None, None])},
        {graph.add("Concat", *spread, axis=2): (TensorProto.FLOAT, [None] * 4)},
    )
