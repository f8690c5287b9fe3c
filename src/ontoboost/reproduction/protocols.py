"""The two protocols of boosting, scored on a test dump."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.params import Evidence, Formula, Params
from ontoboost.boosting.reweighting import Booster, surprisal, top_entries, triggered
from ontoboost.boosting.tuning import tune_formula
from ontoboost.columns.keys import Ints
from ontoboost.data.iob import OUTSIDE, concept_of
from ontoboost.metrics.paired import gain_intervals
from ontoboost.metrics.tokens import score_tokens, token_similarity
from ontoboost.ontology import Ontology
from ontoboost.reports.paper_figures import Points, Verdicts
from ontoboost.reports.paper_numbers import Boosted, Changes, Scores

_FIGURE_TAGS = 5


class Trial:
    """An unboosted dump with gold tags, against which boosted tags are scored."""

    def __init__(self, dump: Dump, ontology: Ontology) -> None:
        gold = dump.full_gold()
        assert gold
        self.dump, self.gold, self.ontology = dump, gold, ontology
        self.base = dump.predicted
        self._true = np.array(gold) != OUTSIDE
        self._before = self._verdicts(self.base)

    @property
    def filtered(self) -> Ints:
        """The tokens that are not `O` on both sides. Choosing them reads the gold tags, which is
        why this protocol serves only to reproduce the paper."""
        return np.flatnonzero(self._true | self._before.named)

    def tune_filtered(self, trials: int) -> Params:
        tokens = self.filtered
        leading, gold = self.dump.leading.take(tokens), [self.gold[t] for t in tokens]
        counts = self.dump.counts or {}
        return tune_formula(leading, gold, counts, self.ontology, trials=trials, seed=0)

    def boost_filtered(self, params: Params) -> list[str]:
        assert isinstance(params.formula, Formula)
        leading, tags = self.dump.leading.take(self.filtered), np.array(self.base, object)
        booster = Booster(leading.tags, params.counts, self.ontology)
        tags[self.filtered] = leading.names(booster.choose(leading, params.formula))
        return list(tags)

    def scores(self, tags: Sequence[str]) -> Scores:
        return Scores(**asdict(score_tokens(self.gold, tags, self.ontology)))

    def compare(
        self, tags: Sequence[str], formula: Formula | Evidence, tokens: Ints | None = None
    ) -> Boosted:
        """`tokens` are those that boosting saw, if not all."""
        documents = [s.document for s in self.dump.sentences for _ in s.words]
        seen = np.arange(len(tags)) if tokens is None else tokens
        return Boosted(
            **dict(self.scores(tags)),
            intervals=gain_intervals(documents, self.gold, self.base, tags, self.ontology),
            changes=self._changes(tags, formula, seen),
            parameters=formula.model_dump(
                exclude={"probability_bound", "prefixes", "features", "files"}
            ),
        )

    def _changes(self, tags: Sequence[str], formula: Formula | Evidence, seen: Ints) -> Changes:
        before, after = self._before, self._verdicts(tags)
        was_right, is_right = (
            (v.similarity == 1) | ~(v.named | self._true) for v in (before, after)
        )
        raised = after.named & ~before.named
        boosted = unchanged = None
        if isinstance(formula, Formula):
            _, probs = top_entries(self.dump.leading, seen, formula.k)
            unsure = seen[triggered(surprisal(probs).sum(axis=1), probs[:, 0], formula)].tolist()
            boosted, unchanged = len(unsure), sum(tags[t][2:] == self.base[t][2:] for t in unsure)
        return Changes(
            tokens=len(seen),
            triggered=boosted,
            unchanged=unchanged,
            concept_to_outside=(before.named & ~after.named).sum(),
            outside_to_concept=raised.sum(),
            outside_to_exact=(raised & is_right).sum(),
            outside_to_concept_similarity=after.similarity[raised].sum() / max(raised.sum(), 1),
            corrected=(is_right & ~was_right).sum(),
            spoiled=(was_right & ~is_right).sum(),
            false_positives=(raised & ~self._true).sum(),
        )

    def points(self, boosted: dict[str, list[str]]) -> Points:
        _, probs = top_entries(self.dump.leading, np.arange(len(self.gold)), _FIGURE_TAGS)
        verdicts = {name: self._verdicts(tags) for name, tags in boosted.items()}
        return Points(probs[:, 0], surprisal(probs).sum(axis=1), self._true, self._before, verdicts)

    def _verdicts(self, tags: Sequence[str]) -> Verdicts:
        pairs = zip(map(concept_of, self.gold), map(concept_of, tags), strict=True)
        similarity = [token_similarity(*pair, self.ontology) for pair in pairs]
        return Verdicts(np.array([tag != OUTSIDE for tag in tags]), np.array(similarity))
