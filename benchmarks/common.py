"""What the benchmarks share: the data's place, measured commands, and the result files."""

import json
import os
import platform
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

SETS = "GO_BP,GO_CC,GO_MF"
RESULTS = Path(__file__).parent / "results"
_WATCH = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as result:
    print(time.perf_counter() - began, usage.ru_maxrss, file=result)
sys.exit(status != 0)
"""


def craft() -> Path:
    if not os.environ.get("ONTOBOOST_DATA"):
        sys.exit("Set ONTOBOOST_DATA to a folder that holds CRAFT as 'craft'.")
    return Path(os.environ["ONTOBOOST_DATA"]) / "craft"


def ontoboost(*arguments: object) -> str:
    """Run a command as a user would, and return its standard output."""
    command = [sys.executable, "-m", "ontoboost", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measured(*arguments: object) -> dict[str, float]:
    return cost_of(sys.executable, "-m", "ontoboost", *arguments)


def cost_of(*command: object, quiet: bool = False) -> dict[str, float]:
    """A command's wall-clock time, and the peak resident memory of its largest process (on Linux).

    A small process starts it, since a child's peak begins at its parent's size.
    """
    with tempfile.NamedTemporaryFile() as result:
        watched = [sys.executable, "-S", "-c", _WATCH, result.name, *map(str, command)]
        subprocess.run(watched, check=True, stdout=subprocess.DEVNULL if quiet else None)
        seconds, kilobytes = map(float, result.read().split())
    return {"minutes": seconds / 60, "peak_gb": kilobytes / 2**20}


def paper_dataset(work: Path) -> Path:
    dataset = work / "paper"
    if not dataset.exists():
        options = ("--split", "paper", "--pipeline", "en_core_web_sm")
        print(ontoboost("prepare", craft(), "--sets", SETS, *options, "-o", dataset))
    return dataset


def ontology_options(dataset: Path) -> list[str]:
    return [f"--ontology={path}" for path in sorted((dataset / "ontologies").iterdir())]


def record(name: str, figures: dict[str, object], *, show: bool = True) -> None:
    """Print the figures, and save them with a description of the machine."""
    cpus = Path("/proc/cpuinfo").read_text().splitlines()
    machine = {
        "cpu": next((line.split(": ")[1] for line in cpus if "model name" in line), "unknown"),
        "cores": len(os.sched_getaffinity(0)),
        "python": platform.python_version(),
        **{package: version(package) for package in ("keras", "lightgbm", "onnxruntime", "numpy")},
    }
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 4))
    text = json.dumps({**rounded, "machine": machine}, indent=1)
    (RESULTS / f"{name}.json").write_text(text + "\n")
    if show:
        print(text)
