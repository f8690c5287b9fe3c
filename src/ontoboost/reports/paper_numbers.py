"""The numbers of a reproduction, as `paper.json` holds them. The report is made from these."""

from pydantic import Field

from ontoboost.formats.manifest import Manifest, Strict


class Scores(Strict):
    """`mention_f1` is by set, on the official split."""

    similarity: float
    f1: float
    tokens: int
    mention_f1: dict[str, float] = Field(default={})


class Changes(Strict):
    """Table 1, by concept and not by B/I prefix. Only the paper's formula has tokens that it
    `triggered` on. `false_positives` are those that boosting made."""

    tokens: int
    triggered: int | None
    unchanged: int | None
    concept_to_outside: int
    outside_to_concept: int
    outside_to_exact: int
    outside_to_concept_similarity: float
    corrected: int
    spoiled: int
    false_positives: int


class Boosted(Scores):
    """`intervals` are those of the gain in each score."""

    intervals: dict[str, tuple[float, float]]
    changes: Changes
    parameters: dict[str, str | float]


class Setup(Strict):
    """`settings` has each key that departs from the paper's, with the paper's value and ours."""

    pipeline: str
    sentences: dict[str, int]
    tags: int = 0
    encoder: str = ""
    lexicons: list[str] = Field(default=[])
    settings: dict[str, tuple[str, str]] = Field(default={})
    device: str = ""
    epochs: int = 0
    best_epoch: int = 0
    epoch_seconds: float = 0
    dev_similarity: float | None = None
    dev_f1: float | None = None


class Run(Strict):
    """`filtered` and `blind_paper` use the paper's formula, and `filtered_on_all` is the former's
    parameters on every token. `blind` is the default method, and `blind_dev_only` the same
    without the training sentences."""

    setup: Setup
    base: Scores
    filtered: Boosted | None = None
    filtered_on_all: Boosted | None = None
    blind_paper: Boosted | None = None
    blind_dev_only: Boosted | None = None
    blind: Boosted | None = None


class Numbers(Manifest):
    remedy = "Give an empty folder, or one that 'ontoboost reproduce' wrote."

    format: str = "ontoboost-reproduction"
    version: int = 1
    quick: bool
    sets: list[str]
    notes: list[str] = Field(default=[])
    a1: Run | None = None
    a2: Run | None = None
    a1_lexicons: Run | None = None
    a2_official: Run | None = None
    grounded_official: Run | None = None
