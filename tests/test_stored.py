"""What a release wrote must open in every later one. Never rewrite a folder of `stored/`."""

from pathlib import Path

import numpy as np
import pytest

import ontoboost
from ontoboost.boosting.dump_files import read_dump
from ontoboost.boosting.params import read_params
from ontoboost.data.dataset import read_dataset
from ontoboost.formats.jsonl import read_jsonl
from ontoboost.predict import predict

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.mark.parametrize("stored", RELEASES, ids=lambda path: path.name)
def test_stored_files_open_and_give_the_same_results(stored, tmp_path):
    assert len(read_dataset(stored / "dataset").corpus.mentions_of("4")) == 30
    then = read_dump(stored / "dev.npz")
    now = predict(stored / "model", stored / "dataset", "dev", tmp_path / "dev.npz")
    assert (now.sentences, now.gold, now.counts) == (then.sentences, then.gold, then.counts)
    assert now.predicted == then.predicted
    np.testing.assert_allclose(now.leading.probs, then.leading.probs, atol=1e-5)
    assert read_params(stored / "params.json").counts == then.counts
    tagger = ontoboost.load(stored / "model", params=stored / "params.json")
    assert [m.id for m in tagger.annotate("The vacuole was studied.")] == ["T:vacuole"]


@pytest.mark.parametrize("stored", RELEASES, ids=lambda path: path.name)
def test_a_stored_grounded_model_finds_the_same_mentions(stored):
    (then,) = read_jsonl(stored / "mentions.jsonl")
    now = ontoboost.load(stored / "grounded").annotate((stored / "text.txt").read_text("utf-8"))
    assert [(m.id, m.spans) for m in now] == [(m.id, m.spans) for m in then.mentions] != []
    assert [m.score for m in now] == pytest.approx([m.score for m in then.mentions], abs=1e-3)
