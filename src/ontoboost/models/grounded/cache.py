"""Built indexes, kept in the user's cache folder so that each is built once."""

import hashlib
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ontoboost.columns.tables import from_arrays, to_arrays
from ontoboost.errors import FileError
from ontoboost.files import cache_folder, hash_files
from ontoboost.formats.arrays import read_arrays, write_arrays
from ontoboost.formats.manifest import Manifest
from ontoboost.models.grounded.concepts import Concepts
from ontoboost.models.grounded.parts import Division, Part, Role

KEPT_INDEXES = 16

log = logging.getLogger(__name__)


class _Manifest(Manifest):
    remedy = "It is built again."

    format: str = "ontoboost-index"
    version: int = 1
    roles: list[Role]


def index_path(contents: Iterable[bytes], files: Iterable[Path] = ()) -> Path:
    """Named by all that the index depends on: these contents, these files and the code."""
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    package = Path(__file__).parents[2]
    folders = ("models/grounded", "columns", "ontology")
    code = [path for folder in folders for path in package.glob(f"{folder}/*.py")]
    code.append(package / "rows.py")
    digest.update(hash_files([*sorted(code), *files]).encode())
    return cache_folder() / f"index-{digest.hexdigest()[:32]}.npz"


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
