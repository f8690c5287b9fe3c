"""Tagging new text."""

import logging
import sys
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from ontoboost.boosting.params import Evidence, check_counts, read_params
from ontoboost.data.iob import concepts_of
from ontoboost.data.pipelines import load_pipeline
from ontoboost.document import Document
from ontoboost.errors import FileError, OntoboostError
from ontoboost.files import decode, files_in, read_text
from ontoboost.models.grounded.loading import load_grounded
from ontoboost.models.inputs.outside import OutsideInputs
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import BUNDLED, GroundedRecipe, ModelFolder, read_folder, sequence_model
from ontoboost.models.tagger import SequenceTagger, Tagger
from ontoboost.ontology import Ontology, Term, read_obo

STANDARD_INPUT = Path("-")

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
    moved: Sequence[StrPath] = (),
) -> Tagger:
    """Load the model in the folder `path`, or the bundled Gene Ontology model.

    `ontology` (OBO files, or an `Ontology`) is another release of the model's ontology, or any
    other ontology. `branches` keeps the concepts at or below these ids, and `min_score` the
    mentions that are at least this likely. For A1 and A2, `params` from `ontoboost tune` turns
    boosting on, and `pipeline` says where the model's spaCy pipeline is, if it has moved. `moved`
    does so for its word encoder and lexicons.
    """
    if min_score is not None and not 0 <= min_score <= 1:
        raise OntoboostError(f"The least score is a probability, from 0 to 1, not {min_score}.")
    folder = read_folder(BUNDLED if path is None else Path(path))
    files = (
        [ontology] if isinstance(ontology, str | PathLike) else () if ontology is None else ontology
    )
    given = files if isinstance(files, Ontology) else [Path(file) for file in files]
    branches = [branches] if isinstance(branches, str) else branches
    if not isinstance(folder.recipe, GroundedRecipe):
        places = [Path(p) for p in ([moved] if isinstance(moved, str | PathLike) else moved)]
        return _load_sequence(folder, given, branches, min_score or 0, params, pipeline, places)
    if params or pipeline or moved:
        option = "--params" if params else "--pipeline" if pipeline else "--moved"
        raise OntoboostError(
            f"{option} is for A1 and A2, and this model is grounded. Leave it out."
        )
    return load_grounded(folder, folder.recipe.config, given, branches, min_score)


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
        hierarchy = ontology if isinstance(ontology, Ontology) else read_obo(*ontology)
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


def find_texts(inputs: Sequence[Path]) -> dict[str, Path]:
    """The files to tag, by document id: a file's stem, or `stdin`. Folders give their `.txt`."""
    found: dict[str, Path] = {}
    for given in inputs:
        if given != STANDARD_INPUT and not given.exists():
            raise FileError(given, "does not exist. Give a text file, a folder, or - for a pipe.")
        paths = files_in(given, {".txt"}) if given.is_dir() else [given]
        if not paths:
            raise FileError(given, "has no .txt file. Name other text files one by one.")
        for path in paths:
            id = "stdin" if path == STANDARD_INPUT else path.stem.encode(errors="replace").decode()
            if found.setdefault(id, path).resolve() != path.resolve():
                cause = f"would get the same document id, '{id}', as {found[id]}"
                raise FileError(path, f"{cause}. Rename one, or tag them in separate runs.")
    return found


def annotate_files(tagger: Tagger, texts: dict[str, Path]) -> Iterator[Document]:
    for id, path in texts.items():
        text = decode(sys.stdin.buffer, "stdin") if path == STANDARD_INPUT else read_text(path)
        yield Document(id, text, tuple(tagger.annotate(text)))
