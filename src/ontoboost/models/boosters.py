"""From boosting parameters to the method that applies them."""

from collections.abc import Mapping
from pathlib import Path

from ontoboost.boosting.choices import Method
from ontoboost.boosting.evidence import EvidenceBooster
from ontoboost.boosting.params import Evidence, Formula
from ontoboost.boosting.reweighting import FormulaBooster
from ontoboost.models.grounded.matcher import NameMatcher
from ontoboost.ontology import Ontology


def load_booster(
    formula: Formula | Evidence, counts: Mapping[str, int], ontology: Ontology, source: Path
) -> Method:
    if isinstance(formula, Formula):
        return FormulaBooster(formula, counts, ontology)
    matcher = None
    if formula.prefixes:
        matcher = NameMatcher(ontology, formula.prefixes, formula.files, source)
    return EvidenceBooster(formula, counts, ontology, matcher, source)
