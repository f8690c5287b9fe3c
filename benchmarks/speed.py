"""Accuracy against speed: the bundled model, boosted A2, OGER and Gilda on one core, in turn.

All tag CRAFT's 30 test articles with CRAFT's GO. The peers must be installed (see peers.py), and
A2 is trained on the official split unless the work folder has it.

    python benchmarks/speed.py
"""

import argparse
import json
import os
import re
import statistics
import sys
import tempfile
from itertools import product
from pathlib import Path

import peers
from common import SETS, cost_of, craft, ontoboost, ontology_options, record
from grounded_common import AnnotationSet

from ontoboost import Mention, read_ontology

HERE = Path(__file__).parent
PLOT = HERE.parent / "docs/speed.png"
ABSTRACT, SLOW_ROUNDS = 1400, 2
OURS, A2, KERAS = "ontoboost", "Boosted A2", ("Keras, padded", "Keras, our batches")


def boosted_a2(work: Path) -> dict:
    dataset, model, dump, params = (
        work / f"official-{name}" for name in ("split", "a2", "a2-dev.npz", "a2-params.json")
    )
    if not dataset.exists():
        ontoboost("prepare", craft(), "--sets", SETS, "--pipeline", "builtin", "-o", dataset)
    if not model.exists():
        ontoboost("train", dataset, "--arch", "a2", "-o", model)
    if not params.exists():
        ontoboost("predict", model, dataset, "--part", "dev", "-o", dump)
        ontoboost("tune", dump, *ontology_options(dataset), "--train", dataset, "-o", params)
    ontology = sorted((dataset / "ontologies").iterdir())
    return {"model": model, "params": params, "ontology": ontology}


def abstracts_of(text: str) -> list[str]:
    """Whole sentences, to about the length of an abstract."""
    return re.findall(rf"(?s).{{{ABSTRACT - 100}}}.*?\.\s|.+", text)


def turn(task: dict, folder: Path) -> dict:
    given, result = folder / "task.json", folder / "result.json"
    given.write_text(json.dumps(task, default=str))
    cost = cost_of(sys.executable, HERE / "speed_turn.py", given, result)
    found = json.loads(result.read_text())
    speed = sum(map(len, task["texts"])) / found["seconds"]
    return {"speed": speed, "peak_mb": cost["peak_gb"] * 1024, "mentions": found["mentions"]}


def start_up(task: dict, text: Path) -> float:
    """Seconds from the start of a process to its result for one abstract."""
    command = [HERE / "peers.py", task.get("peer"), task.get("terms"), text]
    if "peer" not in task:
        given = [f"--{name}={task[name]}" for name in ("model", "params") if name in task]
        files = (f"--ontology={path}" for path in task["ontology"])
        command = ["-m", "ontoboost", "annotate", text, *given, *files]
    return cost_of(sys.executable, *command, quiet=True)["minutes"] * 60


def accuracy(sets: list[AnnotationSet], listed: list) -> dict:
    found = {
        document: [Mention(id, tuple(map(tuple, spans)), score=1) for id, spans in own]
        for document, own in zip(sets[0].test, listed, strict=True)
    }
    return {own.name: own.branch_scores(found)["f1"] for own in sets}


def plot(systems: dict) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, own in systems.items():
        if "f1" in own:
            speed, scores = own["articles"] / 1e6, list(own["f1"].values())
            axes.plot([speed] * 2, scores, color="0.75", zorder=1)
            axes.annotate(
                name, (speed, max(scores)), (0, 8), textcoords="offset points", ha="center"
            )
    for branch, marker in (("GO_BP", "o"), ("GO_CC", "s")):
        points = [(s["articles"] / 1e6, s["f1"][branch]) for s in systems.values() if "f1" in s]
        axes.scatter(*zip(*points, strict=True), marker=marker, label=branch)
    axes.set(xscale="log", ylim=(0, 1), xlim=(0.05, 4), ylabel="F1 on CRAFT's test articles")
    axes.set_xticks([0.1, 0.3, 1, 3], ["0.1", "0.3", "1", "3"])
    axes.set_xlabel("Million characters a second, on one core")
    axes.legend(loc="lower right", frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT, dpi=120)


def main(work: Path, rounds: int, folder: Path) -> None:
    a2 = boosted_a2(work.absolute())
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", ONTOBOOST_CACHE=str(folder / "cache"))
    sets = [AnnotationSet(name) for name in ("GO_BP", "GO_CC")]
    corpus = sets[0].corpus
    ontology = corpus.ontology_files["GO_BP"]
    terms = peers.write_terms(read_ontology(*ontology), folder / "terms.tsv")
    articles = [corpus.texts[id] for id in sets[0].test]
    texts = {
        "articles": articles,
        "abstracts": [a for text in articles for a in abstracts_of(text)],
    }
    (folder / "one.txt").write_text(first := abstracts_of(corpus.texts[sets[0].training[0]])[0])
    tasks = {
        OURS: {"ontology": ontology},
        "OGER": {"peer": "oger", "terms": terms},
        "Gilda": {"peer": "gilda", "terms": terms},
        A2: a2,
    }
    for task in tasks.values():  # each builds its index
        start_up(task, folder / "one.txt")
    turns: dict[str, dict[str, list]] = {name: {} for name in (*tasks, *KERAS)}

    def take(name: str, kind: str, task: dict, given: str) -> None:
        task = {"first": first, "texts": texts[given], "together": kind.endswith("together")} | task
        turns[name].setdefault(kind, []).append(turn(task, folder))

    for number in range(rounds):
        for kind in texts:
            take(OURS, kind, tasks[OURS], kind)
            take("OGER", kind, tasks["OGER"], kind)
            take(OURS, f"{kind}_together", tasks[OURS], kind)
        for name, task in tasks.items():
            if number < SLOW_ROUNDS or name in (OURS, "OGER"):
                turns[name].setdefault("start", []).append(start_up(task, folder / "one.txt"))
    for _, name, kind in product(range(SLOW_ROUNDS), ("Gilda", A2), texts):
        take(name, kind, tasks[name], kind)
    for name, padded in zip(KERAS, (True, False), strict=True):
        take(
            name,
            "articles",
            a2 | {"padded": padded, "first": corpus.texts[sets[0].training[0]]},
            "articles",
        )

    systems = {}
    for name, own in turns.items():
        starts = own.pop("start", None)
        systems[name] = {kind: statistics.median(t["speed"] for t in own[kind]) for kind in own}
        systems[name]["peak_mb"] = max(t["peak_mb"] for t in own["articles"])
        if starts:
            systems[name]["start_seconds"] = statistics.median(starts)
            systems[name]["f1"] = accuracy(sets, own["articles"][0]["mentions"])
    ratios: dict[str, object] = {}
    for kind, manner in product(texts, ("", "_together")):
        pairs = zip(turns[OURS][kind + manner], turns["OGER"][kind], strict=True)
        each = sorted(ours["speed"] / theirs["speed"] for ours, theirs in pairs)
        ratios[kind + manner] = {"median": statistics.median(each), "range": [each[0], each[-1]]}
    ratios |= {
        f"{A2} to {name}": systems[A2]["articles"] / systems[name]["articles"] for name in KERAS
    }
    record("speed", {"characters": sum(map(len, articles)), "systems": systems, "ratios": ratios})
    plot(systems)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--rounds", type=int, default=9)
    with tempfile.TemporaryDirectory() as scratch:
        main(**vars(parser.parse_args()), folder=Path(scratch))
