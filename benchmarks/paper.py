"""Run `ontoboost reproduce`, and record its report in docs/reproduction and its numbers.

A run that is not asked for keeps its recorded numbers, so each can be made on its own:

    python benchmarks/paper.py
    python benchmarks/paper.py --only a2
"""

import argparse
import shutil
from pathlib import Path

from common import RESULTS, craft, ontoboost

from ontoboost.reports.paper import FIGURES, write_report
from ontoboost.reports.paper_numbers import Numbers
from ontoboost.reproduction.plans import PLANS

DOCS = Path(__file__).parents[1] / "docs/reproduction"
STAND_IN = (
    "The GO release that CRAFT ships (2016-02-16) could not be obtained. In its place stands the "
    "release of 2013-07-13 plus every term added up to 2022-07-01, so GO figures may be about "
    "0.01 high. CRAFT was annotated by the CRAFT team (Bada et al. 2012; CC BY 3.0)."
)


def read(path: Path) -> Numbers:
    return Numbers.parse(path.read_text(), path)


def main(work: Path, only: list[str]) -> None:
    folder, recorded = work / "reproduction", RESULTS / "paper.json"
    options = ("--only", ",".join(only), "--pipeline", "en_core_web_sm")
    ontoboost("reproduce", craft(), *options, "-o", folder)
    made = read(folder / "paper.json")
    numbers = read(recorded) if recorded.exists() else Numbers(quick=False, sets=made.sets)
    runs = {key: getattr(made, key) for key in (name.replace("-", "_") for name in only)}
    numbers = numbers.model_copy(update=runs | {"notes": [STAND_IN]})
    DOCS.mkdir(exist_ok=True)
    for figure in (figure for name in only for figure in FIGURES.get(name, ())):
        shutil.copyfile(folder / figure, DOCS / figure)
    recorded.write_bytes(numbers.to_bytes())
    write_report(numbers, DOCS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--only", nargs="+", choices=PLANS, default=list(PLANS))
    main(**vars(parser.parse_args()))
