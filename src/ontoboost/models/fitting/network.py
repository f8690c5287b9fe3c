"""The Bi-GRU network that A1 and A2 share."""

from typing import Any

import keras
from keras import layers, ops

from ontoboost.data.features import FLAGS, PADDING, RESERVED, SPELLING_GROUPS, Vocabulary
from ontoboost.models.config import Config
from ontoboost.models.fitting.bigru import BiGRU


class LayerMix(layers.Layer):
    """ELMo's learned mix: a scale times the softmax-weighted sum of an encoder's layers.

    Each layer's dimensions are first standardised, by the fixed `centre` and `spread`.
    """

    def build(self, shape: tuple[int, ...]) -> None:
        self.centre = self.add_weight(shape[2:], "zeros", trainable=False, name="centre")
        self.spread = self.add_weight(shape[2:], "ones", trainable=False, name="spread")
        self.shares = self.add_weight(shape[2:3], "zeros", name="shares")
        self.scale = self.add_weight((), keras.initializers.Constant(0.3), name="scale")

    def factors(self) -> Any:
        """By layer and dimension."""
        shares = ops.exp(self.shares)  # Keras's softmax warns where there is one layer
        return self.scale * (shares / ops.sum(shares))[:, None] / self.spread

    def call(self, vectors: Any) -> Any:
        return ops.sum((vectors - self.centre) * self.factors(), axis=2)


def build_network(
    config: Config, vocabulary: Vocabulary, tags: int, vector_shape: tuple[int, ...] | None
) -> keras.Model:
    """Map a `Batch` to logits by sentence, token and tag. The logits have full precision."""
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy(config.training.precision)
    try:
        return _build(config, vocabulary, tags, vector_shape)
    finally:
        keras.config.set_dtype_policy(policy)


def _build(
    config: Config, vocabulary: Vocabulary, tags: int, vector_shape: tuple[int, ...] | None
) -> keras.Model:
    sizes = config.network
    inputs: dict[str, Any] = {}

    def feed(name: str, dtype: str = "int32", *shape: int) -> Any:
        inputs[name] = keras.Input((None, *shape), dtype=dtype, name=name)
        return inputs[name]

    def embedding(name: str, items: list[str], size: int) -> layers.Embedding:
        return layers.Embedding(RESERVED + len(items), size, name=f"{name}_embedding")

    features = []
    if config.inputs.words:
        features.append(embedding("words", vocabulary.words, sizes.word_size)(feed("words")))
    if config.inputs.shape:
        features.append(embedding("shapes", vocabulary.shapes, sizes.shape_size)(feed("shapes")))
    if config.inputs.pos:
        features.append(embedding("pos", vocabulary.pos, sizes.pos_size)(feed("pos")))
    if config.inputs.characters:
        characters = embedding("characters", vocabulary.characters, sizes.character_size)
        speller = BiGRU(sizes.character_units, sizes.dropout, sequences=False, name="character_gru")
        spelled = [
            speller(characters(group), real=ops.not_equal(group, PADDING))
            for group in map(feed, SPELLING_GROUPS)
        ]
        features.append(ops.take(ops.concatenate(spelled), feed("spelling_places"), axis=0))
    if vector_shape:
        features.append(LayerMix(name="mix")(feed("vectors", "float32", *vector_shape)))
    if any(config.lexicons.sources()):
        features.append(layers.Identity()(feed("flags", "float32", len(FLAGS))))

    hidden = layers.SpatialDropout1D(sizes.spatial_dropout)(ops.concatenate(features, axis=-1))
    reader = BiGRU(sizes.units, sizes.dropout, sequences=True, name="sentence_gru")
    hidden = reader(hidden, real=feed("mask", "bool"))
    if sizes.dense_units:
        hidden = layers.Dense(sizes.dense_units, activation="relu", name="dense")(hidden)
    return keras.Model(inputs, layers.Dense(tags, dtype="float32", name="logits")(hidden))
