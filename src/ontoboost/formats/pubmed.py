"""PubMed XML: articles and books, from efetch or the baseline files."""

from collections.abc import Iterator
from typing import IO

from lxml import etree

from ontoboost.document import Document
from ontoboost.formats.records import Pending, join_sections
from ontoboost.formats.xml_records import flowing, raw_text, read_records

_TITLES = ("Article/ArticleTitle", "ArticleTitle", "Book/BookTitle", "Article/VernacularTitle")


def read_pubmed(stream: IO[bytes], source: object) -> Iterator[Pending]:
    return read_records(stream, source, "MedlineCitation|BookDocument", rb"<PMID[^>]*>(\d+)", _read)


def _read(citation: etree._Element) -> Document:
    if not (id := raw_text(citation.find("PMID")).strip()):
        raise ValueError("it has no PMID")
    return join_sections(id, _parts(citation))


def _parts(citation: etree._Element) -> Iterator[tuple[str, str]]:
    """A part of a structured abstract is a section, named by its label."""
    titles = (flowing(raw_text(citation.find(path))) for path in _TITLES)
    yield "title", next(filter(None, titles), "")
    for part in citation.iter("AbstractText"):
        yield part.get("Label") or "abstract", flowing(raw_text(part))
