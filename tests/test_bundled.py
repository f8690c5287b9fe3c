import re
from pathlib import Path

import pytest

import ontoboost
from ontoboost.models.saved import BUNDLED, read_model

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def tagger():
    return ontoboost.load()


def test_is_small_and_needs_no_pos_model():
    recipe = read_model(BUNDLED).recipe
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 25_000_000
    assert (recipe.origin.pipeline.name, recipe.config.inputs.pos) == ("builtin", False)


def test_was_fitted_on_no_test_article(data):
    recipe = read_model(BUNDLED).recipe
    train = (data / "craft/articles/ids/craft-ids-train.txt").read_text().split()
    assert (recipe.origin.split, recipe.documents) == ("official", sorted(train))


def test_the_readme_shows_the_examples_output(cli):
    shown = re.search(r"(?ms)^document .*?(?=^```)", (ROOT / "README.md").read_text("utf-8"))
    assert cli("annotate", ROOT / "examples/abstract.txt").out == shown[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“β” nucleus", [("GO:0005634", 4, 11)]),
        ("Results\r\nThe nucleus moved.", [("GO:0005634", 13, 20)]),
        ("a cytoplasm/nucleus ratio", [("GO:0005737", 2, 11), ("GO:0005634", 12, 19)]),
        ("plasma\nmembrane", [("GO:0005886", 0, 15)]),
        ("", []),
        ("   ", []),
    ],
)
def test_offsets_follow_the_texts_own_characters(tagger, text, expected):
    assert [(m.id, m.start, m.end) for m in tagger.annotate(text)] == expected
