"""The page of errors that `evaluate --report` writes."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from ontoboost.document import Mention, covered_text
from ontoboost.metrics.errors import KINDS, Error
from ontoboost.metrics.evaluation import Evaluation
from ontoboost.reports.pages import write_html

_CONTEXT = 90

Example = tuple[str, int, list[tuple[str, str]]]


def write_error_page(evaluation: Evaluation, title: str, path: Path) -> None:
    """Errors with the same words and concepts are grouped, the commonest first."""
    sets = {}
    for name, scores in evaluation.sets.items():
        kinds: dict[str, dict[tuple[object, ...], list[Example]]] = {kind: {} for kind in KINDS}
        for document, error in scores.errors():
            text = evaluation.texts.get(document, "")
            sides = (error.gold, error.predicted)
            key = tuple(
                m and (_words(text, m), m.id, scores.ontology.term_for(m.id).label) for m in sides
            )
            start = min(m.start for m in sides if m)
            kinds[error.kind].setdefault(key, []).append((document, start, _pieces(text, error)))
        sets[name] = {
            k: sorted(own.items(), key=lambda item: -len(item[1])) for k, own in kinds.items()
        }
    totals: Mapping[str, object] = {
        n: scores.total.scores() for n, scores in evaluation.sets.items()
    }
    write_html("errors.html.jinja", path, title=title, sets=sets, totals=totals, kinds=KINDS)


def _words(text: str, mention: Mention) -> str:
    return " ".join(covered_text(text, mention.spans).lower().split())


def _pieces(text: str, error: Error) -> list[tuple[str, str]]:
    """The text round an error, each piece with the sides that cover it."""
    sides = {"gold": error.gold, "predicted": error.predicted}
    spans = [(name, a, b) for name, mention in sides.items() if mention for a, b in mention.spans]
    edges = sorted({edge for _, *span in spans for edge in span})
    edges = [max(edges[0] - _CONTEXT, 0), *edges, edges[-1] + _CONTEXT]
    return [
        (text[a:b], " ".join(name for name, start, end in spans if start <= a < end))
        for a, b in pairwise(edges)
    ]
