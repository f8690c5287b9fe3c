"""The token metrics of Devkota et al.: modified F1 and mean semantic similarity."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ontoboost.data.iob import OUTSIDE
from ontoboost.ontology import Ontology


@dataclass(frozen=True)
class TokenScores:
    """`tokens` counts those scored: all but the ones that are `O` on both sides."""

    f1: float
    similarity: float
    tokens: int


def token_similarity(gold: str, predicted: str, ontology: Ontology) -> float:
    """Of two concepts, either of which may be `O`."""
    return 0.0 if OUTSIDE in (gold, predicted) else ontology.jaccard(gold, predicted)


def concept_pairs(
    gold: Iterable[str], predicted: Iterable[str], ontology: Ontology
) -> Counter[tuple[str, str]]:
    """How many of the scored tokens have each true and guessed concept."""
    pairs: Counter[tuple[str, str]] = Counter()
    for tags, count in Counter(zip(gold, predicted, strict=True)).items():
        true, guess = (tag if tag == OUTSIDE else ontology.term_for(tag[2:]).id for tag in tags)
        pairs[true, guess] += count
    del pairs[OUTSIDE, OUTSIDE]
    return pairs


def score_tokens(gold: Iterable[str], predicted: Iterable[str], ontology: Ontology) -> TokenScores:
    """Score two parallel sequences of IOB tags."""
    pairs = concept_pairs(gold, predicted, ontology)
    support: Counter[str] = Counter()
    guessed: Counter[str] = Counter()
    for (true, guess), count in pairs.items():
        support[true] += count
        guessed[guess] += count
    f1 = sum(n * 2 * pairs[true, true] / (n + guessed[true]) for true, n in support.items())
    similarity = sum(n * token_similarity(*pair, ontology) for pair, n in pairs.items())
    total = pairs.total()
    return TokenScores(f1 / max(total, 1), similarity / max(total, 1), total)
