import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import spacy
import toy
from spacy.training import Example

import ontoboost
from ontoboost.boosting.dump_files import read_dump
from ontoboost.data.dataset import read_dataset
from ontoboost.metrics.tokens import TokenScores
from ontoboost.models.config import config_to_toml, make_config, read_config
from ontoboost.models.fitting.export import network_to_onnx
from ontoboost.models.fitting.trainer import Trainer
from ontoboost.models.saved import read_model
from ontoboost.prepare import prepare

# Dies with no clean-up in its fourth epoch, and cannot import spaCy.
KILLED = """
import os, sys
sys.modules["spacy"] = None
from ontoboost.cli import main
from ontoboost.models.fitting.trainer import Trainer
run_epoch = Trainer.run_epoch
Trainer.run_epoch = lambda self, epoch: os._exit(9) if epoch == 3 else run_epoch(self, epoch)
main()
"""


def test_a_killed_run_resumes_to_the_same_model(cli, dataset, small_config, model, tmp_path):
    command = ["train", dataset, "--arch", "a1", "--config", small_config, "-o", tmp_path / "m"]
    killed = subprocess.run([sys.executable, "-c", KILLED, *command], capture_output=True)
    assert killed.returncode == 9, killed.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["m.checkpoint"]
    assert cli(*command, "--arch", "a2").refused("m.checkpoint", "other data or settings")

    run = cli(*command)
    assert "Resuming after epoch 3" in run.err
    assert "Epoch 4/8" in run.err and "Epoch 3/8" not in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    resumed, unbroken = read_model(tmp_path / "m"), read_model(model)
    assert [e.loss for e in resumed.recipe.history] == [e.loss for e in unbroken.recipe.history]
    assert resumed.network == unbroken.network


def test_stops_early_and_keeps_the_best_epoch(dataset, ontology, small_config, tmp_path):
    settings = tomllib.loads(small_config.read_text())
    settings["training"]["patience"] = 2
    parts = read_dataset(dataset).sentences
    trainer = Trainer(make_config("a1", settings), parts["train"], ontology)
    networks = []

    def score(*_):
        networks.append(network_to_onnx(trainer.network))
        return TokenScores([0.2, 0.6, 0.5, 0.4, 0.9][len(networks) - 1], 0, 1)

    trainer.score = score
    assert len(trainer.fit(parts["dev"], tmp_path / "checkpoint")) == 4
    assert network_to_onnx(trainer.network) == networks[1] != networks[3]


def test_only_the_train_part_is_counted(model, dataset):
    saved, train = read_model(model), read_dataset(dataset).sentences["train"]
    assert saved.recipe.documents == toy.ARTICLES["train"]
    assert sum(saved.lexicon.counts.values()) == sum(map(len, train))
    assert saved.lexicon.counts["B-T:nucleus"] == 18


def save_pos_pipeline(path):
    nlp = spacy.blank("en")
    nlp.add_pipe("morphologizer")
    example = Example.from_dict(nlp.make_doc("The cell"), {"pos": ["DET", "NOUN"]})
    nlp.initialize(lambda: [example])
    nlp.to_disk(path)
    return path


def test_a2_from_a_corpus_with_a_pos_pipeline(cli, craft, dataset, small_config, tmp_path):
    pipeline, model = save_pos_pipeline(tmp_path / "pos"), tmp_path / "m"
    options = ("--arch", "a2", "--config", small_config, "--pipeline", pipeline)
    assert cli("train", craft, "--sets", "PARTS", *options, "-o", model).status == 0
    assert read_model(model).recipe.config.inputs.pos
    text = "The plasma membrane was studied."
    assert [m.text for m in ontoboost.load(model).annotate(text)] == ["plasma membrane"]
    run = cli("predict", model, dataset, "--part", "dev", "-o", tmp_path / "dump")
    assert run.refused(dataset, "no POS")

    moved = shutil.move(pipeline, tmp_path / "moved")
    assert cli("annotate", "-", "--model", model).refused("was not found")
    run = cli("annotate", "-", "--model", model, "--pipeline", moved, stdin=text.encode())
    assert "T:membrane" in run.out
    (moved / "morphologizer/model").write_bytes(b"other")
    assert cli("annotate", "-", "--model", model, "--pipeline", moved).refused("SHA-256")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[training]\nepoch = 3", "unknown key 'training.epoch'"),
        ("epochs = 3", "unknown key 'epochs'"),
        ("[network]\ndropout = 1.5", "network.dropout"),
        ("[inputs]\nwords = false\ncharacters = false\nshape = false", "every input is off"),
        ("[training\n", "not valid TOML"),
        ("loss = 3", "'loss'"),
    ],
)
def test_a_bad_config_is_named(cli, dataset, tmp_path, text, cause):
    config = toy.write(tmp_path / "c.toml", text)
    assert cli("train", dataset, "--arch", "a1", "--config", config, "-o", tmp_path / "m").refused(
        config, cause
    )


def test_pos_cannot_be_asked_of_a_dataset_without_it(cli, dataset, tmp_path):
    config = toy.write(tmp_path / "c.toml", "[inputs]\npos = true")
    assert cli("train", dataset, "--arch", "a1", "--config", config, "-o", tmp_path / "m").refused(
        "no POS"
    )


def test_training_will_not_replace_another_folder(cli, dataset):
    assert cli("train", dataset, "-o", dataset).refused(dataset, "would be lost")


@pytest.mark.parametrize("arch", ["a1", "a2"])
@pytest.mark.parametrize("preset", ["cpu", "paper"])
def test_the_printed_config_reads_back(tmp_path, arch, preset):
    config = make_config(arch, {"preset": preset, "inputs": {"pos": True}})
    printed = config_to_toml(make_config(arch, {"preset": preset}))
    uncommented = re.sub(r"(?m)^# (\w+ =)", r"\1", printed)
    assert read_config(arch, toy.write(tmp_path / "c.toml", uncommented)) == config
    other = toy.write(tmp_path / "c.toml", printed)
    assert read_config("a2", other) == make_config("a2", {"preset": preset})


def test_the_docs_give_every_default():
    page = (Path(__file__).parents[1] / "docs/training.md").read_text("utf-8")
    a1, a2 = (make_config(arch).model_dump() for arch in ("a1", "a2"))
    for table in a1.keys() - {"preset"}:
        for key, value in a1[table].items():
            shown = " / ".join(dict.fromkeys(str(v).lower() for v in (value, a2[table][key])))
            shown = "as the dataset" if value is None else shown or '""'
            assert f"| `{table}.{key}` | {shown} |" in page


def test_a_corpus_and_its_dataset_give_one_dump(cli, model, craft, dataset, tmp_path):
    for name, source in (("a.jsonl", craft), ("b.jsonl", dataset), ("c", dataset)):
        cli("predict", model, source, "--part", "test", "--top", 3, "-o", tmp_path / name)
    assert toy.read_lines(tmp_path / "a.jsonl") == toy.read_lines(tmp_path / "b.jsonl")
    dump = read_dump(tmp_path / "c")
    assert (dump.split, dump.part) == ("official", "test")
    assert dump.counts == read_model(model).lexicon.counts
    assert len(dump.leading.ids) == 3 * len(dump.gold)
    assert dump.predicted == dump.gold == read_dump(tmp_path / "a.jsonl").predicted


def test_sentences_that_were_fitted_are_not_called_a_test(cli, model, craft, tmp_path):
    prepare(craft, tmp_path / "d", ["PARTS", "PROCESSES"], split="paper", pipeline="builtin")
    run = cli("predict", model, tmp_path / "d", "--part", "test", "-o", tmp_path / "dump")
    assert run.refused("fitted on 3 of the documents")


def test_predict_checks_its_dataset_and_output(cli, model, craft, tmp_path):
    prepare(craft, tmp_path / "d", ["PARTS"], pipeline="blank:en")
    command = ("predict", model, tmp_path / "d", "--part", "dev", "-o")
    assert "tokens from blank:en" in cli(*command, tmp_path / "dump").err
    assert cli(*command, tmp_path / "d/dev.iob").refused("also an input")
    assert cli("annotate", "-", "--model", model, "--pipeline", "blank:en").refused("'builtin'")
