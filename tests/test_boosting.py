from dataclasses import replace

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from oracle import boost_plainly

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import read_dump, write_dump
from ontoboost.boosting.leading import LeadingTags
from ontoboost.boosting.params import NO_BOOSTING, Formula, read_counts, read_params
from ontoboost.boosting.reweighting import Booster
from ontoboost.boosting.tuning import Objective
from ontoboost.data.sentence import Sentence
from ontoboost.metrics.tokens import score_tokens

CONCEPTS = ["T:part", "T:organelle", "T:nucleus", "T:vacuole", "T:division", "T:unknown"]
TAGS = ["O", *(f"{prefix}-{concept}" for prefix in "BI" for concept in CONCEPTS)]
COUNTS = {tag: 9973 if tag == "O" else 3 + 7 * place for place, tag in enumerate(TAGS[:-1])}
FORMULA = ("--alpha", 0.5, "--beta", 0.5, "-k", 3, "--threshold", 0.1)
PAPER = ("--method", "paper")

distributions = st.dictionaries(st.sampled_from(TAGS), st.integers(0, 999), min_size=1).map(
    lambda weights: {tag: w / (sum(weights.values()) + 1) for tag, w in weights.items()}
)
tables = st.lists(distributions, min_size=1, max_size=10)
weights = st.integers(0, 100).map(lambda percent: percent / 100)
formulas = st.builds(
    Formula,
    alpha=weights,
    beta=weights,
    k=st.integers(1, 10),
    threshold=weights.map(lambda share: share * 2.03),
    probability_bound=st.just(0) | weights,
)


def leading_of(tokens):
    entries = [entry for t in tokens for entry in sorted(t.items(), key=lambda item: -item[1])]
    return LeadingTags(
        TAGS,
        np.cumsum([0, *map(len, tokens)]),
        np.array([TAGS.index(tag) for tag, _ in entries], np.int32),
        np.array([probability for _, probability in entries]),
    )


def boosted(tokens, ontology, formula):
    leading = leading_of(tokens)
    return leading.names(Booster(TAGS, COUNTS, ontology).choose(leading, formula))


def line(*tokens, **extra):
    """A sentence of a `.jsonl` dump, from pairs of probabilities and a gold tag."""
    records = [
        {"text": "w", "start": 2 * i, "end": 2 * i + 1, "probs": probs}
        | ({"gold": gold} if gold else {})
        for i, (probs, gold) in enumerate(tokens)
    ]
    return {"doc": "5", "tokens": records, **extra}


@pytest.fixture
def counts(tmp_path):
    return toy.write(tmp_path / "c.tsv", "".join(f"{tag}\t{n}\n" for tag, n in COUNTS.items()))


@given(tables, formulas)
def test_agrees_with_the_plain_loop(ontology, tokens, formula):
    assert boosted(tokens, ontology, formula) == boost_plainly(tokens, COUNTS, ontology, formula)


def test_agrees_with_the_plain_loop_across_blocks(ontology, monkeypatch):
    monkeypatch.setattr("ontoboost.boosting.reweighting._CELLS_AT_ONCE", 100)
    rows = np.random.default_rng(0).dirichlet([0.2] * len(TAGS), 500)
    tokens = [dict(zip(TAGS, row, strict=True)) for row in rows]
    formula = Formula(alpha=0.9, beta=0.3, k=4, threshold=1.2)
    expected = boost_plainly(tokens, COUNTS, ontology, formula)
    assert boosted(tokens, ontology, formula) == expected != boosted(tokens, ontology, NO_BOOSTING)


def test_an_ancestor_supports_only_tags_of_its_prefix(ontology):
    rivals = {"B-T:division": 0.4, "B-T:nucleus": 0.35}
    tokens = [rivals | {"B-T:organelle": 0.25}, rivals | {"I-T:organelle": 0.25}]
    formula = Formula(alpha=1, beta=1, k=2, threshold=0)
    assert boosted(tokens, ontology, formula) == ["B-T:nucleus", "B-T:division"]


@given(tables, formulas, st.data())
def test_the_tuning_objective_is_the_reported_similarity(ontology, tokens, formula, data):
    gold = [data.draw(st.sampled_from(TAGS)) for _ in tokens]
    objective = Objective(leading_of(tokens), gold, Booster(TAGS, COUNTS, ontology), ontology)
    expected = score_tokens(gold, boosted(tokens, ontology, formula), ontology).similarity
    assert objective(formula) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["dump.npz", "dump.jsonl", "dump"])
@given(tables, st.text(st.characters(codec="utf-8")), st.sampled_from([None, *TAGS]), st.booleans())
def test_a_dump_reads_back(home, name, tokens, word, gold, is_boosted):
    size = len(tokens)
    dump = Dump(
        [Sentence(word, (word,), ((i, i + 1),)) for i in range(size)],
        leading_of(tokens),
        [gold] * size,
        ["B-T:part"] * size if is_boosted else None,
        COUNTS,
        "paper",
        "dev",
    )
    write_dump(dump, home / name)
    read = read_dump(home / name)
    assert replace(read, leading=None) == replace(dump, leading=None)
    entries = np.arange(len(dump.leading.ids))
    assert read.leading.names(entries) == dump.leading.names(entries)
    assert read.leading.probs.tolist() == dump.leading.probs.tolist()
    assert read.leading.bounds.tolist() == dump.leading.bounds.tolist()


def test_gold_tags_do_not_change_the_result_and_other_keys_stay(cli, obo, counts, tmp_path):
    unsure = {"O": 0.6, "B-T:nucleus": 0.4}
    for gold in ("O", "B-T:nucleus", "B-T:elsewhere", None):
        given = line((unsure, gold), ({"O": 1}, gold), note="mine")
        dump = toy.write_lines(tmp_path / "in.jsonl", [given])
        out = tmp_path / "out.jsonl"
        cli("boost", dump, "--ontology", obo, *FORMULA, "--counts", counts, "-o", out)
        given["tokens"][0]["tag"], given["tokens"][1]["tag"] = "B-T:nucleus", "O"
        assert toy.read_lines(out) == [given]


def test_tuned_parameters_gain_and_carry_their_counts(cli, obo, counts, tmp_path):
    missed = ({"O": 0.55, "B-T:nucleus": 0.45}, "B-T:nucleus")
    right = ({"O": 0.9, "B-T:nucleus": 0.1}, "O")
    dump = toy.write_lines(tmp_path / "dev.jsonl", [line(missed, right)])
    for name in ("p.json", "again.json"):
        cli("tune", dump, "--ontology", obo, *PAPER, "--counts", counts, "-o", tmp_path / name)
    params = read_params(tmp_path / "p.json")
    assert (params.tuning.similarity_before, params.tuning.similarity_after) == (0, 1)
    assert params == read_params(tmp_path / "again.json")
    cli("boost", dump, "--ontology", obo, "--params", tmp_path / "p.json", "-o", tmp_path / "out")
    assert read_dump(tmp_path / "out").predicted == ["B-T:nucleus", "O"]


@pytest.mark.parametrize("seed", range(4))
def test_tuning_never_scores_below_no_boosting(cli, obo, tmp_path, seed):
    tokens = [({"O": 0.51, "B-T:nucleus": 0.49}, "O")] * 9 + [({"B-T:part": 1}, "B-T:part")]
    dump = toy.write_lines(tmp_path / "dev.jsonl", [line(*tokens)])
    options = (*PAPER, "--trials", 1, "--seed", seed)
    run = cli("tune", dump, "--ontology", obo, *options, "-o", tmp_path / "p")
    assert "gold tags are counted" in run.err
    assert read_params(tmp_path / "p").formula == NO_BOOSTING


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (line(({"B-T:part": 1}, "B-T:part"), part="test"), "test part"),
        (line(({"B-T:part": 1}, "B-T:part"), split="test"), "test part"),
        (line(({"B-T:part": 1}, "B-T:part"), ({"O": 1}, None)), "1 of its 2 tokens have no gold"),
        (line(({"B-X:1": 0.5, "B-X:2": 0.5}, "B-X:1")), "lacks 2 of its 2 ids"),
        (line(({"O": 1.5}, "O")), "line 1"),
        (line(({"O": float("nan")}, "O")), "line 1"),
        (line(({"T:part": 1}, "O")), "B-ID"),
        (line(({}, "O")), "probs"),
        (line(), "no tokens"),
    ],
)
def test_tune_refuses(cli, obo, tmp_path, record, cause):
    dump = toy.write_lines(tmp_path / "d.jsonl", [record])
    assert cli("tune", dump, "--ontology", obo, "-o", tmp_path / "p").refused(dump, cause)
    assert not (tmp_path / "p").exists()


def test_boost_needs_whole_parameters_and_counts(cli, obo, tmp_path):
    dump = toy.write_lines(tmp_path / "d.jsonl", [line(({"O": 1}, None))])
    command = ("boost", dump, "--ontology", obo, "-o", tmp_path / "out")
    assert cli(*command).refused("--params")
    assert cli(*command, "--alpha", 1).refused("beta")
    assert cli(*command, *FORMULA).refused(dump, "--counts")
    assert cli(*command, "--params", dump).refused(dump, "ontoboost tune")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tags": np.array([99, 0])}, "'tags'"),
        ({"probs": np.array([0.1, 0.9])}, "'probs'"),
        ({"words": np.array([{}], object)}, "'words.npy'"),
        ({"manifest": np.frombuffer(b'{"format":"ontoboost-dump","version":2}', "u1")}, "is 2"),
    ],
)
def test_a_damaged_compact_dump_is_named(cli, obo, tmp_path, change, cause):
    path = tmp_path / "d.npz"
    leading = leading_of([{"O": 0.9, "B-T:part": 0.1}])
    write_dump(Dump([Sentence("a", ("w",), ((0, 1),))], leading, ["O"], counts=COUNTS), path)
    with np.load(path) as stored:
        arrays = dict(stored)
    np.savez(path, **arrays | change)
    run = cli("boost", path, "--ontology", obo, *FORMULA, "-o", tmp_path / "out")
    assert run.refused(path, cause)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffO\t90\r\n\r\nB-T:part\t10\r\n",
        "Training counts\nTag;Count\nO;90\n;\nB-T:part;10;\n",
        '"tag","count"\n"O","90"\n"B-T:part","10.0"\n',
        "o 90\nb-T:part   10",
    ],
)
def test_counts_as_people_save_them(tmp_path, text):
    assert read_counts(toy.write(tmp_path / "c", text)) == {"O": 90, "B-T:part": 10}


@pytest.mark.parametrize(
    "text", ["O\t1,234", "O\t1.000", "O\t-1", "O\t1\nO\t2", "B-T:part\t1", "T:part\t1\nO\t9"]
)
def test_doubtful_counts_are_refused(cli, obo, tmp_path, text):
    dump = toy.write_lines(tmp_path / "d.jsonl", [line(({"O": 1}, None))])
    counts = toy.write(tmp_path / "c.tsv", text)
    run = cli("boost", dump, "--ontology", obo, *FORMULA, "--counts", counts, "-o", tmp_path / "o")
    assert run.refused(counts)


def test_counts_of_another_tagger_are_refused(cli, obo, tmp_path):
    dump = toy.write_lines(tmp_path / "d.jsonl", [line((dict.fromkeys(TAGS, 0.05), None))])
    counts = toy.write(tmp_path / "c.tsv", "O\t9\nB-GO:1\t1")
    run = cli("boost", dump, "--ontology", obo, *FORMULA, "--counts", counts, "-o", tmp_path / "o")
    assert run.refused(counts, "12 of the 12")
