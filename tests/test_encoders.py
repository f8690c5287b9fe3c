import json
import shutil

import h5py
import numpy as np
import pytest
import tiny_encoders
import toy
from hypothesis import given
from hypothesis import strategies as st

import ontoboost
from ontoboost import OntoboostError
from ontoboost.models.config import make_config
from ontoboost.models.inputs.bert import Bert
from ontoboost.models.inputs.bert_files import bert_files
from ontoboost.models.inputs.elmo import Elmo, elmo_files
from ontoboost.models.inputs.outside import OutsideInputs
from ontoboost.models.inputs.static import StaticVectors
from ontoboost.models.inputs.store import stored_vectors
from ontoboost.models.saved import read_model
from ontoboost.models.session import windows

SENTENCES = [["The", "nucleus", "was", "studied", "."], ["β"], ["vacuoles", "changed", "[SEP]"]]
GLOVE = "the 1 2\nnucleus 3 4\nThe 5 6\n. . . 7 8\n"


@pytest.fixture(scope="module")
def sources(home):
    return {
        "elmo": tiny_encoders.write_elmo(home / "elmo"),
        "bert": tiny_encoders.write_bert(home / "bert"),
        "static": tiny_encoders.write_vectors(home / "vectors.txt"),
    }


def outside(kind, source):
    return OutsideInputs(make_config("a1", {"encoder": {"kind": kind, "source": str(source)}}))


def test_elmo_matches_the_published_fixture(data):
    folder = data / "elmo-fixture"
    first_batch = [
        texts[0].split() for texts in json.loads((folder / "sentences.json").read_text())
    ]
    for number, found in enumerate(Elmo(*elmo_files(folder)).encode(first_batch)):
        with h5py.File(folder / f"lm_embeddings_{number}.hdf5") as stored:
            np.testing.assert_allclose(found[:, -1], np.hstack(stored["0"][...]), atol=1e-5)


def test_elmo_weights_must_fit_the_options(sources, tmp_path):
    folder = shutil.copytree(sources["elmo"], tmp_path / "elmo")
    options = json.loads((folder / "options.json").read_text())
    options["lstm"]["dim"] += 1
    toy.write(folder / "options.json", json.dumps(options))
    with pytest.raises(OntoboostError, match=r"W_0' has the shape \(8, 24\).* needs \(8, 28\)"):
        outside("elmo", folder)


@pytest.mark.parametrize("kind", ["elmo", "bert", "static"])
def test_a_sentence_is_encoded_the_same_alone_and_in_company(sources, kind):
    inputs = outside(kind, sources[kind])
    for words, together in zip(SENTENCES, inputs.vectors(SENTENCES), strict=True):
        assert together.shape == (len(words), *inputs.vector_shape)
        np.testing.assert_allclose(inputs.vectors([words])[0], together, atol=4e-3)


def test_bert_follows_its_definition_and_averages_pieces(sources):
    (found,) = Bert(*bert_files(sources["bert"])).encode([["The", "vacuoles"]])
    states = tiny_encoders.run_bert(sources["bert"], ["[CLS]", "the", "vacuole", "##s", "[SEP]"])
    np.testing.assert_allclose(found, [states[1], states[2:4].mean(axis=0)], atol=1e-4)


def test_bert_reads_every_word_of_a_sentence_past_its_positions(sources):
    words = ["the", "vacuoles", "\u200b"] * 40
    (found,) = Bert(*bert_files(sources["bert"])).encode([words])
    assert len(found) == len(words) and np.abs(found).sum(axis=(1, 2)).min() > 1


@given(st.integers(1, 200), st.integers(4, 40))
def test_windows_keep_each_item_once(length, size):
    items = list(range(length))
    pieces = [(items[cut], keep) for cut, keep in windows(length, size, size // 4)]
    assert [item for run, keep in pieces for item in run[keep]] == items
    assert max(len(run) for run, _ in pieces) <= size


@pytest.mark.parametrize("text", [GLOVE, "\ufeff4 2\r\n" + GLOVE.replace("\n", " \r\n\r\n")])
def test_static_vectors_fall_back_to_lower_case_and_then_zeros(tmp_path, text):
    vectors = StaticVectors(toy.write(tmp_path / "v.txt", text), tmp_path / "kept")
    (found,) = vectors.encode([["The", "NUCLEUS", "mouse", ". . ."]])
    assert found[:, 0].tolist() == [[5, 6], [3, 4], [0, 0], [7, 8]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("a 1 2\n1990 1\n", "line 2"),
        ("a 1 2\nb 1 2 3\n", "line 2"),
        ("a 1 nan\n", "line 1"),
        ("3 2\na 1 2\n", "has 1 vectors, and its first line says 3"),
        ("", "has 0 vectors"),
    ],
)
def test_damaged_vectors_are_named_and_nothing_is_kept(tmp_path, text, cause):
    with pytest.raises(OntoboostError, match=cause):
        StaticVectors(toy.write(tmp_path / "v.txt", text), tmp_path / "kept")
    assert not (tmp_path / "kept").exists()


def test_vectors_are_computed_once_and_a_damaged_shard_again(sources, tmp_path):
    encoder, asked = Elmo(*elmo_files(sources["elmo"])), []
    encode = encoder.encode
    encoder.encode = lambda sentences: asked.extend(sentences) or encode(sentences)
    first = [array.copy() for array in stored_vectors(encoder, SENTENCES[:2] * 2, tmp_path)]
    again = stored_vectors(encoder, SENTENCES[::-1], tmp_path)
    assert sorted(asked) == sorted(SENTENCES)
    np.testing.assert_array_equal(again[2], first[0])
    del again
    for shard in tmp_path.glob("*.npy"):
        shard.write_bytes(shard.read_bytes()[:-8])
    np.testing.assert_allclose(stored_vectors(encoder, SENTENCES, tmp_path)[0], first[0], atol=4e-3)
    assert len(asked) == 6


@pytest.mark.parametrize(("kind", "arch"), [("elmo", "a1"), ("bert", "a2"), ("static", "a1")])
def test_a_model_tags_by_its_encoder_alone_and_checks_it(
    cli, dataset, sources, tmp_path, kind, arch
):
    source = (shutil.copy if kind == "static" else shutil.copytree)(sources[kind], tmp_path / "own")
    inputs = "[inputs]\nwords = false\ncharacters = false\nshape = false\n"
    text = f'{toy.SMALL_CONFIG}{inputs}[encoder]\nkind = "{kind}"\nsource = "own"\n'
    config, model = toy.write(tmp_path / "c.toml", text), tmp_path / "m"
    run = cli("train", dataset, "--arch", arch, "--config", config, "-o", model)
    assert run.status == 0 and "Device: " in run.err, run.err
    assert list(read_model(model).recipe.sha256) == [str(source)]
    sentence = "The plasma membrane was studied."
    assert [m.id for m in ontoboost.load(model).annotate(sentence)] == ["T:membrane"]

    moved = shutil.move(source, tmp_path / "elsewhere")
    assert cli("annotate", "-", "--model", model).refused(source, "is missing", "--moved")
    run = cli("annotate", "-", "--model", model, "--moved", moved, stdin=sentence.encode())
    assert "T:membrane" in run.out
    with (moved if kind == "static" else min(moved.glob("*.json"))).open("a") as stream:
        stream.write("\n")
    shutil.move(moved, source)
    assert cli("annotate", "-", "--model", model).refused(source, "has changed")


def test_a_name_is_found_in_the_hub_cache_without_the_network(sources, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    config = make_config("a1", {"encoder": {"kind": "bert", "source": "lab/tiny"}}).located(
        tmp_path
    )
    with pytest.raises(OntoboostError, match="hf download lab/tiny"):
        OutsideInputs(config, {"lab/tiny": "0" * 64})
    shutil.copytree(sources["bert"], tmp_path / "models--lab--tiny/snapshots/abc")
    assert OutsideInputs(config, OutsideInputs(config).sha256).vector_shape == (3, 8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('kind = "static"', "needs a source"),
        ('source = "v.txt"', "needs a kind"),
        ('kind = "static"\nsource = "absent.txt"', "absent.txt: does not exist"),
        ('kind = "elmo"', "ontoboost download elmo"),
        ('kind = "bert"\nsource = "."', "has no config.json"),
    ],
)
def test_a_bad_encoder_is_named(cli, dataset, tmp_path, text, cause):
    config = toy.write(tmp_path / "c.toml", f"[encoder]\n{text}")
    run = cli("train", dataset, "--arch", "a1", "--config", config, "-o", tmp_path / "m")
    assert run.refused(cause)
