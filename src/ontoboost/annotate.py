"""Tagging new text."""

import logging
import sys
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from ontoboost.boosting.params import check_counts, read_params
from ontoboost.data.iob import concepts_of
from ontoboost.data.pipelines import load_pipeline
from ontoboost.document import Document
from ontoboost.errors import FileError, OntoboostError
from ontoboost.files import decode, files_in, read_text
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import BUNDLED, read_model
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
    params: StrPath | None = None,
    pipeline: str | None = None,
) -> Tagger:
    """Load the model in the folder `path`, or the bundled Gene Ontology model.

    With `ontology` (OBO files, or an `Ontology`), ids and labels are those that are live there.
    `branches` keeps the concepts at or below these ids. `params`, from `ontoboost tune`, turns
    boosting on. `pipeline` says where the model's spaCy pipeline is, if it has moved.
    """
    folder = BUNDLED if path is None else Path(path)
    model = read_model(folder)
    concepts = concepts_of(model.lexicon.counts)
    if ontology:
        files = [ontology] if isinstance(ontology, str | PathLike) else ontology
        hierarchy = files if isinstance(files, Ontology) else read_obo(*files)
        terms = _live_terms(concepts, hierarchy, "The bundled model" if path is None else folder)
    else:
        hierarchy = Ontology(model.lexicon.terms)
        terms = {concept: hierarchy.term_for(concept) for concept in concepts}
    if branches:
        terms = _within(terms, [branches] if isinstance(branches, str) else branches, hierarchy)
    boosting = read_params(Path(params)) if params else None
    if boosting:
        check_counts(boosting.counts, list(model.lexicon.counts), params)
    return SequenceTagger(
        load_pipeline(pipeline, model.recipe.origin.pipeline),
        Runtime(model, folder),
        terms,
        hierarchy,
        boosting,
    )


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
