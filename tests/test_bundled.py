"""The bundled models, and the inputs on which other concept recognisers have failed."""

import re
from pathlib import Path

import pytest

import ontoboost
from ontoboost.models.grounded.model import NEUTRAL
from ontoboost.models.saved import BUNDLED, read_folder

ROOT = Path(__file__).parents[1]
NUCLEUS, ENVELOPE, MEMBRANE = "GO:0005634", "GO:0005635", "GO:0005886"


@pytest.fixture(scope="module")
def tagger():
    return ontoboost.load()


def found(tagger, text):
    return [(mention.id, *mention.spans) for mention in tagger.annotate(text)]


def test_they_are_small():
    files = [*BUNDLED.iterdir(), *NEUTRAL.iterdir()]
    assert sum(path.stat().st_size for path in files) <= 25_000_000


@pytest.mark.parametrize("folder", [BUNDLED, NEUTRAL])
def test_they_were_fitted_on_train_and_dev_alone(data, folder):
    lists = (data / f"craft/articles/ids/craft-ids-{part}.txt" for part in ("train", "dev"))
    ids = [id for path in lists for id in path.read_text().split()]
    assert read_folder(folder).recipe.documents == sorted(ids)


def test_the_readme_shows_the_examples_output(cli):
    shown = re.search(r"(?ms)^document .*?(?=^```)", (ROOT / "README.md").read_text("utf-8"))
    assert cli("annotate", ROOT / "examples/abstract.txt").out == shown[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“β” nucleus", [(NUCLEUS, (4, 11))]),
        ("Results\r\nThe nucleus grew.", [(NUCLEUS, (13, 20)), ("GO:0040007", (21, 25))]),
        ("a cytoplasm/nucleus ratio", [("GO:0005737", (2, 11)), (NUCLEUS, (12, 19))]),
        ("β-tubulin binding", [("GO:0048487", (0, 17))]),
        ("nuclear-envelope", [(ENVELOPE, (0, 16))]),
        ("nuclear\u2011envelope", [(ENVELOPE, (0, 16))]),
        ("nuclei and vacuoles", [(NUCLEUS, (0, 6)), ("GO:0005773", (11, 19))]),
        (
            "The nuclear envelope (NE) swelled. Then the NE broke.",
            [(ENVELOPE, (4, 20)), (ENVELOPE, (22, 24)), (ENVELOPE, (44, 46))],
        ),
        ("The error rate (ER) was low. Then the ER fell.", []),
        ("in the nucleus (Smith 2004). Smith agreed.", [(NUCLEUS, (7, 14))]),
        (
            "negative regulation of kinase activity",
            [("GO:0033673", (0, 38)), ("GO:0016301", (23, 38))],
        ),
        ("nuclear and plasma membranes", [("GO:0031965", (0, 7), (19, 28)), (MEMBRANE, (12, 28))]),
        ("plasma\nmembrane", [(MEMBRANE, (0, 15))]),
        ("", []),
        ("   ", []),
    ],
)
def test_cases(tagger, text, expected):
    assert found(tagger, text) == expected


def test_no_match_is_dropped_in_a_long_run(tagger):
    assert found(tagger, "nucleus " * 600) == [(NUCLEUS, (n, n + 7)) for n in range(0, 4800, 8)]


@pytest.mark.parametrize("end", [" ", ".\n"])
def test_a_long_document_is_tagged_to_its_last_word(tagger, end):
    line = "We looked " + "again and " * 100 + "at the nucleus" + end
    text = line * (5_000_000 // len(line) + 1) + "vacuole"
    mentions = tagger.annotate(text)
    assert len(mentions) == text.count("nucleus") + 1 and mentions[-1].end == len(text)


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("It lacks DNA binding.", "GO:0003677"),
        ("It lacks kinase activity.", "GO:0016301"),
        ("It needs signal transduction.", "GO:0007165"),  # CRAFT leaves this class unused
        ("It coats the chromosome.", "GO:0005694"),  # and this one
        ("It drives photosynthesis.", "GO:0015979"),  # no CRAFT article has it
        ("It is a non-motile cilium.", "GO:0097730"),
        ("We studied mesenchymal to epithelial transition.", "GO:0060231"),
        ("We studied the negative regulation of apoptosis in mice.", "GO:0043066"),
        ("We saw protein export from the nucleus.", "GO:0006611"),
        ("It drives ribosome biogenesis.", "GO:0042254"),
    ],
)
def test_it_covers_all_of_go(tagger, text, id):
    assert id in [mention.id for mention in tagger.annotate(text)]


def test_an_older_release_gets_its_own_ids(data):
    path = data / "craft/concept-annotation/GO_BP/GO_BP/GO.obo.zip"
    text = "All the pups died."  # "death" is obsolete in the bundled release
    assert [m.id for m in ontoboost.load(ontology=path).annotate(text)] == ["GO:0016265"]
    assert "GO:0016265" not in [m.id for m in ontoboost.load().annotate(text)]


@pytest.mark.parametrize("name", ["elo-cycle.obo", "obsoletion_test.obo", "imagingMS-bom.obo"])
def test_awkward_ontologies_find_their_own_labels(data, name):
    ontology = ontoboost.read_obo(data / "samples" / name)
    live = [term for term in ontology.values() if term.label and not term.obsolete]
    longest = max(live, key=lambda term: len(term.label))
    mentions = ontoboost.load(ontology=data / "samples" / name).annotate(longest.label)
    assert longest.id in [mention.id for mention in mentions]
