"""Scoring a recogniser's mentions on a suite, entry by entry and then by category."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ontoboost.document import Mention, Span
from ontoboost.formats.manifest import Manifest, Strict
from ontoboost.ontology import Ontology
from ontoboost.suites.case import Kind
from ontoboost.suites.suite import Entry, Suite

_Z = 1.96


class Found(Strict):
    id: str
    label: str
    spans: list[Span]


class Failure(Strict):
    """`found` are the mentions that touch the entry's own."""

    entry: Entry
    found: list[Found]


class Tally(Strict):
    """`passed` entries were found, or if negative were not. A score that has no entry to count
    is None. `intervals` are 95% Wilson intervals."""

    entries: int
    passed: int
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    similarity: float | None = None
    false_matches: float | None = None
    intervals: dict[str, tuple[float, float]]

    @property
    def score(self) -> float:
        """F1, or for negatives alone the share that were not matched."""
        return self.passed / self.entries if self.f1 is None else self.f1


class SystemScores(Strict):
    categories: dict[str, Tally]
    kinds: dict[Kind, Tally]
    contexts: dict[str, Tally]
    overall: Tally
    failures: list[Failure]


class Results(Manifest):
    remedy = "Give what 'ontoboost suite run --json' printed."

    format: str = "ontoboost-suite-results"
    version: int = 1
    suite: str
    systems: dict[str, SystemScores]


@dataclass(frozen=True)
class Outcome:
    """`wrong` counts the mentions that lower precision."""

    entry: Entry
    passed: bool
    wrong: int
    similarity: float
    touching: list[Mention]


def judge(entry: Entry, mentions: Iterable[Mention], ontology: Ontology) -> Outcome:
    """A mention is right if it has the concept, and starts and ends where the entry's does, give
    or take punctuation. Those inside a right one are no error, and those apart from it are
    not looked at."""
    start, end = entry.extent
    distinct = {(ontology.term_for(m.id).id, m.spans): m for m in mentions}
    touching = {
        key: m for key, m in distinct.items() if any(a < end and start < b for a, b in m.spans)
    }
    wanted = {ontology.term_for(id).id for id in (entry.concept, *entry.accepted)}
    if entry.kind == "negative":
        wrong = sum(id in wanted for id, _ in touching)
        return Outcome(entry, not wrong, wrong, 0, list(touching.values()))

    def core(first: int, last: int) -> Span:
        letters = [n for n in range(first, min(last, len(entry.text))) if entry.text[n].isalnum()]
        return (letters[0], letters[-1] + 1) if letters else (first, last)

    own, others = core(start, end), {ontology.term_for(id).id for id in entry.others}
    extents = [(id, core(m.start, m.end)) for (id, _), m in touching.items() if id not in others]
    right = [(id, at) for id, at in extents if id in wanted and (at == own or not entry.spans)]
    if right:
        own = max((at for _, at in right), key=lambda at: at[1] - at[0])
        beside = [
            at for id, at in extents if id not in wanted and at[0] < own[1] and own[0] < at[1]
        ]
        wrong = sum(at == own or at[0] < own[0] or own[1] < at[1] for at in beside)
        return Outcome(entry, True, wrong, 1, list(touching.values()))
    # The answer is the mention that covers most of the term.
    _, similarity = max(
        (
            (min(at[1], own[1]) - max(at[0], own[0]), ontology.jaccard(id, entry.concept))
            for id, at in extents
        ),
        default=(0, 0.0),
    )
    return Outcome(entry, False, len(extents), similarity, list(touching.values()))


def score_system(
    suite: Suite, mentions: Mapping[str, Sequence[Mention]], ontology: Ontology
) -> SystemScores:
    outcomes = [judge(entry, mentions.get(entry.id, ()), ontology) for entry in suite]

    def by(key: Callable[[Entry], str]) -> dict[str, Tally]:
        groups: dict[str, list[Outcome]] = {}
        for outcome in outcomes:
            groups.setdefault(key(outcome.entry), []).append(outcome)
        return {name: tally(group) for name, group in groups.items()}

    failures = [
        Failure(
            entry=outcome.entry,
            found=[
                Found(id=m.id, label=m.label or ontology.term_for(m.id).label, spans=list(m.spans))
                for m in outcome.touching
            ],
        )
        for outcome in outcomes
        if not outcome.passed
    ]
    groups = {"categories": by(lambda e: e.category), "kinds": by(lambda e: e.kind)}
    groups["contexts"] = by(lambda e: e.context)
    return SystemScores.model_validate(groups | {"overall": tally(outcomes), "failures": failures})


def tally(outcomes: Sequence[Outcome]) -> Tally:
    positive = [outcome for outcome in outcomes if outcome.entry.kind != "negative"]
    right, passed = (sum(o.passed for o in group) for group in (positive, outcomes))
    wrong, negatives = sum(o.wrong for o in outcomes), len(outcomes) - len(positive)
    shares: dict[str, tuple[float, int]] = {
        "false_matches": (negatives - passed + right, negatives)
    }
    if positive:
        shares["precision"], shares["recall"] = (right, right + wrong), (right, len(positive))
        shares["similarity"] = sum(outcome.similarity for outcome in positive), len(positive)
        shares["f1"] = right, len(positive) + wrong
    estimates = {name: (k / n, *wilson(k, n)) for name, (k, n) in shares.items() if n}
    if positive:  # F1 is a rising function of that share
        value, low, high = (2 * share / (1 + share) for share in estimates["f1"])
        estimates["f1"] = value, low, high
    return Tally(
        entries=len(outcomes),
        passed=passed,
        intervals={name: (low, high) for name, (_, low, high) in estimates.items()},
        **{name: value for name, (value, _, _) in estimates.items()},
    )


def wilson(hits: float, trials: int) -> tuple[float, float]:
    """
    >>> [round(end, 3) for end in wilson(10, 10)]
    [0.722, 1.0]
    """
    centre, size = hits + _Z**2 / 2, trials + _Z**2
    reach = _Z * math.sqrt(max(hits * (trials - hits), 0) / trials + _Z**2 / 4)
    return max((centre - reach) / size, 0.0), min((centre + reach) / size, 1.0)
