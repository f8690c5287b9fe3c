"""Compare judges for the grounded tagger: boosted trees, a Keras network, and both together.

Each sees the same candidates and features of the 67 train and dev articles, in the same 4 folds.
One network also reads the words round a candidate with a Bi-GRU. The figure is exact F1 over the
candidates that pass the sieve, so it is higher than F1 over mentions.

    python benchmarks/scorers.py
"""

import numpy as np
from common import record
from grounded_common import AnnotationSet

from ontoboost.columns.keys import look_up, sigmoid
from ontoboost.models.fitting.heads import examples_of
from ontoboost.models.fitting.scorers import Stage, trained_stages
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.grounded.features import gap_kinds
from ontoboost.models.grounded.lessons import remember
from ontoboost.models.grounded.tagger import MIN_SCORE

SIDE, STEPS, BATCH = 5, 800, 64


def thresholded(rows: np.ndarray) -> np.ndarray:
    """Each feature as whether it passes each of its quantiles, which needs no scaling."""
    cuts = [np.unique(np.quantile(c, np.linspace(0, 1, 25), method="lower"))[:-1] for c in rows.T]
    passed = np.hstack([c[:, None] > cut for c, cut in zip(rows.T, cuts, strict=True)])
    return (passed - passed.mean(axis=0)).astype(np.float32)


def windows(examples, vocabulary: np.ndarray) -> list[np.ndarray]:
    """The words at each end of each candidate, and their shapes with the gaps before them."""
    parts = []
    for lesson, found in zip(examples.lessons, examples.found, strict=True):
        words = lesson.block.words
        ids = look_up(vocabulary, np.arange(len(vocabulary)) + 1, words.folded)
        sides = (
            found.first[:, None] + np.arange(-SIDE, 1),
            found.stop[:, None] + np.arange(-1, SIDE),
        )
        places = np.clip(np.hstack(sides), 0, len(words) - 1)
        parts.append((ids[places], gap_kinds(words)[places] * 5 + words.shape[places]))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def network_odds(judge: Stage, context: list[np.ndarray]) -> np.ndarray:
    import keras
    from keras import layers

    data, odds = [thresholded(judge.rows), *context], judge.prior.astype(np.float64)
    for fold in np.unique(judge.folds):
        keras.utils.set_random_seed(0)
        inputs = [keras.Input(array.shape[1:], dtype=array.dtype.name) for array in data]
        hidden = layers.Dropout(0.2)(inputs[0])
        if context:
            tables = zip(context, inputs[1:], strict=True)
            read = layers.Add()([layers.Embedding(int(a.max()) + 1, 16)(ids) for a, ids in tables])
            read = layers.Bidirectional(layers.GRU(16, unroll=True))(layers.Dropout(0.3)(read))
            hidden = layers.Concatenate()([hidden, read])
        hidden = layers.Dropout(0.2)(layers.Dense(64, "relu")(hidden))
        prior = keras.Input((1,))
        model = keras.Model([*inputs, prior], layers.Dense(1)(hidden) + prior)
        rate = keras.optimizers.schedules.CosineDecay(2e-3, STEPS)
        loss = keras.losses.BinaryCrossentropy(from_logits=True)
        model.compile(keras.optimizers.AdamW(rate, weight_decay=0.5), loss, steps_per_execution=50)
        weights = judge.weights * (judge.folds != fold)
        rows = np.random.default_rng(0).choice(len(odds), STEPS * BATCH, p=weights / weights.sum())
        columns, held = [*data, judge.prior[:, None]], judge.folds == fold
        model.fit([c[rows] for c in columns], judge.right[rows] * 1.0, batch_size=BATCH, verbose=0)
        odds[held] = np.asarray(model([c[held] for c in columns]))[:, 0]
    return odds


def compare(name: str) -> dict[str, float]:
    own, config = AnnotationSet(name), GroundedConfig()
    syllabus = own.syllabus(own.training)
    lessons = syllabus.lessons(config.candidates)
    examples = examples_of(syllabus, lessons, config, remember(lessons, own.catalogue.numbers))
    stages = trained_stages(examples, config.training)
    frequencies = examples.frequencies
    context = windows(examples, frequencies.word[frequencies.share > 0.1])
    odds = {
        "trees": stages.judge.held_out(),
        "network": network_odds(stages.judge, []),
        "network_with_bigru": network_odds(stages.judge, [a[stages.passed] for a in context]),
    }
    odds["trees_and_bigru"] = (odds["trees"] + odds["network_with_bigru"]) / 2
    right = stages.judge.right
    chosen = {judge: sigmoid(found) >= MIN_SCORE for judge, found in odds.items()}
    return {judge: 2 * (c & right).sum() / (c.sum() + right.sum()) for judge, c in chosen.items()}


if __name__ == "__main__":
    record("scorers", {name: compare(name) for name in ("GO_BP", "GO_CC", "CL", "SO")})
