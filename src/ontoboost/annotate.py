"""Tagging new text."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from ontoboost.annotator import Annotator
from ontoboost.boosting.params import Evidence, check_counts, read_params
from ontoboost.data.inputs import Reading, read_documents
from ontoboost.data.iob import concepts_of
from ontoboost.data.pipelines import load_pipeline
from ontoboost.document import Document
from ontoboost.errors import FileError, OntoboostError
from ontoboost.models.grounded.loading import load_grounded
from ontoboost.models.grounded.model import own_ontology
from ontoboost.models.inputs.outside import OutsideInputs
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import BUNDLED, GroundedRecipe, ModelFolder, read_folder, sequence_model
from ontoboost.models.tagger import SequenceTagger, Tagger
from ontoboost.ontology import Ontology, Term, read_ontology

StrPath = str | PathLike[str]

log = logging.getLogger(__name__)


def load(
    path: StrPath | None = None,
    ontology: Ontology | StrPath | Sequence[StrPath] | None = None,
    *,
    branches: Sequence[str] = (),
    min_score: float | None = None,
    params: StrPath | None = None,
    pipeline: str | None = None,
    moved: StrPath | Sequence[StrPath] = (),
    corrections: StrPath | Sequence[StrPath] = (),
) -> Annotator:
    """Load the model in the folder `path`, or the bundled Gene Ontology model.

    `ontology` (files, or an `Ontology`) is another release of the model's ontology, or any
    other ontology. `branches` keeps the concepts at or below these ids, and `min_score` the
    mentions that are at least this likely. For A1 and A2, `params` from `ontoboost tune` turns
    boosting on, and `pipeline` says where the model's spaCy pipeline is, if it has moved. `moved`
    does so for its word encoder and lexicons. `corrections` are tables of phrases to add or block,
    or the review page's decisions.
    """
    if min_score is not None and not 0 <= min_score <= 1:
        raise OntoboostError(f"The least score is a probability, from 0 to 1, not {min_score}.")
    folder = read_folder(BUNDLED if path is None else Path(path))
    given = ontology if isinstance(ontology, Ontology) else _paths(ontology or ())
    branches = [branches] if isinstance(branches, str) else branches
    if not isinstance(folder.recipe, GroundedRecipe):
        least = min_score or 0
        tagger = _load_sequence(folder, given, branches, least, params, pipeline, _paths(moved))
    elif params or pipeline or moved:
        option = "--params" if params else "--pipeline" if pipeline else "--moved"
        raise OntoboostError(
            f"{option} is for A1 and A2, and this model is grounded. Leave it out."
        )
    else:
        tagger = load_grounded(folder, folder.recipe.config, given, branches, min_score)

    def terms() -> Ontology:
        if isinstance(given, Ontology):
            return given
        return read_ontology(*given) if given else own_ontology(folder)

    return Annotator(tagger, terms, _paths(corrections), branches)


def _paths(given: StrPath | Sequence[StrPath]) -> list[Path]:
    return [Path(path) for path in ([given] if isinstance(given, str | PathLike) else given)]


def _load_sequence(
    folder: ModelFolder,
    ontology: Ontology | Sequence[Path],
    branches: Sequence[str],
    min_score: float,
    params: StrPath | None,
    pipeline: str | None,
    moved: Sequence[Path],
) -> Tagger:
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
        from ontoboost.models.boosters import load_booster  # SciPy is slow to import

        stored = read_params(Path(params))
        check_counts(stored.counts, list(model.lexicon.counts), params)
        booster = load_booster(stored.formula, stored.counts, hierarchy, Path(params))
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


class Batch:
    """The documents of some files, tagged as they are read. A damaged one is reported and passed
    over; if there is no other, its error is raised."""

    def __init__(self, annotator: Annotator, paths: Iterable[Path], reading: Reading) -> None:
        self._annotator, self._paths, self._reading = annotator, paths, reading
        self.tagged = self.damaged = 0

    def __iter__(self) -> Iterator[Document]:
        held = None
        for path in self._paths:
            for record in read_documents(path, self._reading):
                if held:
                    log.error("Error: %s", held)
                held = record if isinstance(record, FileError) else None
                self.damaged += bool(held)
                if isinstance(record, Document):
                    self.tagged += 1
                    yield self._annotator.tag(record)
        if held and not self.tagged:
            raise held
        if held:
            log.error("Error: %s", held)
