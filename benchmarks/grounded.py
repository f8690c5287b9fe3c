"""The grounded tagger's accuracy on CRAFT, by the shared task's metric.

It reports three things, which `--only` chooses among:

    test        trained on the 67 train and dev articles, scored on the 30 test articles
    untrained   the neutral scorer, fitted with no annotation of the ontology that it tags
    ablation    cross-validation over the 67, with every source of candidates and without each

Choose designs by `--only ablation --without none`, and by the untrained figures for the 67.

    python benchmarks/grounded.py
"""

import argparse
import json
import os
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

from common import RESULTS, record
from grounded_common import SETS, AnnotationSet

from ontoboost.models.fitting.heads import neutral_examples
from ontoboost.models.fitting.scorers import fit_neutral
from ontoboost.models.grounded.config import GroundedConfig, Sources

FOLDS = 4
ONTOLOGIES = (("GO_BP", "GO_CC", "GO_MF"), ("CL",), ("SO",), ("MOP",))
# F1 on the test articles, as tabulated by Boguslav et al. (2021).
PUBLISHED = {
    "Furrer et al. 2019": dict(zip(SETS, (0.804, 0.765, 0.984, 0.666, 0.903, 0.871), strict=True)),
    "Boguslav et al. 2021": dict(
        zip(SETS, (0.751, 0.776, 0.978, 0.699, 0.905, 0.874), strict=True)
    ),
}
annotation_set = cache(AnnotationSet)


def on_test(name: str) -> dict:
    own = annotation_set(name)
    found = own.tag(own.trained(own.training, GroundedConfig()), own.test)
    return own.scores(found, dict.fromkeys(own.test, own.concepts_in(own.training)))


def untrained(names: tuple[str, ...]) -> dict:
    others = [annotation_set(name) for name in SETS if name not in names]
    scorer = fit_neutral([neutral_examples(s.syllabus(s.training)) for s in others])
    figures = {}
    for own in map(annotation_set, names):
        tagger = own.untrained(scorer)
        figures[own.name] = own.scores(own.tag(tagger, own.test))
        figures[own.name]["f1_on_training"] = own.scores(own.tag(tagger, own.training))["f1"]
    return figures


def cross_validated(name: str, without: str) -> dict:
    own = annotation_set(name)
    sources = Sources() if without == "none" else Sources(**{without: False})
    return own.scores(*own.cross_validate(GroundedConfig(candidates=sources), FOLDS))


def print_table(figures: dict) -> None:
    def row(title: str, cells: dict) -> None:
        print(f"{title:<36}" + "".join(f"{cells.get(name, ''):<21}" for name in SETS).rstrip())

    def rows(title: str, by_set: dict, *keys: str) -> None:
        spans = {
            name: "{:.3f} ({:.3f}-{:.3f})".format(s["f1"], *s["interval"])
            for name, s in by_set.items()
        }
        row(title, spans)
        for key in keys:
            row(f"  {key.replace('_', ' ')}", {name: f"{s[key]:.3f}" for name, s in by_set.items()})

    details = ("precision", "recall", "unseen_recall", "calibration_error")
    row("F1 (95% interval)", {name: name for name in SETS})
    if "test" in figures:
        rows("Test articles", figures["test"], *details)
        for system, scores in PUBLISHED.items():
            row(system, {name: f"{score:.3f}" for name, score in scores.items()})
    if "untrained" in figures:
        rows(
            "Test articles, untrained",
            figures["untrained"],
            "precision",
            "recall",
            "f1_on_training",
        )
    for without, by_set in figures.get("ablation", {}).items():
        if without == "none":
            rows("Cross-validation", by_set, *details)
        else:
            rows(f"  without {without}", by_set)


def main(only: list[str], without: list[str]) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # each new process has one core
    figures = {}
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), mp_context=get_context("spawn")) as pool:
        if "test" in only:
            figures["test"] = dict(zip(SETS, pool.map(on_test, SETS), strict=True))
        if "untrained" in only:
            parts = pool.map(untrained, ONTOLOGIES)
            figures["untrained"] = {name: part[name] for part in parts for name in part}
        if "ablation" in only:
            jobs = {
                w: {name: pool.submit(cross_validated, name, w) for name in SETS} for w in without
            }
            figures["ablation"] = {
                w: {n: job.result() for n, job in j.items()} for w, j in jobs.items()
            }
    for section, found in figures.items():
        if section == "ablation":  # a row that was not run keeps its figures
            found = json.loads((RESULTS / "grounded-ablation.json").read_text()) | found
        record(f"grounded-{section}", found, show=False)
    print_table(figures)


if __name__ == "__main__":
    sections, sources = ["test", "untrained", "ablation"], ["none", *Sources.model_fields]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument("--without", nargs="+", choices=sources, default=sources)
    main(**vars(parser.parse_args()))
