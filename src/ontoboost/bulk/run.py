"""From files to their annotations: straight to the output, or by way of shards."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ontoboost.annotator import Annotator
from ontoboost.bulk.job import Job, read_chunks
from ontoboost.bulk.pool import tag_chunks
from ontoboost.bulk.shards import SHARD_SIZE, Group, ShardFolder, group_files
from ontoboost.bulk.tally import Tally
from ontoboost.errors import OntoboostError, require
from ontoboost.files import MB, atomic_file
from ontoboost.outputs import JOINABLE, opened_output, write_documents

# From this much input on, a run into one file keeps shards beside it, from which it can go on.
RESUMABLE_BYTES = 4 * MB

log = logging.getLogger(__name__)


def annotate_files(
    job: Job,
    paths: Sequence[Path],
    output: Path | None,
    *,
    sharded: bool = False,
    jobs: int | None = None,
    ray: str | None = None,
    shard_size: int = SHARD_SIZE,
    explain: bool = False,
    progress: bool = True,
) -> Tally:
    """With `sharded`, `output` is a folder. The output is the same for any `jobs`, and on `ray`."""
    rows, tally = job.rows, Tally(len(paths))
    is_file = output is not None and (output.is_file() or not output.exists())
    can_resume = is_file and all(map(Path.is_file, paths)) and job.loading.is_repeatable
    if ray:
        require("ray", "--ray", "ray")
    if (ray or sharded) and not (rows and output):
        formats = ", ".join(JOINABLE)
        raise OntoboostError(f"Shards and --ray need -o, and one of the formats {formats}.")
    annotator = job.loading.load()
    with tally.shown(wanted=progress):
        if rows and output and (sharded or ray or (can_resume and _size(paths) >= RESUMABLE_BYTES)):
            folder = ShardFolder(output if sharded else _scratch_of(output), job, rows, shard_size)
            groups = group_files(paths, shard_size)
            with folder.claimed(paths, is_scratch=not sharded):
                shards = _fill(folder, groups, annotator, jobs, ray, tally)
                if not sharded:
                    _join(shards, rows.header, output)
                    shutil.rmtree(folder.path, ignore_errors=True)
        elif rows:
            with opened_output(output) as stream, rows.writer(stream) as write:
                for piece in _outputs(job, paths, annotator, jobs, tally):
                    write(piece)
        else:
            found = (d for piece in _outputs(job, paths, annotator, jobs, tally) for d in piece)
            options = {"summarised": job.summarised, "explain": explain}
            write_documents(found, job.format, output, lambda: annotator.ontology, **options)
    return tally


def _scratch_of(output: Path) -> Path:
    return output.resolve().with_name(f".{output.name[:200]}.shards")


def _size(paths: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _outputs(
    job: Job, paths: Sequence[Path], annotator: Annotator, jobs: int | None, tally: Tally
) -> Iterator[Any]:
    for _, tagged in tag_chunks(job, annotator, read_chunks(paths, job.reading), jobs):
        tally.add(tagged.documents, tagged.faults, tagged.files)
        yield tagged.output
    tally.check()


def _fill(
    folder: ShardFolder,
    groups: Sequence[Group],
    annotator: Annotator,
    jobs: int | None,
    ray: str | None,
    tally: Tally,
) -> list[Path]:
    folder.reopen(groups)
    counted: dict[int, int] = {}

    def count(group: Group) -> bool:
        receipt = folder.receipt(group)
        for shard in receipt.shards[counted.get(group.number, 0) :]:
            tally.add(shard.documents, shard.faults)
        tally.add(0, (), len(group.paths) * receipt.complete)
        counted[group.number] = len(receipt.shards)
        return receipt.complete

    waiting = [group for group in groups if not count(group)]
    if tally.documents:
        tally.resumed = tally.documents
        log.info("%s already holds %s documents.", folder.path, f"{tally.documents:,}")
    if ray and waiting:
        from ontoboost.bulk.cluster import fill_on_ray

        for group in fill_on_ray(folder, waiting, ray, jobs):
            count(group)
    else:
        folder.fill(waiting, annotator, jobs, tally)
    if tally.faults and not tally.documents:
        folder.discard()
    tally.check()
    return folder.finish(groups)


def _join(shards: Sequence[Path], header: bytes, output: Path) -> None:
    """The whole is made among the shards, so that a kill leaves nothing anywhere else."""
    with atomic_file(output, shards[0].parent) as stream:
        stream.write(header)
        for path in shards:
            with path.open("rb") as shard:
                shard.seek(len(header))
                shutil.copyfileobj(shard, stream, MB)
