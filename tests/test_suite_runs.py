import json

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from ontoboost import Mention, OntoboostError, generate_suite, run_suite
from ontoboost.suites.scoring import Outcome, judge, tally
from ontoboost.suites.suite import Entry
from ontoboost.suites.suite_files import write_suite

TEXT = "See (the nucleus) here."
ENTRY = Entry(
    id="1",
    category="c",
    kind="term",
    context="x",
    text=TEXT,
    spans=[(5, 16)],
    concept="T:nucleus",
    label="nucleus",
    name="nucleus",
)
DICTIONARY = """
def find(text):
    names = {"nucleus": "T:nucleus", "vacuole": "T:vacuole"}
    return [(id, text.find(n), text.find(n) + len(n)) for n, id in names.items() if n in text]

def nothing(text):
    return []
"""


@pytest.fixture
def suite(obo, tmp_path):
    generate_suite(obo, tmp_path / "s.jsonl")
    return tmp_path / "s.jsonl"


@pytest.fixture
def tool(tmp_path):
    return toy.write(tmp_path / "tool.py", DICTIONARY)


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ([], (False, 0, 0)),
        ([("T:nucleus", 5, 16)], (True, 0, 1)),
        ([("T:karyon", 4, 17), ("T:part", 9, 16), ("T:part", 18, 22)], (True, 0, 1)),
        ([("T:nucleus", 5, 16), ("T:part", 5, 16), ("T:part", 0, 8)], (True, 2, 1)),
        ([("T:nucleus", 9, 16)], (False, 1, 1)),
        ([("T:vacuole", 5, 16), ("T:nucleus", 5, 8)], (False, 2, 0.5)),
    ],
)
def test_what_counts(ontology, found, expected):
    mentions = [Mention(id, ((start, end),)) for id, start, end in found]
    outcome = judge(ENTRY, mentions, ontology)
    assert (outcome.passed, outcome.wrong, outcome.similarity) == expected
    negative = judge(ENTRY.model_copy(update={"kind": "negative"}), mentions, ontology)
    assert negative.passed == all(ontology.resolve(id) != "T:nucleus" for id, _, _ in found)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 3)), min_size=1))
def test_f1_is_the_harmonic_mean_and_intervals_hold_their_scores(rows):
    found = tally([Outcome(ENTRY, passed, wrong, passed, []) for passed, wrong in rows])
    precision, recall = found.precision or 0, found.recall
    assert found.f1 == pytest.approx(2 * precision * recall / (precision + recall or 1))
    for name, (low, high) in found.intervals.items():
        assert 0 <= low <= getattr(found, name) + 1e-9 and getattr(found, name) - 1e-9 <= high <= 1


def test_models_callables_and_saved_output_compare(cli, suite, obo, model, tool, tmp_path):
    texts, saved, page = tmp_path / "texts", tmp_path / "saved.jsonl", tmp_path / "page.html"
    assert cli("suite", "texts", suite, "-o", texts).status == 0
    cli("annotate", texts, "--ontology", obo, "-o", saved)
    systems = ("--model", "bundled", "--model", model, "--callable", f"{tool}:find")
    options = ("--predictions", saved, "--ontology", obo, "--html", page, "--json")
    scores = json.loads(cli("suite", "run", suite, *systems, *options).out)["systems"]
    assert list(scores) == ["bundled", str(model), f"{tool}:find", str(saved)]
    assert scores["bundled"]["categories"] == scores[str(saved)]["categories"]
    assert scores["bundled"]["categories"]["Plural"]["recall"] == 1
    plain = scores[f"{tool}:find"]["categories"]
    assert (plain["Length-1"]["recall"], plain["Length-1"]["precision"]) == (0.5, 1)
    assert (plain["Upper-Case"]["f1"], plain["Not-Inside-Word"]["false_matches"]) == (0, 0.5)
    assert "<mark>nuclei</mark>" in page.read_text()


def test_a_regression_check(cli, suite, obo, tool, tmp_path):
    good, bad = (
        ("suite", "run", suite, "--ontology", obo, "--callable", f"{tool}:{n}")
        for n in ("find", "nothing")
    )
    earlier = toy.write(tmp_path / "earlier.json", cli(*good, "--json").out)
    run = cli(*good, "--baseline", earlier, "--fail-under", "length-1=0.6")
    assert run.status == 0 and "0.500 (0.15-0.85)" in run.out
    run = cli(*bad, "--baseline", earlier)
    assert run.status == 1 and "Length-1 fell from 0.667 to 0.000. Newly failing: '" in run.err
    assert cli(*bad, "--baseline", earlier, "--tolerance", 1).status == 0
    for floor, name in (("0.9", "overall"), ("variant=0.9", "variant"), ("each=0.1", "Plural")):
        run = cli(*good, "--fail-under", floor)
        assert run.status == 1 and f"{name} scores" in run.err
    assert cli(*good, "--fail-under", "90").refused("from 0 to 1")
    assert cli(*good, "--fail-under", "Plurals=1").refused("Plural,")
    generate_suite(obo, suite, exclude=["T:part"])
    assert cli(*good, "--baseline", earlier).refused("another suite")


def test_mistakes_are_named(cli, suite, obo, tool, tmp_path):
    assert cli("suite", "run", suite).refused("bundled GO model", "--ontology")
    assert cli("suite", "run", suite, "--callable", f"{tool}:other").refused("no function")
    other = toy.write_lines(tmp_path / "o.jsonl", [{"id": "paper", "mentions": []}])
    assert cli("suite", "run", suite, "--ontology", obo, "--predictions", other).refused("paper")
    assert cli("suite", "run", obo).refused("line 1", "term | id")
    suite.write_text(suite.read_text().replace('"version": 1', '"version": 2'))
    assert cli("suite", "run", suite).refused("version is 2")
    with pytest.raises(OntoboostError, match="offsets in characters"):
        run_suite([ENTRY], {"mine": lambda _: [("T:nucleus", 5, 99)]}, obo)


def test_markup_stays_text_in_the_page(cli, obo, tool, tmp_path):
    markup = "<script>alert(1)</script>"
    entry = ENTRY.model_copy(update=dict.fromkeys(("text", "label", "category"), markup))
    write_suite([entry], tmp_path / "s")
    options = ("--ontology", obo, "--callable", f"{tool}:find", "--html", tmp_path / "p.html")
    assert cli("suite", "run", tmp_path / "s", *options).status == 0
    assert "<script" not in (tmp_path / "p.html").read_text()


@pytest.mark.parametrize(
    ("text", "id", "expected"),
    [
        ("mating behaviour", "GO:0007617", True),
        ("It aids lncRNA transcription regulation.", "GO:0140743", True),
        ("It acts by positively regulating focal adhesion assembly.", "GO:0051894", True),
        ("We saw negative regulation of subsequent gonad development.", "GO:1905940", True),
        ("We saw regulation of dendritic development.", "GO:0050773", True),
        ("It has type V melanocortin receptor binding.", "GO:0031783", True),
        ("synthesis", "GO:0009058", True),
        ("The formation of a committee", "GO:0009058", False),
        ("regulation of extracellular stimulus by cell growth", "GO:0001560", False),
        ("positive regulation of MHC class III formation", "GO:0045348", False),
        ("pseudospermatogenesis", "GO:0007283", False),
    ],
)
def test_the_kinds_of_fault_that_suites_showed(bundled, text, id, expected):
    assert (id in {mention.id for mention in bundled.annotate(text)}) == expected
