"""Tuning the formula with Optuna's TPE, for mean similarity over all tokens."""

from collections.abc import Mapping, Sequence

import numpy as np
import optuna

from ontoboost.boosting.leading import LeadingTags
from ontoboost.boosting.params import NO_BOOSTING, Formula, Params, Tuning
from ontoboost.boosting.reweighting import Booster, best_rank, surprisal, top_entries, triggered
from ontoboost.data.iob import OUTSIDE, concept_of
from ontoboost.metrics.tokens import score_tokens, token_similarity
from ontoboost.ontology import Ontology

MAX_K = 10


class Objective:
    """Mean similarity as a function of the formula. All that does not depend on it is done once.

    The gold tags score the choices and have no part in making them.
    """

    def __init__(
        self, leading: LeadingTags, gold: Sequence[str], booster: Booster, ontology: Ontology
    ) -> None:
        tokens = np.arange(len(leading))
        entries, probs = top_entries(leading, tokens, MAX_K)
        self._top = probs[:, 0].copy()
        self._entropies = np.ascontiguousarray(surprisal(probs).cumsum(axis=1).T)
        self._own, self._support = booster.evidence(leading, tokens, entries)
        self.largest_entropy = float(self._entropies.max())

        concepts = [concept_of(tag) for tag in leading.tags]
        ids = leading.ids[entries]
        self._scored = np.array([concept != OUTSIDE for concept in concepts])[ids]
        self._similarity = np.zeros(ids.shape)
        for token, tag in enumerate(gold):
            if tag != OUTSIDE:
                self._scored[token] = True
                self._similarity[token] = [
                    token_similarity(concept_of(tag), concepts[id], ontology) for id in ids[token]
                ]

    def __call__(self, formula: Formula) -> float:
        k = min(formula.k, len(self._entropies))
        tokens = np.flatnonzero(triggered(self._entropies[k - 1], self._top, formula))
        ranks = np.zeros(len(self._top), np.int64)
        ranks[tokens] = best_rank(self._own[tokens, :k], self._support[tokens, :k], formula)
        cells = np.arange(len(ranks)), ranks
        return float(self._similarity[cells].sum() / max(self._scored[cells].sum(), 1))


def tune_formula(
    leading: LeadingTags,
    gold: Sequence[str],
    counts: Mapping[str, int],
    ontology: Ontology,
    *,
    trials: int,
    seed: int,
    probability_trigger: bool = False,
) -> Params:
    """The best parameters found, or those that change nothing where none do better."""
    booster = Booster(leading.tags, counts, ontology)
    objective = Objective(leading, gold, booster, ontology)

    def suggest(trial: optuna.trial.BaseTrial) -> Formula:
        return Formula(
            alpha=trial.suggest_float("alpha", 0, 1),
            beta=trial.suggest_float("beta", 0, 1),
            k=trial.suggest_int("k", 1, MAX_K),
            threshold=trial.suggest_float("threshold", 0, max(objective.largest_entropy, 0)),
            probability_bound=trial.suggest_float("bound", 0, 1) if probability_trigger else 0,
        )

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        sampler = optuna.samplers.TPESampler(seed=seed)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        study.optimize(lambda trial: objective(suggest(trial)), n_trials=trials)
    finally:
        optuna.logging.set_verbosity(verbosity)

    # The verdict comes from the code that `boost` and `evaluate` run.
    formula = suggest(optuna.trial.FixedTrial(study.best_params))
    before = score_tokens(gold, leading.names(leading.likeliest), ontology)
    after = score_tokens(gold, leading.names(booster.choose(leading, formula)), ontology)
    if after.similarity <= before.similarity:
        formula, after = NO_BOOSTING, before
    tuning = Tuning.of(before, after, seed, trials)
    return Params(formula=formula, tuning=tuning, counts=dict(counts))
