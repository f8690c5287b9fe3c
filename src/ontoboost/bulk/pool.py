"""Tagging chunks on the cores of one machine. The results come in the order of the chunks."""

import logging
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from ontoboost.annotator import Annotator
from ontoboost.bulk.job import Chunk, Job, Tagged, tag_chunk
from ontoboost.errors import OntoboostError

Label = TypeVar("Label")

# With fewer chunks, starting the workers would take longer than they save.
WORTH_WORKERS = 16
_AHEAD = 4

_loaded: list[Annotator] = []


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tag_chunks(
    job: Job, annotator: Annotator, chunks: Iterable[tuple[Label, Chunk]], jobs: int | None
) -> Iterator[tuple[Label, Tagged]]:
    """With no `jobs`, large input gets every core. Few chunks are held at a time."""
    least, workers = 2 if jobs else WORTH_WORKERS, jobs or cores()
    # A pipe cannot be read again by each worker.
    if not all(path.is_file() for path in job.loading.files()):
        workers = 1
    chunks = iter(chunks)
    ahead = deque(islice(chunks, least if workers > 1 else 0))
    is_large = len(ahead) == least
    chunks = chain((ahead.popleft() for _ in range(len(ahead))), chunks)
    if not is_large:
        yield from ((label, tag_chunk(job, annotator, chunk)) for label, chunk in chunks)
        return
    with _workers(workers) as pool:
        waiting: deque[tuple[Label, Any]] = deque()
        for label, chunk in chunks:
            waiting.append((label, pool.submit(_tag, job, chunk)))
            if len(waiting) >= _AHEAD * workers:
                label, result = waiting.popleft()
                yield label, result.result()
        yield from ((label, result.result()) for label, result in waiting)


@contextmanager
def _workers(count: int) -> Iterator[Any]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(count, get_context("spawn"), _begin)
    try:
        yield pool
    except BrokenExecutor:
        raise OntoboostError(
            "A worker was killed, as happens when memory runs out. Run the command again, "
            "perhaps with fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def load_in_worker(job: Job) -> Annotator:
    """On one thread, and without the notices that the parent has given already."""
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    logging.getLogger("ontoboost").setLevel(logging.ERROR)
    return job.loading.load()


def _tag(job: Job, chunk: Chunk) -> Tagged:
    if not _loaded:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
        _loaded.append(load_in_worker(job))
    return tag_chunk(job, _loaded[0], chunk)
