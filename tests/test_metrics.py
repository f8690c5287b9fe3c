import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoboost import Mention, Ontology
from ontoboost.document import merge_spans
from ontoboost.metrics.mentions import score_mentions, span_jaccard
from ontoboost.metrics.tokens import score_tokens
from ontoboost.ontology import Term


def test_token_metrics_by_hand(ontology):
    gold = ["O", "O", "B-T:nucleus", "I-T:nucleus", "B-T:nucleus", "B-T:vacuole"]
    predicted = ["O", "B-T:nucleus", "I-T:nucleus", "B-T:vacuole", "O", "B-T:vacuole"]
    scores = score_tokens(gold, predicted, ontology)
    assert scores.tokens == 5
    assert scores.similarity == pytest.approx((0 + 1 + 0.5 + 0 + 1) / 5)
    assert scores.f1 == pytest.approx((1 * 0 + 3 * 2 / 5 + 1 * 2 / 3) / 5)


def test_mention_metrics_by_hand(ontology):
    gold = [Mention("T:nucleus", ((0, 4), (10, 14))), Mention("T:vacuole", ((20, 24),))]
    predicted = [
        Mention("T:nucleus", ((10, 14),)),
        Mention("T:karyon", ((10, 14),)),
        Mention("T:nucleus", ((5, 9),)),
        Mention("T:unknown", ((20, 24),)),
    ]
    scores = score_mentions(gold, predicted, ontology).scores()
    assert [scores[key] for key in ("predictions", "insertions", "deletions")] == [2, 1, 1]
    assert [scores[key] for key in ("matches", "f1", "ser", "exact_f1")] == [0.5, 0.25, 1.25, 0]


def test_an_unrelated_concept_on_the_span_is_a_substitution(ontology):
    gold, predicted = Mention("T:nucleus", ((0, 4),)), Mention("T:division", ((0, 4),))
    assert score_mentions([gold], [predicted], ontology).scores()["ser"] == 1


spans = st.tuples(st.integers(0, 30), st.integers(1, 8)).map(lambda p: (p[0], p[0] + p[1]))
mention = st.builds(
    Mention,
    id=st.sampled_from(["T:nucleus", "T:vacuole", "T:part", "T:division"]),
    spans=st.lists(spans, min_size=1, max_size=3).map(merge_spans),
)
mentions = st.lists(mention, max_size=8)


def characters(mention):
    return {index for start, end in mention.spans for index in range(start, end)}


@given(mention, mention)
def test_span_jaccard_counts_characters(first, second):
    ours, theirs = characters(first), characters(second)
    assert span_jaccard(first, second) == len(ours & theirs) / len(ours | theirs)


@given(mention, mentions)
def test_a_reference_pairs_with_its_best_prediction(ontology, gold, predicted):
    best = max((span_jaccard(gold, m) * ontology.wang(gold.id, m.id) for m in predicted), default=0)
    assert score_mentions([gold], predicted, ontology).matches == best


@given(mentions, mentions)
def test_scores_are_bounded_and_ignore_order_and_duplicates(ontology, gold, predicted):
    counts = score_mentions(gold, predicted, ontology)
    assert counts.exact <= counts.matches <= counts.pairs
    assert counts.pairs <= min(counts.references, counts.predictions)
    assert counts == score_mentions(gold[::-1], predicted[::-1] * 2, ontology)
    assert score_mentions(gold, gold, ontology).matches == counts.references


def test_an_extension_id_stays_only_where_it_is_a_class():
    terms = Ontology([Term("CL:1"), Term("GO:2"), Term("GO_EXT:2")])
    assert [terms.resolve(id) for id in ("CL_EXT:1", "GO_EXT:2")] == ["CL:1", "GO_EXT:2"]
    assert terms.knows("CL_EXT:1") and not terms.knows("CL_EXT:9")
    assert list(terms.subset(["CL_EXT:1"])) == ["CL:1"]


def test_token_metrics_follow_an_alt_id(ontology):
    assert score_tokens(["B-T:nucleus"], ["B-T:karyon"], ontology).f1 == 1
