"""Peak memory of boosting a dense dump of 10 GB, in one padded file.

It repeats the dev probabilities that `other_tagger.py` leaves, and uses its parameters.

    python benchmarks/dense_memory.py
"""

import argparse
import json
import math
import tempfile
from pathlib import Path

import numpy as np
from common import measured, ontology_options, paper_dataset, record

from ontoboost.data.token_files import read_token_file

WIDTH = 40


def write_dump(source: Path, sentences: list, folder: Path, gigabytes: float) -> int:
    """A sentence longer than the width takes several rows. Return the number of tokens."""
    rows, first = [], 0
    for sentence in sentences:
        for start in range(0, len(sentence), WIDTH):
            rows.append((sentence.document, sentence.words[start : start + WIDTH], first + start))
        first += len(sentence)
    with source.open("rb") as probs:
        np.lib.format.read_magic(probs)
        (_, tags), _, _ = np.lib.format.read_array_header_1_0(probs)
        count, offset = math.ceil(gigabytes * 1e9 / (4 * WIDTH * tags)), probs.tell()
        header = {"descr": "<f4", "fortran_order": False, "shape": (count, WIDTH, tags)}
        with (folder / "dump.npy").open("wb") as dump, (folder / "words.jsonl").open("w") as lines:
            np.lib.format.write_array_header_1_0(dump, header)
            for row in range(count):
                document, words, first = rows[row % len(rows)]
                probs.seek(offset + 4 * tags * first)
                dump.write(probs.read(4 * tags * len(words)).ljust(4 * tags * WIDTH, b"\0"))
                print(
                    json.dumps({"doc": f"{document}-{row // len(rows)}", "tokens": words}),
                    file=lines,
                )
    return sum(len(rows[row % len(rows)][1]) for row in range(count))


def main(work: Path, gigabytes: float) -> None:
    dataset, other = paper_dataset(work), work / "other"
    with tempfile.TemporaryDirectory(dir=work) as name:
        folder = Path(name)
        sentences = list(read_token_file(dataset / "dev.iob"))
        tokens = write_dump(other / "dev.npy", sentences, folder, gigabytes)
        figures = {"dump_gb": (folder / "dump.npy").stat().st_size / 1e9, "tokens": tokens}
        options = (*ontology_options(dataset), "--tags", other / "tags.txt")
        options += ("--tokens", folder / "words.jsonl", "--audit", folder / "audit.tsv")
        for method in ("evidence", "paper"):
            params = ("--params", other / f"{method}.json", "-o", folder / "out.npy")
            figures[method] = measured("boost", folder / "dump.npy", *options, *params)
    record("dense-memory", figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--gigabytes", type=float, default=10)
    main(**vars(parser.parse_args()))
