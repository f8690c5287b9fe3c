"""Many abstracts and long documents: the gain from jobs, peak memory, and how time grows.

CRAFT is as long as 3,000 abstracts, so more are made up: by a chain of CRAFT's word pairs, with
new symbols put in so that the vocabulary keeps growing. They are written as gzipped PubMed XML,
each in the markup of a real citation. It needs two idle cores.

    python benchmarks/scale.py
"""

import gzip
import random
import re
import shutil
import statistics
import string
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from xml.sax.saxutils import escape

from common import craft, measured, record

import ontoboost
from ontoboost.data.craft import read_craft
from ontoboost.files import hash_files

SMALL, LARGE, IN_A_FILE, PUBMED = 10_000, 100_000, 10_000, 38_000_000
WORDS, NEW_WORDS = 215, 0.01
SHORT = 200_000


def made_up(articles: list[str]) -> Iterator[str]:
    following, chance = defaultdict(list), random.Random(0)
    words = " ".join(articles).split()
    for word, after in pairwise([*words, words[0]]):
        following[word].append(after)
    word = words[0]
    while True:
        text = []
        for _ in range(WORDS):
            word = chance.choice(following[word])
            is_new = chance.random() < NEW_WORDS
            text.append("".join(chance.choices(string.ascii_letters, k=7)) if is_new else word)
        yield " ".join(text)


def write_baseline(texts: Iterator[str], folder: Path) -> float:
    """Return an abstract's mean length."""
    real = (craft().parent / "samples/pubmed-29768149.xml").read_text("utf-8")
    real = re.search(r"(?s)<PubmedArticle>.*</PubmedArticle>", real)[0]
    before, after = re.split(r"(?s)<Abstract>.*</Abstract>", re.sub(r">\s+<", ">\n<", real))
    folder.mkdir()
    size = 0
    for start in range(0, LARGE, IN_A_FILE):
        with gzip.open(folder / f"{start:07}.xml.gz", "wt", 1, "utf-8") as stream:
            stream.write("<PubmedArticleSet>")
            for number, text in enumerate(islice(texts, IN_A_FILE), start + 1):
                abstract = f"<Abstract><AbstractText>{escape(text)}</AbstractText></Abstract>"
                stream.write(before.replace("29768149", str(number)) + abstract + after)
                size += len(text)
            stream.write("</PubmedArticleSet>")
    return size / LARGE


def run(source: Path, jobs: int, output: Path, *options: str) -> dict:
    cost = measured("annotate", source, "--jobs", jobs, *options, "-o", f"{output}/")
    shards = sorted(output.glob("0*"))
    figures = {
        "seconds": cost["minutes"] * 60,
        "peak_mb": cost["peak_gb"] * 1024,
        "output_mb": sum(path.stat().st_size for path in shards) / 1e6,
        "sha256": hash_files(shards)[:16],
    }
    shutil.rmtree(output)
    return figures


def growth(texts: Iterator[str]) -> dict[str, float]:
    """The time for a document ten times as long, as a multiple.

    A turn times one long document and ten short ones, and the figure is the median of five.
    """
    model = ontoboost.load()

    def prose(size: int) -> str:
        return " ".join(islice(texts, size // 1000))[:size]

    kinds = {
        "prose": prose,
        "no_sentence_ends": lambda size: re.sub(r"[^\w ]", " ", prose(size)),
        "one_word": lambda size: "cell " * (size // 5),
        "one_name": lambda size: "nucleus " * (size // 8),
        "no_spaces": lambda size: "ACGT" * (size // 4),
    }

    def seconds(texts: list[str]) -> float:
        began = time.process_time()
        for text in texts:
            model.annotate(text)
        return (time.process_time() - began) / len(texts)

    seconds([prose(20 * SHORT)])  # or the short ones alone would pay for the commonest words
    ratios = {}
    for name, make in kinds.items():
        turns = [
            (seconds([make(10 * SHORT)]), seconds([make(SHORT) for _ in range(10)]))
            for _ in range(5)
        ]
        ratios[name] = statistics.median(long / short for long, short in turns)
    return ratios


def main(folder: Path) -> None:
    corpus = read_craft(craft(), ["GO_CC"])
    texts = made_up([corpus.texts[id] for id, part in corpus.parts.items() if part != "test"])
    figures = {"ten_times_the_length": growth(texts)}
    baseline, output = folder / "baseline", folder / "out"
    figures["abstract_characters"] = write_baseline(texts, baseline)
    first = min(baseline.iterdir())
    runs = {
        f"{SMALL}_on_1": run(first, 1, output),
        f"{LARGE}_on_1": (one := run(baseline, 1, output)),
        f"{SMALL}_on_2": run(first, 2, output),
        f"{LARGE}_on_2": (two := run(baseline, 2, output)),
        f"{SMALL}_as_parquet": run(first, 1, output, "--format", "parquet"),
    }
    figures |= {
        "runs": runs,
        "two_jobs_ratio": one["seconds"] / two["seconds"],
        "same_output": one["sha256"] == two["sha256"],
        "pubmed_core_hours": one["seconds"] / LARGE * PUBMED / 3600,
    }
    record("scale", figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
