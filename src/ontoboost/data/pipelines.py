"""Choosing the pipeline that turns text into sentences."""

import logging
from importlib.util import find_spec

from ontoboost.data.builtin_pipeline import BuiltinPipeline
from ontoboost.data.sentence import Pipeline, PipelineInfo
from ontoboost.data.spacy_pipeline import SpacyPipeline, find_pipeline
from ontoboost.errors import OntoboostError

ENGLISH = "en_core_web_sm"

log = logging.getLogger(__name__)


def load_pipeline(name: str | None, expected: PipelineInfo | None = None) -> Pipeline:
    """Load the pipeline `name`, else the `expected` one, else the best that is installed."""
    name = name or (expected.name if expected else _best_installed())
    if expected and name != expected.name and not (expected.sha256 and find_pipeline(name)):
        raise OntoboostError(
            f"The model was trained with the pipeline '{expected.name}', and '{name}' is not a "
            "copy of it. Leave out --pipeline, or give that pipeline's folder."
        )
    if name == BuiltinPipeline.info.name:
        return BuiltinPipeline()
    return SpacyPipeline(name, expected)


def _best_installed() -> str:
    if find_spec("spacy") and find_pipeline(ENGLISH):
        return ENGLISH
    name = "blank:en" if find_spec("spacy") else BuiltinPipeline.info.name
    log.warning(
        "%s is not installed, so the pipeline is '%s' and tokens get no POS. For POS, install "
        "spaCy and run: python -m spacy download %s",
        ENGLISH,
        name,
        ENGLISH,
    )
    return name
