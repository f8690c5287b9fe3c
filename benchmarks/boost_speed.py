"""Time boosting against the tests' plain loop, and 200 tuning trials against an epoch.

It boosts the test dump, and tunes on the dev dump, that `paper_split.py` leaves.

    python benchmarks/boost_speed.py a1
"""

import argparse
import runpy
import statistics
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
from common import measured, ontology_options, paper_dataset, record

from ontoboost import Ontology
from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import read_dump
from ontoboost.boosting.params import Formula, read_params
from ontoboost.boosting.reweighting import Booster
from ontoboost.data.dataset import read_dataset
from ontoboost.models.config import make_config
from ontoboost.models.fitting.trainer import Trainer

boost_plainly = runpy.run_path(Path(__file__).parents[1] / "tests/oracle.py")["boost_plainly"]
EVERY_TOKEN = Formula(alpha=0.5, beta=0.5, k=10, threshold=0)
UNSURE_TOKENS = Formula(alpha=0.5, beta=0.5, k=5, threshold=0.5)


def timed(work: Callable[[], object], repeats: int) -> tuple[float, object]:
    """The median time, and the result."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), result


def compare(dump: Dump, ontology: Ontology, formula: Formula) -> dict[str, float]:
    """Each side starts from the dump in memory, in the form that suits it. Set-up is timed."""
    leading = dump.leading
    names, probs = leading.names(np.arange(len(leading.ids))), leading.probs.tolist()
    tokens = [dict(zip(names[a:b], probs[a:b], strict=True)) for a, b in pairwise(leading.bounds)]
    loop, expected = timed(lambda: boost_plainly(tokens, dump.counts, ontology, formula), 3)
    ours, entries = timed(
        lambda: Booster(leading.tags, dump.counts, ontology).choose(leading, formula), 9
    )
    assert leading.names(entries) == expected
    return {"loop_seconds": loop, "seconds": ours, "ratio": loop / ours}


def main(arch: str, work: Path) -> None:
    folder = paper_dataset(work)
    dataset = read_dataset(folder)
    ontology = dataset.corpus.read_ontology()
    dev = work / f"{arch}-dev.npz"
    dump = read_dump(work / f"{arch}-test.npz")
    formulas = {
        "tuned": read_params(work / f"{arch}-params.json").formula,
        "unsure_tokens": UNSURE_TOKENS,
        "every_token": EVERY_TOKEN,
    }
    figures = {name: compare(dump, ontology, f) for name, f in formulas.items()}

    config = make_config(arch, {"inputs": {"pos": True}})
    trainer = Trainer(config, dataset.sentences["train"], ontology)
    trainer.run_epoch(0)  # TensorFlow traces the step in this one
    epoch, _ = timed(lambda: trainer.run_epoch(1), 1)
    options = (*ontology_options(folder), "--method", "paper", "-o", work / "timed-params.json")
    tune = 60 * measured("tune", dev, *options)["minutes"]
    figures["tune"] = {"seconds": tune, "epoch_seconds": epoch, "epochs": tune / epoch}
    record("boost-speed", {"arch": arch, "tokens": len(dump.leading), **figures})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", choices=["a1", "a2"])
    parser.add_argument("--work", type=Path, default=Path("runs"))
    main(**vars(parser.parse_args()))
