"""Built indexes, kept in the user's cache folder so that each is built once."""

import hashlib
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ontoboost.columns.tables import from_arrays, to_arrays
from ontoboost.errors import FileError
from ontoboost.files import cache_folder, hash_files
from ontoboost.formats.manifest import Manifest
from ontoboost.formats.mapped import read_mapped, write_mapped
from ontoboost.models.grounded.parts import Division, Role, Tables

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
    return cache_folder() / f"index-{digest.hexdigest()[:32]}.bin"


def _read(path: Path) -> Division:
    manifest, arrays = read_mapped(path, _Manifest)
    with suppress(OSError):
        path.touch()
    return Division(manifest.roles, from_arrays(Tables, arrays, "tables"))


def cached(path: Path, build: Callable[[], Division]) -> Division:
    """A damaged index is built again, and one that cannot be kept is used all the same."""
    with suppress(FileError, KeyError):
        return _read(path)
    division = build()
    try:
        write_mapped(path, _Manifest(roles=division.roles), to_arrays(division.tables, "tables"))
        division = _read(path)
    except FileError as error:
        log.warning("%s Set ONTOBOOST_CACHE to a folder that can keep the index.", error)
    with suppress(OSError):
        indexes = path.parent.glob(f"index-{'[0-9a-f]' * 32}.*")
        for stale in sorted(indexes, key=lambda file: -file.stat().st_mtime)[KEPT_INDEXES:]:
            stale.unlink()
    return division
