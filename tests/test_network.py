from itertools import pairwise

import keras
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from ontoboost import OntoboostError
from ontoboost.data.dataset import read_dataset
from ontoboost.data.features import SPELLING_GROUPS, batches_by_length
from ontoboost.models.config import Loss, Training, make_config
from ontoboost.models.fitting.bigru import BiGRU
from ontoboost.models.fitting.export import network_to_onnx
from ontoboost.models.fitting.losses import TagLoss
from ontoboost.models.fitting.trainer import Trainer, learning_rate
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import Lexicon, SavedModel
from ontoboost.models.targets import smoothed_targets
from ontoboost.train_sequence import check_export

TAGS = ["O", "B-T:nucleus", "B-T:vacuole", "I-T:nucleus", "B-T:division"]
SMALL = {"word_size": 5, "character_size": 4, "character_units": 3, "units": 6}


@pytest.fixture(scope="module")
def sentences(dataset):
    return read_dataset(dataset).sentences["train"]


def scramble(layer):
    """Biases start at 0, which would hide a mistake in their order."""
    random = np.random.default_rng(0)
    layer.set_weights([random.normal(0, 0.7, w.shape) for w in layer.get_weights()])


def scrambled_trainer(sentences, ontology, arch, network=(), **inputs):
    config = make_config(arch, {"network": SMALL | dict(network), "inputs": inputs})
    trainer = Trainer(config, sentences, ontology)
    scramble(trainer.network)
    return trainer


def runtime_of(trainer):
    lexicon = Lexicon(vocabulary=trainer.vocabulary, counts=trainer.counts, terms=[])
    return Runtime(SavedModel(None, lexicon, network_to_onnx(trainer.network)), "model")


def test_targets_are_smoothed_within_a_prefix(ontology):
    expected = np.eye(5)
    expected[1, 2] = expected[2, 1] = 0.25 * 0.5
    np.testing.assert_array_equal(smoothed_targets(TAGS, ontology, 0.25), expected)


@pytest.mark.parametrize("gamma", [2, 1.5])
def test_the_focal_loss_follows_its_definition(ontology, gamma):
    targets = smoothed_targets(TAGS, ontology, 0.5)
    logits = np.random.default_rng(0).normal(0, 2, (1, 3, 5)).astype("float32")
    tags = np.array([[0, 1, 3]])
    y, p = targets[tags], softmax(logits, axis=-1)
    entropy = -(y * np.log(p) + (1 - y) * np.log(1 - p))
    terms = (0.25 * y + 0.75 * (1 - y)) * (1 - y * p - (1 - y) * (1 - p)) ** gamma * entropy
    loss = TagLoss(Loss(kind="focal", jaccard_weight=0.5, focal_gamma=gamma), targets)
    assert float(loss(tags, logits)) == pytest.approx(terms.sum(), rel=1e-5)


def test_the_papers_schedule_falls_tenfold_twice():
    paper = make_config("a2", {"preset": "paper"}).training
    rates = [learning_rate(paper, step, 0.5) for step in (9_999, 10_000, 24_999, 25_000)]
    assert rates == pytest.approx([1e-3, 1e-4, 1e-4, 1e-5])


def test_the_linear_schedule_rises_and_then_falls_to_zero():
    rates = [learning_rate(Training(learning_rate=1), 0, at) for at in (0, 0.03, 0.515, 1)]
    assert rates == pytest.approx([0, 1, 0.5, 0])


@pytest.mark.parametrize("sequences", [False, True])
def test_the_cpu_loop_gives_what_keras_gru_gives(sequences):
    inputs = np.random.default_rng(0).normal(size=(3, 5, 4)).astype("float32")
    real = np.arange(5) < np.array([[5], [1], [3]])
    layer = BiGRU(6, 0.1, sequences=sequences, name="gru")
    layer.build(inputs.shape)
    scramble(layer)
    outputs = []
    for layer.own_loop in (True, False):
        output = keras.ops.convert_to_numpy(layer(inputs, real=real))
        outputs.append(output[real] if sequences else output)
    np.testing.assert_allclose(*outputs, atol=1e-5)


@pytest.mark.parametrize("arch", ["a1", "a2"])
def test_padding_changes_neither_outputs_nor_loss(sentences, ontology, arch):
    trainer = scrambled_trainer(sentences, ontology, arch)
    network, runtime, encoded = trainer.network, runtime_of(trainer), trainer.encoded

    def run(rows, width):
        tokens, mask = encoded.grid(np.array(rows), width)
        batch = encoded.batch(tokens, mask)
        batch |= {group: np.pad(batch[group], ((0, 0), (0, width))) for group in SPELLING_GROUPS}
        logits = network({name: batch[name] for name in network.input})
        loss = float(network.loss(trainer.gold[tokens], logits, mask))
        return keras.ops.convert_to_numpy(logits)[mask], runtime.probabilities(batch)[mask], loss

    alone = [run([row], 0) for row in range(4)]
    logits, probabilities, loss = run(range(4), 30)
    np.testing.assert_allclose(logits, np.concatenate([a[0] for a in alone]), atol=1e-4)
    np.testing.assert_allclose(probabilities, np.concatenate([a[1] for a in alone]), atol=1e-5)
    assert loss == pytest.approx(sum(a[2] for a in alone), rel=1e-5)


@pytest.mark.parametrize(
    ("inputs", "network", "expected"),
    [
        ({"pos": True}, {"dense_units": 7}, {"words", "shapes", "pos", "spelling_places"}),
        ({"characters": False, "shape": False}, {}, {"words"}),
        ({"words": False, "shape": False}, {}, {"spelling_places"}),
    ],
)
def test_each_input_switches_and_exports(sentences, ontology, inputs, network, expected):
    trainer = scrambled_trainer(sentences, ontology, "a1", network, **inputs)
    assert set(trainer.network.input) - {"mask", *SPELLING_GROUPS} == expected
    runtime = runtime_of(trainer)
    assert check_export(trainer, runtime, sentences) < 1e-5
    trainer.network.get_layer("logits").bias.assign(np.arange(len(trainer.tags)))
    with pytest.raises(OntoboostError, match="differs from Keras"):
        check_export(trainer, runtime, sentences)


@given(st.lists(st.integers(1, 60)), st.integers(1, 5), st.integers(1, 100))
def test_batches_hold_every_sentence_once_within_their_bounds(lengths, rows, cells):
    lengths = np.array(lengths, int)
    batches = batches_by_length(lengths, np.arange(len(lengths)), rows, cells)
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    assert all(lengths[a].max() <= lengths[b].min() for a, b in pairwise(batches))
    for batch in batches:
        assert len(batch) == 1 or (len(batch) <= rows and len(batch) * max(lengths[batch]) <= cells)
