"""Arrays in one file that is mapped into memory, so that processes share them and start at once.

The file is a line with the checksum of the rest, a line that lists the arrays, a line with the
manifest, and then each array's bytes from a multiple of 64.
"""

import json
import mmap
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from ontoboost.columns.keys import Array
from ontoboost.errors import FileError
from ontoboost.files import atomic_file, reading
from ontoboost.formats.manifest import Manifest

Header = TypeVar("Header", bound=Manifest)
_CHECKSUM, _ALIGNMENT = b"%08x\n", 64


def write_mapped(path: Path, manifest: Manifest, arrays: Mapping[str, Array]) -> None:
    layout = json.dumps({name: (a.dtype.str, a.shape) for name, a in arrays.items()})
    with atomic_file(path) as stream:
        stream.write(_CHECKSUM % 0)
        head = f"{layout}\n{manifest.model_dump_json()}\n".encode()
        stream.write(head)
        checksum = zlib.crc32(head)
        for array in arrays.values():
            data = bytes(-stream.tell() % _ALIGNMENT) + array.tobytes()
            stream.write(data)
            checksum = zlib.crc32(data, checksum)
        stream.seek(0)
        stream.write(_CHECKSUM % checksum)


def read_mapped(path: Path, kind: type[Header]) -> tuple[Header, dict[str, Array]]:
    """The arrays are read-only."""
    with reading(path), path.open("rb") as stream:
        checksum = stream.read(len(_CHECKSUM % 0))
        data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) if checksum else b""
        if checksum != _CHECKSUM % zlib.crc32(memoryview(data)[len(checksum) :]):
            raise FileError(path, f"is damaged. {kind.remedy}")
        layout, manifest = json.loads(stream.readline()), kind.parse(stream.readline(), path)
        arrays, offset = {}, stream.tell()
    for name, (dtype, shape) in layout.items():
        offset += -offset % _ALIGNMENT
        arrays[name] = np.frombuffer(data, dtype, np.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return manifest, arrays
