"""The mention metrics of the CRAFT shared task (after Bossy et al. 2013), and exact match."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass

from ontoboost.document import Mention
from ontoboost.ontology import Ontology


@dataclass(frozen=True)
class MentionCounts:
    """They add up over documents. `matches` sums the scores of the `pairs`."""

    references: int = 0
    predictions: int = 0
    pairs: int = 0
    matches: float = 0.0
    exact: int = 0

    def __add__(self, other: "MentionCounts") -> "MentionCounts":
        return MentionCounts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def scores(self) -> dict[str, float]:
        """A ratio over 0 is 0. With no references, any insertion makes the slot error rate 1."""
        insertions = self.predictions - self.pairs
        errors = self.references - self.matches + insertions
        return {
            **self._ratios(self.matches, ""),
            "ser": errors / self.references if self.references else min(errors, 1.0),
            **self._ratios(self.exact, "exact_"),
            "references": self.references,
            "predictions": self.predictions,
            "matches": self.matches,
            "substitutions": self.pairs - self.matches,
            "insertions": insertions,
            "deletions": self.references - self.pairs,
        }

    def _ratios(self, right: float, prefix: str) -> dict[str, float]:
        return {
            f"{prefix}precision": right / max(self.predictions, 1),
            f"{prefix}recall": right / max(self.references, 1),
            f"{prefix}f1": 2 * right / max(self.predictions + self.references, 1),
        }


def score_mentions(
    gold: Iterable[Mention], predicted: Iterable[Mention], ontology: Ontology
) -> MentionCounts:
    """Score one document."""
    references, predictions, pairs = pair_mentions(gold, predicted, ontology)
    matches, exact = sum(score for score, _, _ in pairs), len(set(references) & set(predictions))
    return MentionCounts(len(references), len(predictions), len(pairs), float(matches), exact)


def pair_mentions(
    gold: Iterable[Mention], predicted: Iterable[Mention], ontology: Ontology
) -> tuple[list[Mention], list[Mention], list[tuple[float, int, int]]]:
    """Both sides less duplicates and ids that the ontology lacks, and each pair's score with its
    places in those."""
    references, predictions = _distinct(gold, ontology), _distinct(predicted, ontology)
    candidates = [
        (overlap * ontology.wang(references[r].id, predictions[p].id), r, p)
        for r, p in _neighbours(references, predictions)
        if (overlap := span_jaccard(references[r], predictions[p]))
    ]
    pairs, paired_references, paired_predictions = [], set(), set()
    for score, r, p in sorted(candidates, key=lambda pair: (-pair[0], *pair[1:])):
        if r not in paired_references and p not in paired_predictions:
            paired_references.add(r)
            paired_predictions.add(p)
            pairs.append((score, r, p))
    return references, predictions, pairs


def span_jaccard(first: Mention, second: Mention) -> float:
    """Of two mentions' characters, gaps excluded."""
    shared = sum(max(min(b, d) - max(a, c), 0) for a, b in first.spans for c, d in second.spans)
    return shared / (sum(end - start for start, end in first.spans + second.spans) - shared)


def _distinct(mentions: Iterable[Mention], ontology: Ontology) -> list[Mention]:
    keys = {(m.spans, ontology.term_for(m.id).id) for m in mentions if ontology.knows(m.id)}
    return [Mention(id, spans) for spans, id in sorted(keys)]


def _neighbours(
    references: Sequence[Mention], predictions: Sequence[Mention]
) -> Iterator[tuple[int, int]]:
    """The pairs whose extents overlap, found in one sweep over the two sorted lists."""
    active: list[int] = []
    waiting = 0
    for r, reference in enumerate(references):
        while waiting < len(predictions) and predictions[waiting].start < reference.end:
            active.append(waiting)
            waiting += 1
        active = [p for p in active if predictions[p].end > reference.start]
        yield from ((r, p) for p in active)
