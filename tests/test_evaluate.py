import json
import subprocess
import sys
from dataclasses import replace

import pytest
import toy

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import write_dump
from ontoboost.data.craft import read_craft
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import read_model
from ontoboost.predict import predict
from ontoboost.prepare import prepare

SETS = ("--sets", "PARTS,PROCESSES")


def bionlp(craft, article):
    mentions = read_craft(craft, ["PARTS", "PROCESSES"]).mentions_of(article)
    return "".join(f"T{i}\t{m.id} {m.start} {m.end}\t{m.text}\n" for i, m in enumerate(mentions))


def test_every_form_of_the_same_predictions_scores_alike(cli, model, craft, dataset, tmp_path):
    for name in ("dump", "dump.jsonl"):
        predict(model, dataset, "test", tmp_path / name)
    for record in toy.read_lines(tmp_path / "dump.jsonl"):
        tokens = [{k: v for k, v in token.items() if k != "gold"} for token in record["tokens"]]
        with (tmp_path / "bare.jsonl").open("a") as stream:
            print(json.dumps({"doc": record["doc"], "tokens": tokens}), file=stream)
    texts = [craft / f"articles/txt/{article}.txt" for article in "56"]
    cli("annotate", *texts, "--model", model, "-o", tmp_path / "mentions.jsonl")
    for article in "56":
        toy.write(tmp_path / f"bionlp/{article}.bionlp", bionlp(craft, article))
    results = [
        json.loads(cli("evaluate", path, "--gold", gold, *SETS, "--json").out)
        for path in tmp_path.iterdir()
        for gold in (craft, dataset)
    ]
    assert results == [results[0]] * 10
    assert list(results[0]) == ["PARTS", "PROCESSES"]
    parts = results[0]["PARTS"]
    assert [parts[key] for key in ("precision", "recall", "f1", "exact_f1")] == [1, 1, 1, 1]
    assert (parts["ser"], parts["references"], parts["left_out"]) == (0, 48, 12)
    assert parts["tokens"] == {"f1": 1, "similarity": 1, "tokens": 60}
    assert parts["tokens_overall"]["tokens"] == 84


def test_an_article_without_predictions_counts_as_missed(cli, craft, tmp_path):
    toy.write(tmp_path / "5.bionlp", "\ufeff" + bionlp(craft, "5").replace("\n", "\r\n\r\n"))
    toy.write(tmp_path / "1.bionlp", "")
    run = cli("evaluate", tmp_path, "--gold", craft, "--sets", "PARTS", "--part", "test", "--json")
    scores = json.loads(run.out)["PARTS"]
    assert (scores["precision"], scores["recall"], scores["missing_documents"]) == (1, 0.5, ["6"])
    assert scores["tokens"]["similarity"] == 0.5
    assert "count as missed" in run.err and "not in the test part" in run.err


def test_the_paper_split_is_scored_on_its_own_sentences(cli, model, craft, tmp_path):
    made = prepare(craft, tmp_path / "d", ["PARTS"], split="paper", pipeline="builtin")
    sentences = made.sentences["test"]
    gold = [tag for sentence in sentences for tag in sentence.tags]
    leading = Runtime(read_model(model), model).predict(sentences)
    write_dump(Dump(sentences, leading, gold, split="paper", part="test"), tmp_path / "dump")
    run = cli("evaluate", tmp_path / "dump", "--gold", craft, "--sets", "PARTS", "--json")
    scores = json.loads(run.out)["PARTS"]
    assert (scores["references"], scores["f1"]) == (sum(tag[0] == "B" for tag in gold), 1)


def test_a_dump_is_scored_by_its_boosted_tags_against_its_own_gold(cli, obo, tmp_path):
    token = {"text": "x", "start": 0, "end": 1, "probs": {"O": 1}, "gold": "B-T:nucleus"}
    record = {"doc": "a", "tokens": [token | {"tag": "B-T:vacuole"}]}
    run = cli("evaluate", toy.write_lines(tmp_path / "d.jsonl", [record]), "--ontology", obo)
    assert run.out.splitlines()[-1].split() == ["all", "1", "0.0000", "0.5000"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("5.bionlp", "T1\tT:part 0 99999\tx", "past the end of document 5"),
        ("5.bionlp", "\nT1\tT:part 0\tx", "line 2"),
        ("5.bionlp", "T1\tT:part 0 4;9\tx", "line 1"),
        ("5.bionlp", "T1\tT:part 4 11 20 25\tx", "line 1"),
        ("5.bionlp", "T1\tT:part 9 4\tx", "bad offsets"),
        ("5.bionlp", "T1\tGO:1 0 4\tx", "lacks 1 of its 1 ids"),
        ("99.bionlp", "T1\tT:part 0 4\tx", "no document of the corpus"),
        ("p.jsonl", '{"id": "5", "mentions": [{"id": "T:part", "spans": []}]}', "no span"),
        ("p.jsonl", "[" * 100_000, "nested more than"),
    ],
    ids=range(9),
)
def test_bad_predictions_are_named(cli, craft, tmp_path, name, text, cause):
    path = toy.write(tmp_path / name, text)
    assert cli("evaluate", path, "--gold", craft, *SETS).refused(path, cause)


LIGHT = """
import sys
from ontoboost.cli import app
model, dataset, obo, text = sys.argv[1:]
for command in (
    ["annotate", text, "--model", model],
    ["predict", model, dataset, "--part", "dev", "-o", "dev"],
    ["tune", "dev", "--ontology", obo, "--trials", "5", "-o", "params"],
    ["boost", "dev", "--ontology", obo, "--params", "params", "-o", "boosted"],
    ["evaluate", "boosted", "--gold", dataset],
):
    app(command, standalone_mode=False)
print("heavy:", sorted({"tensorflow", "keras", "spacy", "onnx", "scipy"} & set(sys.modules)))
"""


def test_the_chain_after_training_imports_nothing_heavy(model, dataset, obo, craft, tmp_path):
    command = [sys.executable, "-c", LIGHT, model, dataset, obo, craft / "articles/txt/5.txt"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "modified F1" in run.stdout and run.stdout.endswith("heavy: []\n")


def test_another_sets_prediction_takes_no_token(cli, craft, tmp_path):
    for article in "56":
        across = "T999\tT:division 0 900\tx\n"
        toy.write(tmp_path / f"{article}.bionlp", bionlp(craft, article) + across)
    run = cli("evaluate", tmp_path, "--gold", craft, "--sets", "PARTS", "--json")
    scores = json.loads(run.out)["PARTS"]
    assert scores["tokens"] == scores["tokens_overall"] == {"f1": 1, "similarity": 1, "tokens": 60}
    assert "2 spans hold other text" in run.err


def test_the_corpus_outranks_a_dumps_own_gold(cli, craft, model, dataset, tmp_path):
    dump = predict(model, dataset, "test", tmp_path / "dump")
    silent = ["O"] * len(dump.gold)
    write_dump(replace(dump, gold=silent, boosted=silent), tmp_path / "dump")
    run = cli("evaluate", tmp_path / "dump", "--gold", craft, *SETS, "--json")
    assert json.loads(run.out)["PARTS"]["tokens"] == {"f1": 0, "similarity": 0, "tokens": 60}
