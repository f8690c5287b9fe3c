"""The trained network as an ONNX graph.

Keras's own export turns each GRU into a `Loop`, and fails when a GPU is visible. This writes the
graph directly, with ONNX's native `GRU` operator.
"""

from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from ontoboost.data.features import PADDING, SPELLING_GROUPS
from ontoboost.models.fitting.bigru import BiGRU
from ontoboost.models.graph import Graph


class _Graph(Graph):
    def gru_weights(self, layer: BiGRU) -> list[str]:
        """Both libraries order the gates update, reset, new. ONNX transposes the kernels."""
        kernels, recurrent, biases = zip(*(g.get_weights() for g in layer.directions), strict=True)
        stacked: list[NDArray[Any]] = [
            np.stack(kernels).swapaxes(1, 2),
            np.stack(recurrent).swapaxes(1, 2),
            np.stack(biases).reshape(2, -1),
        ]
        return [self.constant(array) for array in stacked]

    def gru(self, layer: BiGRU, weights: list[str], inputs: str, real: str) -> str:
        counts = self.add("Cast", real, to=TensorProto.INT32)
        states = self.add(
            "GRU",
            self.add("Transpose", inputs, perm=[1, 0, 2]),
            *weights,
            self.add("ReduceSum", counts, self.constant([1]), keepdims=0),
            output=0 if layer.sequences else 1,
            hidden_size=layer.units,
            direction="bidirectional",
            linear_before_reset=1,
        )
        order, shape = ([2, 0, 1, 3], [0, 0, -1]) if layer.sequences else ([1, 0, 2], [0, -1])
        return self.add("Reshape", self.add("Transpose", states, perm=order), self.constant(shape))


def network_to_onnx(network: keras.Model) -> bytes:
    """A graph with the network's inputs. It gives probabilities by sentence, token and tag."""
    graph = _Graph()
    layers = {layer.name: layer for layer in network.layers}

    def table(name: str) -> str:
        return graph.constant(layers[f"{name}_embedding"].get_weights()[0])

    features = [
        graph.add("Gather", table(name), name)
        for name in ("words", "shapes", "pos")
        if name in network.input
    ]
    if speller := layers.get("character_gru"):
        characters, weights = table("characters"), graph.gru_weights(speller)
        padding = graph.constant(np.int32(PADDING))
        spelled = [
            graph.gru(
                speller,
                weights,
                graph.add("Gather", characters, group),
                graph.add("Greater", group, padding),
            )
            for group in SPELLING_GROUPS
        ]
        spellings = graph.add("Concat", *spelled, axis=0)
        features.append(graph.add("Gather", spellings, "spelling_places"))
    if mix := layers.get("mix"):
        centre, factors = map(keras.ops.convert_to_numpy, (mix.centre, mix.factors()))
        centred = graph.add("Sub", "vectors", graph.constant(centre))
        weighted = graph.add("Mul", centred, graph.constant(factors))
        features.append(graph.add("ReduceSum", weighted, graph.constant([2]), keepdims=0))
    if "flags" in network.input:
        features.append("flags")
    reader = layers["sentence_gru"]
    hidden = graph.add("Concat", *features, axis=-1)
    hidden = graph.gru(reader, graph.gru_weights(reader), hidden, "mask")
    if "dense" in layers:
        hidden = graph.add("Relu", graph.dense(hidden, *layers["dense"].get_weights()))
    output = graph.add("Softmax", graph.dense(hidden, *layers["logits"].get_weights()), axis=-1)

    inputs = {
        name: (helper.np_dtype_to_tensor_dtype(np.dtype(tensor.dtype)), tensor.shape)
        for name, tensor in network.input.items()
    }
    shape = [None, None, layers["logits"].units]
    return graph.to_bytes("tagger", inputs, {output: (TensorProto.FLOAT, shape)})
