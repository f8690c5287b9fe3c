import json
from pathlib import Path

import pytest
import toy
from test_boosting import COUNTS, leading_of

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.params import Formula, Params
from ontoboost.data.sentence import Sentence
from ontoboost.reports.paper import write_report
from ontoboost.reports.paper_numbers import Numbers
from ontoboost.reproduction import runs, term_lists
from ontoboost.reproduction.protocols import Trial

ROOT = Path(__file__).parents[1]


def test_a_quick_run_resumes_and_reports(cli, craft, tmp_path, monkeypatch):
    config = toy.write(tmp_path / "c.toml", toy.WORDS_CONFIG)
    monkeypatch.setattr(term_lists, "SOURCES", {"umls": ("PARTS", "T:organelle")})
    output = tmp_path / "r"
    options = ("--sets", "PARTS,PROCESSES", "--pipeline", "builtin", "-o", output)
    command = ("reproduce", craft, "--quick", "--config", config, *options)
    with monkeypatch.context() as patch:
        patch.setattr(runs, "write_spread", lambda *_: exit(9))
        assert cli(*command).status == 9
    run = cli(*command, "--only", "a1")
    assert run.status == 0 and "Epoch" not in run.err, run.err
    assert "Not run: A2; " in (output / "report.md").read_text()

    assert cli(*command).out == f"{output / 'report.html'}\n"
    numbers = json.loads((output / "paper.json").read_text())
    for name in ("a1", "a2", "a1_lexicons", "a2_official"):
        for protocol in ("base", "filtered", "blind"):
            assert numbers[name][protocol]["similarity"] == numbers[name][protocol]["f1"] == 1
    assert numbers["grounded_official"]["base"]["mention_f1"] == {"PARTS": 1, "PROCESSES": 1}
    assert (output / "term-lists/umls.txt").read_text() == "nucleus\norganelle\nvacuole\n"
    page = (output / "report.html").read_text()
    assert page.count("data:image/png") == 4 and str(tmp_path) not in page
    assert "UMLS inputs off" in page and "quick run" in page and "Not run" not in page

    assert "Boosting" not in cli(*command).err
    assert cli("reproduce", craft, *options).refused("holds a quick run")
    assert cli("reproduce", craft, "--quick", *options).refused("other settings")


def test_reproduce_leaves_other_folders_alone(cli, craft, tmp_path):
    toy.write(tmp_path / "r/report.md", "mine")
    assert cli("reproduce", craft, "--quick", "-o", tmp_path / "r").refused("would be lost")
    assert cli("reproduce", craft, "--only", "a3", "-o", tmp_path / "s").refused("a1-lexicons")


def test_filtered_hides_the_false_positives_that_blind_makes(ontology):
    unsure = {"O": 0.6, "B-T:nucleus": 0.4}
    tokens = [unsure, unsure, unsure, {"B-T:part": 0.5, "B-T:nucleus": 0.45}, {"O": 1}]
    gold = ["B-T:nucleus", "B-T:vacuole", "O", "B-T:part", "O"]
    sentences = [Sentence("a", ("w",), ((n, n + 1),)) for n in range(5)]
    trial = Trial(Dump(sentences, leading_of(tokens), gold), ontology)
    formula = Formula(alpha=1, beta=1, k=2, threshold=0.5)
    tags = trial.boost_filtered(Params(formula=formula, counts=COUNTS))
    assert tags == ["B-T:nucleus", "B-T:nucleus", "O", "B-T:nucleus", "O"]
    assert dict(trial.compare(tags, formula, trial.filtered).changes) == {
        "tokens": 3,
        "triggered": 3,
        "unchanged": 0,
        "concept_to_outside": 0,
        "outside_to_concept": 2,
        "outside_to_exact": 1,
        "outside_to_concept_similarity": 0.75,
        "corrected": 1,
        "spoiled": 1,
        "false_positives": 0,
    }
    blind = trial.compare(["B-T:nucleus"] * 4 + ["O"], formula).changes
    assert (blind.tokens, blind.triggered, blind.spoiled, blind.false_positives) == (5, 4, 2, 1)


@pytest.fixture
def committed():
    return Numbers.parse((ROOT / "benchmarks/results/paper.json").read_text(), "paper.json")


def test_the_committed_report_is_that_of_the_committed_numbers(committed, tmp_path):
    write_report(committed, tmp_path)
    assert not committed.quick
    expected = (ROOT / "docs/reproduction/report.md").read_text("utf-8")
    assert (tmp_path / "report.md").read_text("utf-8") == expected


def test_a_name_stays_text_in_the_report(committed, tmp_path):
    note = "<script>x</script> ![a](b) *c*"
    write_report(committed.model_copy(update={"notes": [note]}), tmp_path)
    assert "&lt;script&gt;x&lt;/script&gt; ![a](b) *c*" in (tmp_path / "report.html").read_text()
