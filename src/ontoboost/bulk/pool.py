"""Tagging chunks on the cores of one machine. The results come in the order of the chunks."""

import logging
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeVar

from ontoboost.annotator import Annotator
from ontoboost.bulk.job import Chunk, Job, Tagged, tag_chunk
from ontoboost.errors import OntoboostError

Label = TypeVar("Label")

# With fewer chunks, starting the workers would take longer than they save.
WORTH_WORKERS = 16
_AHEAD = 4


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tag_chunks(
    job: Job, annotator: Annotator, chunks: Iterable[tuple[Label, Chunk]], jobs: int | None
) -> Iterator[tuple[Label, Tagged]]:
    """With no `jobs`, large input gets every core. Few chunks are held at a time."""
    least, workers = 2 if jobs else WORTH_WORKERS, jobs or cores()
    if not job.loading.is_repeatable:
        workers = 1
    chunks = iter(chunks)
    ahead = deque(islice(chunks, least if workers > 1 else 0))
    is_large = len(ahead) == least
    chunks = chain((ahead.popleft() for _ in range(len(ahead))), chunks)
    if not is_large:
        yield from ((label, tag_chunk(job, annotator, chunk)) for label, chunk in chunks)
        return
    with _workers(job, workers) as submit:
        waiting: deque[tuple[Label, Any]] = deque()
        for label, chunk in chunks:
            waiting.append((label, submit(chunk)))
            if len(waiting) >= _AHEAD * workers:
                label, result = waiting.popleft()
                yield label, result.result()
        yield from ((label, result.result()) for label, result in waiting)


@contextmanager
def _workers(job: Job, count: int) -> Iterator[Callable[[Chunk], Any]]:
    """Yield a function from a chunk to its future result.

    Each worker has a pipe of its own, which ends when it dies. `ProcessPoolExecutor` shares one,
    and waits for ever for the rest of a result whose sender was killed.
    """
    from concurrent.futures import ThreadPoolExecutor
    from multiprocessing import get_context
    from queue import SimpleQueue

    context, processes, callers = get_context("spawn"), [], ThreadPoolExecutor(count)
    idle: SimpleQueue[Any] = SimpleQueue()

    def call(chunk: Chunk) -> Tagged:
        pipe = idle.get()
        try:
            pipe.send(chunk)
            result: Tagged | Exception = pipe.recv()
        except (EOFError, OSError):
            raise OntoboostError(
                "A worker was killed, as happens when memory runs out. Run the command again, "
                "perhaps with fewer --jobs."
            ) from None
        finally:
            idle.put(pipe)
        if isinstance(result, Exception):
            raise result
        return result

    try:
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # the workers inherit this
        try:
            for _ in range(count):
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(job, theirs))
                with theirs:
                    process.start()
                processes.append(process)
                idle.put(ours)
        finally:
            signal.signal(signal.SIGINT, handler)
        yield lambda chunk: callers.submit(call, chunk)
    finally:
        for process in processes:
            process.kill()
            process.join()
        callers.shutdown(cancel_futures=True)


def _serve(job: Job, pipe: Any) -> None:
    """A worker ends with its parent's end of the pipe."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    annotator = None
    with suppress(EOFError, OSError):
        while True:
            chunk = pipe.recv()
            try:
                annotator = annotator or load_in_worker(job)
                result: Tagged | Exception = tag_chunk(job, annotator, chunk)
            except Exception as error:  # the parent raises it
                result = error
            pipe.send(result)


def load_in_worker(job: Job) -> Annotator:
    """On one thread, and without the notices that the parent has given already."""
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    logging.getLogger("ontoboost").setLevel(logging.ERROR)
    return job.loading.load()
