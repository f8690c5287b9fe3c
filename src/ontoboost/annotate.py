"""Tagging new text."""

from collections.abc import Sequence
from pathlib import Path

from ontoboost.annotator import Annotator, Tagger
from ontoboost.errors import OntoboostError
from ontoboost.files import StrPath, as_paths
from ontoboost.models.grounded.loading import load_grounded
from ontoboost.models.grounded.model import own_ontology
from ontoboost.models.saved import BUNDLED, GroundedRecipe, read_folder
from ontoboost.ontology import Ontology, read_ontology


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
    given = ontology if isinstance(ontology, Ontology) else as_paths(ontology or ())
    branches = [branches] if isinstance(branches, str) else branches
    if not isinstance(folder.recipe, GroundedRecipe):
        from ontoboost.models.sequence_loading import load_sequence

        least, boosting = min_score or 0, Path(params) if params else None
        tagger: Tagger = load_sequence(
            folder, given, branches, least, boosting, pipeline, as_paths(moved)
        )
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

    return Annotator(tagger, terms, as_paths(corrections), branches)
