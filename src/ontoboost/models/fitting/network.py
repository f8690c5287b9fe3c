"""The Bi-GRU network that A1 and A2 share."""

from typing import Any

import keras
from keras import layers, ops

from ontoboost.data.features import PADDING, RESERVED, SPELLING_GROUPS, Vocabulary
from ontoboost.models.config import Config
from ontoboost.models.fitting.bigru import BiGRU


def build_network(config: Config, vocabulary: Vocabulary, tags: int) -> keras.Model:
    """Map a `Batch` to logits by sentence, token and tag."""
    sizes = config.network
    inputs: dict[str, Any] = {}

    def feed(name: str, dtype: str = "int32") -> Any:
        inputs[name] = keras.Input((None,), dtype=dtype, name=name)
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

    hidden = layers.SpatialDropout1D(sizes.spatial_dropout)(ops.concatenate(features, axis=-1))
    reader = BiGRU(sizes.units, sizes.dropout, sequences=True, name="sentence_gru")
    hidden = reader(hidden, real=feed("mask", "bool"))
    if sizes.dense_units:
        hidden = layers.Dense(sizes.dense_units, activation="relu", name="dense")(hidden)
    return keras.Model(inputs, layers.Dense(tags, name="logits")(hidden))
