"""The runs of a reproduction, and their settings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ontoboost.data.splits import Split
from ontoboost.models.config import Arch, Config, SequenceArch, make_config
from ontoboost.models.saved import Recipe

RunName = Literal["a1", "a2", "a1-lexicons", "a2-official", "grounded-official"]
Tables = dict[str, Any]

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# A quick run reads this many articles of each part.
QUICK_ARTICLES = {"train": 8, "dev": 2, "test": 3}
TRIALS, QUICK_TRIALS = 200, 30


@dataclass(frozen=True)
class Plan:
    arch: Arch
    split: Split


PLANS: dict[RunName, Plan] = {
    "a1": Plan("a1", "paper"),
    "a2": Plan("a2", "paper"),
    "a1-lexicons": Plan("a1", "paper"),
    "a2-official": Plan("a2", "official"),
    "grounded-official": Plan("grounded", "official"),
}

# Chosen on the paper split's dev part, with the default encoder.
_CHOSEN: dict[SequenceArch, Tables] = {"a1": {}, "a2": {"loss": {"class_weighting": 0.1}}}
_QUICK: Tables = {
    "network": {"word_size": 48, "character_units": 16, "units": 48},
    "training": {"epochs": 8, "batch_size": 32, "learning_rate": 0.02},
}


def run_config(arch: SequenceArch, overrides: Tables, *, quick: bool) -> Config:
    """The user's keys count last, and their `preset` stands for all that was chosen here.

    Lexicons are A1's alone.
    """
    encoder = {} if quick or "encoder" in overrides else {"kind": "bert", "source": ENCODER}
    own = _QUICK if quick else {} if overrides.get("preset") == "paper" else _CHOSEN[arch]
    given = {key: value for key, value in overrides.items() if key != "lexicons" or arch == "a1"}
    return make_config(arch, {"encoder": encoder}, own, given)


def departures(recipe: Recipe) -> dict[str, tuple[str, str]]:
    """Each key that differs from the paper's, with the paper's value and the recipe's."""
    inputs = {"words": False, "pos": True}
    paper = make_config(recipe.arch, {"preset": "paper", "inputs": inputs}).model_dump()
    ours = recipe.config.model_dump()
    return {
        f"{table}.{key}": (str(paper[table][key]).lower(), str(value).lower())
        for table in ("inputs", "network", "loss", "training")
        for key, value in ours[table].items()
        if value != paper[table][key]
    }


def short_name(source: str) -> str:
    """A report names a file, and not the folders of the machine that it is on."""
    return Path(source).name if Path(source).is_absolute() else source
