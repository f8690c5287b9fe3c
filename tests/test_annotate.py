import json
import shutil
import subprocess
import sys
import time

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import ontoboost
from ontoboost import Mention
from ontoboost.boosting.params import Formula, Params
from ontoboost.document import Document
from ontoboost.formats.table import documents_to_table

TEXT = "No β signal marked the plasma\r\nmembrane here. The cell division was studied."


@pytest.fixture(scope="module")
def tagger(model):
    return ontoboost.load(model)


def test_mentions_have_exact_offsets(tagger):
    assert [(m.id, m.label, m.spans, m.text) for m in tagger.annotate(TEXT)] == [
        ("T:membrane", "plasma membrane", ((23, 39),), "plasma\r\nmembrane"),
        ("T:division", "cell division", ((50, 63),), "cell division"),
    ]


@given(st.lists(st.sampled_from(["The nucleus", " ", "\r\n", "."]) | st.text()).map("".join))
def test_any_text_is_tagged_at_its_own_characters(tagger, text):
    for mention in tagger.annotate(text):
        assert text[mention.start : mention.end] == mention.text == mention.text.strip()
        assert 0 < mention.score <= 1


def test_a_sentence_longer_than_a_window_loses_nothing(tagger):
    unit = "we saw that the plasma membrane changed. "
    starts = [mention.start for mention in tagger.annotate(unit * 700)]
    assert starts == list(range(16, len(unit) * 700, len(unit)))


def test_files_folders_and_pipes_give_what_python_gives(cli, model, tagger, tmp_path):
    toy.write(tmp_path / "in/deep/a.TXT", "\ufeff" + TEXT)
    toy.write(tmp_path / "in/blank.txt", "  \n")
    toy.write(tmp_path / "in/.hidden.txt", TEXT)
    single, out = toy.write(tmp_path / "c.v2.text", TEXT), tmp_path / "out.jsonl"
    cli("annotate", tmp_path / "in", single, "-", "--model", model, "-o", out, stdin=TEXT.encode())
    expected = [
        {"id": m.id, "label": m.label, "spans": [[m.start, m.end]], "text": m.text}
        | {"score": round(m.score, 4), "sentence": m.sentence, "section": ""}
        for m in tagger.annotate(TEXT)
    ]
    assert toy.read_lines(out) == [
        {"id": "blank", "mentions": [], "text": "  \n"},
        *({"id": id, "mentions": expected, "text": TEXT} for id in ("a", "c.v2", "stdin")),
    ]


def test_a_branch_limits_the_concepts(cli, model):
    command = ("annotate", "-", "--model", model, "--format", "jsonl", "--branch")
    run = cli(*command, "T:process", stdin=TEXT.encode())
    assert [mention["id"] for mention in json.loads(run.out)["mentions"]] == ["T:division"]
    assert cli(*command, "T:typo").refused("T:typo")


def test_another_release_gives_only_its_live_ids(model, tmp_path):
    release = toy.write(tmp_path / "new.obo", "[Term]\nid: T:new\nname: new\nalt_id: T:membrane\n")
    found = ontoboost.load(model, release).annotate(TEXT)
    assert [(mention.id, mention.label) for mention in found] == [("T:new", "new")]


def test_parameters_turn_boosting_on(model, tagger, tmp_path):
    # With these counts O carries almost no information, so any runner-up beats it.
    formula = Formula(alpha=0, beta=1, k=2, threshold=0)
    Params(formula=formula, counts={"O": 10**15, "B-T:nucleus": 1}).save(tmp_path / "p.json")
    assert tagger.annotate("The mouse was studied.") == []
    assert ontoboost.load(model, params=tmp_path / "p.json").annotate("The mouse was studied.")


@pytest.mark.parametrize("name", ["model.json", "lexicon.json", "network.onnx"])
@pytest.mark.parametrize("lost", [False, True])
def test_a_damaged_model_is_named(cli, model, tmp_path, name, lost):
    path = shutil.copytree(model, tmp_path / "m") / name
    path.unlink() if lost else path.write_bytes(path.read_bytes()[:-9])
    assert cli("annotate", "-", "--model", tmp_path / "m").refused(tmp_path / "m", name)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named_and_the_rest_is_tagged(cli, model, tmp_path, encoding):
    (tmp_path / "b.txt").write_bytes("café nucleus".encode(encoding))
    command = ("annotate", tmp_path, "--model", model, "-o", tmp_path / "out.jsonl")
    assert cli(*command).refused("b.txt", "UTF-8")
    assert [path.name for path in tmp_path.iterdir()] == ["b.txt"]
    toy.write(tmp_path / "c.txt", TEXT)
    for _ in range(2):  # the output of the first run is no input of the second
        run = cli(*command)
        assert run.status == 3 and "b.txt" in run.err
        assert [document["id"] for document in toy.read_lines(tmp_path / "out.jsonl")] == ["c"]


def test_inputs_are_neither_confused_nor_overwritten(cli, model, tmp_path):
    first, second = (toy.write(tmp_path / f"{folder}/a.txt", TEXT) for folder in "xy")
    assert cli("annotate", tmp_path, "--model", model).refused(first, second)
    assert cli("annotate", first, "--model", model, "-o", first).refused("also an input")
    assert cli("annotate", tmp_path / "none.txt").refused("none.txt", "does not exist")


def test_the_table_keeps_text_as_text():
    mention = Mention("X:1", ((0, 9),), "[bold]x", "=a\n\x1b[2Jb", 0.5)
    _, row = documents_to_table([Document("@doc", mentions=(mention,))])
    assert row.split() == ["'@doc", "0", "9", "'=a", "\ufffd[2Jb", "X:1", "[bold]x", "0.50"]


def test_a_polite_kill_leaves_nothing_half_written(model, tmp_path):
    command = [sys.executable, "-m", "ontoboost", "annotate", "-", "--model", model, "-o", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.05)
        process.terminate()
        assert process.wait() == 143
    assert list(tmp_path.iterdir()) == []
