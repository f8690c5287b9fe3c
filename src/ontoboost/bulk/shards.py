"""A folder of shards that a run fills, and that another run of the same job completes.

The files to tag are divided into groups, and a group's documents into shards. A shard counts once
its group's receipt lists it, so one that was cut short is written again.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ontoboost.annotator import Annotator
from ontoboost.bulk.job import Chunk, Job, read_chunks
from ontoboost.bulk.pool import tag_chunks
from ontoboost.bulk.tally import Tally
from ontoboost.errors import FileError, some
from ontoboost.files import atomic_file, read_text, reading
from ontoboost.formats.manifest import Manifest, Strict
from ontoboost.outputs import Rows

SHARD_SIZE = 10_000
STATE = ".ontoboost"
# Of an abstract in a gzipped file, so that small files are grouped until they may fill a shard.
_BYTES_A_DOCUMENT = 400
_OWN = re.compile(r"\.?\d{6,}(-\d{4,})?\.\w+(\.\w+\.partial)?")


class _Plan(Manifest):
    remedy = "Choose another output, or delete this folder."

    format: str = "ontoboost-shards"
    version: int = 1
    job: str
    shard_size: int
    inputs: list[str]


class Shard(Strict):
    size: int
    documents: int
    faults: list[str]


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
        return self.path / STATE / "job.json"

    def claim(self, paths: Sequence[Path]) -> None:
        """Refuses a folder that holds anything but this job's work, on some of these files."""
        inputs = [ascii(str(path.resolve()))[1:-1] for path in paths]
        plan = _Plan(job=self.job.fingerprint(), shard_size=self.shard_size, inputs=inputs)
        if self.plan_file.exists():
            earlier = _Plan.parse(read_text(self.plan_file), self.plan_file)
            cause = ""
            if (earlier.job, earlier.shard_size) != (plan.job, plan.shard_size):
                cause = "another model, other options or another release of ontoboost"
            elif lost := sorted(set(earlier.inputs) - set(inputs)):
                cause = f"files that this run lacks ({some(lost)})"
            if cause and any(_OWN.fullmatch(path.name) for path in self.path.iterdir()):
                raise FileError(self.path, f"holds shards made with {cause}. {_Plan.remedy}")
            if cause:
                self._clear(self.path / STATE, set())
        elif self.path.is_file():
            raise FileError(
                self.path, "is a file, and shards need a folder. Choose another output."
            )
        elif other := next((p for p in self.path.glob("[!.]*")), None):
            raise FileError(self.path, f"holds '{other.name}'. Give shards a folder of their own.")
        with atomic_file(self.plan_file) as stream:
            stream.write(plan.to_bytes())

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

        results = tag_chunks(self.job, annotator, chunks(), jobs)
        for group, own in groupby(results, key=lambda result: result[0][0]):
            shards = list(receipts[group.number].shards)
            for number, pieces in groupby(own, key=lambda result: result[0][1]):
                self._record(group, shards, complete=False)
                path, documents, faults = self.shard(group, number), 0, []
                with atomic_file(path) as stream, self.rows.writer(stream) as write:
                    for _, tagged in pieces:
                        write(tagged.output)
                        tally.add(tagged.documents, tagged.faults, tagged.files)
                        documents += tagged.documents
                        faults += tagged.faults
                shards.append(Shard(size=path.stat().st_size, documents=documents, faults=faults))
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
        self._clear(self.path, set(shards))
        self._clear(self.path / STATE, set(map(self._receipt_file, groups)))
        return shards

    def _receipt_file(self, group: Group) -> Path:
        return self.path / STATE / f"{group.number:06}.json"

    def _record(self, group: Group, shards: list[Shard], *, complete: bool) -> None:
        with atomic_file(self._receipt_file(group)) as stream:
            stream.write(Receipt(inputs=group.stamp, shards=shards, complete=complete).to_bytes())

    @staticmethod
    def _clear(folder: Path, kept: set[Path]) -> None:
        for path in folder.iterdir():
            if _OWN.fullmatch(path.name) and path not in kept:
                path.unlink()
