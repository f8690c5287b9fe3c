"""From a saved A1 or A2, and perhaps boosting parameters, to a tagger."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ontoboost.boosting.params import Evidence, check_counts, read_params
from ontoboost.data.iob import concepts_of
from ontoboost.data.pipelines import load_pipeline
from ontoboost.errors import FileError, OntoboostError
from ontoboost.models.boosters import load_booster
from ontoboost.models.inputs.outside import OutsideInputs
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import ModelFolder, sequence_model
from ontoboost.models.tagger import SequenceTagger
from ontoboost.ontology import Ontology, Term, read_ontology

log = logging.getLogger(__name__)


def load_sequence(
    folder: ModelFolder,
    ontology: Ontology | Sequence[Path],
    branches: Sequence[str],
    min_score: float,
    params: Path | None,
    pipeline: str | None,
    moved: Sequence[Path],
) -> SequenceTagger:
    model = sequence_model(folder)
    recipe, concepts = model.recipe, concepts_of(model.lexicon.counts)
    if ontology:
        hierarchy = ontology if isinstance(ontology, Ontology) else read_ontology(*ontology)
        terms = _live_terms(concepts, hierarchy, folder.path)
    else:
        hierarchy = Ontology(model.lexicon.terms)
        terms = {concept: hierarchy.term_for(concept) for concept in concepts}
    booster, top = None, 1
    if params:
        stored = read_params(params)
        check_counts(stored.counts, list(model.lexicon.counts), params)
        booster = load_booster(stored.formula, stored.counts, hierarchy, params)
        top = stored.formula.tags_read
        if isinstance(stored.formula, Evidence):
            terms |= {id: term for id, term in hierarchy.items() if not term.obsolete}
            if not ontology:
                log.warning("With no --ontology, boosting knows only the model's own concepts.")
    if branches:
        terms = _within(terms, branches, hierarchy)
    tokeniser = load_pipeline(pipeline, recipe.origin.pipeline)
    runtime = Runtime(model, folder.path, OutsideInputs(recipe.config, recipe.sha256, moved))
    return SequenceTagger(tokeniser, runtime, terms, booster, top, min_score)


def _live_terms(concepts: set[str], ontology: Ontology, model: object) -> dict[str, Term]:
    terms = {concept: ontology[id] for concept in concepts if (id := ontology.resolve(concept))}
    if not terms:
        raise FileError(model, "none of its concepts is in this ontology. Train a model for it.")
    if lost := len(concepts) - len(terms):
        log.warning(
            "%s: %d of its %d concepts have no live term in this ontology, and are not reported.",
            *(model, lost, len(concepts)),
        )
    return terms


def _within(terms: dict[str, Term], branches: Sequence[str], ontology: Ontology) -> dict[str, Term]:
    kept: dict[str, Term] = {}
    for branch in branches:
        root = ontology.term_for(branch).id
        below = {id: term for id, term in terms.items() if root in ontology.subsumers(term.id)}
        if not below:
            raise OntoboostError(
                f"The model knows no concept at or below '{branch}'. Check the id."
            )
        kept |= below
    return kept
