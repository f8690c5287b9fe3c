"""A saved model: a folder of JSON, arrays and ONNX. Loading it runs no code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ontoboost.data.dataset import Origin
from ontoboost.data.features import Vocabulary
from ontoboost.data.iob import Counts
from ontoboost.errors import FileError, validating
from ontoboost.files import MB, atomic_folder, check_replaceable, read_text, reading
from ontoboost.formats.manifest import Manifest, Strict
from ontoboost.models.config import Config, SequenceArch
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.history import Epoch
from ontoboost.ontology import Term

BUNDLED = Path(__file__).parent / "bundled"
MAX_FILE_BYTES = 2048 * MB
REMEDY = "Copy the model folder again, or train it again."

_MANIFEST, _LEXICON, _NETWORK = "model.json", "lexicon.json", "network.onnx"


class Recipe(Strict):
    """How A1 or A2 was made. `documents` are those that it was fitted on, in whole or part.

    `sha256` has the hash of each word encoder and lexicon that the config names.
    """

    arch: SequenceArch
    origin: Origin
    config: Config
    documents: list[str]
    history: list[Epoch]
    sha256: dict[str, str] = Field(default={})
    device: str = ""


class GroundedRecipe(Strict):
    arch: Literal["grounded"] = "grounded"
    origin: Origin
    config: GroundedConfig
    documents: list[str]


class Lexicon(Strict):
    """`counts` holds the network's output tags in order. `terms` describe their concepts."""

    vocabulary: Vocabulary
    counts: Counts
    terms: list[Term]


@dataclass(frozen=True)
class SavedModel:
    recipe: Recipe
    lexicon: Lexicon
    network: bytes


@dataclass(frozen=True)
class Files:
    """Contents by name, from the folder or the file at `path`."""

    path: Path
    files: dict[str, bytes]

    def __getitem__(self, name: str) -> bytes:
        if name not in self.files:
            raise FileError(self.path, f"does not list {name}. {REMEDY}")
        return self.files[name]


@dataclass(frozen=True)
class ModelFolder(Files):
    """The files of a model of any architecture, each checked against its hash."""

    recipe: Recipe | GroundedRecipe


class _Manifest(Manifest):
    remedy = REMEDY

    format: str = "ontoboost-model"
    version: int = 2
    sha256: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], str]
    recipe: Recipe | GroundedRecipe = Field(discriminator="arch")


def model_files(folder: Path) -> list[Path]:
    """The files of the model in `folder`, if there is one."""
    try:
        return [folder / name for name in (_MANIFEST, *_read_manifest(folder).sha256)]
    except FileError:
        return []


def check_model_output(folder: Path) -> set[str]:
    """Refuse a folder that is neither empty nor a model alone. Return the files it may hold."""
    own = {path.name for path in model_files(folder)}
    check_replaceable(folder, own)
    return own


def write_folder(model: ModelFolder) -> None:
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in model.files.items()}
    manifest = _Manifest(sha256=hashes, recipe=model.recipe)
    with atomic_folder(model.path, check_model_output(model.path)) as scratch:
        for name, data in (model.files | {_MANIFEST: manifest.to_bytes()}).items():
            (scratch / name).write_bytes(data)


def read_folder(folder: Path) -> ModelFolder:
    manifest = _read_manifest(folder)
    files = {}
    for name, expected in manifest.sha256.items():
        path = folder / name
        with reading(path):
            if path.stat().st_size > MAX_FILE_BYTES:
                raise FileError(path, f"larger than {MAX_FILE_BYTES // MB} MB.")
            files[name] = path.read_bytes()
        if hashlib.sha256(files[name]).hexdigest() != expected:
            raise FileError(path, f"damaged: its SHA-256 is not the one in {_MANIFEST}. {REMEDY}")
    return ModelFolder(folder, files, manifest.recipe)


def _read_manifest(folder: Path) -> _Manifest:
    if not (folder / _MANIFEST).is_file():
        cause = f"has no {_MANIFEST}" if folder.exists() else "does not exist"
        raise FileError(folder, f"{cause}. Give a folder that 'ontoboost train' wrote.")
    return _Manifest.parse(read_text(folder / _MANIFEST), folder / _MANIFEST)


def write_model(model: SavedModel, folder: Path) -> None:
    files = {_LEXICON: model.lexicon.model_dump_json().encode(), _NETWORK: model.network}
    write_folder(ModelFolder(folder, files, model.recipe))


def sequence_model(folder: ModelFolder) -> SavedModel:
    if not isinstance(folder.recipe, Recipe):
        raise FileError(folder.path, "is a grounded model, and this needs A1 or A2.")
    with validating(folder.path / _LEXICON, REMEDY):
        lexicon = Lexicon.model_validate_json(folder[_LEXICON])
    return SavedModel(folder.recipe, lexicon, folder[_NETWORK])


def read_model(folder: Path) -> SavedModel:
    return sequence_model(read_folder(folder))
