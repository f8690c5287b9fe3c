"""Training the grounded tagger on the toy corpus, and using it with other releases."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import ontoboost
from ontoboost.boosting.dump_files import read_dump
from ontoboost.document import Mention
from ontoboost.errors import OntoboostError
from ontoboost.models.fitting import trees
from ontoboost.models.fitting.heads import Syllabus, fit_head
from ontoboost.models.grounded.candidates import find_candidates
from ontoboost.models.grounded.catalogue import Catalogue
from ontoboost.models.grounded.config import GroundedConfig, Sources
from ontoboost.models.grounded.lessons import remember
from ontoboost.models.grounded.parts import divide
from ontoboost.models.grounded.scorer import ScorerRuntime
from ontoboost.models.grounded.tagger import GroundedTagger
from ontoboost.models.grounded.tallies import TRAITS, Ledger, count_tallies
from ontoboost.models.saved import read_folder
from ontoboost.ontology import Ontology, Synonym, Term
from ontoboost.prepare import prepare
from ontoboost.train import train

SETS = ("--sets", "PARTS,PROCESSES")


def teach(craft, phrase, id, articles="1234"):
    """Add sentences to some articles, with `phrase` annotated as `id`, or not at all."""
    for article in articles:
        path, xml = (
            craft / f"articles/txt/{article}.txt",
            toy.annotation_file(craft, "PARTS", article),
        )
        text, spans = path.read_text("utf-8"), []
        for _ in range(4):
            spans.append((len(text) + 4, len(text) + 4 + len(phrase)))
            text += f"The {phrase} was studied. "
        toy.write(path, text)
        added = toy.knowtator([(id, [span]) for span in spans if id]).split("<annotations>")[1]
        added = added.replace('id="m', f'id="{len(text)}m')
        toy.write(xml, xml.read_text("utf-8").replace("</annotations>\n", added))


@pytest.fixture(scope="module")
def taught(craft, tmp_path_factory):
    root = shutil.copytree(craft, tmp_path_factory.mktemp("taught") / "craft")
    teach(root, "karyosphere", "T:nucleus")
    teach(root, "tonosac", "T:vacuole", articles="56")
    teach(root, "cell part", None)
    toy.write(root / "concept-annotation/PARTS/PARTS/unused_classes_for_PARTS.txt", "T:part\r\n")
    return root


@pytest.fixture(scope="module")
def grounded(taught):
    train(taught, taught.parent / "model", "grounded", GroundedConfig(), sets=["PARTS"])
    return taught.parent / "model"


def found(text, *model, **options):
    return [(m.id, m.text) for m in ontoboost.load(*model, **options).annotate(text)]


def test_it_learns_from_train_and_dev_alone(grounded):
    assert read_folder(grounded).recipe.documents == ["1", "2", "3", "4"]
    (mention,) = ontoboost.load(grounded).annotate("The karyosphere and the tonosac changed.")
    assert (mention.id, mention.reason.source) == ("T:nucleus", "training mention")


def test_it_reports_no_unused_class_and_no_other_set(grounded):
    text = "A cell part, a vacuole and cell division."
    assert found(text, grounded) == [("T:vacuole", "vacuole")]


def test_the_whole_ontology_can_be_covered(cli, taught, tmp_path):
    config = toy.write(tmp_path / "c.toml", "[concepts]\nwhole_ontology = true\n")
    assert not cli(
        "train", taught, "--sets", "PARTS", "--config", config, "-o", tmp_path / "m"
    ).status
    ids = [id for id, _ in found("A cell part, a vacuole and cell division.", tmp_path / "m")]
    assert ids == ["T:part", "T:vacuole", "T:division"]


@pytest.mark.parametrize(
    "change",
    [
        "id: T:kernel\nalt_id: T:nucleus",
        "id: T:nucleus\nis_obsolete: true\nreplaced_by: T:kernel\n\n[Term]\nid: T:kernel",
    ],
)
def test_another_release_keeps_what_was_learned(grounded, tmp_path, change):
    release = toy.ONTOLOGY.replace("id: T:nucleus", change).replace("name: nucleus", "name: kernel")
    release = release.replace("name: vacuole", "name: vacuole\nis_obsolete: true")
    release += "\n[Term]\nid: T:new\nname: lipid droplet\n"
    release += "\n[Term]\nid: Z:1\nname: mouse\n"
    text = "The karyosphere, the vacuole and the lipid droplets of a mouse."
    before = ontoboost.load(grounded).annotate(text)[0].score
    tagger = ontoboost.load(grounded, toy.write(tmp_path / "new.obo", release))
    assert [mention.id for mention in tagger.annotate(text)] == ["T:kernel", "T:new", "Z:1"]
    assert tagger.annotate(text)[0].score == pytest.approx(before, abs=0.02)


def test_a_model_can_be_saved_with_another_release(cli, taught, tmp_path):
    release = toy.write(tmp_path / "new.obo", toy.ONTOLOGY.replace("name: nucleus", "name: kernel"))
    cli("train", taught, *SETS, "--ontology", release, "-o", tmp_path / "m")
    assert ontoboost.load(tmp_path / "m").annotate("The nucleus changed.")[0].label == "kernel"
    other = toy.write(tmp_path / "other.obo", "[Term]\nid: Z:1\nname: mouse\n")
    assert cli("train", taught, *SETS, "--ontology", other, "-o", tmp_path / "n").refused(other)


def test_a_set_that_had_few_of_a_namespaces_concepts_does_not_report_the_rest(taught, tmp_path):
    terms = (f"[Term]\nid: T:{word}\nname: {word}\nnamespace: parts\n" for word in ORGANS)
    wider = toy.write(tmp_path / "wider.obo", "\n".join([toy.ONTOLOGY, *terms]))
    train(taught, tmp_path / "m", "grounded", GroundedConfig(), sets=["PARTS"], ontology=[wider])
    assert found("The lung.", tmp_path / "m") == []
    assert found("The lung.", tmp_path / "m", wider) == [("T:lung", "lung")]


def test_training_is_repeatable_from_a_corpus_or_a_dataset(grounded, taught, tmp_path):
    prepare(taught, tmp_path / "data", ["PARTS"], pipeline="builtin")
    train(tmp_path / "data", tmp_path / "m", "grounded", GroundedConfig())
    assert read_folder(tmp_path / "m").files == read_folder(grounded).files


def test_the_paper_split_hides_the_test_sentences(cli, own_craft, tmp_path):
    data = tmp_path / "data"
    dataset = prepare(own_craft, data, ["PARTS"], split="paper", pipeline="builtin")
    cli("train", data, "-o", tmp_path / "before")
    documents = toy.read_lines(data / "documents.jsonl")
    for sentence in dataset.sentences["test"]:
        (document,) = (d for d in documents if d["id"] == sentence.document)
        document["mentions"]["PARTS"].append({"id": "T:vacuole", "spans": [sentence.spans[0]]})
    toy.write_lines(data / "documents.jsonl", documents)
    cli("train", data, "-o", tmp_path / "after")
    assert read_folder(tmp_path / "before").files == read_folder(tmp_path / "after").files


def test_its_dump_scores_as_its_mentions_do(cli, grounded, taught, tmp_path):
    dump, mentions = tmp_path / "test.npz", tmp_path / "test.jsonl"
    cli("predict", grounded, taught, "--part", "test", "-o", dump)
    texts = (taught / f"articles/txt/{article}.txt" for article in toy.ARTICLES["test"])
    cli("annotate", *texts, "--model", grounded, "-o", mentions)
    options = ("--gold", taught, "--sets", "PARTS", "--json")
    scores = [json.loads(cli("evaluate", path, *options).out)["PARTS"] for path in (dump, mentions)]
    assert scores[0] == scores[1] and (scores[0]["precision"], scores[0]["recall"]) == (1, 48 / 56)
    leading = read_dump(dump).leading
    np.testing.assert_allclose(np.add.reduceat(leading.probs, leading.bounds[:-1]), 1, atol=1e-5)
    assert "fitted on dev" in cli("predict", grounded, taught, "--part", "dev", "-o", dump).err


def test_mistakes_are_named(cli, grounded, taught, tmp_path):
    out = ("-o", tmp_path / "m")
    config = toy.write(tmp_path / "c.toml", "[training]\nepochs = 3\n")
    assert cli("train", taught, *SETS, "--config", config, *out).refused(
        "epochs", "--arch grounded"
    )
    assert cli("train", taught, *SETS, "--pipeline", "blank:en", *out).refused("--pipeline")
    assert cli("annotate", "-", "--model", grounded, "--params", config).refused("--params")
    assert cli("annotate", "-", "--model", grounded, "--branch", "T:process").refused("T:process")
    damaged = shutil.copytree(grounded, tmp_path / "damaged")
    (damaged / "0.memory.npz").write_bytes(b"")
    assert cli("annotate", "-", "--model", damaged).refused("0.memory.npz", "damaged")
    assert not (tmp_path / "m").exists()


def test_the_docs_give_every_default():
    page = (Path(__file__).parents[1] / "docs/grounded.md").read_text("utf-8")
    defaults = {
        f"{table}.{key}": str(value).lower()
        for table, values in GroundedConfig().model_dump().items()
        for key, value in values.items()
    }
    assert dict(re.findall(r"(?m)^\| `(\w+\.\w+)` \| (\S+) \|", page)) == defaults


ORGANS = ["eye", "lung", "heart", "limb", "skin", "bone", "gut", "ear"]
DEVELOPMENT = Catalogue(
    Ontology(
        [Term(f"D:{organ}", f"{organ} development") for organ in ORGANS]
        + [Term("D:cornea", "cornea", synonyms=(Synonym("eye window", "EXACT"),))]
        + [Term("D:healing", "cornea healing")]
    )
)


def syllabus(sentences):
    """A document for each list of pairs of a sentence and the id of its [bracketed] mention."""
    texts, mentions = {}, {}
    for number, pairs in enumerate(sentences):
        text, own = "", []
        for sentence, id in pairs:
            start, end = len(text) + sentence.index("["), len(text) + sentence.index("]") - 1
            own.append(Mention(id, ((start, end),)))
            text += re.sub(r"[][]", "", sentence) + " "
        texts[str(number)], mentions[str(number)] = text, own
    return Syllabus(DEVELOPMENT, texts, mentions)


def fitted(corpus):
    head = fit_head(corpus, GroundedConfig())
    division = divide(DEVELOPMENT, [head], whole=False, foreign=False)
    return GroundedTagger(division, {0: ScorerRuntime(head.scorer, "")}, Sources())


def test_learned_wording_is_composed_into_labels_never_seen():
    lessons = [[(f"We saw [{organ} formation].", f"D:{organ}")] * 3 for organ in ORGANS[1:]]
    (mention,) = fitted(syllabus(lessons)).annotate("We saw eye formation.")
    assert (mention.id, mention.reason.rule) == ("D:eye", "wording: formation for development")


def candidates(lesson, index, *units, **sources):
    own = find_candidates(lesson.block.text, lesson.block.words, index, Sources(**sources), *units)
    return {DEVELOPMENT.concepts.ids[concept] for concept in own[own.stop - own.first > 1].concept}


def test_a_synonym_stands_for_a_term_inside_a_label():
    (lesson,) = syllabus([[("[eye window healing]", "D:healing")]]).lessons(Sources())
    index = DEVELOPMENT.index(DEVELOPMENT.listing(DEVELOPMENT.numbers))
    assert "D:healing" in candidates(lesson, index, shortened=False)
    assert "D:healing" not in candidates(lesson, index, shortened=False, wording=False)


def remembering(lessons):
    numbers = DEVELOPMENT.numbers
    return DEVELOPMENT.index(DEVELOPMENT.listing(numbers, remember(lessons, numbers)))


def test_an_article_does_not_learn_from_itself():
    once, twice = ("[ocular genesis]", "D:eye"), ("[pulmonary growth]", "D:lung")
    lessons = syllabus([[once, twice], [twice]]).lessons(Sources())
    index = remembering(lessons)
    assert candidates(lessons[0], index) == {"D:eye", "D:lung"}
    assert candidates(lessons[0], index, lessons[0].units) == {"D:lung"}


def test_nor_does_it_lend_itself_the_end_of_a_word():
    lessons = syllabus([[("The [cornea] and the subcornea.", "D:cornea")]]).lessons(Sources())
    index = remembering(lessons)
    text, words, units = lessons[0].block.text, lessons[0].block.words, lessons[0].units
    assert find_candidates(text, words, index, Sources()).cut.max() == 3
    assert find_candidates(text, words, index, Sources(), units).cut.max() == 0


def test_a_corpus_that_nests_its_mentions_teaches_that():
    text = "We saw cornea healing here. "
    pair = [Mention("D:healing", ((7, 21),)), Mention("D:cornea", ((7, 13),))]
    for truth in (pair, pair[:1]):
        ids = list(map(str, range(12)))
        corpus = Syllabus(DEVELOPMENT, dict.fromkeys(ids, text), dict.fromkeys(ids, truth))
        assert [m.id for m in fitted(corpus).annotate(text)] == [m.id for m in truth]


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 3), st.booleans()), min_size=1))
def test_tallies_without_a_unit_are_those_of_the_other_units(rows):
    keys, units, right = map(np.array, zip(*rows, strict=True))
    traits = (keys[:, None] * 100 + np.arange(len(TRAITS))).astype(np.uint64)
    concepts = np.zeros(len(rows), np.uint64)
    _, without = count_tallies(traits, concepts, units, right)
    own = units == units[0]
    others, _ = count_tallies(traits[~own], concepts[~own], units[~own], right[~own])
    expected = Ledger.of([others]).look_up(traits[own], np.zeros(own.sum()))
    np.testing.assert_allclose(without[own], expected, atol=1e-5)


@pytest.mark.parametrize(("leaves", "count"), [(2, 9), (3, 5), (10, 31), (17, 4), (255, 3)])
def test_a_forest_scores_any_number_of_rows_as_lightgbm_does(leaves, count):
    chance = np.random.default_rng(0)
    rows = chance.normal(size=(3000, 5)).round(1).astype(np.float32)
    right = rows[:, 0] * rows[:, 1] + chance.normal(size=3000) > 0
    settings = {"num_leaves": leaves, "num_iterations": count, "min_data_in_leaf": 2}
    fitted = trees.fit_trees(rows, right, np.ones(3000), np.zeros(3000), **settings)
    forest = trees.trees_to_forest(fitted, rows[:1])
    assert forest.is_sound(5) and not forest.is_sound(1)
    whole = forest.log_odds(np.tile(rows, (40, 1)).T)
    np.testing.assert_allclose(whole, np.tile(trees.log_odds(fitted, rows), 40), atol=1e-5)
    for size in (0, 1, 63, 64, 65):
        assert forest.log_odds(rows[:size].T).tolist() == whole[:size].tolist()


def test_exported_trees_are_checked_against_lightgbm(monkeypatch):
    rows = np.random.default_rng(0).normal(size=(300, 3)).astype(np.float32)
    fitted = trees.fit_trees(rows, rows[:, 1] > 0.1, np.ones(300), np.zeros(300))
    monkeypatch.setattr(trees, "log_odds", lambda *_: 0)
    with pytest.raises(OntoboostError, match="differ from LightGBM"):
        trees.trees_to_forest(fitted, rows)
