"""The scores of some predictions, set by set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ontoboost.document import Mention
from ontoboost.metrics.errors import Error, find_errors
from ontoboost.metrics.mentions import MentionCounts
from ontoboost.metrics.tokens import TokenScores
from ontoboost.ontology import Ontology


@dataclass(frozen=True)
class SetScores:
    """`left_out` counts the predictions of another ontology, or of another branch of this one."""

    documents: dict[str, MentionCounts]
    tokens: TokenScores
    left_out: int
    gold: Mapping[str, Sequence[Mention]]
    predicted: Mapping[str, Sequence[Mention]]
    ontology: Ontology

    def errors(self) -> Iterator[tuple[str, Error]]:
        """Each with its document."""
        for id in self.documents:
            yield from (
                (id, e) for e in find_errors(self.gold[id], self.predicted[id], self.ontology)
            )

    @property
    def total(self) -> MentionCounts:
        return sum(self.documents.values(), MentionCounts())


@dataclass(frozen=True)
class Evaluation:
    """`tokens` is over all tags at once, as in the paper. `missing` had no predictions."""

    sets: dict[str, SetScores]
    tokens: TokenScores
    missing: list[str]
    texts: Mapping[str, str]

    def to_json(self) -> dict[str, Any]:
        return {
            name: {
                **scores.total.scores(),
                "left_out": scores.left_out,
                "tokens": asdict(scores.tokens),
                "tokens_overall": asdict(self.tokens),
                "missing_documents": self.missing,
                "documents": {id: counts.scores() for id, counts in scores.documents.items()},
            }
            for name, scores in self.sets.items()
        }
