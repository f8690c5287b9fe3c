import csv
import json
import random
from itertools import pairwise

import numpy as np
import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoboost
from ontoboost.boosting.dump_files import read_dump
from ontoboost.boosting.params import NO_BOOSTING, read_params
from ontoboost.boosting.precedents import count_precedents
from ontoboost.data.sentence import Sentence
from ontoboost.metrics.paired import gain_intervals
from ontoboost.metrics.tokens import score_tokens
from ontoboost.models.fitting.matcher_heads import _mentions

# The tagger has no output for vacuoles, division or organelles, and takes buffer for a nucleus.
TAGS = ["O", "B-T:nucleus", "B-T:membrane", "I-T:membrane"]
BELIEFS = {
    "nucleus": [0.1, 0.9, 0, 0],
    "buffer": [0.45, 0.55, 0, 0],
    "plasma": [0.1, 0, 0.3, 0.6],
    "membrane": [0.1, 0, 0, 0.9],
}
PHRASES = {phrase: id for phrase, (_, id) in toy.PHRASES.items()} | {"buffer": None, "mouse": None}


def sample(phrases, seed=0):
    """Words, gold tags and probabilities, each with an item a sentence."""
    chance, words, gold = random.Random(seed), [], []
    for phrase in phrases:
        before, after = (
            part.replace(".", " .").split() for part in chance.choice(toy.FRAMES).split("{}")
        )
        id, own = PHRASES.get(phrase, "T:vacuole"), phrase.split()
        tags = [f"{'I' if n else 'B'}-{id}" if id else "O" for n in range(len(own))]
        words.append(before + own + after)
        gold.append(["O"] * len(before) + tags + ["O"] * len(after))
    probs = [np.array([BELIEFS.get(w, [0.997, 0.001, 0.001, 0.001]) for w in s]) for s in words]
    return words, gold, probs


def write_dump(path, words, gold, probs):
    lines, start = [], 0
    for sentence in zip(words, gold, probs, strict=True):
        tokens = []
        for word, tag, row in zip(*sentence, strict=True):
            token = {"text": word, "start": start, "end": start + len(word), "gold": tag}
            tokens.append(token | {"probs": dict(zip(TAGS, row.tolist(), strict=True))})
            start += len(word) + 1
        lines.append({"doc": "a", "tokens": tokens})
    return toy.write_lines(path, lines)


DEV = sample([phrase for phrase in PHRASES if phrase != "organelle"] * 15)
TEST = sample(PHRASES, seed=1)


@pytest.fixture(scope="module")
def params(ontology):
    words, gold, probs = DEV
    return ontoboost.tune_arrays(probs, TAGS, gold, ontology, words=words)


def test_it_names_concepts_that_neither_the_tagger_nor_dev_has(ontology, params):
    words, gold, probs = TEST
    assert ontoboost.boost_arrays(probs, TAGS, ontology, params, words=words) == gold
    assert params.tuning.similarity_before < 0.5 < 0.95 < params.tuning.similarity_after


def test_the_commands_default_to_it_ignore_gold_and_explain(cli, obo, tmp_path):
    dev, params, out = (
        write_dump(tmp_path / "dev.jsonl", *DEV),
        tmp_path / "p",
        tmp_path / "o.jsonl",
    )
    for path in (params, tmp_path / "again"):
        assert "cross-validated" in cli("tune", dev, "--ontology", obo, "-o", path).out
    assert params.read_bytes() == (tmp_path / "again").read_bytes()
    words, gold, probs = TEST
    for shown in (gold, [["B-T:part"] * len(tags) for tags in gold]):
        test = write_dump(tmp_path / "test.jsonl", words, shown, probs)
        options = ("--ontology", obo, "--params", params, "--audit", tmp_path / "audit.tsv")
        assert "Changed 6 of" in cli("boost", test, *options, "-o", out).err
        assert read_dump(out).predicted == [tag for tags in gold for tag in tags]
    with (tmp_path / "audit.tsv").open() as stream:
        rows = {row["text"]: row for row in csv.DictReader(stream, delimiter="\t")}
    assert set(rows) == {"vacuole", "organelle", "plasma", "cell", "division", "buffer"}
    assert (rows["cell"]["before"], rows["cell"]["label"]) == ("O", "cell division")
    assert 'the name "cell division" matches' in rows["cell"]["why"]
    assert "prefix" in rows["plasma"]["why"] and "O has probability" in rows["buffer"]["why"]
    assert cli("boost", test, *options, "--method", "paper", "-o", out).refused("--method evidence")
    assert cli("boost", test, *options, "-o", tmp_path / "audit.tsv").refused("also the output")


def test_training_sentences_teach_a_wording_that_the_ontology_lacks(cli, obo, tmp_path):
    words, gold, _ = sample([*PHRASES, "tonoplast sac"] * 30, seed=2)
    lines = (
        f"-DOCSTART-\n\n{''.join(f'{w} {t}{chr(10)}' for w, t in zip(*pair, strict=True))}\n"
        for pair in zip(
            [[f"s{n}", *s] for n, s in enumerate(words)], [["O", *t] for t in gold], strict=True
        )
    )
    train = toy.write(tmp_path / "train.conll", "".join(lines))
    dev = write_dump(tmp_path / "dev.jsonl", *DEV)
    words, gold, probs = sample(["tonoplast sac"])
    for options, expected in (((), [["O"] * len(gold[0])]), (("--train", train), gold)):
        assert cli("tune", dev, "--ontology", obo, *options, "-o", tmp_path / "p").status == 0
        assert ontoboost.boost_arrays(probs, TAGS, obo, tmp_path / "p", words=words) == expected


def test_tuning_on_the_training_sentences_is_refused(ontology):
    words, gold, probs = DEV
    with pytest.raises(ontoboost.OntoboostError, match="among the training ones"):
        ontoboost.tune_arrays(probs, TAGS, gold, ontology, words=words, train=(words, gold))


def test_with_no_gain_the_parameters_change_nothing(ontology):
    words, gold, probs = sample(["nucleus", "mouse"] * 8)
    assert ontoboost.tune_arrays(probs, TAGS, gold, ontology, words=words).formula == NO_BOOSTING


def test_without_words_it_still_weighs_the_probabilities(ontology, params):
    _, gold, probs = DEV
    wordless = ontoboost.tune_arrays(probs, TAGS, gold, ontology)
    _, gold, probs = sample(["buffer", "nucleus"])
    assert ontoboost.boost_arrays(probs, TAGS, ontology, wordless) == gold
    with pytest.raises(ontoboost.OntoboostError, match="has no words"):
        ontoboost.boost_arrays(probs, TAGS, ontology, params)


def test_a_dump_that_is_all_outside_is_left_so(ontology, params):
    found = ontoboost.boost_arrays([np.eye(4)[[0, 0]]], TAGS, ontology, params, words=[["!", "?"]])
    assert found == [["O", "O"]]


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from([*BELIEFS, "cell", "division", "-"]), max_size=6), min_size=1)
)
def test_every_sequence_is_valid(ontology, params, words):
    words = [*words, ["membrane"]]
    probs = [np.array([BELIEFS.get(w, [1.0, 0, 0, 0]) for w in s]).reshape(-1, 4) for s in words]
    boosted = ontoboost.boost_arrays(probs, TAGS, ontology, params, words=words)
    assert list(map(len, boosted)) == list(map(len, words))
    for tags in boosted:
        assert all(b[0] != "I" or a[2:] == b[2:] for a, b in pairwise(["O", *tags]))


def test_annotate_boosts_by_evidence(model, obo, params, tmp_path):
    path = tmp_path / "p.json"
    params.model_copy(update={"counts": {"O": 9, "B-T:nucleus": 1}}).save(path)
    for ontology in (obo, None):
        found = ontoboost.load(model, ontology, params=path).annotate("The vacuole was studied.")
        assert [(m.text, m.id) for m in found] == [("vacuole", "T:vacuole")]


def test_damaged_parameters_are_named(cli, obo, params, tmp_path):
    dump = write_dump(tmp_path / "d.jsonl", *TEST)
    for change in ({"files": {}}, {"features": ["other"]}):
        stored = json.loads(params.to_bytes())
        stored["formula"] |= change
        path = toy.write(tmp_path / "p.json", json.dumps(stored))
        assert read_params(path).formula.method == "evidence"
        run = cli("boost", dump, "--ontology", obo, "--params", path, "-o", tmp_path / "o")
        assert run.refused(path)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2), st.booleans()), min_size=1))
def test_an_options_own_unit_is_left_out_of_its_precedents(rows):
    traits, units, right = (np.array(column) for column in zip(*rows, strict=True))
    traits, own = traits.astype(np.uint64)[:, None], units == units[0]
    _, features = count_precedents(traits, units, right)
    others, _ = count_precedents(traits[~own], units[~own], right[~own])
    np.testing.assert_allclose(features[own], others.features(traits[own]))


def test_fragments_are_joined_and_repeats_are_not():
    words = ("growth", "of", "an", "eye", "and", "eyes")
    spans = tuple((10 * n, 10 * n + 5) for n in range(6))
    sentence = Sentence("", words, spans, tags=("B-x", "O", "O", "B-x", "O", "B-x"))
    assert [m.spans for m in _mentions(sentence, spans)] == [(spans[0], spans[3]), (spans[5],)]


tag_lists = st.lists(st.sampled_from(["O", "B-T:nucleus", "B-T:vacuole"]), min_size=5, max_size=5)


@given(tag_lists, tag_lists, tag_lists)
def test_the_interval_over_like_documents_is_the_gain(ontology, gold, before, after):
    documents = ["a"] * 5 + ["b"] * 5
    found = gain_intervals(documents, gold * 2, before * 2, after * 2, ontology)
    then, now = (score_tokens(gold, tags, ontology) for tags in (before, after))
    assert found["f1"] == pytest.approx([now.f1 - then.f1] * 2)
    assert found["similarity"] == pytest.approx([now.similarity - then.similarity] * 2)


def test_a_gain_in_one_document_of_three_may_be_none(ontology):
    gold = ["B-T:nucleus"] * 3
    found = gain_intervals("abc", gold, ["O"] * 3, ["B-T:nucleus", "O", "O"], ontology)
    assert found["similarity"] == (0, 1)
