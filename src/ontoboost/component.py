"""The spaCy component, which spaCy finds by an entry point: `nlp.add_pipe("ontoboost")`."""

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ontoboost.annotate import load
from ontoboost.annotator import Annotator


class Component:
    """Fills `doc.spans[key]`. A span's `label_` is its concept's label, and `kb_id_` its id.

    A span runs from a mention's first token to its last. The group's `attrs` has lists beside it:
    `scores`, and `fragments` with each mention's exact offsets.
    """

    def __init__(self, annotator: Annotator, key: str) -> None:
        self._annotator, self._key = annotator, key

    def __call__(self, doc: Doc) -> Doc:
        mentions = self._annotator.annotate(doc.text)
        spans: list[Span] = []
        for m in mentions:
            span = doc.char_span(m.start, m.end, m.label or m.id, m.id, alignment_mode="expand")
            assert span is not None
            spans.append(span)
        attrs = {
            "scores": [m.score for m in mentions],
            "fragments": [[list(fragment) for fragment in m.spans] for m in mentions],
        }
        doc.spans[self._key] = SpanGroup(doc, name=self._key, spans=spans, attrs=attrs)
        return doc


@Language.factory("ontoboost", assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    ontology: str | None = None,
    branches: tuple[str, ...] | list[str] = (),
    min_score: float | None = None,
    corrections: str | None = None,
    spans_key: str = "ontoboost",
) -> Component:
    annotator = load(
        model, ontology, branches=branches, min_score=min_score, corrections=corrections or ()
    )
    return Component(annotator, spans_key)
