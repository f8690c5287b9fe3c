"""JATS, the XML of PubMed Central."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from lxml import etree

from ontoboost.document import Document
from ontoboost.formats.records import Pending, join_sections
from ontoboost.formats.xml_records import flowing, name_of, raw_text, read_records

Parts = Iterator[tuple[str, str]]

# The elements that hold other blocks. A name stands for the section that one starts.
_BLOCKS = {
    "abstract": "abstract",
    "trans-abstract": "abstract",
    "kwd-group": "keywords",
    "ack": "acknowledgments",
    "app": "appendix",
    "glossary": "abbreviations",
    "fn-group": "footnotes",
    "ref-list": "references",
    "fig": "figure",
    "table-wrap": "table",
    "supplementary-material": "supplement",
    "body": "body",
    "back": "back",
}
_PLAIN_BLOCKS = (
    "sec p title subtitle caption list list-item def-list def-item boxed-text disp-quote fn ref "
    "kwd table thead tbody tfoot tr table-wrap-foot fig-group table-wrap-group app-group statement "
    "floats-group floats-wrap notes preformat speech verse-group bio"
)
_BLOCKS |= dict.fromkeys(_PLAIN_BLOCKS.split(), "")
_LEFT_OUT = _BLOCKS | {"label": "", "break": ""}
_FLOATS = ("fig", "table-wrap", "supplementary-material")
_IDS = ("pmid", "pmc", "pmcid", "doi")


def read_jats(
    stream: IO[bytes], source: object, name: str, *, references: bool
) -> Iterator[Pending]:
    read = partial(_read, name=name, references=references)
    return read_records(stream, source, "article", rb'pub-id-type="pmid">(\d+)', read)


def _read(article: etree._Element, *, name: str, references: bool) -> Document:
    """An article's id is its PMID, else its PMC id or DOI, else `name`."""
    ids = {e.get("pub-id-type"): e.text for e in article.iterfind("front/*/article-id")}
    kind = next((kind for kind in _IDS if ids.get(kind)), "")
    id = ids[kind].strip() if kind else name
    for listed in () if references else list(article.iter("ref-list")):
        listed.clear(keep_tail=True)
    parts = (part for part in _article(article) if references or part[0] != "references")
    return join_sections(f"PMC{id}" if kind == "pmc" and id.isdigit() else id, parts)


def _article(article: etree._Element) -> Parts:
    for child in article:
        name = name_of(child)
        if name in ("front", "front-stub"):
            meta = child.find("article-meta") if name == "front" else child
            for element in meta.iterfind("*") if meta is not None else ():
                if name_of(element) == "title-group":
                    titles = element.iterchildren("article-title", "subtitle")
                    yield from (("title", flowing(raw_text(title))) for title in titles)
                elif name_of(element) in ("abstract", "kwd-group"):
                    yield from _block(element, "", top=False)
        elif name in ("sub-article", "response"):
            yield from _article(child)
        elif name:
            yield from _block(child, "", top=False)


def _block(element: etree._Element, section: str, *, top: bool) -> Parts:
    """With `top`, a `sec` gives the section its title. A block inside a paragraph follows it."""
    name = name_of(element)
    if name == "sec" and top:
        section = flowing(raw_text(element.find("title"))) or section
    elif name in _FLOATS:
        section = flowing(raw_text(element.find("label"))).rstrip(".:") or _BLOCKS[name]
    section = section if name in _FLOATS else _BLOCKS.get(name) or section
    if name == "tr":  # no mention crosses a tab
        yield section, "\t".join(_spaced(cell) for cell in element.iterchildren("*")).strip()
    elif name == "def-item":  # as a legend defines an abbreviation
        yield section, ", ".join(_spaced(part) for part in element.iterchildren("*")) + "."
    elif name == "ref":
        for field in element.iterfind("*//*"):  # its fields have no space between them
            field.tail = field.tail or " " * (name_of(field) not in ("italic", "sub", "sup"))
        yield section, flowing(raw_text(element))
    else:
        yield section, flowing(raw_text(element, _LEFT_OUT))
        for block in _inner_blocks(element):
            yield from _block(block, section, top=name in ("body", "back"))


def _inner_blocks(element: etree._Element) -> Iterator[etree._Element]:
    for child in element.iterchildren("*"):
        if name_of(child) in _BLOCKS:
            yield child
        elif len(child):
            yield from _inner_blocks(child)


def _spaced(cell: etree._Element) -> str:
    for block in cell.iter("p", "break", "list-item"):
        block.tail = f" {block.tail or ''}"
    return flowing(raw_text(cell))
