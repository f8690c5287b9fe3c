"""Built indexes, kept in the user's cache folder so that each is built once."""

import hashlib
import logging
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from ontoboost.errors import FileError
from ontoboost.files import reading
from ontoboost.formats.arrays import read_arrays, write_arrays
from ontoboost.formats.manifest import Manifest
from ontoboost.models.grounded.concepts import Concepts
from ontoboost.models.grounded.parts import Division, Part, Role
from ontoboost.models.grounded.tables import from_arrays, to_arrays
from ontoboost.models.saved import ModelFolder

KEPT_INDEXES = 16

log = logging.getLogger(__name__)


class _Manifest(Manifest):
    remedy = "It is built again."

    format: str = "ontoboost-index"
    version: int = 1
    roles: list[Role]


def index_path(model: ModelFolder, ontologies: Iterable[Path]) -> Path:
    """Named by all that the index depends on: the model, the ontology and the code."""
    digest = hashlib.sha256(model.recipe.model_dump_json().encode())
    for content in model.files.values():
        digest.update(content)
    package = Path(__file__).parents[2]
    code = [*Path(__file__).parent.glob("*.py"), *package.glob("ontology/*.py")]
    for path in (*sorted(code), *ontologies):
        with reading(path), path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    folder = Path(os.environ.get("ONTOBOOST_CACHE") or user_cache_path("ontoboost"))
    return folder / f"index-{digest.hexdigest()[:32]}.npz"


def cached(path: Path, build: Callable[[], Division]) -> Division:
    """A damaged index is built again, and one that cannot be kept is used all the same."""
    with suppress(FileError, KeyError):
        manifest, arrays = read_arrays(path, _Manifest)
        parts = [(role, from_arrays(Part, arrays, str(n))) for n, role in enumerate(manifest.roles)]
        with suppress(OSError):
            path.touch()
        return Division(from_arrays(Concepts, arrays, "concepts"), parts)
    division = build()
    arrays = to_arrays(division.concepts, "concepts")
    for place, (_, part) in enumerate(division.parts):
        arrays |= to_arrays(part, str(place))
    try:
        manifest = _Manifest(roles=[role for role, _ in division.parts])
        write_arrays(path, manifest, arrays, compress=False)
    except FileError as error:
        log.warning("%s Set ONTOBOOST_CACHE to a folder that can keep the index.", error)
    with suppress(OSError):
        indexes = path.parent.glob(f"index-{'[0-9a-f]' * 32}.npz")
        for stale in sorted(indexes, key=lambda file: -file.stat().st_mtime)[KEPT_INDEXES:]:
            stale.unlink()
    return division
