"""Fitting the evidence method to sentences with gold tags."""

from collections.abc import Sequence

import numpy as np

from ontoboost.boosting.beliefs import ConceptNumbers
from ontoboost.boosting.dump import Dump
from ontoboost.boosting.evidence import decide
from ontoboost.boosting.matches import Matcher
from ontoboost.boosting.options import Options, find_options
from ontoboost.boosting.params import NO_BOOSTING, Evidence, Params, Tuning, pack
from ontoboost.boosting.precedents import Precedents, count_precedents
from ontoboost.boosting.weighing import Weights, shares
from ontoboost.boosting.weight_fitting import fit_weights
from ontoboost.columns.keys import Flags, Ints
from ontoboost.data.iob import OUTSIDE, concept_of
from ontoboost.metrics.tokens import TokenScores, score_tokens
from ontoboost.ontology import Ontology

FOLDS = 4
# To tag a token, its expected similarity must pass this weight times its chance of being `O`.
# With true probabilities, the best weight is the mean similarity itself. The first wins a tie.
OUTSIDE_WEIGHTS = (0.85, 0.6, 1.2, 0.4, 2.0)


def tune_evidence(
    dump: Dump,
    gold: Sequence[str],
    counts: dict[str, int],
    ontology: Ontology,
    matcher: Matcher | None,
    seed: int,
) -> Params:
    """The scores are cross-validated. Unless they show a gain in similarity with no loss of F1,
    the parameters change nothing."""
    numbers = ConceptNumbers(ontology)
    found = find_options(dump.sentences, dump.leading, counts, numbers, matcher)
    options = found.options
    right = numbers.of(map(concept_of, gold))[options.token] == options.concept
    # A unit is the text that a new sentence would not share with these.
    by_sentence = dump.split == "paper" or found.passage.max() + 1 < FOLDS
    units = (found.sentence if by_sentence else found.passage)[options.token]

    chances = np.zeros(len(options))
    for fold in range(FOLDS):
        held = units % FOLDS == fold
        precedents, weights = _fit(options[~held], units[~held], right[~held], seed)
        features = np.hstack([options.features[held], precedents.features(options.traits[held])])
        chances[held] = shares(
            weights.log_odds(features) + options.prior[held], options.token[held]
        )
    chosen, worth, outside = decide(options, chances, numbers, len(gold))
    tags = np.array([OUTSIDE, *(f"B-{id}" for id in numbers.ids[1:])], object)
    concepts = np.append(options.concept, 0)[chosen]

    def scores(weight: float) -> TokenScores:
        return score_tokens(gold, tags[concepts * (worth > weight * outside)], ontology)

    before = score_tokens(gold, dump.leading.names(dump.leading.likeliest), ontology)
    gains = {
        weight: after
        for weight in OUTSIDE_WEIGHTS
        if (after := scores(weight)).similarity > before.similarity and after.f1 >= before.f1
    }
    if not gains:
        return Params(formula=NO_BOOSTING, tuning=Tuning.of(before, before, seed), counts=counts)
    weight = max(gains, key=lambda weight: gains[weight].similarity + gains[weight].f1)
    evidence = Evidence(
        outside_weight=weight,
        prefixes=matcher.prefixes if matcher else [],
        features=found.features,
        files=(matcher.files if matcher else {}) | pack(*_fit(options, units, right, seed)),
    )
    return Params(formula=evidence, tuning=Tuning.of(before, gains[weight], seed), counts=counts)


def _fit(options: Options, units: Ints, right: Flags, seed: int) -> tuple[Precedents, Weights]:
    precedents, others = count_precedents(options.traits, units, right)
    features = np.hstack([options.features, others])
    return precedents, fit_weights(features, options.prior, options.token, right, seed)
