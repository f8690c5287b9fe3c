"""NumPy arrays in an `.npz` file, under a manifest. Reading one runs no code."""

import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ontoboost.errors import FileError
from ontoboost.files import MB, atomic_file, reading
from ontoboost.formats.manifest import Manifest

MAX_UNPACKED_BYTES = 4096 * MB

Header = TypeVar("Header", bound=Manifest)


def write_arrays(
    path: Path, manifest: Manifest, arrays: Mapping[str, NDArray[Any]], *, compress: bool = True
) -> None:
    with atomic_file(path) as stream:
        save_arrays(stream, manifest, arrays, compress=compress)


def save_arrays(
    stream: IO[bytes],
    manifest: Manifest,
    arrays: Mapping[str, NDArray[Any]],
    *,
    compress: bool = True,
) -> None:
    members: dict[str, Any] = {"manifest": np.frombuffer(manifest.to_bytes(), np.uint8), **arrays}
    (np.savez_compressed if compress else np.savez)(stream, **members)


def read_arrays(
    path: Path, kind: type[Header], content: bytes | None = None
) -> tuple[Header, dict[str, NDArray[Any]]]:
    """`content` is that of the file, where it has been read already."""
    with reading(path), zipfile.ZipFile(path if content is None else BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise FileError(path, f"unpacks to more than {MAX_UNPACKED_BYTES // MB} MB.")

        def read(name: str) -> NDArray[Any]:
            try:
                with archive.open(name) as stream:
                    return np.lib.format.read_array(stream, allow_pickle=False)
            except (KeyError, ValueError, MemoryError, RuntimeError):
                raise FileError(path, f"'{name}' is missing or damaged. {kind.remedy}") from None

        manifest = kind.parse(read("manifest.npy").tobytes(), path)
        names = [name for name in archive.namelist() if name != "manifest.npy"]
        return manifest, {name.removesuffix(".npy"): read(name) for name in names}
