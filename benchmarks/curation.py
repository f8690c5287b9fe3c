"""The cost of reading each format beside tagging, and the review page on a long article.

It also takes the README's screenshot. The page needs `chromium` on PATH.

    python benchmarks/curation.py
"""

import gzip
import shutil
import tempfile
import time
from pathlib import Path

from common import craft, record
from playwright.sync_api import sync_playwright

import ontoboost
from ontoboost.annotator import Annotator
from ontoboost.data.inputs import Reading, read_documents
from ontoboost.document import Document
from ontoboost.outputs import write_documents
from ontoboost.rows import write_row

ROOT = Path(__file__).parents[1]
FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def read(paths: list[Path]) -> tuple[list[Document], float]:
    began = time.process_time()
    documents = [document for path in paths for document in read_documents(path, Reading())]
    return documents, time.process_time() - began


def reading(annotator: Annotator, folder: Path) -> tuple[dict, list[Document]]:
    """For each format, the time to read it over the time to tag its text."""

    def tagged(documents: list[Document]) -> tuple[list[Document], float]:
        began = time.process_time()
        return list(map(annotator.tag, documents)), time.process_time() - began

    files = sorted((craft() / "articles/nxml").iterdir())[:12]
    medline = craft().parent / "samples/medline-sample.xml.gz"
    tagged(read([medline, files.pop()])[0][-2:])  # imports, and the first words' stems
    articles, seconds = read(files)
    found, tagging = tagged(articles)
    ratios = {"jats": seconds / tagging}
    citations, seconds = read([medline])
    ratios["pubmed"] = seconds / tagged(citations)[1]
    paths = {
        format: folder / f"a.{format}" for format in ("bioc", "bioc-json", "pubtator", "jsonl")
    }
    for format, path in paths.items():
        write_documents(found, format, path, lambda: annotator.ontology)
    rows = (write_row((article.id, article.text), ",") for article in articles)
    paths["csv.gz"] = folder / "a.csv.gz"
    paths["csv.gz"].write_bytes(gzip.compress(("id,text\n" + "".join(rows)).encode()))
    for format, path in paths.items():
        documents, seconds = read([path])
        assert [len(d.text) for d in documents] == [len(article.text) for article in articles]
        ratios[format] = seconds / tagging
    return ratios, found


def page(annotator: Annotator, articles: list[Document], folder: Path) -> dict:
    text = "\n\n".join(article.text for article in articles)
    long = annotator.tag(
        Document("long", text[: len(text) * 1100 // sum(len(a.mentions) for a in articles)])
    )
    example = annotator.tag(Document("abstract", (ROOT / "examples/abstract.txt").read_text()))
    for name, document in (("long", long), ("example", example)):
        write_documents([document], "html", folder / f"{name}.html", lambda: annotator.ontology)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1200, "height": 620})
        tab.goto((folder / "example.html").as_uri())
        for key in "jaajaa":
            tab.keyboard.press(key)
        tab.screenshot(path=ROOT / "docs/review.png")
        tab = browser.new_page(viewport={"width": 1200, "height": 800})
        tab.goto((folder / "long.html").as_uri())
        opening = tab.evaluate(f"{FRAME}.then(() => performance.now())")
        began = time.perf_counter()
        for key in "j" + "ar" * 25:
            tab.keyboard.press(key)
            tab.evaluate(FRAME)
        a_key = (time.perf_counter() - began) / 51 * 1000
    return {
        "mentions": len(long.mentions),
        "characters": len(long.text),
        "open_ms": opening,
        "key_ms": a_key,
    }


if __name__ == "__main__":
    annotator = ontoboost.load()
    with tempfile.TemporaryDirectory() as name:
        ratios, articles = reading(annotator, Path(name))
        record("curation", {"reading": ratios, "page": page(annotator, articles, Path(name))})
