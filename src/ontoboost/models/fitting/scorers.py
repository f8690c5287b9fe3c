"""Fitting the grounded tagger's scorers: one for an annotation set, or the neutral one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize

from ontoboost.columns.keys import Array, Flags, Floats, group_sums, groups, mix, sigmoid
from ontoboost.models.fitting.trees import fit_trees, log_odds, trees_to_forest
from ontoboost.models.grounded.config import Fitting
from ontoboost.models.grounded.examples import Examples
from ontoboost.models.grounded.features import Columns, join_columns
from ontoboost.models.grounded.forest import Forest
from ontoboost.models.grounded.lessons import nests
from ontoboost.models.grounded.scorer import (
    SIEVE_CUT,
    Layout,
    Scorer,
    judge_prior,
    sieve_prior,
    to_matrix,
)
from ontoboost.models.grounded.support import support_features

FOLDS = 4


def _trends(rising: str, falling: str, free: str = "") -> dict[str, int]:
    return {
        name: sign
        for names, sign in ((rising, 1), (falling, -1), (free, 0))
        for name in names.split()
    }


# The neutral scorer reads only what means the same in any ontology, and may not reverse its sense.
_NEUTRAL_SIEVE = _trends(
    "likeness uses rewrite_support rewrite_share rewrite_whole as_adjective act_for_act size "
    "letters skipped_conjunctions omitted_optional omitted_implied omitted_in_document "
    "omitted_nearby whole_elsewhere ellipsis shares_end",
    "kind edits fewest_edits rivals rewritten derived act_for_thing thing_for_act "
    "capitals inner_commas inner_opens inner_closes inner_signs skipped skipped_prepositions "
    "skipped_auxiliaries skipped_verbs skipped_commas skipped_opens skipped_closes omitted "
    "whole_here mean_common idle_gap",
    "pause_role pause_gap resume_role resume_gap prepositions omitted_place before_gap after_gap",
)
_NEUTRAL_JUDGE = _NEUTRAL_SIEVE | _trends(
    "chance lead_here lead_longer concept_elsewhere ancestors descendants cousins",
    "best_here best_longer best_longer_gapped best_crossing best_crossing_gapped same_longer "
    "same_other longer_at_first longer_at_last descendants_of_rival concept_elsewhere_of_rival",
)


@dataclass(frozen=True)
class Stage:
    """One stage's rows. It learns from those that are `taught`, and `folds` divides them."""

    names: list[str]
    rows: Floats
    right: Flags
    weights: Array
    prior: Array
    taught: Flags
    folds: Array
    settings: dict[str, Any]

    def fit(self, chosen: Flags) -> Any:
        data = (column[chosen] for column in (self.rows, self.right, self.weights, self.prior))
        return fit_trees(*data, **self.settings)

    def held_out(self) -> Array:
        """Each row's log odds from trees that did not see its fold."""
        odds = self.prior.astype(np.float64)
        for fold in np.unique(self.folds):
            own = self.folds == fold
            odds[own] += log_odds(self.fit(self.taught & ~own), self.rows[own])
        return odds

    def forest(self) -> Forest:
        sample = self.rows[:: max(len(self.rows) // 5000, 1)].copy()
        return trees_to_forest(self.fit(self.taught), sample)


@dataclass(frozen=True)
class Stages:
    """The judge's rows are the sieve's that `passed`, by its held-out scores."""

    sieve: Stage
    judge: Stage
    passed: Flags
    nests: bool


def fit_scorer(examples: Examples, config: Fitting) -> Scorer:
    stages = trained_stages(examples, config)
    slope, shift = _calibrate(stages.judge.held_out(), stages.judge.right)
    layout = Layout(
        sieve=stages.sieve.names,
        judge=stages.judge.names,
        nests=stages.nests,
        slope=slope,
        shift=shift,
    )
    return Scorer(layout, stages.sieve.forest(), stages.judge.forest(), examples.frequencies)


def trained_stages(examples: Examples, config: Fitting) -> Stages:
    """An article's repeats of one wording are far from independent, and weigh less."""
    smallest = int(np.clip(examples.right.sum() // 100, 3, 20))
    shared = {"min_data_in_leaf": smallest, "seed": config.seed}
    sieve = shared | {"num_iterations": 160, "learning_rate": 0.12, "num_leaves": 12}
    sieve |= {"feature_fraction": 0.2, "min_sum_hessian_in_leaf": 0.1}
    judge = shared | {"num_iterations": config.trees, "learning_rate": config.learning_rate}
    judge |= {"num_leaves": config.leaves, "feature_fraction": 0.15}
    judge |= {"bagging_fraction": 0.7, "bagging_freq": 1}
    repeats = group_sums(groups(mix(examples.wordings, examples.documents)), np.ones(len(examples)))
    order = np.random.default_rng(config.seed).permutation(examples.documents.max(initial=0) + 1)
    return _stages([examples], repeats**-0.6, order[examples.documents] % FOLDS, (sieve, judge))


def fit_neutral(sets: Sequence[Examples]) -> Scorer:
    """A wording counts little more than once, so that no ontology's favourites are learned."""
    shared = {"num_leaves": 8, "feature_fraction": 0.4, "monotone_constraints_method": "advanced"}
    sieve = shared | {"num_iterations": 120, "learning_rate": 0.15, "min_sum_hessian_in_leaf": 1}
    judge = shared | {"num_iterations": 150, "learning_rate": 0.05, "min_sum_hessian_in_leaf": 2}
    wordings = np.concatenate([examples.wordings for examples in sets])
    weights = group_sums(groups(wordings), np.ones(len(wordings))) ** -0.7
    folds = np.concatenate([examples.documents % FOLDS for examples in sets])
    stages = _stages(sets, weights, folds, (sieve, judge), (_NEUTRAL_SIEVE, _NEUTRAL_JUDGE))
    layout = Layout(sieve=stages.sieve.names, judge=stages.judge.names)
    return Scorer(layout, stages.sieve.forest(), stages.judge.forest(), sets[0].frequencies)


def _stages(
    sets: Sequence[Examples],
    weights: Array,
    folds: Array,
    settings: Sequence[dict[str, Any]],
    trends: Sequence[Mapping[str, int]] = (),
) -> Stages:
    """`settings` and `trends` are the sieve's, then the judge's."""
    right = np.concatenate([examples.right for examples in sets])

    nested = not trends and nests(sets[0].lessons)

    def stage(number: int, columns: Columns, rows: Array | slice, taught: Flags) -> Stage:
        names, own = list(columns), settings[number]
        if trends:
            names = list(trends[number])
            own = own | {"monotone_constraints": list(trends[number].values())}
        prior = judge_prior(columns, nests=nested) if number else sieve_prior(columns)
        matrix = np.ascontiguousarray(to_matrix(columns, names).T)
        return Stage(names, matrix, right[rows], weights[rows], prior, taught, folds[rows], own)

    # The sieve judges a candidate alone, so one that loses to a longer mention teaches it nothing.
    alone = ~np.concatenate([examples.shadowed for examples in sets])
    columns = join_columns([examples.columns for examples in sets])
    sieve = stage(0, columns, slice(None), alone)
    chance = sigmoid(sieve.held_out())

    passed = chance > SIEVE_CUT
    support, start = [], 0
    for examples in sets:
        for lesson, found in zip(examples.lessons, examples.found, strict=True):
            rows = np.flatnonzero(passed[start : start + len(found)])
            words = lesson.block.words
            support.append(
                support_features(found[rows], words, examples.concepts, chance[start + rows])
            )
            start += len(found)
    columns = {name: column[passed] for name, column in columns.items()} | join_columns(support)
    return Stages(sieve, stage(1, columns, passed, passed[passed]), passed, nested)


def _calibrate(odds: Array, right: Flags) -> tuple[float, float]:
    """Platt scaling over the scores that may be reported, drawn towards no change."""
    reported = odds > -2
    odds, right = odds[reported], right[reported]

    def loss(line: Array) -> float:
        moved = line[0] * odds + line[1]
        pull = 20 * ((line[0] - 1) ** 2 + line[1] ** 2)
        return float((np.logaddexp(0, moved) - right * moved).sum() + pull)

    slope, shift = minimize(loss, [1.0, 0.0]).x
    return float(slope), float(shift)
