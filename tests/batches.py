"""Folders of abstracts, and real processes that tag them."""

import gzip
import json
import random
import subprocess
import sys
import time

_TEXT = (
    "The nucleus and the plasma membrane. Apoptosis, cell division; endoplasmic reticulum (ER) "
    "stress in the ER of β cells was seen with kinase activity during eye development."
)
WORDS = _TEXT.split()


def write_abstracts(folder, files=3, each=40, words=60):
    """JSONL and gzipped PubMed XML by turns. The second file has a damaged citation."""
    folder.mkdir()
    chance = random.Random(0)
    for file in range(files):
        texts = {
            file * each + n: " ".join(chance.choices(WORDS, k=words)) for n in range(1, each + 1)
        }
        if file % 2 == 0:
            lines = (json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items())
            (folder / f"{file:02}.jsonl").write_text("".join(lines))
            continue
        texts |= {each + 5: "A <b>broken one"} if file == 1 else {}
        citations = "".join(
            f"<MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle>Cilia</ArticleTitle>"
            f"<AbstractText>{text}</AbstractText></Article></MedlineCitation>"
            for id, text in texts.items()
        )
        xml = f"<PubmedArticleSet>{citations}</PubmedArticleSet>"
        (folder / f"{file:02}.xml.gz").write_bytes(gzip.compress(xml.encode()))
    return folder


def start(*arguments, **options):
    command = [sys.executable, "-m", "ontoboost", "annotate", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def wait_for(condition, seconds=120):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it did not happen"
        time.sleep(0.005)
    return found


def contents(folder):
    """Every file but the receipts, hidden ones too."""
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file()}
