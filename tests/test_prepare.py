import shutil

import pytest
import toy

from ontoboost.data.craft import read_craft
from ontoboost.data.dataset import read_dataset
from ontoboost.prepare import prepare

BUILTIN = ("--sets", "PARTS", "--pipeline", "builtin")


def test_reads_nested_and_discontinuous_mentions(own_craft):
    toy.write(own_craft / "articles/txt/1.txt", "β\r\nnuclear and plasma membranes")
    mentions = [("T:part", [(22, 31), (3, 10)]), ("T:nucleus", [(3, 10)])]
    toy.write(toy.annotation_file(own_craft, "PARTS", "1"), toy.knowtator(mentions))
    found = read_craft(own_craft, ["parts"]).mentions["PARTS"]["1"]
    assert [(m.id, m.spans, m.text) for m in found] == [
        ("T:nucleus", ((3, 10),), "nuclear"),
        ("T:part", ((3, 10), (22, 31)), "nuclear ... membranes"),
    ]


@pytest.mark.parametrize("pipeline", ["builtin", "blank:en"])
def test_a_dataset_reads_back(craft, tmp_path, pipeline):
    made = prepare(craft, tmp_path / "d", ["PARTS", "PROCESSES"], pipeline=pipeline)
    read = read_dataset(tmp_path / "d")
    assert (read.sentences, read.origin, read.losses) == (made.sentences, made.origin, made.losses)
    assert [m.spans for m in read.corpus.mentions_of("5")] == [
        m.spans for m in made.corpus.mentions_of("5")
    ]
    assert read.corpus.read_ontology() == made.corpus.read_ontology()
    documents = {part: sorted({s.document for s in read.sentences[part]}) for part in toy.ARTICLES}
    assert documents == toy.ARTICLES


def test_the_paper_split_is_a_seeded_partition(craft, tmp_path):
    def split(seed):
        return prepare(craft, tmp_path, ["PARTS"], split="paper", seed=seed, pipeline="builtin")

    first = split(1)
    assert [len(part) for part in first.sentences.values()] == [182, 20, 50]
    assert len({sentence for part in first.sentences.values() for sentence in part}) == 252
    assert first.losses.short_sentences == 6
    assert first.sentences == split(1).sentences != split(2).sentences


def test_no_sentence_is_truncated(own_craft, tmp_path):
    toy.write(own_craft / "articles/txt/1.txt", "word " * 500 + "nucleus")
    mentions = toy.knowtator([("T:nucleus", [(2500, 2507)])])
    toy.write(toy.annotation_file(own_craft, "PARTS", "1"), mentions)
    prepare(own_craft, tmp_path / "d", ["PARTS"], pipeline="builtin")
    assert read_dataset(tmp_path / "d").sentences["train"][0].tags[500] == "B-T:nucleus"


def test_reports_losses_and_a_few_unknown_ids(cli, own_craft, tmp_path):
    mentions = [("T:nucleus", [(0, 7)]), ("T:lost", [(0, 3)])]
    toy.write(toy.annotation_file(own_craft, "PARTS", "1"), toy.knowtator(mentions))
    run = cli("prepare", own_craft, *BUILTIN, "-o", tmp_path / "d")
    assert run.status == 0
    assert "lacks 1 of its 5 ids (T:lost)" in run.err
    assert [line.split()[-1] for line in run.out.splitlines() if "nested" in line] == ["1"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        ("<annotations><annotation>", "damaged XML"),
        ("<html/>", "not a Knowtator file"),
        (toy.knowtator([("T:part", [(5, 99_999)])]), "99999 is past the end"),
        (toy.knowtator([("T:part", [(5, 2)])]), "bad offsets"),
        (toy.knowtator([("T:part", [])]), "no span"),
        (toy.knowtator([("", [(0, 2)])]), "no class"),
    ],
    ids=range(7),
)
def test_a_damaged_corpus_leaves_no_output(cli, own_craft, tmp_path, content, cause):
    path = toy.annotation_file(own_craft, "PARTS", "2")
    path.unlink() if content is None else toy.write(path, content)
    assert cli("prepare", own_craft, *BUILTIN, "-o", tmp_path / "d").refused(path, cause)
    assert [path.name for path in tmp_path.iterdir()] == ["craft"]


def test_an_article_cannot_be_in_two_parts(cli, own_craft, tmp_path):
    toy.write(own_craft / "articles/ids/craft-ids-test.txt", "5\n1\n")
    run = cli("prepare", own_craft, *BUILTIN, "-o", tmp_path / "d")
    assert run.refused("craft-ids-test.txt, line 2", "train")


def test_an_unknown_set_lists_the_known(cli, craft, tmp_path):
    assert cli("prepare", craft, "--sets", "GO", "-o", tmp_path).refused("'GO'", "PARTS, PROCESSES")


def test_a_users_file_in_the_output_is_not_lost(cli, craft, dataset, tmp_path):
    notes = toy.write(shutil.copytree(dataset, tmp_path / "d") / "ontologies/mine.obo", "mine")
    assert cli("prepare", craft, *BUILTIN, "-o", tmp_path / "d").refused("mine.obo")
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("train.iob", lambda text: text[: text.index("\n\n", 500)], "tokens, not"),
        ("dev.iob", lambda text: text.replace("B-T", "X-T"), "IOB tag"),
        ("documents.jsonl", lambda text: text[:-20], "JSON"),
        ("dataset.json", lambda text: text.replace('"version": 1', '"version": 9'), "version is 9"),
    ],
)
def test_a_damaged_dataset_is_named(cli, dataset, tmp_path, name, damage, cause):
    path = shutil.copytree(dataset, tmp_path / "d") / name
    toy.write(path, damage(path.read_text("utf-8")))
    assert cli("train", tmp_path / "d", "-o", tmp_path / "m").refused(path, cause)
