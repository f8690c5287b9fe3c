"""The errors that a user can put right."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec

from pydantic import ValidationError


class OntoboostError(Exception):
    """A mistake in the input or the set-up. Its message is complete without a traceback."""


class FileError(OntoboostError):
    """A fault in one file, and on one line of it where that is known."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        super().__init__(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")
        self._given = str(source), cause, line

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), self._given


class ReadError(FileError):
    """The system would not give a file, which may itself be sound."""


@contextmanager
def validating(source: object, remedy: str, line: int | None = None) -> Iterator[None]:
    """Turn pydantic's complaint about what `source` holds into a `FileError`."""
    try:
        yield
    except ValidationError as error:
        raise FileError(source, f"{describe(error)}. {remedy}", line) from None


def describe(error: ValidationError) -> str:
    """Name the first invalid key, and what is wrong with it."""
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if first["type"] == "extra_forbidden":
        return f"unknown key '{key}'"
    cause = first["msg"].removeprefix("Value error, ")
    return f"'{key}': {cause}" if key else cause


def some(items: Sequence[str]) -> str:
    """The first few, as examples in a message."""
    return ", ".join(items[:3]) + (", ..." if len(items) > 3 else "")


def require(module: str, purpose: str, extra: str) -> None:
    """Name the extra to install when an optional dependency is absent."""
    if find_spec(module) is None:
        raise OntoboostError(
            f"{purpose} needs {module}, which is not installed. "
            f"In ontoboost's source folder, run: pip install '.[{extra}]'"
        )
