"""A folder of shards that a run fills, and that another run of the same job completes.

The files to tag are divided into groups, and a group's documents into shards. A shard counts once
its group's receipt lists it, so one that was cut short is written again.
"""

import hashlib
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path

from ontoboost.annotator import Annotator
from ontoboost.bulk.job import Chunk, Job, read_chunks
from ontoboost.bulk.pool import tag_chunks
from ontoboost.bulk.tally import Tally
from ontoboost.errors import FileError, some
from ontoboost.files import atomic_file, read_text, reading
from ontoboost.formats.manifest import Manifest, Strict
from ontoboost.formats.shard_list import LIST, PLAN, STATE, ShardList
from ontoboost.outputs import Rows

SHARD_SIZE = 10_000
# Of an abstract in a gzipped file, so that small files are grouped until they may fill a shard.
_BYTES_A_DOCUMENT = 400
_SHARD, _RECEIPT = r"\d{6,}-\d{4,}", r"\d{6,}\.json"


class _Plan(Manifest):
    remedy = "Choose another output, or delete this folder."

    format: str = "ontoboost-shards"
    version: int = 1
    job: str
    shard_size: int
    inputs: list[str]


class Shard(Strict):
    """`unread` says that the system withheld some of its input, which a later run may get."""

    size: int
    documents: int
    faults: list[str]
    unread: bool = False


class Receipt(Manifest):
    """`inputs` is a hash of the group's files: their names, sizes and times."""

    remedy = "Its shards are written again."

    format: str = "ontoboost-receipt"
    version: int = 1
    inputs: str
    shards: list[Shard] = []  # noqa: RUF012
    complete: bool = False


@dataclass(frozen=True)
class Group:
    number: int
    paths: list[Path]
    stamp: str


def group_files(paths: Sequence[Path], shard_size: int) -> list[Group]:
    groups: list[Group] = []
    held, stamps, size = [], [], 0
    for path in paths:
        if not path.is_file():
            raise FileError(path, "cannot be read twice, as shards need. Save it as a file.")
        with reading(path):
            status = path.stat()
        held.append(path)
        stamps.append((str(path.resolve()), status.st_size, status.st_mtime_ns))
        size += status.st_size
        if size >= shard_size * _BYTES_A_DOCUMENT or len(held) >= shard_size or path is paths[-1]:
            groups.append(
                Group(len(groups), held, hashlib.sha256(ascii(stamps).encode()).hexdigest())
            )
            held, stamps, size = [], [], 0
    return groups


@dataclass(frozen=True)
class ShardFolder:
    path: Path
    job: Job
    rows: Rows
    shard_size: int = SHARD_SIZE

    @property
    def plan_file(self) -> Path:
        return self.path / PLAN

    @contextmanager
    def claimed(self, paths: Sequence[Path], *, is_scratch: bool = False) -> Iterator[None]:
        """Hold the folder for this run alone. It is refused if it holds anything but this job's
        work, on some of these files; a scratch folder is emptied then."""
        from filelock import FileLock, Timeout

        if self.path.is_file():
            raise FileError(self.path, "is a file, and shards need a folder. Choose another.")
        other = None if is_scratch or self.plan_file.exists() else self._first("[^.].*")
        if other:
            raise FileError(self.path, f"holds '{other.name}'. Give shards a folder of their own.")
        lock = FileLock(self.path / STATE / "lock", blocking=False)
        try:
            (self.path / STATE).mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise FileError(self.path, "is being written by another run. Wait for it.") from None
        except OSError as error:
            raise FileError(self.path, f"cannot be written: {error.strerror or error}.") from None
        try:
            self._adopt(paths, is_scratch=is_scratch)
            yield
        finally:
            lock.release()

    def _adopt(self, paths: Sequence[Path], *, is_scratch: bool) -> None:
        resolved, home = [path.resolve() for path in paths], self.path.resolve()
        for path in resolved:
            if path.parent == home and re.fullmatch(self._shard_pattern, path.name):
                raise FileError(path, "is a shard, and would be lost. Choose another output.")
        inputs = [ascii(str(path))[1:-1] for path in resolved]
        plan = _Plan(job=self.job.fingerprint(), shard_size=self.shard_size, inputs=inputs)
        if self.plan_file.exists():
            earlier, cause = _Plan.parse(read_text(self.plan_file), self.plan_file), ""
            if earlier == plan:
                return
            if (earlier.job, earlier.shard_size) != (plan.job, plan.shard_size):
                cause = "another model, other options or another release of ontoboost"
            elif lost := sorted(set(earlier.inputs) - set(inputs)):
                cause = f"files that this run lacks ({some(lost)})"
            if cause and not is_scratch and self._first(rf"{_SHARD}\.\w+"):
                raise FileError(self.path, f"holds shards made with {cause}. {_Plan.remedy}")
            if cause:
                _clear(self.path / STATE, _RECEIPT, set())
        with atomic_file(self.plan_file) as stream:
            stream.write(plan.to_bytes())

    def _first(self, pattern: str) -> Path | None:
        return next(
            (path for path in self.path.glob("*") if re.fullmatch(pattern, path.name)), None
        )

    @property
    def _shard_pattern(self) -> str:
        return rf"{_SHARD}\.{self.job.format}"

    def reopen(self, groups: Sequence[Group]) -> None:
        """Before a run: forget the shards whose input was withheld, and the list if any lacks."""
        for group in groups:
            receipt = self.receipt(group)
            whole = list(takewhile(lambda shard: not shard.unread, receipt.shards))
            if whole != receipt.shards or not receipt.complete:
                (self.path / LIST).unlink(missing_ok=True)
            if whole != receipt.shards:
                self._record(group, whole, complete=False)

    def shard(self, group: Group, number: int) -> Path:
        return self.path / f"{group.number:06}-{number:04}.{self.job.format}"

    def receipt(self, group: Group) -> Receipt:
        """Of the shards that are there and whole, up to the first that is not."""
        with suppress(FileError):
            path = self._receipt_file(group)
            found = Receipt.parse(read_text(path), path)
            if found.inputs == group.stamp:
                for number, shard in enumerate(found.shards):
                    path = self.shard(group, number)
                    if not (path.is_file() and path.stat().st_size == shard.size):
                        return Receipt(inputs=group.stamp, shards=found.shards[:number])
                return found
        return Receipt(inputs=group.stamp)

    def fill(
        self, groups: Sequence[Group], annotator: Annotator, jobs: int | None, tally: Tally
    ) -> None:
        """Write the shards that these groups lack. `tally` is told of those alone."""
        receipts = {group.number: self.receipt(group) for group in groups}

        def chunks() -> Iterator[tuple[tuple[Group, int], Chunk]]:
            for group in groups:
                done = receipts[group.number]
                if not done.complete:
                    for shard, chunk in read_chunks(group.paths, self.job.reading, self.shard_size):
                        if shard >= len(done.shards):
                            yield (group, shard), chunk
                        elif error := chunk.withheld:  # the later records would shift
                            raise error

        results = tag_chunks(self.job, annotator, chunks(), jobs)
        for group, own in groupby(results, key=lambda result: result[0][0]):
            shards = list(receipts[group.number].shards)
            for number, pieces in groupby(own, key=lambda result: result[0][1]):
                self._record(group, shards, complete=False)
                path, documents, faults, unread = self.shard(group, number), 0, [], False
                with atomic_file(path) as stream, self.rows.writer(stream) as write:
                    for _, tagged in pieces:
                        write(tagged.output)
                        tally.add(tagged.documents, tagged.faults, tagged.files)
                        documents += tagged.documents
                        faults += tagged.faults
                        unread |= tagged.unread
                size = path.stat().st_size
                shards.append(Shard(size=size, documents=documents, faults=faults, unread=unread))
            self._record(group, shards, complete=True)

    def finish(self, groups: Sequence[Group]) -> list[Path]:
        """The shards in order. What a killed run or changed input left beside them is removed."""
        shards = []
        for group in groups:
            receipt = self.receipt(group)
            if not receipt.complete:
                cause = f"lacks shards for {group.paths[0]}. Run the command again."
                raise FileError(self.path, cause)
            shards += [self.shard(group, number) for number in range(len(receipt.shards))]
        _clear(self.path, self._shard_pattern, set(shards))
        _clear(self.path / STATE, _RECEIPT, set(map(self._receipt_file, groups)))
        with atomic_file(self.path / LIST) as stream:
            stream.write(ShardList(names=[path.name for path in shards]).to_bytes())
        return shards

    def discard(self) -> None:
        """Remove what the run wrote, and the folder if that is all."""
        _clear(self.path, self._shard_pattern, set())
        shutil.rmtree(self.path / STATE, ignore_errors=True)
        with suppress(OSError):
            self.path.rmdir()

    def _receipt_file(self, group: Group) -> Path:
        return self.path / STATE / f"{group.number:06}.json"

    def _record(self, group: Group, shards: list[Shard], *, complete: bool) -> None:
        with atomic_file(self._receipt_file(group)) as stream:
            stream.write(Receipt(inputs=group.stamp, shards=shards, complete=complete).to_bytes())


def _clear(folder: Path, pattern: str, kept: set[Path]) -> None:
    """Remove the files with such a name, whole or half written."""
    own = re.compile(rf"{pattern}|\.{pattern}\.\w+\.partial")
    for path in folder.iterdir():
        if own.fullmatch(path.name) and path not in kept:
            path.unlink()
