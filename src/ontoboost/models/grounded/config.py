"""The settings of the grounded tagger."""

from typing import Annotated

from pydantic import Field

from ontoboost.formats.manifest import Strict


class Sources(Strict):
    """Where candidates come from, beside labels and synonyms as they are written."""

    training: bool = True
    variants: bool = True
    wording: bool = True
    shortened: bool = True
    abbreviations: bool = True
    gaps: bool = True


class Coverage(Strict):
    whole_ontology: bool = False


class Fitting(Strict):
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    use_dev: bool = True
    trees: Annotated[int, Field(ge=1, le=10_000, strict=True)] = 500
    leaves: Annotated[int, Field(ge=2, le=255, strict=True)] = 10
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.05


class GroundedConfig(Strict):
    candidates: Sources = Sources()
    concepts: Coverage = Coverage()
    training: Fitting = Fitting()
