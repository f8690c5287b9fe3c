"""Train one architecture on the paper's split and score the test part, boosted too for A1 and A2.

python benchmarks/paper_split.py a1
"""

import argparse
import json
import sys
from pathlib import Path

from common import measured, ontoboost, ontology_options, paper_dataset, record

from ontoboost.boosting.params import read_params
from ontoboost.models.history import best_epoch
from ontoboost.models.saved import read_model


def main(arch: str, work: Path) -> None:
    dataset, model = paper_dataset(work), work / arch
    if Path(f"{model}.checkpoint").exists():
        sys.exit(f"Delete {model}.checkpoint: a resumed run would understate the time.")
    cost = measured("train", dataset, "--arch", arch, "-o", model)
    dev, test, params, boosted = (
        work / f"{arch}-{name}" for name in ("dev.npz", "test.npz", "params.json", "boosted.npz")
    )
    ontologies = ontology_options(dataset)
    ontoboost("predict", model, dataset, "--part", "test", "-o", test)

    def scores(dump: Path) -> dict[str, float]:
        return json.loads(ontoboost("evaluate", dump, *ontologies, "--json"))["all"][
            "tokens_overall"
        ]

    if arch == "grounded":
        record("paper-split-grounded", {"test": scores(test)})
        return
    ontoboost("predict", model, dataset, "--part", "dev", "-o", dev)
    ontoboost("tune", dev, *ontologies, "--method", "paper", "-o", params)
    ontoboost("boost", test, *ontologies, "--params", params, "-o", boosted)
    saved = read_model(model)
    history = saved.recipe.history
    figures = {
        "dev": scores(dev),
        "test": scores(test),
        "test_boosted": scores(boosted),
        "formula": read_params(params).formula.model_dump(),
        "training": {**cost, "epochs": len(history), "best_epoch": best_epoch(history)},
        "tags": len(saved.lexicon.counts),
        "test_dump_mb": test.stat().st_size / 1e6,
    }
    record(f"paper-split-{arch}", figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", choices=["a1", "a2", "grounded"])
    parser.add_argument("--work", type=Path, default=Path("runs"))
    main(**vars(parser.parse_args()))
