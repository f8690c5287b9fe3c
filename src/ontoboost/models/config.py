"""The settings of A1 and A2, their presets, and the TOML file that overrides them."""

import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ontoboost.data.features import FLAGS
from ontoboost.errors import FileError, validating
from ontoboost.files import downloads_folder, read_text
from ontoboost.formats.manifest import Strict
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.inputs.bert_files import is_hub_name

SequenceArch = Literal["a1", "a2"]
Arch = Literal["grounded", "a1", "a2"]
Size = Annotated[int, Field(ge=1, le=10_000, strict=True)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Files = Annotated[
    list[str], BeforeValidator(lambda given: [given] if given == str(given) else given)
]


class Inputs(Strict):
    """`pos` is None until the dataset decides: on if it has POS."""

    words: bool = True
    characters: bool = True
    shape: bool = True
    pos: bool | None = None


class EncoderChoice(Strict):
    """`source` is a file or a folder, or for `bert` a model's name on Hugging Face."""

    kind: Literal["none", "elmo", "static", "bert"] = "none"
    source: str = ""

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if self.source and self.kind == "none":
            raise ValueError('source needs a kind: "elmo", "static" or "bert"')
        if not self.source and self.kind in ("static", "bert"):
            raise ValueError(f'the kind "{self.kind}" needs a source')
        return self


class Lexicons(Strict):
    """The last five hold plain term lists, each for the flag of that name."""

    biothesaurus: str = ""
    mrconso: str = ""
    mrsty: str = ""
    protein: Files = Field(default=[])
    biomedical: Files = Field(default=[])
    chemical: Files = Field(default=[])
    macromolecule: Files = Field(default=[])
    umls: Files = Field(default=[])

    @model_validator(mode="after")
    def _types_have_names(self) -> Self:
        if self.mrsty and not self.mrconso:
            raise ValueError("mrsty holds no names, so it needs mrconso")
        return self

    def sources(self) -> Iterator[tuple[str, str]]:
        """Each file of names, after its key."""
        yield from ((k, getattr(self, k)) for k in ("biothesaurus", "mrconso") if getattr(self, k))
        yield from ((flag, source) for flag in FLAGS for source in getattr(self, flag))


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
    class_weighting: Share = 0.0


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
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"] = "float32"

    @model_validator(mode="after")
    def _drops_apply(self) -> Self:
        if self.drop_steps and self.schedule != "steps":
            raise ValueError('drop_steps needs schedule = "steps"')
        return self


class Config(Strict):
    preset: Literal["cpu", "paper"] = "cpu"
    inputs: Inputs = Inputs()
    encoder: EncoderChoice = EncoderChoice()
    lexicons: Lexicons = Lexicons()
    network: Network = Network()
    loss: Loss = Loss()
    training: Training = Training()

    @model_validator(mode="after")
    def _reads_the_text(self) -> Self:
        if not (any(self.inputs.model_dump().values()) or self.encoder.kind != "none"):
            raise ValueError("every input is off, save perhaps pos. Set one of them to true")
        return self

    def located(self, folder: Path) -> Self:
        """With each file that it names made absolute, from `folder`."""

        def place(source: str) -> str:
            return source and os.path.normpath(folder.absolute() / Path(source).expanduser())

        kind, source = self.encoder.kind, self.encoder.source
        if kind == "elmo" and not source:
            source = str(downloads_folder() / "elmo")
        elif kind != "bert" or Path(place(source)).exists() or not is_hub_name(source):
            source = place(source)
        lexicons = {
            key: place(value) if isinstance(value, str) else list(map(place, value))
            for key, value in self.lexicons.model_dump().items()
        }
        encoder = EncoderChoice(kind=kind, source=source)
        return self.model_copy(
            update={"encoder": encoder, "lexicons": Lexicons.model_validate(lexicons)}
        )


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


def make_config(arch: SequenceArch, *overrides: dict[str, Any]) -> Config:
    """The defaults of `arch`, then the preset, then the keys in each of `overrides`."""
    preset = _PAPER[arch] if any(layer.get("preset") == "paper" for layer in overrides) else {}
    merged: dict[str, Any] = {}
    for layer in (_ARCHITECTURES[arch], preset, *overrides):
        for key, value in layer.items():
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    return Config.model_validate(merged)


def config_remedy(arch: Arch) -> str:
    return f"'ontoboost config --arch {arch}' lists the keys and their defaults."


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FileError(path, f"not valid TOML: {error}.") from None


def read_config(arch: Arch, path: Path | None) -> Config | GroundedConfig:
    overrides = read_toml(path) if path else {}
    with validating(path, config_remedy(arch)):
        if arch == "grounded":
            return GroundedConfig.model_validate(overrides)
        return make_config(arch, overrides).located(path.parent if path else Path())


def config_to_toml(config: Config | GroundedConfig) -> str:
    """The keys are commented out, so that the file overrides only what a user changes."""
    lines = [f'preset = "{config.preset}"'] if isinstance(config, Config) else []
    lines.append("# To change a value, remove the # before its key.")
    for table, values in config.model_dump(exclude={"preset"}).items():
        lines += ["", f"[{table}]"]
        for key, value in values.items():
            shown = "true  # where the dataset has it" if value is None else json.dumps(value)
            lines.append(f"# {key} = {shown}")
    return "\n".join(lines) + "\n"
