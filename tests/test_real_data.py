"""Checks against CRAFT, GO and the official scorer's output. They need `ONTOBOOST_DATA`."""

import csv
import zipfile

import obonet
import pytest

from ontoboost import read_obo
from ontoboost.data.craft import read_craft
from ontoboost.evaluate import evaluate
from ontoboost.prepare import prepare

COLUMNS = {
    "substitutions": "substitutions",
    "insertions": "insertions",
    "deletions": "deletions",
    "matches": "matches",
    "ref-count": "references",
    "prediction-count": "predictions",
    "SER": "ser",
    "precision": "precision",
    "recall": "recall",
    "F1-score": "f1",
}


@pytest.mark.parametrize("name", ["CL", "SO", "MOP", "GO_MF"])
def test_reproduces_the_official_scorer_document_by_document(data, name):
    folder = data / "official-scores" / name
    result = evaluate(folder, data / "craft", [name], part="test")
    with (folder / f"{name.lower()}_results.tsv").open() as stream:
        official = {row["#document-id"]: row for row in csv.DictReader(stream, delimiter="\t")}
    ours = {id: c for id, c in result.sets[name].documents.items() if id not in result.missing}
    first, *rest = ours.values()
    ours["TOTAL"] = sum(rest, first)
    assert ours.keys() == official.keys()
    for id, row in official.items():
        expected = {key: float(row[column]) for column, key in COLUMNS.items()}
        scores = {key: ours[id].scores()[key] for key in expected}
        assert scores == pytest.approx(expected, abs=5.1e-5), id


def test_reads_every_set(data):
    totals = {"GO_BP": 12_961, "GO_CC": 5259, "GO_MF": 469, "CL": 5792, "SO": 12_243, "MOP": 341}
    extensions = [f"{name}+extensions" for name in ("GO_MF", "CL", "SO", "MOP")]
    corpus = read_craft(data / "craft", [*totals, *extensions])
    assert {name: sum(map(len, corpus.mentions[name].values())) for name in totals} == totals
    assert sum(len(m.spans) > 1 for found in corpus.mentions["CL"].values() for m in found) == 419
    merged = corpus.read_ontology()
    assert merged["GO:0097617"].label == "annealing activity"
    assert "GO:0003674" in merged.subsumers("GO:0046982")


def test_prepares_the_official_split(data, tmp_path):
    made = prepare(data / "craft", tmp_path / "d", ["SO+extensions"], pipeline="blank:en")
    assert [len({s.document for s in part}) for part in made.sentences.values()] == [60, 7, 30]
    assert sum(made.losses.mentions.values()) == 34_091


@pytest.mark.parametrize("name", ["CL", "SO"])
def test_the_obo_reader_agrees_with_obonet(data, tmp_path, name):
    path = data / f"craft/concept-annotation/{name}/{name}/{name}.obo.zip"
    with zipfile.ZipFile(path) as archive:
        graph = obonet.read_obo(archive.extract(f"{name}.obo", tmp_path), ignore_obsolete=False)
    theirs = {
        id: (node.get("is_a", []), node.get("alt_id", []), len(node.get("synonym", [])))
        for id, node in graph.nodes(data=True)
        if node
    }
    ours = {
        id: (list(term.parents), list(term.alt_ids), len(term.synonyms))
        for id, term in read_obo(path).items()
    }
    assert ours == theirs


def test_awkward_ontologies(data):
    old = read_obo(data / "samples/obsoletion_test.obo")
    assert [old.resolve(id) for id in ("CL:1a2", "CL:5", "CL:3")] == ["CL:1", "CL:7", None]
    cycle = read_obo(data / "samples/elo-cycle.obo")
    assert list(cycle.subsumers("ELO:0130001")) == ["ELO:0130001", "ELO:0130000", "ELO:0110000"]
    assert read_obo(data / "samples/imagingMS-bom.obo")["IMS:1000411"].label == "one way"
    assert read_obo(data / "go/go-2022-07-01.obo.gz").resolve("GO:0019952") == "GO:0000003"
