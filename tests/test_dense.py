import json

import numpy as np
import pytest
import toy
from oracle import boost_plainly
from test_boosting import COUNTS, FORMULA, TAGS

import ontoboost
from ontoboost.boosting.dump_files import read_dump
from ontoboost.boosting.params import Formula, read_params
from ontoboost.boosting.tag_lists import read_tag_list
from ontoboost.data.token_files import read_token_file

VALUES = {"alpha": 0.5, "beta": 0.5, "k": 3, "threshold": 0.1}
LENGTHS = np.array([3, 0, 7, 1, 5, 2] * 2)
MASK = np.arange(7) < LENGTHS[:, None]
PROBS = np.random.default_rng(0).dirichlet([0.3] * len(TAGS), MASK.shape).astype(np.float32)


@pytest.fixture
def expected(ontology):
    tokens = [dict(zip(TAGS, row.tolist(), strict=True)) for row in PROBS[MASK]]
    return boost_plainly(tokens, COUNTS, ontology, Formula(**VALUES))


@pytest.fixture
def save(tmp_path):
    def write(name, array):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        np.save(tmp_path / name, array)
        return tmp_path / name

    return write


@pytest.fixture
def boost(cli, obo, tmp_path):
    counts = toy.write(tmp_path / "c.tsv", "".join(f"{tag}\t{n}\n" for tag, n in COUNTS.items()))
    tags = toy.write(tmp_path / "tags.txt", "\n".join(TAGS))
    options = ("--ontology", obo, "--counts", counts, *FORMULA, "--tags", tags)
    return lambda *more: cli("boost", *options, "-o", tmp_path / "out.npy", *more)


def written(tmp_path):
    array, tags = np.load(tmp_path / "out.npy"), (tmp_path / "out.tags.txt").read_text().split()
    return array >= 0, [tags[place] for place in array[array >= 0]]


@pytest.mark.parametrize("padding", ["zeros", "lengths", "mask", "left", "tokens", "fortran"])
def test_each_way_of_padding_gives_the_formula(boost, save, expected, tmp_path, padding):
    junk, mask = np.where(MASK[..., None], PROBS, np.nan), MASK
    lines = ({"tokens": ["w"] * int(length)} for length in LENGTHS)
    probs, *options = {
        "zeros": (PROBS * MASK[..., None],),
        "fortran": (np.asfortranarray(PROBS * MASK[..., None], ">f8"),),
        "lengths": (junk, "--lengths", save("l.npy", LENGTHS)),
        "mask": (junk, "--lengths", save("m.npy", MASK)),
        "left": (np.pad(junk, ((0, 0), (2, 0), (0, 0))), "--lengths", tmp_path / "left.npy"),
        "tokens": (PROBS, "--tokens", toy.write_lines(tmp_path / "t.jsonl", lines)),
    }[padding]
    if padding == "left":
        save("left.npy", mask := np.pad(MASK, ((0, 0), (2, 0))))
    assert boost(save("p.npy", probs), *options).status == 0
    real, tags = written(tmp_path)
    assert (real.tolist(), tags) == (mask.tolist(), expected)


def test_parts_of_several_widths_stream_in_natural_order(
    boost, save, expected, tmp_path, monkeypatch
):
    monkeypatch.setattr("ontoboost.boosting.stacks._BLOCK_BYTES", 1)
    for module in ("boosting.dense", "data.passages"):
        monkeypatch.setattr(f"ontoboost.{module}.PASSAGE_TOKENS", 4)
    for row, length in enumerate(LENGTHS):
        save(f"parts/p{row}.npy", PROBS[row : row + 1, : max(length, 1)])
    options = (tmp_path / "parts", "--lengths", save("parts/lengths.npy", LENGTHS))
    assert boost(*options).status == 0
    assert written(tmp_path)[1] == expected
    for name in ("out.jsonl", "out.npz"):
        assert boost(*options, "-o", tmp_path / name).status == 0
        dump = read_dump(tmp_path / name)
        assert (dump.predicted, [*map(len, dump.sentences)]) == (expected, [*filter(None, LENGTHS)])


def test_an_array_of_tokens(boost, save, expected, tmp_path):
    parts = [save(f"{n}.npy", part) for n, part in enumerate(np.split(PROBS[MASK], [5]))]
    for options in ((), ("--lengths", save("l.npy", LENGTHS))):
        assert boost(*parts, *options).status == 0
        assert written(tmp_path)[1] == expected


def test_the_python_call_takes_padded_ragged_and_flat_arrays(ontology, expected):
    ragged = [row[:length] for row, length in zip(PROBS, LENGTHS, strict=True)]
    for probs, lengths in (
        (PROBS, MASK),
        (PROBS, [*LENGTHS]),
        (ragged, None),
        (PROBS[MASK], LENGTHS),
    ):
        tags = dict(enumerate(TAGS))
        found = ontoboost.boost_arrays(
            probs, tags, ontology, VALUES, lengths=lengths, counts=COUNTS
        )
        assert [*map(len, found)] == [*LENGTHS]
        assert [tag for row in found for tag in row] == expected


def test_a_padding_tag_counts_as_outside(ontology):
    probs, tags = np.array([[0.3, 0.4, 0.3]]), ["PAD", "B-T:part", "O"]
    values = VALUES | {"k": 1}
    assert ontoboost.boost_arrays(probs, tags, ontology, values, counts=COUNTS) == [["O"]]


@pytest.mark.parametrize("form", ["indices", "one_hot", "conll"])
def test_tune_reads_each_form_of_gold(cli, obo, save, tmp_path, form):
    probs = np.tile([[0.55, 0.45], [0.9, 0.1], [0.55, 0.45]], (8, 1, 1))
    options = {
        "indices": ("--gold", save("g.npy", np.tile([1, 0, -100], (8, 1)))),
        "one_hot": ("--gold", save("h.npy", np.tile([[0, 1.0], [1, 0], [0, 0]], (8, 1, 1)))),
        "conll": ("--tokens", toy.write(tmp_path / "t", "a NN B-T:part\r\nb NN O\r\n\r\n" * 8)),
    }[form]
    options += ("--tags", toy.write(tmp_path / "tags", "O\nB-T:part"), "--ontology", obo)
    options += ("--counts", toy.write(tmp_path / "counts", "O 90\nB-T:part 10"))
    for method in ("paper", "evidence"):
        run = cli("tune", save("p.npy", probs), *options, "--method", method, "-o", tmp_path / "p")
        params = read_params(tmp_path / "p")
        assert (params.formula.method, params.tuning.similarity_after) == (method, 1), run.err


def spoiled(value):
    probs = PROBS.copy()
    probs[2, 4] = value
    return probs


@pytest.mark.parametrize(
    ("probs", "cause"),
    [
        (PROBS[..., 1:], "last axis has 12 columns, and the tag list has 13 tags"),
        (PROBS.swapaxes(1, 2), "Put the tags' axis last"),
        (PROBS[0, 0], "(sentences, positions, tags)"),
        (PROBS.astype(int), "floating-point"),
        (spoiled(np.nan), "sentence 3 at position 5 holds NaN"),
        (spoiled(np.linspace(-3, 3, 13)), "holds logits (-3 to 3)"),
        (np.log(PROBS + 1e-9), "log probabilities"),
        (spoiled(0.5), "sums to 6.5"),
        (0 * PROBS, "all padding"),
        (np.array([{}]), "not a whole .npy array of numbers"),
    ],
)
def test_a_bad_array_is_named_and_nothing_is_written(boost, save, tmp_path, probs, cause):
    assert boost(save("p.npy", probs), "--audit", tmp_path / "out.tsv").refused("p.npy", cause)
    assert not list(tmp_path.glob("*out*"))


def test_files_that_do_not_go_together_are_named(boost, cli, obo, save, tmp_path):
    probs = save("p.npy", PROBS)
    assert boost(probs, "--lengths", save("l.npy", LENGTHS[1:])).refused("11 rows", "have 12")
    assert boost(probs, "--lengths", save("l.npy", LENGTHS + 1)).refused(
        "sentence 3", "7 positions"
    )
    assert boost(probs, "--lengths", save("l.npy", -LENGTHS)).refused("sentence 1", "-3 tokens")
    for count, cause in ((11, "more rows than the 11"), (13, "ends after 12")):
        assert boost(probs, "--tokens", toy.write(tmp_path / "t", "a\n\n" * count)).refused(cause)
    assert boost(probs, "-o", probs).refused("also an input")
    assert cli("tune", probs, "--ontology", obo, "-o", tmp_path / "o").refused("--tags")
    probs.write_bytes(probs.read_bytes()[:-9])
    assert boost(probs).refused("not a whole .npy")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffO\r\n\r\nB-T:part\r\n[PAD]\r\n",
        "Tags of my model\nindex;tag\n2;[PAD]\n0;O\n1;B-T:part\n",
        "o,b-T:part,[PAD]",
        json.dumps(["O", "B-T:part", "[PAD]"]),
        json.dumps({"B-T:part": 1, "O": 0, "[PAD]": 2}),
        json.dumps({"vocab_size": 9, "id2label": {"1": "B-T:part", "0": "O", "2": "[PAD]"}}),
    ],
)
def test_tag_lists_as_people_save_them(tmp_path, text):
    assert read_tag_list(toy.write(tmp_path / "t", text)) == ["O", "B-T:part", "[PAD]"]


@pytest.mark.parametrize("text", ["", "B-x", "O\nO", "O\nT:part", "O\t1\nB-x\t2", "[1", "T:a\nO"])
def test_a_doubtful_tag_list_is_refused(tmp_path, text):
    with pytest.raises(ontoboost.OntoboostError, match="order of the array's columns"):
        read_tag_list(toy.write(tmp_path / "t", text))


def test_a_datasets_own_file_keeps_its_documents_and_offsets(dataset):
    first, second, *_ = read_token_file(dataset / "dev.iob")
    assert (first.document, first.words, first.tags) == ("4", ("Results",), ("O",))
    assert second.spans[0][0] == 9


@pytest.mark.parametrize(("text", "cause"), [("a O\nb\n", "line 2"), ("a,O\nb,O\n", "commas")])
def test_a_doubtful_token_file_is_refused(tmp_path, text, cause):
    with pytest.raises(ontoboost.OntoboostError, match=cause):
        list(read_token_file(toy.write(tmp_path / "t", text)))


def test_word_pieces_need_a_mask_which_labels_give(boost, save, expected, tmp_path):
    probs = save("p.npy", np.pad(PROBS, ((0, 0), (1, 0), (0, 0)), "edge"))
    config = toy.write(tmp_path / "config.json", json.dumps({"id2label": dict(enumerate(TAGS))}))
    words = toy.write_lines(tmp_path / "t", ({"tokens": ["w"] * int(n)} for n in LENGTHS))
    options = (probs, "--tags", config, "--tokens", words)
    assert boost(*options).refused("[CLS]", "--lengths")
    labels = save("l.npy", np.where(np.pad(MASK, ((0, 0), (1, 0))), 0, -100))
    assert boost(*options, "--lengths", labels).status == 0
    assert written(tmp_path)[1] == expected


def test_a_padding_tag_shows_left_padding(ontology):
    probs, tags = np.eye(3)[[[0, 0, 1, 2]]], ["PAD", "B-T:part", "O"]
    found = ontoboost.boost_arrays(probs, tags, ontology, VALUES, lengths=[2], counts=COUNTS)
    assert found == [["B-T:part", "O"]]


def test_parts_from_a_wildcard_are_put_in_order(boost, save, expected, tmp_path):
    parts = [save(f"p{n}.npy", row[None]) for n, row in enumerate(PROBS * MASK[..., None])]
    assert boost(*sorted(parts)).status == 0
    assert written(tmp_path)[1] == expected
    assert boost(*parts, "-o", tmp_path / "out.conll").refused(".npy, .jsonl or .npz")


def test_gold_in_the_shapes_that_libraries_give(ontology):
    probs, places = np.tile([[0.4, 0.6], [0.1, 0.9]], (8, 1, 1)), np.tile([0, 1], (8, 1))
    tags, rows = ["B-T:part", "O"], np.empty(8, object)
    rows[:] = list(places)
    for gold in (places, places[..., None], rows, map(list, places), np.eye(2)[places]):
        tuning = ontoboost.tune_arrays([probs[:3], probs[3:]], tags, gold, ontology).tuning
        assert (tuning.similarity_before, tuning.similarity_after) == (0, 1)
    for gold, cause in ((probs, "not one-hot"), (np.eye(3)[places], "does not fit")):
        with pytest.raises(ontoboost.OntoboostError, match=cause):
            ontoboost.tune_arrays(probs, tags, gold, ontology)


@pytest.mark.parametrize(
    "text",
    [
        '# text = a,b "\n1\ta,b\tO\n2\t"\tB-x\n',
        'Word\tTag\r\n"a,b"\tO \r\n""""\tB-x\r\n\t\r\n',
    ],
)
def test_token_files_as_people_save_them(tmp_path, text):
    (sentence,) = read_token_file(toy.write(tmp_path / "t", text))
    assert (sentence.words, sentence.tags) == (("a,b", '"'), ("O", "B-x"))


def test_a_dumps_own_tags_are_the_ones_to_beat(cli, obo, tmp_path):
    token = {"text": "w", "start": 0, "end": 1, "probs": {"O": 0.6, "B-T:part": 0.4}}
    lines = [{"doc": "a", "tokens": [token | {"gold": "B-T:part", "tag": "B-T:part"}]}] * 8
    dump, params = toy.write_lines(tmp_path / "d.jsonl", lines), tmp_path / "p"
    assert "change nothing" in cli("tune", dump, "--ontology", obo, "-o", params).out
    cli("boost", dump, "--ontology", obo, "--params", params, "-o", tmp_path / "o.jsonl")
    assert toy.read_lines(tmp_path / "o.jsonl") == lines
