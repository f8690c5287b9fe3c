"""The interface of a tagger, and A1 and A2 behind it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Protocol

from ontoboost.boosting.leading import decode_mentions
from ontoboost.boosting.params import Params
from ontoboost.boosting.reweighting import Booster
from ontoboost.data.sentence import Pipeline
from ontoboost.document import Mention, covered_text
from ontoboost.models.runtime import LEADING_TAGS, Runtime
from ontoboost.ontology import Ontology, Term

_SENTENCES_AT_ONCE = 2000


class Tagger(Protocol):
    def annotate(self, text: str) -> list[Mention]:
        """The mentions in `text`, in order. `text[start:end]` is each span's own characters."""


class SequenceTagger:
    """Tags tokens with a network, and reports each concept as its entry in `terms`.

    A concept with no entry is not reported.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        runtime: Runtime,
        terms: Mapping[str, Term],
        ontology: Ontology,
        params: Params | None = None,
        min_score: float = 0,
    ) -> None:
        self._min_score = min_score
        self._pipeline, self._runtime, self._terms = pipeline, runtime, terms
        self._boosting = params and (Booster(runtime.tags, params.counts, ontology), params.formula)

    def annotate(self, text: str) -> list[Mention]:
        """The mentions in `text`, in order. `text[start:end]` is each span's own characters."""
        return [
            replace(mention, id=term.id, label=term.label, text=covered_text(text, mention.spans))
            for mention in self._find(text)
            if (term := self._terms.get(mention.id)) and (mention.score or 0) >= self._min_score
        ]

    def _find(self, text: str) -> Iterator[Mention]:
        stream = self._pipeline.sentences(text)
        while sentences := list(islice(stream, _SENTENCES_AT_ONCE)):
            if self._boosting:
                booster, formula = self._boosting
                leading = self._runtime.predict(sentences, max(LEADING_TAGS, formula.k))
                chosen = booster.choose(leading, formula)
            else:
                leading = self._runtime.predict(sentences, top=1)
                chosen = leading.likeliest
            probs = leading.probs[chosen].tolist()
            yield from (m for _, m in decode_mentions(sentences, leading.names(chosen), probs))
