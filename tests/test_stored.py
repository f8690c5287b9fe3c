"""What a release wrote must open in every later one. Never rewrite a folder of `stored/`."""

from pathlib import Path

import numpy as np
import pytest

import ontoboost
from ontoboost.boosting.dump_files import read_dump
from ontoboost.boosting.params import read_params
from ontoboost.data.dataset import read_dataset
from ontoboost.data.inputs import read_annotations
from ontoboost.predict import predict
from ontoboost.suites.suite_files import read_suite

STORED = Path(__file__).parent / "stored"


def test_stored_files_open_and_give_the_same_results(tmp_path):
    stored = STORED / "0.1.0"
    assert len(read_dataset(stored / "dataset").corpus.mentions_of("4")) == 30
    then = read_dump(stored / "dev.npz")
    now = predict(stored / "model", stored / "dataset", "dev", tmp_path / "dev.npz")
    assert (now.sentences, now.gold, now.counts) == (then.sentences, then.gold, then.counts)
    assert now.predicted == then.predicted
    np.testing.assert_allclose(now.leading.probs, then.leading.probs, atol=1e-5)
    assert read_params(stored / "params.json").counts == then.counts
    tagger = ontoboost.load(stored / "model", params=stored / "params.json")
    assert [m.id for m in tagger.annotate("The vacuole was studied.")] == ["T:vacuole"]


@pytest.mark.parametrize("name", ["0.1.0/mentions.jsonl", "0.2.0/mentions.parquet"])
def test_a_stored_grounded_model_finds_the_same_mentions(name):
    (then,) = read_annotations(STORED / name)
    text = (STORED / "0.1.0/text.txt").read_text("utf-8")
    now = ontoboost.load((STORED / name).with_name("grounded")).annotate(text)
    assert [(m.id, m.spans) for m in now] == [(m.id, m.spans) for m in then.mentions] != []
    assert [m.score for m in now] == pytest.approx([m.score for m in then.mentions], abs=1e-3)


def test_a_stored_model_reads_its_encoder_and_lexicon():
    tagger = ontoboost.load(STORED / "0.2.0/model", moved=STORED / "0.2.0")
    assert [m.id for m in tagger.annotate("The plasma membrane was studied.")] == ["T:membrane"]


def test_stored_evidence_parameters_give_the_same_tags(cli, tmp_path):
    stored = STORED / "0.2.0"
    options = ("--ontology", stored / "toy.obo", "--params", stored / "params.json")
    cli("boost", stored / "dump.jsonl", *options, "-o", tmp_path / "out.jsonl")
    boosted = read_dump(tmp_path / "out.jsonl")
    assert boosted.predicted == boosted.gold != read_dump(stored / "dump.jsonl").predicted


def test_stored_suites_open():
    lines, bioc, text = (
        read_suite(STORED / f"0.2.0/suite.{end}") for end in ("jsonl", "xml", "txt")
    )
    assert lines == bioc and (lines[0].text, lines[0].spans) == ("nucleus", [(0, 7)])
    assert [(e.text, e.concept) for e in text] == [(e.text, e.concept) for e in lines]
