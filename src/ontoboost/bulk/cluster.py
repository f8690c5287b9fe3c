"""Filling a folder of shards on a Ray cluster. A task is one group of files."""

import logging
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ontoboost.bulk.pool import load_in_worker
from ontoboost.bulk.shards import Group, ShardFolder
from ontoboost.bulk.tally import Tally
from ontoboost.errors import FileError, OntoboostError

LOCAL = "local"


def fill_on_ray(
    folder: ShardFolder, groups: Sequence[Group], address: str, jobs: int | None
) -> Iterator[Group]:
    """Yield each group as it is completed. A worker that dies is replaced, and goes on from the
    last whole shard."""
    job = replace(folder.job, loading=folder.job.loading.absolute())
    folder = replace(folder, path=folder.path.absolute(), job=job)
    by_number = {group.number: group for group in groups}
    local = {"HOME": str(Path.home())} if address == LOCAL else {}
    with _connected(address, jobs) as ray:
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        tasks = ray.data.from_items(
            [{"number": n} for n in by_number], override_num_blocks=len(groups)
        )
        most = min(jobs or len(groups), len(groups))
        least = max(min(most, int(ray.cluster_resources().get("CPU", 0))), 1)
        results = tasks.map(
            _Worker,
            fn_constructor_args=(folder, by_number, Path.cwd(), local),
            compute=ray.data.ActorPoolStrategy(
                min_size=1, initial_size=least, max_size=most, max_tasks_in_flight_per_actor=1
            ),
            num_cpus=1,
            max_restarts=-1,
            max_task_retries=5,
        )
        try:
            for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
                for number, error in zip(batch["number"], batch["error"], strict=True):
                    if error:
                        raise OntoboostError(error)
                    yield by_number[int(number)]
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise OntoboostError(
                f"Ray stopped the job: {cause} Every machine needs this release of ontoboost. "
                "Run the command again to go on."
            ) from None


class _Worker:
    def __init__(
        self,
        folder: ShardFolder,
        groups: Mapping[int, Group],
        directory: Path,
        environment: Mapping[str, str],
    ) -> None:
        os.environ.update(environment)
        self._folder, self._groups, self._directory = folder, groups, directory
        self._annotator: Any = None

    def __call__(self, task: Mapping[str, int]) -> dict[str, object]:
        group = self._groups[task["number"]]
        try:
            # Files keep the names that they were given by, and so do the faults in them.
            if not all(path.is_absolute() for path in group.paths):
                os.chdir(self._directory)
            for path in (self._folder.plan_file, *group.paths):
                if not path.is_file():
                    raise FileError(path, "is not there for a worker. Use a folder that all share.")
            self._annotator = self._annotator or load_in_worker(self._folder.job)
            self._folder.fill([group], self._annotator, 1, Tally(0, quiet=True))
        except (OntoboostError, OSError) as error:
            return {"number": group.number, "error": str(error)}
        return {"number": group.number, "error": ""}


@contextmanager
def _connected(address: str, jobs: int | None) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as home:
        with _environment(private_cluster(Path(home)) if address == LOCAL else {}):
            import ray
            import ray.data

            own: dict[str, Any] = {"include_dashboard": False, "num_cpus": jobs}
            try:
                ray.init(
                    address,
                    logging_level=logging.ERROR,
                    log_to_driver=False,
                    **own if address == LOCAL else {},
                )
            except (ConnectionError, RuntimeError, ValueError) as error:
                cause = str(error).partition("\n")[0]
                raise OntoboostError(
                    f"Cannot join the Ray cluster at '{address}': {cause}"
                ) from None
        try:
            yield ray
        finally:
            ray.shutdown()


def private_cluster(home: Path) -> dict[str, str]:
    """The environment in which Ray starts a cluster that keeps to this machine.

    Even with its reports off, Ray asks the clouds' metadata services which one it runs on, unless
    a file in the home folder tells it. And `ray start` reports that its reports are off, unless it
    has no address to send that to.
    """
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return {
        "HOME": str(home),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "nowhere",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this binds it to loopback
    }


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
