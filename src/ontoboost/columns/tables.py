"""Records of arrays, which are cut and joined by row, and stored as plain arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Self, TypeVar, get_type_hints

import numpy as np

from ontoboost.columns.keys import Array, Ints, running

Record = TypeVar("Record")


@dataclass(frozen=True)
class Table:
    """A subclass's fields are arrays with a row for each item."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Array | slice) -> Self:
        if isinstance(rows, slice):
            return type(self)(*[column[rows] for column in vars(self).values()])
        rows = rows.nonzero()[0] if rows.dtype == bool else rows.astype(np.intp, copy=False)
        return type(self)(*[column.take(rows, 0) for column in vars(self).values()])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))


@dataclass(frozen=True)
class Strings:
    """Many strings in two arrays, so that loading them makes no object for each."""

    utf8: Array
    bounds: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Strings":
        encoded = [text.encode(errors="replace") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), running(sizes))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, place: int) -> str:
        return self.utf8[self.bounds[place] : self.bounds[place + 1]].tobytes().decode()


def to_arrays(record: Any, name: str) -> dict[str, Array]:
    """The arrays of a dataclass, and of those inside it, by dotted name."""
    if not is_dataclass(record):
        return {name: record}
    parts = (to_arrays(getattr(record, f.name), f"{name}.{f.name}") for f in fields(record))
    return {key: array for part in parts for key, array in part.items()}


def from_arrays(kind: type[Record], arrays: Mapping[str, Array], name: str) -> Record:
    return kind(
        *(
            from_arrays(hint, arrays, f"{name}.{key}")  # type: ignore[arg-type]
            if is_dataclass(hint)
            else arrays[f"{name}.{key}"]
            for key, hint in get_type_hints(kind).items()
        )
    )
