"""Texts that are tagged together give what each gives alone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoboost.columns.directory import Directory
from ontoboost.models.grounded import reading

PIECES = [
    *"(),.-\n\r",
    *("the", "of", "and", "to", "by", "in", "down", "1", "\u03b2", "(NE)", "NE", "ER", "(ER)"),
    *("nuclear envelope", "endoplasmic reticulum", "nuclear", "plasma", "membranes", "cell"),
    *("regulation", "growth", "transmembrane", "replication fork", "fork", "kinase activity"),
    *("connecting cilium", "photoreceptor", "transport", "Golgi", "cellular process"),
]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), max_size=6)


@settings(max_examples=150)
@given(TEXTS)
def test_no_text_bears_on_another(bundled, texts):
    assert list(bundled.annotate_many(texts)) == [bundled.annotate(text) for text in texts]


def test_an_abbreviation_holds_in_its_own_text_alone(bundled):
    texts = ["The nuclear envelope (NE) broke.", "The NE broke.", "NE", "(nuclear envelope). NE"]
    found = [[m.text for m in own if m.id == "GO:0005635"] for own in bundled.annotate_many(texts)]
    assert found == [["nuclear envelope", "NE"], [], [], ["nuclear envelope"]]


def test_long_texts_among_short_ones(bundled, monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_WORDS", 300)
    texts = [
        "The nucleus.",
        "Its plasma membrane broke. " * 400,
        "",
        "lysosome " * 700,
        "A cilium.",
    ]
    found = list(bundled.annotate_many(iter(texts)))
    assert found == [bundled.annotate(text) for text in texts]
    assert [len(own) for own in found] == [1, 400, 0, 700, 1]
    assert all(
        t[m.start : m.end] == m.text for t, own in zip(texts, found, strict=True) for m in own
    )


def test_real_paragraphs(bundled, data):
    article = min((data / "craft/articles/txt").glob("*.txt")).read_text("utf-8")
    paragraphs = article.splitlines()
    assert list(bundled.annotate_many(paragraphs)) == list(map(bundled.annotate, paragraphs))


def test_one_text_is_not_taken_for_many(bundled):
    with pytest.raises(TypeError, match="call annotate"):
        list(bundled.annotate_many("The nucleus."))


KEYS = st.lists(st.sampled_from([0, 1, 2**63, 2**64 - 2]) | st.integers(0, 2**64 - 2))


@given(KEYS, KEYS)
def test_a_directory_finds_the_rows_of_each_key(column, others):
    column, wanted = sorted(column), others + column
    found = Directory.of(np.array(column, np.uint64)).matching(np.array(wanted, np.uint64))
    pairs = [
        (n, row) for n, key in enumerate(wanted) for row, own in enumerate(column) if own == key
    ]
    assert list(zip(*found, strict=True)) == pairs
