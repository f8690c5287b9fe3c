"""The settings of A1 and A2, their presets, and the TOML file that overrides them."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ontoboost.errors import FileError, validating
from ontoboost.files import read_text
from ontoboost.formats.manifest import Strict
from ontoboost.models.grounded.config import GroundedConfig

SequenceArch = Literal["a1", "a2"]
Arch = Literal["grounded", "a1", "a2"]
Size = Annotated[int, Field(ge=1, le=10_000, strict=True)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]


class Inputs(Strict):
    """`pos` is None until the dataset decides: on if it has POS."""

    words: bool = True
    characters: bool = True
    shape: bool = True
    pos: bool | None = None

    @model_validator(mode="after")
    def _reads_the_text(self) -> Self:
        if not (self.words or self.characters or self.shape or self.pos):
            raise ValueError("every input is off, save perhaps pos. Set one of them to true")
        return self


class Network(Strict):
    word_size: Size = 100
    character_size: Size = 32
    shape_size: Size = 16
    pos_size: Size = 16
    character_units: Size = 150
    units: Size = 150
    dense_units: Annotated[int, Field(ge=0, le=10_000)] = 0
    spatial_dropout: Rate = 0.3
    dropout: Rate = 0.1
    word_dropout: Rate = 0.1
    min_word_count: Size = 2
    word_characters: Annotated[int, Field(ge=1, le=200)] = 20


class Loss(Strict):
    kind: Literal["cross_entropy", "focal"] = "cross_entropy"
    jaccard_weight: Share = 0.0
    focal_alpha: Share = 0.25
    focal_gamma: Annotated[float, Field(ge=0, le=10)] = 2.0


class Training(Strict):
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    epochs: Size = 22
    patience: Size = 8
    batch_size: Size = 64
    learning_rate: Annotated[float, Field(gt=0)] = 5e-3
    schedule: Literal["linear", "steps"] = "linear"
    drop_steps: list[Annotated[int, Field(ge=1)]] = Field(default=[])
    weight_decay: Annotated[float, Field(ge=0)] = 0.1
    untagged_share: Share = 0.2

    @model_validator(mode="after")
    def _drops_apply(self) -> Self:
        if self.drop_steps and self.schedule != "steps":
            raise ValueError('drop_steps needs schedule = "steps"')
        return self


class Config(Strict):
    preset: Literal["cpu", "paper"] = "cpu"
    inputs: Inputs = Inputs()
    network: Network = Network()
    loss: Loss = Loss()
    training: Training = Training()


_Tables = dict[str, dict[str, Any]]

_ARCHITECTURES: dict[SequenceArch, _Tables] = {
    "a1": {},
    "a2": {
        "inputs": {"shape": False},
        "loss": {"kind": "focal", "jaccard_weight": 0.25},
    },
}
_PAPER_TRAINING = {
    "epochs": 200,
    "patience": 20,
    "batch_size": 32,
    "schedule": "steps",
    "untagged_share": 1.0,
}
_PAPER: dict[SequenceArch, _Tables] = {
    "a1": {
        "network": {"word_dropout": 0.0},
        "training": _PAPER_TRAINING | {"learning_rate": 1e-4, "weight_decay": 0.0},
    },
    "a2": {
        "network": {"word_dropout": 0.0, "dense_units": 3200},
        "training": _PAPER_TRAINING
        | {"learning_rate": 1e-3, "weight_decay": 0.1, "drop_steps": [10_000, 25_000]},
    },
}


def make_config(arch: SequenceArch, overrides: dict[str, Any] | None = None) -> Config:
    """The defaults of `arch`, then the preset, then the keys in `overrides`."""
    overrides = overrides or {}
    preset = _PAPER[arch] if overrides.get("preset") == "paper" else {}
    merged: dict[str, Any] = {}
    for layer in (_ARCHITECTURES[arch], preset, overrides):
        for key, value in layer.items():
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    return Config.model_validate(merged)


def read_config(arch: Arch, path: Path | None) -> Config | GroundedConfig:
    try:
        overrides = tomllib.loads(read_text(path)) if path else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FileError(path, f"not valid TOML: {error}.") from None
    with validating(path, f"'ontoboost config --arch {arch}' lists the keys and their defaults."):
        if arch == "grounded":
            return GroundedConfig.model_validate(overrides)
        return make_config(arch, overrides)


def config_to_toml(config: Config | GroundedConfig) -> str:
    """The keys are commented out, so that the file overrides only what a user changes."""
    lines = [f'preset = "{config.preset}"'] if isinstance(config, Config) else []
    lines.append("# To change a value, remove the # before its key.")
    for table, values in config.model_dump(exclude={"preset"}).items():
        lines += ["", f"[{table}]"]
        for key, value in values.items():
            shown = "true  # where the dataset has it" if value is None else repr(value).lower()
            lines.append(f"# {key} = {shown}")
    return "\n".join(lines) + "\n"
