"""What a run does, in a form that another process or machine can be given."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ontoboost.annotate import load
from ontoboost.annotator import CHUNK_CHARACTERS, Annotator, weight_of
from ontoboost.data.inputs import Reading, read_pending
from ontoboost.document import Document
from ontoboost.errors import FileError, ReadError
from ontoboost.files import hash_files
from ontoboost.formats.records import Pending, Unparsed, parsed
from ontoboost.models.saved import BUNDLED, model_files
from ontoboost.outputs import OutputFormat, Rows

_LONG_ABSTRACT = 4000


@dataclass(frozen=True)
class Loading:
    """The arguments of `load`."""

    path: Path | None = None
    ontology: Sequence[Path] = ()
    branches: Sequence[str] = ()
    min_score: float | None = None
    params: Path | None = None
    pipeline: str | None = None
    moved: Sequence[Path] = ()
    corrections: Sequence[Path] = ()

    def load(self) -> Annotator:
        return load(**vars(self))

    def files(self) -> list[Path]:
        """Those that decide the result."""
        given = (*self.ontology, *self.corrections, *([self.params] if self.params else ()))
        return [*model_files(self.path or BUNDLED), *given]

    @property
    def is_repeatable(self) -> bool:
        """Whether another process can load the same: not from a pipe, or this one's descriptors."""
        own = ("/dev/fd/", "/dev/stdin", "/proc/self/")
        return all(path.is_file() and not str(path).startswith(own) for path in self.files())

    def absolute(self) -> "Loading":
        folder = self.pipeline and Path(self.pipeline).is_dir()
        return replace(
            self,
            path=self.path and self.path.absolute(),
            ontology=[path.absolute() for path in self.ontology],
            params=self.params and self.params.absolute(),
            pipeline=str(Path(self.pipeline or "").absolute()) if folder else self.pipeline,
            moved=[path.absolute() for path in self.moved],
            corrections=[path.absolute() for path in self.corrections],
        )


@dataclass(frozen=True)
class Job:
    loading: Loading
    reading: Reading
    format: OutputFormat
    summarised: bool = False

    @property
    def rows(self) -> Rows | None:
        """For a format whose documents can be written apart, and joined."""
        return Rows.of(self.format, summarised=self.summarised)

    def fingerprint(self) -> str:
        """The same for two jobs that give the same output."""
        given = self.loading
        options = (
            list(given.branches),
            given.min_score,
            self.reading,
            self.format,
            self.summarised,
        )
        stated = repr((version("ontoboost"), options, hash_files(given.files())))
        return hashlib.sha256(stated.encode()).hexdigest()


@dataclass
class Chunk:
    """Records that are tagged together. `files` counts those that end in it."""

    records: list[Pending] = field(default_factory=list)
    files: int = 0
    size: int = 0

    @property
    def withheld(self) -> ReadError | None:
        return next((record for record in self.records if isinstance(record, ReadError)), None)


@dataclass(frozen=True)
class Tagged:
    """`output` holds the documents, or what `Job.rows` makes of them."""

    output: Any
    documents: int
    faults: list[str]
    files: int
    unread: bool


def read_chunks(
    paths: Iterable[Path], reading: Reading, shard_size: int | None = None
) -> Iterator[tuple[int, Chunk]]:
    """Each with the number of its shard. Where they are cut depends on the input alone.

    A shard ends at `shard_size` records, or sooner if they are much longer than abstracts.
    """
    shard, records, size, chunk = 0, 0, 0, Chunk()
    for path in paths:
        for record in read_pending(path, reading):
            full = shard_size and (records >= shard_size or size >= shard_size * _LONG_ABSTRACT)
            if full or chunk.size >= CHUNK_CHARACTERS:
                yield shard, chunk
                chunk = Chunk()
            if full:
                shard, records, size = shard + 1, 0, 0
            weight = weight_of(
                record.size if isinstance(record, Unparsed) else len(getattr(record, "text", ""))
            )
            chunk.records.append(record)
            chunk.size, records, size = chunk.size + weight, records + 1, size + weight
        chunk.files += 1
    yield shard, chunk


def tag_chunk(job: Job, annotator: Annotator, chunk: Chunk) -> Tagged:
    records = list(map(parsed, chunk.records))
    documents = annotator.tag_together([r for r in records if isinstance(r, Document)])
    errors = (str(record) for record in records if isinstance(record, FileError))
    faults = [error.encode(errors="backslashreplace").decode() for error in errors]
    output = rows.render(documents) if (rows := job.rows) else documents
    return Tagged(output, len(documents), faults, chunk.files, chunk.withheld is not None)
