"""Bounded reading and atomic writing."""

import codecs
import gzip
import hashlib
import io
import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from platformdirs import user_cache_path

from ontoboost.errors import FileError, ReadError

MB = 2**20
MAX_TEXT_BYTES = 100 * MB
MAX_STREAM_CHARACTERS = 4096 * MB
# Of a file that is only ever streamed. Vectors from PubMed and PMC run to 15 GB as text.
MAX_LARGE_FILE = 65_536 * MB

_HEAD_BYTES, _MAX_BLANK = 2**16, MB

StrPath = str | os.PathLike[str]


def as_paths(given: StrPath | Sequence[StrPath]) -> list[Path]:
    """From one path or several."""
    return [Path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Turn a failure to open, unpack or decode `source` into a `FileError`."""
    try:
        yield
    except UnicodeDecodeError:
        raise FileError(source, "not UTF-8 text. Save it as UTF-8.") from None
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise FileError(source, f"damaged archive ({error}). Copy or make it again.") from None
    except OSError as error:
        raise ReadError(source, f"cannot be read: {error.strerror or error}.") from None


def decode(stream: IO[bytes], source: object) -> str:
    """Read UTF-8 text whole. Line ends stay as they are; a leading byte-order mark goes."""
    with reading(source):
        data = stream.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise FileError(source, f"larger than {MAX_TEXT_BYTES // MB} MB. Split it.")
        text = data.decode("utf-8-sig")
    if "\0" in text:
        raise FileError(source, "holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8.")
    return text


def read_text(path: Path) -> str:
    with reading(path), path.open("rb") as stream:
        return decode(stream, path)


@contextmanager
def unpacked(stream: IO[bytes], source: object) -> Iterator[IO[bytes]]:
    """The stream, through gzip if it starts as that does."""
    with reading(source):
        start = stream.read(2)
        whole = _resumed(start, stream)
        yield cast(IO[bytes], gzip.GzipFile(fileobj=whole)) if start == b"\x1f\x8b" else whole


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    with reading(path), path.open("rb") as raw, unpacked(raw, path) as stream:
        yield stream


def peek(stream: IO[bytes]) -> tuple[str, IO[bytes]]:
    """The start of a stream as text, to tell its format by, and the stream from its start."""
    head = stream.read(_HEAD_BYTES)
    return head.decode("utf-8-sig", "replace").lstrip(), _resumed(head, stream)


def head_of(path: Path) -> str:
    with opened(path) as stream:
        return peek(stream)[0]


def read_some(stream: IO[bytes]) -> Callable[[int], bytes]:
    """Unlike `read`, it gives what comes before the damage in an archive."""
    return cast(io.BufferedIOBase, stream).read1


def _resumed(head: bytes, rest: IO[bytes]) -> IO[bytes]:
    """A pipe cannot go back, so what was read of it is put before it."""
    more = read_some(rest)

    class Joined(io.RawIOBase):
        start = io.BytesIO(head)

        def readable(self) -> bool:
            return True

        def readinto(self, buffer: Any) -> int:
            data = self.start.read(len(buffer)) or more(len(buffer))
            buffer[: len(data)] = data
            return len(data)

    return io.BufferedReader(Joined(), _HEAD_BYTES)


class Bounded:
    """A stream for a parser, which refuses more than `limit` bytes since it was last restarted."""

    def __init__(self, stream: IO[bytes], source: object, limit: int, what: str = "larger") -> None:
        self._stream, self._left, self._limit = stream, limit, limit
        self._begun = False
        self._fault = FileError(source, f"{what} than {limit // MB} MB.")

    def restart(self) -> None:
        self._left = self._limit

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        if data and not self._begun:  # a JSON parser refuses a byte-order mark
            data, self._begun = data.removeprefix(codecs.BOM_UTF8), True
        self._left -= len(data)
        if self._left < 0:
            raise self._fault
        return data


def stream_lines(
    stream: IO[bytes],
    source: object,
    longest: int = MAX_TEXT_BYTES,
    limit: int | None = None,
    errors: str = "strict",
) -> Iterator[tuple[int, str]]:
    """Every line with its end, and its number from 1. `limit` is the most characters to read."""
    total, blank, limit = 0, 0, limit or MAX_STREAM_CHARACTERS
    with reading(source), io.TextIOWrapper(stream, "utf-8-sig", errors, newline="") as text:
        for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
            total, blank = total + len(line), (blank + len(line)) * line.isspace()
            if len(line) > longest:
                raise FileError(source, f"longer than {longest // MB} MB.", number)
            if total > limit:
                raise FileError(source, f"larger than {limit // MB} MB. Split it.")
            if blank > _MAX_BLANK:
                raise FileError(source, f"has over {_MAX_BLANK // MB} MB of blank lines.", number)
            yield number, line


def numbered_lines(
    stream: IO[bytes], source: object, longest: int = MAX_TEXT_BYTES, limit: int | None = None
) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped."""
    lines = stream_lines(stream, source, longest, limit)
    return ((number, stripped) for number, line in lines if (stripped := line.strip()))


def raw_lines(path: Path, limit: int | None = None) -> Iterator[tuple[int, str]]:
    with opened(path) as stream:
        yield from stream_lines(stream, path, limit=limit)


def read_lines(path: Path, limit: int | None = None) -> Iterator[tuple[int, str]]:
    with opened(path) as stream:
        yield from numbered_lines(stream, path, limit=limit)


def hash_files(paths: Iterable[Path]) -> str:
    """The SHA-256 of one file. Of several, the SHA-256 of their digests in order."""
    digests = []
    for path in paths:
        with reading(path), path.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").digest())
    return digests[0].hex() if len(digests) == 1 else hashlib.sha256(b"".join(digests)).hexdigest()


def cache_folder() -> Path:
    return Path(os.environ.get("ONTOBOOST_CACHE") or user_cache_path("ontoboost"))


def downloads_folder() -> Path:
    return cache_folder() / "downloads"


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files below `folder` with one of `suffixes`, sorted. Hidden ones are left out."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def check_not_input(output: Path, *inputs: Path | None) -> None:
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise FileError(output, "is also an input, and would be lost. Choose another output.")


@contextmanager
def _writing(path: Path, workplace: Path | None = None) -> Iterator[tuple[Path, Path]]:
    """Yield the real target and an unused name beside it, which is cleared afterwards."""
    if path == Path("-"):
        raise FileError(path, "this output cannot go to standard output. Give it a name.")
    target = path.resolve()
    scratch = (workplace or target.parent) / f".{target.name[:64]}.{secrets.token_hex(4)}.partial"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target, scratch
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}.") from None
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        elif scratch.exists():
            scratch.unlink()


@contextmanager
def atomic_file(path: Path, workplace: Path | None = None) -> Iterator[IO[bytes]]:
    """Write `path` whole or not at all. A device or a pipe is written to, not replaced.

    Until then the file lies beside `path`, or in `workplace`, which is on the same disk.
    """
    if path.is_dir():
        raise FileError(path, "is a folder. Give a file name.")
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    with _writing(path, workplace) as (target, scratch):
        with scratch.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, scratch)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        scratch.replace(target)


def check_replaceable(folder: Path, own: Collection[str]) -> None:
    """Refuse a `folder` that holds anything but the files in `own`, which earlier output left."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise FileError(folder, "is a file, and the output is a folder. Choose another output.")
    if folder.samefile(Path.cwd()):
        raise FileError(folder, "is the working folder, which would be replaced. Name a new one.")
    for path in folder.rglob("*"):
        if not path.is_dir() and (name := path.relative_to(folder).as_posix()) not in own:
            raise FileError(folder, f"holds '{name}', which would be lost. Choose another output.")


@contextmanager
def atomic_folder(path: Path, own: Collection[str]) -> Iterator[Path]:
    """Fill a scratch folder, which then takes the place of `path`."""
    check_replaceable(path, own)
    with _writing(path) as (target, scratch):
        scratch.mkdir()
        yield scratch
        check_replaceable(path, own)
        former = scratch.with_suffix(".former")
        if target.exists():
            target.rename(former)
        scratch.rename(target)
        shutil.rmtree(former, ignore_errors=True)
