"""BioC in XML."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import IO

from lxml import etree

from ontoboost.document import Document
from ontoboost.formats.bioc import Record, bioc_to_document
from ontoboost.formats.records import Pending
from ontoboost.formats.xml_records import raw_text, read_records

_LISTS = ("passage", "sentence", "annotation")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_bioc_xml(stream: IO[bytes], source: object, *, mentions: bool) -> Iterator[Pending]:
    read = partial(_read, mentions=mentions)
    return read_records(stream, source, "document", rb"<id>([^<]{1,99})", read)


def _read(element: etree._Element, *, mentions: bool) -> Document:
    if not mentions:
        etree.strip_elements(element, "annotation")
    return bioc_to_document(element_to_record(element))


def element_to_record(element: etree._Element) -> Record:
    """As BioC's JSON has it."""
    record: Record = {"infons": {}, "locations": [], **{f"{name}s": [] for name in _LISTS}}
    for child in element.iterchildren("*"):
        if child.tag == "infon":
            record["infons"][child.get("key", "")] = raw_text(child)
        elif child.tag == "location":
            record["locations"].append(dict(child.attrib))
        elif child.tag in _LISTS:
            record[f"{child.tag}s"].append(element_to_record(child))
        elif child.tag in ("id", "offset", "text"):
            record[child.tag] = raw_text(child) if child.tag == "text" else raw_text(child).strip()
    return record


def write_bioc_xml(records: Iterable[Record], infons: Mapping[str, object]) -> Iterator[str]:
    """A control character that XML cannot hold becomes a space."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    yield "<collection>\n<source>ontoboost</source>\n<date/>\n<key/>\n"
    for infon in _record_to_element("collection", {"infons": infons}):
        yield etree.tostring(infon, encoding="unicode", pretty_print=True)
    for record in records:
        element = _record_to_element("document", record)
        yield etree.tostring(element, encoding="unicode", pretty_print=True)
    yield "</collection>\n"


def _record_to_element(tag: str, record: Record) -> etree._Element:
    element = etree.Element(tag, {"id": record["id"]} if tag == "annotation" else {})

    def add(name: str, text: object, **keys: str) -> None:
        etree.SubElement(element, name, keys).text = _NOT_XML.sub(" ", str(text))

    if tag == "document":
        add("id", record["id"])
    for key, value in record["infons"].items():
        add("infon", value, key=key)
    for location in record.get("locations", ()):
        etree.SubElement(element, "location", {key: str(n) for key, n in location.items()})
    for name in ("offset", "text"):
        if name in record:
            add(name, record[name])
    for name in _LISTS:
        element.extend(_record_to_element(name, item) for item in record.get(f"{name}s", ()))
    return element
