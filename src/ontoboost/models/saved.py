"""A saved model: a folder of JSON and ONNX. Loading it runs no code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from ontoboost.data.dataset import Origin
from ontoboost.data.features import Vocabulary
from ontoboost.data.iob import Counts
from ontoboost.errors import FileError, validating
from ontoboost.files import MB, atomic_folder, check_replaceable, read_text, reading
from ontoboost.formats.manifest import Manifest, Strict
from ontoboost.models.config import Arch, Config
from ontoboost.models.history import Epoch
from ontoboost.ontology import Term

BUNDLED = Path(__file__).parent / "bundled"
MAX_FILE_BYTES = 2048 * MB

_MANIFEST, _LEXICON, NETWORK = "model.json", "lexicon.json", "network.onnx"
_FILES = {_MANIFEST, _LEXICON, NETWORK}


class Recipe(Strict):
    """How a model was made. `documents` are those that it was fitted on, in whole or part."""

    arch: Arch
    origin: Origin
    config: Config
    documents: list[str]
    history: list[Epoch]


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


class _Manifest(Manifest):
    remedy = "Copy the model folder again, or train it again."

    format: str = "ontoboost-model"
    version: int = 1
    sha256: dict[str, str]
    recipe: Recipe


def model_files(folder: Path) -> list[Path]:
    return [folder / name for name in _FILES]


def check_model_output(folder: Path) -> None:
    """Refuse a folder that is neither empty nor a model alone."""
    check_replaceable(folder, _FILES if (folder / NETWORK).exists() else ())


def write_model(model: SavedModel, folder: Path) -> None:
    files = {_LEXICON: model.lexicon.model_dump_json().encode(), NETWORK: model.network}
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    files[_MANIFEST] = _Manifest(sha256=hashes, recipe=model.recipe).to_bytes()
    check_model_output(folder)
    with atomic_folder(folder, _FILES) as scratch:
        for name, data in files.items():
            (scratch / name).write_bytes(data)


def read_model(folder: Path) -> SavedModel:
    if not (folder / _MANIFEST).is_file():
        cause = f"has no {_MANIFEST}" if folder.exists() else "does not exist"
        raise FileError(folder, f"{cause}. Give a folder that 'ontoboost train' wrote.")
    manifest = _Manifest.parse(read_text(folder / _MANIFEST), folder / _MANIFEST)

    def read(name: str) -> bytes:
        path = folder / name
        with reading(path):
            if path.stat().st_size > MAX_FILE_BYTES:
                raise FileError(path, f"larger than {MAX_FILE_BYTES // MB} MB.")
            data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() != manifest.sha256.get(name):
            cause = f"damaged: its SHA-256 is not the one in {_MANIFEST}. {_Manifest.remedy}"
            raise FileError(path, cause)
        return data

    with validating(folder / _LEXICON, _Manifest.remedy):
        lexicon = Lexicon.model_validate_json(read(_LEXICON))
    return SavedModel(manifest.recipe, lexicon, read(NETWORK))
