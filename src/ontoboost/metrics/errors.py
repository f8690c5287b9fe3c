"""Each disagreement between true and predicted mentions, by its kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ontoboost.document import Mention
from ontoboost.metrics.mentions import pair_mentions
from ontoboost.ontology import Ontology

KINDS = {
    "missed": "A true mention with no prediction",
    "spurious": "A prediction with no true mention",
    "boundary": "The right concept, over other characters",
    "too general": "An ancestor of the right concept",
    "too specific": "A descendant of the right concept",
    "unrelated": "Neither an ancestor nor a descendant",
}


@dataclass(frozen=True)
class Error:
    kind: str
    gold: Mention | None
    predicted: Mention | None


def find_errors(
    gold: Iterable[Mention], predicted: Iterable[Mention], ontology: Ontology
) -> Iterator[Error]:
    """In one document, with the pairs that the scores count."""
    references, predictions, pairs = pair_mentions(gold, predicted, ontology)
    for _, r, p in pairs:
        true, guess = references[r], predictions[p]
        if true.id == guess.id:
            kind = "boundary" if true.spans != guess.spans else ""
        elif guess.id in ontology.subsumers(true.id):
            kind = "too general"
        else:
            kind = "too specific" if true.id in ontology.subsumers(guess.id) else "unrelated"
        yield from [Error(kind, true, guess)] if kind else []
    found, used = {r for _, r, _ in pairs}, {p for _, _, p in pairs}
    yield from (Error("missed", m, None) for r, m in enumerate(references) if r not in found)
    yield from (Error("spurious", None, m) for p, m in enumerate(predictions) if p not in used)
