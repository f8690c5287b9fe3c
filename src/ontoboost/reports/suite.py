"""A suite's results, for the terminal and as a page."""

from collections.abc import Iterator
from pathlib import Path

from ontoboost.document import Span
from ontoboost.reports.pages import write_html
from ontoboost.reports.terminal import Row, aligned
from ontoboost.suites.scoring import Failure, Results, SystemScores, Tally

_MEASURES = ("precision", "recall", "f1", "similarity")
_KINDS = {"term": "All terms", "variant": "All variants", "negative": "All negatives"}


def suite_report(results: Results) -> str:
    return "\n\n".join(_system_report(name, scores) for name, scores in results.systems.items())


def _system_report(name: str, scores: SystemScores) -> str:
    rows = dict(scores.categories)
    if len(scores.contexts) > 1:
        rows |= {f"In context: {context}": own for context, own in scores.contexts.items()}
    rows |= {_KINDS[kind]: own for kind, own in scores.kinds.items()} | {"Overall": scores.overall}
    positive: list[Row] = [(name, "entries", "precision", "recall", "F1", "similarity")]
    negative: list[Row] = [("Must not match", "entries", "false matches")]
    for title, own in rows.items():
        if own.recall is None:
            negative.append((title, own.entries, estimate(own, "false_matches")))
        else:
            positive.append((title, own.entries, *(estimate(own, m) for m in _MEASURES)))
    return "\n\n".join(aligned(table) for table in (positive, negative) if len(table) > 1)


def estimate(tally: Tally, measure: str) -> str:
    """A score with its interval."""
    if (value := getattr(tally, measure)) is None:
        return "n/a"
    low, high = tally.intervals[measure]
    return f"{value:.3f} ({low:.2f}-{high:.2f})"


def write_page(results: Results, title: str, path: Path) -> None:
    failures: dict[str, dict[str, dict[str, Failure]]] = {}
    for system, scores in results.systems.items():
        for failure in scores.failures:
            entry = failure.entry
            failures.setdefault(entry.category, {}).setdefault(entry.id, {})[system] = failure
    write_html(
        "suite.html.jinja",
        path,
        title=title,
        systems=results.systems,
        first=next(iter(results.systems.values())),
        kinds=_KINDS,
        measures=_MEASURES,
        failures=failures,
        pieces=_pieces,
    )


def _pieces(text: str, spans: list[Span]) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is marked."""
    done = 0
    for start, end in spans:
        yield from ((text[done:start], False), (text[start:end], True))
        done = end
    yield text[done:], False
