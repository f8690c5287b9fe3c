"""Time the generator, and compare four recognisers on the default suite for GO.

The comparison needs the peers (see peers.py), and the A2 that `paper.py --only a2` leaves.

    python benchmarks/suites.py
"""

import argparse
import gc
import logging
import random
import tempfile
import time
from pathlib import Path

import peers
from common import craft, measured, record

import ontoboost
from ontoboost.reports.suite import write_page

# Not the seeds by which the tagger was mended, which were 0 to 2.
SEED = 2026
TABLE_TERMS = 1_200_000
PAGE = Path(__file__).parents[1] / "docs/suite-comparison.html"


def generation(go: Path) -> dict:
    """Processor time, the least of three turns."""
    turns = []
    for _ in range(3):
        gc.collect()
        began = time.process_time()
        ontoboost.read_obo(go)
        read = time.process_time()
        ontoboost.generate_suite(go)
        turns.append((read - began, time.process_time() - read))
    reading, whole = map(min, zip(*turns, strict=True))
    labels, chance = [term.label for term in ontoboost.read_obo(go).values()], random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "terms.tsv"
        with table.open("w") as stream:
            for row in range(TABLE_TERMS):
                print(f"T:{row // 3}\tx{row} {chance.choice(labels)}", file=stream)
        cost = measured("suite", "generate", table, "-o", Path(folder) / "suite.jsonl")
    return {"reading_seconds": reading, "ratio": whole / reading, "table": cost}


def comparison(go: Path, a2: Path) -> dict:
    ontology = ontoboost.read_obo(go)
    with tempfile.TemporaryDirectory() as folder:
        terms = peers.write_terms(ontology, Path(folder) / "terms.tsv")
        systems = {
            "Grounded": ontoboost.load().annotate,
            "A2": ontoboost.load(a2, ontology).annotate,
            "OGER": peers.oger(terms),
            "Gilda": peers.gilda(terms),
        }
    results = ontoboost.run_suite(ontoboost.generate_suite(ontology, seed=SEED), systems, ontology)
    write_page(results, f"GO 2022-07-01, seed {SEED}", PAGE)
    return {
        name: {
            title: tally.model_dump(exclude={"intervals"}, exclude_none=True)
            for title, tally in (scores.kinds | scores.categories).items()
        }
        for name, scores in results.systems.items()
    }


def main(work: Path, only: list[str]) -> None:
    logging.disable(logging.WARNING)
    go = craft().parent / "go/go-2022-07-01.obo.gz"
    if "generation" in only:
        record("suite-generation", generation(go))
    if "comparison" in only:
        record("suite-comparison", comparison(go, work / "reproduction/a2/model"), show=False)


if __name__ == "__main__":
    parts = ["generation", "comparison"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    main(**vars(parser.parse_args()))
