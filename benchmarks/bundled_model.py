"""Score the bundled model on CRAFT's test articles, and time its index and its training.

It is given CRAFT's own GO, and each branch is scored without the classes that CRAFT leaves unused.

    python benchmarks/bundled_model.py
"""

import os
import tempfile
from pathlib import Path

from common import craft, measured, record
from grounded_common import AnnotationSet

import ontoboost
from ontoboost.models.grounded.model import NEUTRAL
from ontoboost.models.saved import BUNDLED


def main(scratch: Path) -> None:
    os.environ["ONTOBOOST_CACHE"] = str(scratch / "cache")
    example = ("annotate", Path(__file__).parents[1] / "examples/abstract.txt", "-o", scratch / "o")
    files = [*BUNDLED.iterdir(), *NEUTRAL.iterdir()]
    figures = {
        "megabytes": sum(path.stat().st_size for path in files) / 1e6,
        "first_run": measured(*example),
        "index_megabytes": sum(path.stat().st_size for path in scratch.glob("cache/*")) / 1e6,
        "training_go_bp": measured("train", craft(), "--sets", "GO_BP", "-o", scratch / "model"),
    }
    sets = [AnnotationSet(name) for name in ("GO_BP", "GO_CC")]
    corpus, test = sets[0].corpus, sets[0].test
    tagger = ontoboost.load(ontology=corpus.ontology_files["GO_BP"])
    found = sets[0].tag(tagger, test)
    figures |= {own.name: own.branch_scores(found) for own in sets}
    record("bundled-model", figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
