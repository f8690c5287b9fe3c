import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import keras
import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import ontoboost
from ontoboost.data.dataset import read_dataset
from ontoboost.data.features import PADDING, SPELLING_GROUPS, batches_by_length
from ontoboost.models.config import make_config
from ontoboost.models.fitting.shapes import padded_shape
from ontoboost.models.fitting.trainer import Trainer
from ontoboost.models.saved import read_model

TEXT = "The plasma membrane was studied."


def test_jax_trains_and_compiles_once_for_each_shape(dataset, small_config, tmp_path):
    command = ["train", dataset, "--arch", "a2", "--config", small_config, "-o", tmp_path / "m"]
    run = subprocess.run(
        [sys.executable, "-m", "ontoboost", *command],
        env=os.environ | {"KERAS_BACKEND": "jax", "JAX_LOG_COMPILES": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr[-2000:]
    assert len(re.findall(r"Finished XLA compilation of \S*train_step", run.stderr)) == 1
    assert read_model(tmp_path / "m").recipe.device.endswith("with jax")
    assert [m.id for m in ontoboost.load(tmp_path / "m").annotate(TEXT)] == ["T:membrane"]


def test_an_unknown_backend_is_named(cli, dataset, tmp_path, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "numpy")
    assert cli("train", dataset, "--arch", "a1", "-o", tmp_path / "m").refused("jax, torch")


@pytest.mark.parametrize("precision", ["mixed_float16", "mixed_bfloat16"])
def test_mixed_precision_trains_and_saves_in_full(cli, dataset, tmp_path, precision):
    text = f'{toy.WORDS_CONFIG}precision = "{precision}"\n[loss]\nclass_weighting = 0.2\n'
    config = toy.write(tmp_path / "c.toml", text)
    run = cli("train", dataset, "--arch", "a1", "--config", config, "-o", tmp_path / "m")
    assert run.status == 0 and precision in run.err, run.err
    assert keras.config.dtype_policy().name == "float32"
    assert [m.id for m in ontoboost.load(tmp_path / "m").annotate(TEXT)] == ["T:membrane"]


def test_class_weights_reach_the_loss(dataset, ontology):
    config = make_config("a1", {"loss": {"class_weighting": 1}, "training": {"untagged_share": 1}})
    trainer = Trainer(config, read_dataset(dataset).sentences["train"], ontology)
    totals = np.zeros(len(trainer.tags))
    trainer.update = lambda _, gold, weights: np.add.at(totals, gold, weights) or 0
    trainer.run_epoch(0)
    np.testing.assert_allclose(totals, totals[0])


@pytest.mark.parametrize("rows", [[0], [1, 2, 3], range(16)])
def test_a_padded_batch_suits_cudnn_and_gives_the_same_logits(dataset, ontology, rows):
    config = make_config("a1", {"training": {"batch_size": 16}})
    trainer = Trainer(config, read_dataset(dataset).sentences["train"], ontology)
    logits = []
    for trainer.few_shapes in (False, True):
        batch, _, real = trainer.feed(trainer.encoded, np.array(rows))
        for mask in (batch["mask"], *(batch[name] != PADDING for name in SPELLING_GROUPS)):
            assert mask[:, 0].all() and (np.diff(mask.astype(int)) <= 0).all()
        inputs = {name: batch[name] for name in trainer.network.input}
        logits.append(keras.ops.convert_to_numpy(trainer.network(inputs))[real])
    assert batch["mask"].shape == (16, 16)
    np.testing.assert_allclose(*logits, atol=1e-5)


def test_the_recurrent_layers_are_ones_that_cudnn_runs(dataset, ontology):
    trainer = Trainer(make_config("a1"), read_dataset(dataset).sentences["train"], ontology)
    needed = {"activation": "tanh", "recurrent_activation": "sigmoid", "reset_after": True}
    needed |= {"dropout": 0, "recurrent_dropout": 0, "unroll": False, "use_bias": True}
    for name in ("character_gru", "sentence_gru"):
        for gru in trainer.network.get_layer(name).directions:
            assert needed.items() <= gru.get_config().items()


@given(st.lists(st.integers(1, 400), min_size=1), st.integers(1, 8))
def test_few_shapes_hold_every_batch(lengths, size):
    lengths, shapes = np.array(lengths), set()
    for rows in batches_by_length(lengths, np.arange(len(lengths)), size, size * 150):
        height, width = padded_shape(lengths[rows].max(), size, size * 150)
        assert len(rows) <= height and lengths[rows].max() <= width
        shapes.add((height, width))
    assert len(shapes) <= 6


def test_the_grid_example_trains_and_reads_the_dev_score(dataset, tmp_path):
    search = runpy.run_path(Path(__file__).parents[1] / "examples/grid_search.py")["search"]
    grid = {"network.word_size": [4], "training.epochs": [1], "inputs.characters": ["false"]}
    assert search(dataset, tmp_path, None, grid).best_params["network.word_size"] == 4
    assert read_model(tmp_path / "0").recipe.config.network.word_size == 4
