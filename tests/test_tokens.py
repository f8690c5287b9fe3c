from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoboost import Mention, OntoboostError
from ontoboost.data.builtin_pipeline import BuiltinPipeline
from ontoboost.data.iob import mentions_to_tags, tags_to_runs
from ontoboost.data.pipelines import load_pipeline
from ontoboost.data.sentence import PipelineInfo

texts = st.text(
    st.sampled_from("aB1 .-_\r\n\t\u00a0\u2028β\u0301😀") | st.characters(codec="utf-8")
)


@pytest.fixture(scope="module", params=["builtin", "blank:en"])
def pipeline(request):
    return load_pipeline(request.param)


def assert_covers(pipeline, text):
    sentences = list(pipeline.sentences(text))
    spans = [span for sentence in sentences for span in sentence.spans]
    words = [word for sentence in sentences for word in sentence.words]
    assert [text[start:end] for start, end in spans] == words
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert "".join(words) == "".join(text.split())


@given(texts)
def test_tokens_cover_the_text_at_exact_offsets(pipeline, text):
    assert_covers(pipeline, text)


def test_a_paragraph_of_any_length_is_covered(pipeline):
    assert_covers(pipeline, "word " * 9000 + "x" * 25_000)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_wrapped_line_does_not(pipeline, end):
    sentences = pipeline.sentences(f"Title{end}{end}The plasma{end}membrane grew. It burst.")
    assert [sentence.words[0] for sentence in sentences] == ["Title", "The", "It"]


def test_a_pipeline_name_imports_nothing(tmp_path, monkeypatch):
    (tmp_path / "loud.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(OntoboostError, match="'loud' was not found"):
        load_pipeline(None, PipelineInfo(name="loud"))


def tag(text, *mentions):
    sentences = list(BuiltinPipeline().sentences(text))
    tagged, fates = mentions_to_tags(
        sentences, [Mention(id, tuple(spans)) for id, *spans in mentions]
    )
    return " ".join(tag for sentence in tagged for tag in sentence.tags), dict(fates)


@pytest.mark.parametrize(
    ("text", "mentions", "tags", "fates"),
    [
        ("cell death", [("a", (0, 4)), ("b", (0, 10))], "B-b I-b", {"exact": 1, "overlapping": 1}),
        ("cell and death", [("a", (0, 4), (9, 14))], "B-a O B-a", {"discontinuous": 1}),
        ("transmembrane", [("a", (5, 13))], "B-a", {"misaligned": 1}),
        ("cell\n\ndeath", [("a", (0, 11))], "B-a B-a", {"cross_sentence": 1}),
        ("cell", [("a", (0, 4)), ("a", (0, 4))], "B-a", {"exact": 1, "duplicate": 1}),
        ("a  b", [("a", (1, 3))], "O O", {"blank": 1}),
    ],
)
def test_what_iob_cannot_hold_is_counted(text, mentions, tags, fates):
    assert tag(text, *mentions) == (tags, fates)


@given(st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.integers(1, 3)), min_size=1))
def test_flat_mentions_survive_the_round_trip(pieces):
    runs, size = [], 0
    for id, length in pieces:
        runs += [(id, size, size + length)] if id else []
        size += length
    tags, _ = tag("w " * size, *((id, (2 * first, 2 * end - 1)) for id, first, end in runs))
    assert list(tags_to_runs(tags.split())) == runs
