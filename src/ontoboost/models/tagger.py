"""A1 and A2 behind the interface of a tagger."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from ontoboost.boosting.choices import Method
from ontoboost.boosting.leading import decode_mentions
from ontoboost.data.sentence import Pipeline
from ontoboost.document import Mention, covered_text
from ontoboost.models.runtime import Runtime
from ontoboost.ontology import Term

_SENTENCES_AT_ONCE = 2000


class SequenceTagger:
    """Tags tokens with a network, and reports each concept as its entry in `terms`.

    A concept with no entry is not reported. The `booster` sees each token's `top` tags.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        runtime: Runtime,
        terms: Mapping[str, Term],
        booster: Method | None = None,
        top: int = 1,
        min_score: float = 0,
    ) -> None:
        self._pipeline, self._runtime, self._terms = pipeline, runtime, terms
        self._booster, self._top, self._min_score = booster, top, min_score

    def annotate_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        return list(map(self.annotate, texts))

    def annotate(self, text: str) -> list[Mention]:
        return [
            replace(mention, id=term.id, label=term.label, text=covered_text(text, mention.spans))
            for mention in self._find(text)
            if (term := self._terms.get(mention.id)) and (mention.score or 0) >= self._min_score
        ]

    def _find(self, text: str) -> Iterator[Mention]:
        stream = self._pipeline.sentences(text)
        while sentences := list(islice(stream, _SENTENCES_AT_ONCE)):
            leading = self._runtime.predict(sentences, self._top)
            tags, probs = leading.names(leading.likeliest), leading.probs[leading.likeliest]
            if self._booster:
                choices = self._booster.boost(sentences, leading)
                tags, probs = choices.tags, choices.probs
            yield from (m for _, m in decode_mentions(sentences, tags, probs.tolist()))
