"""From a saved grounded model, and perhaps another ontology, to a tagger."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ontoboost.errors import OntoboostError
from ontoboost.models.grounded.cache import cached, index_path
from ontoboost.models.grounded.catalogue import Catalogue
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.grounded.model import read_heads, read_neutral, read_own_ontology, read_scorer
from ontoboost.models.grounded.parts import Division, divide
from ontoboost.models.grounded.scorer import ScorerRuntime
from ontoboost.models.grounded.tagger import MIN_SCORE, GroundedTagger
from ontoboost.models.saved import ModelFolder
from ontoboost.ontology import Ontology, read_ontology

_WORTH_A_NOTICE = 5000

log = logging.getLogger(__name__)


def load_grounded(
    folder: ModelFolder,
    config: GroundedConfig,
    ontology: Ontology | Sequence[Path],
    branches: Sequence[str] = (),
    min_score: float | None = None,
) -> GroundedTagger:
    """With no `ontology`, the model's own. An index is cached unless the ontology has no file."""

    def build() -> Division:
        if isinstance(ontology, Ontology):
            terms = ontology
        else:
            terms = read_ontology(*ontology) if ontology else read_own_ontology(folder)
        if len(terms) > _WORTH_A_NOTICE:
            log.info("Indexing %s terms. This is done once.", f"{len(terms):,}")
        whole = config.concepts.whole_ontology
        division = divide(Catalogue(terms), read_heads(folder), whole=whole, foreign=bool(ontology))
        if not len(division.tables.index.entries):
            named = (
                "The ontology" if isinstance(ontology, Ontology) else ", ".join(map(str, ontology))
            )
            raise OntoboostError(
                f"{named or folder.path}: has no live term with a name to look for."
            )
        return division

    if isinstance(ontology, Ontology) or not all(path.is_file() for path in ontology):
        division = build()
    else:
        contents = [folder.recipe.model_dump_json().encode(), *folder.files.values()]
        division = cached(index_path(contents, ontology), build)
    scorers = {
        head: ScorerRuntime(
            read_neutral() if head is None else read_scorer(folder, str(head)), folder.path
        )
        for head in {role.head for role in division.roles}
    }
    least = MIN_SCORE if min_score is None else min_score
    return GroundedTagger(division, scorers, config.candidates, branches=branches, min_score=least)
