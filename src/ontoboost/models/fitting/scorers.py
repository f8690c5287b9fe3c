"""Fitting the grounded tagger's scorers: one for an annotation set, or the neutral one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.optimize import minimize

from ontoboost.models.fitting.trees import fit_trees, log_odds, trees_to_onnx
from ontoboost.models.grounded.config import Fitting
from ontoboost.models.grounded.examples import Examples
from ontoboost.models.grounded.features import Columns, Frequencies
from ontoboost.models.grounded.keys import Array, Flags, Floats, group_sums, groups, mix
from ontoboost.models.grounded.scorer import (
    SIEVE_CUT,
    Layout,
    Scorer,
    judge_prior,
    probability,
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
    "kind edits fewest_edits rivals rewritten rewrite_adds derived act_for_thing thing_for_act "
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
class _Stage:
    """One stage's training rows. `folds` divides them for held-out predictions."""

    names: list[str]
    rows: Floats
    right: Flags
    weights: Array
    prior: Array
    folds: Array
    settings: dict[str, Any]

    def fit(self, chosen: Flags) -> Any:
        data = (column[chosen] for column in (self.rows, self.right, self.weights, self.prior))
        return fit_trees(*data, **self.settings)

    def held_out(self, chosen: Flags) -> Array:
        """Each row's log odds from trees that did not see its fold."""
        odds = self.prior.astype(np.float64)
        for fold in np.unique(self.folds):
            own = self.folds == fold
            odds[own] += log_odds(self.fit(chosen & ~own), self.rows[own])
        return odds

    def graph(self, chosen: Flags) -> bytes:
        return trees_to_onnx(self.fit(chosen), self.rows[:: max(len(self.rows) // 5000, 1)].copy())


def fit_scorer(examples: Examples, frequencies: Frequencies, config: Fitting) -> Scorer:
    """A wording that one article repeats n times weighs about the square root of n."""
    shared = {
        "min_data_in_leaf": int(np.clip(examples.right.sum() // 100, 3, 20)),
        "seed": config.seed,
    }
    sieve = shared | {"num_iterations": 160, "learning_rate": 0.12, "num_leaves": 12}
    sieve |= {"feature_fraction": 0.2, "min_sum_hessian_in_leaf": 0.1}
    judge = shared | {"num_iterations": config.trees, "learning_rate": config.learning_rate}
    judge |= {"num_leaves": config.leaves, "feature_fraction": 0.15}
    judge |= {"bagging_fraction": 0.7, "bagging_freq": 1}
    repeats = group_sums(groups(mix(examples.wordings, examples.documents)), np.ones(len(examples)))
    folds = np.random.default_rng(config.seed).permutation(examples.documents.max(initial=0) + 1)
    return _fit(
        [examples], repeats**-0.6, folds[examples.documents] % FOLDS, frequencies, sieve, judge
    )


def fit_neutral(sets: Sequence[Examples], frequencies: Frequencies) -> Scorer:
    """A wording counts little more than once, so that no ontology's favourites are learned."""
    sieve = {"num_iterations": 120, "learning_rate": 0.15, "min_sum_hessian_in_leaf": 1}
    judge = {"num_iterations": 150, "learning_rate": 0.05, "min_sum_hessian_in_leaf": 2}
    shared = {"num_leaves": 8, "feature_fraction": 0.4, "monotone_constraints_method": "advanced"}
    wordings = np.concatenate([examples.wordings for examples in sets])
    weights = group_sums(groups(wordings), np.ones(len(wordings))) ** -0.7
    folds = np.concatenate([examples.documents % FOLDS for examples in sets])
    trends = _NEUTRAL_SIEVE, _NEUTRAL_JUDGE
    return _fit(sets, weights, folds, frequencies, sieve | shared, judge | shared, trends)


def _fit(
    sets: Sequence[Examples],
    weights: Array,
    folds: Array,
    frequencies: Frequencies,
    sieve_settings: dict[str, Any],
    judge_settings: dict[str, Any],
    trends: tuple[Mapping[str, int], Mapping[str, int]] | None = None,
) -> Scorer:
    def stage(
        number: int, columns: Columns, rows: Array | slice, settings: dict[str, Any]
    ) -> _Stage:
        names = list(trends[number] if trends else columns)
        if trends:
            settings = settings | {"monotone_constraints": list(trends[number].values())}
        prior = (sieve_prior, judge_prior)[number](columns)
        matrix = to_matrix(columns, names)
        return _Stage(names, matrix, right[rows], weights[rows], prior, folds[rows], settings)

    right = np.concatenate([examples.right for examples in sets])
    # The sieve judges a candidate alone, so one that loses to a longer mention teaches it nothing.
    alone = ~np.concatenate([examples.shadowed for examples in sets])
    columns = _joined([examples.columns for examples in sets])
    sieve = stage(0, columns, slice(None), sieve_settings)
    chance = probability(sieve.held_out(alone))

    passed = chance > SIEVE_CUT
    blocks = [
        (e, lesson, found) for e in sets for lesson, found in zip(e.lessons, e.found, strict=True)
    ]
    bounds = pairwise(np.cumsum([0, *(len(found) for _, _, found in blocks)]))
    support = [
        support_features(
            found[passed[a:b]], lesson.block.words, e.concepts, chance[a:b][passed[a:b]]
        )
        for (e, lesson, found), (a, b) in zip(blocks, bounds, strict=True)
    ]
    columns = {name: column[passed] for name, column in columns.items()} | _joined(support)
    judge = stage(1, columns, passed, judge_settings)
    everything = np.ones(len(judge.rows), bool)
    layout = Layout(sieve=sieve.names, judge=judge.names)
    if not trends:
        slope, shift = _calibrate(judge.held_out(everything), judge.right)
        layout = layout.model_copy(update={"slope": slope, "shift": shift})
    return Scorer(layout, sieve.graph(alone), judge.graph(everything), frequencies)


def _joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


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
