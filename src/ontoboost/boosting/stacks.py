"""Arrays in parts, read from front to back with little of them in memory."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ontoboost.columns.keys import Array
from ontoboost.errors import FileError
from ontoboost.files import MB, files_in, reading

_BLOCK_BYTES = 64 * MB


@dataclass(frozen=True)
class Part:
    """An array in memory, or the `.npy` file that holds one."""

    source: object
    shape: tuple[int, ...]
    kind: str
    content: Array | Path

    def rows(self) -> Iterator[Array]:
        """Blocks along the first axis. A file is mapped anew for each, which frees the last."""
        size = max(_BLOCK_BYTES // (8 * int(np.prod(self.shape[1:])) or 1), 1)
        for start in range(0, self.shape[0], size):
            whole = _map(self.content) if isinstance(self.content, Path) else self.content
            yield np.array(whole[start : start + size])


def array_part(array: Array, source: object) -> Part:
    return Part(source, array.shape, array.dtype.kind, array)


def is_npy(path: Path) -> bool:
    if not path.is_file():
        return path.is_dir()
    with reading(path), path.open("rb") as stream:
        return stream.read(6) == np.lib.format.MAGIC_PREFIX


def npy_files(paths: Sequence[Path]) -> list[Path]:
    """A folder gives its `.npy` files in natural order: part 2 comes before part 10.

    So do files that a shell's wildcard has put in the order of their letters.
    """

    def natural(path: Path) -> list[int | str]:
        return [int(p) if n % 2 else p for n, p in enumerate(re.split(r"(\d+)", str(path)))]

    found = []
    by_letters = [*map(str, paths)] in (
        sorted(map(str, paths)),
        sorted(map(str, paths), key=_collated),
    )
    for path in sorted(paths, key=natural) if by_letters else paths:
        inside = sorted(files_in(path, {".npy"}), key=natural) if path.is_dir() else [path]
        if not inside:
            raise FileError(path, "has no .npy file. Give a dump, or a folder of its parts.")
        found += inside
    return found


def _collated(name: str) -> str:
    """As most locales sort: without regard to case and punctuation."""
    return re.sub(r"[\W_]", "", name).casefold()


def file_parts(paths: Sequence[Path]) -> list[Part]:
    mapped = ((path, _map(path)) for path in npy_files(paths))
    return [Part(path, array.shape, array.dtype.kind, path) for path, array in mapped]


def _map(path: Path) -> Array:
    try:
        with reading(path):
            return np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise FileError(
            path,
            f"is not a whole .npy array of numbers ({error}). Pad the sentences to one length, "
            "and save them with numpy.save.",
        ) from None


class Stack:
    """The rows of some parts, end to end."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.left = sum(part.shape[0] for part in parts)
        self.source = parts[0].source
        self._blocks = ((part.source, block) for part in parts for block in part.rows())
        self._block: Array = np.zeros(0)

    def take(self, count: int) -> Array:
        """The next rows, of which there must be `count` left. `source` is then the last one's."""
        pieces = []
        self.left -= count
        while count:
            if not len(self._block):
                self.source, self._block = next(self._blocks)
            pieces.append(self._block[:count])
            self._block, count = self._block[count:], count - len(pieces[-1])
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
