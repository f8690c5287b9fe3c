"""A suite as JSONL, as BioC XML, and in the paper's text form."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from lxml import etree

from ontoboost.document import Document, Mention
from ontoboost.errors import FileError, validating
from ontoboost.files import MAX_TEXT_BYTES, MB, atomic_file, read_lines, reading
from ontoboost.formats.bioc import Record, document_to_bioc
from ontoboost.formats.bioc_xml import write_bioc_xml
from ontoboost.formats.manifest import Manifest
from ontoboost.suites.case import Kind
from ontoboost.suites.definition import CASES
from ontoboost.suites.suite import Entry, Suite

Format = Literal["jsonl", "bioc", "text"]

_NEGATIVE = "Not-"
_INFONS = ("category", "kind", "context", "label", "name")


class _Stamp(Manifest):
    remedy = "Give a file that 'ontoboost suite generate' wrote."

    format: str = "ontoboost-suite"
    version: int = 1


def write_suite(suite: Suite, path: Path, format: Format | None = None) -> None:
    """With no `format`, the name's ending chooses."""
    by_ending: dict[str, Format] = {".txt": "text", ".xml": "bioc", ".bioc": "bioc"}
    format = format or by_ending.get(path.suffix.lower(), "jsonl")
    write = {"jsonl": _to_jsonl, "bioc": _to_bioc, "text": _to_text}[format]
    with atomic_file(path) as stream:
        try:
            stream.writelines(piece.encode() for piece in write(suite))
        except ValueError as error:
            raise FileError(path, f"this format cannot hold a term ({error}).") from None


def read_suite(path: Path) -> list[Entry]:
    _, first = next(read_lines(path), (0, ""))
    read = {"{": _from_jsonl, "<": _from_bioc}.get(first[:1], _from_text)
    suite = list(read(path))
    if not suite:
        raise FileError(path, f"has no test entries. {_Stamp.remedy}")
    if (commonest := Counter(entry.id for entry in suite).most_common(1)[0])[1] > 1:
        raise FileError(path, f"has two entries with the id '{commonest[0]}'.")
    return suite


def _to_jsonl(suite: Suite) -> Iterator[str]:
    for place, entry in enumerate(suite):
        stamp = {} if place else _Stamp().model_dump()
        yield json.dumps(entry.model_dump(exclude_defaults=True) | stamp, ensure_ascii=False) + "\n"


def _from_jsonl(path: Path) -> Iterator[Entry]:
    for number, line in read_lines(path):
        try:
            record = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            raise FileError(path, f"not a JSON object. {_Stamp.remedy}", number) from None
        if stamp := {key: record.pop(key) for key in _Stamp.model_fields if key in record}:
            _Stamp.parse(json.dumps(stamp), path)
        with validating(path, _Stamp.remedy, number):
            yield Entry.model_validate(record)


def _to_text(suite: Suite) -> Iterator[str]:
    category = None
    for entry in suite:
        if entry.category != category:
            marked = entry.kind != "negative" or entry.category.startswith(_NEGATIVE)
            yield "\n" * bool(category) + f"#{_NEGATIVE * (not marked)}{entry.category}\n"
            category = entry.category
        yield f"{entry.text} | {entry.concept}\n"


def _from_text(path: Path) -> Iterator[Entry]:
    """It has no offsets, so the concept may be found anywhere in a line."""
    variants = {case.id for case in CASES if case.kind == "variant"}
    category, count = "", 0
    for number, line in read_lines(path):
        text, bar, concept = (part.strip() for part in line.rpartition("|"))
        if line.startswith("#") and not bar:
            category = line[1:].strip()
            continue
        if not (category and text and len(concept.split()) == 1):
            cause = f"expected '#Category' and then lines of 'term | id'; found {line[:60]!r}."
            raise FileError(path, cause, number)
        kind: Kind = "variant" if category in variants else "term"
        yield Entry(
            id=str(count := count + 1),
            category=category,
            kind="negative" if category.startswith(_NEGATIVE) else kind,
            context="unknown",
            text=text,
            spans=[],
            concept=concept,
            label="",
            name="",
        )


def _to_bioc(suite: Suite) -> Iterator[str]:
    """A negative's span is kept as infons, so that no reader takes it for an annotation."""

    def record(entry: Entry) -> Record:
        found = (Mention(entry.concept, tuple(entry.spans), entry.label),) if entry.spans else ()
        document = Document(entry.id, entry.text, () if entry.kind == "negative" else found)
        values = entry.model_dump(exclude={"id", "text"}).items()
        infons = {
            key: value if isinstance(value, str) else json.dumps(value) for key, value in values
        }
        return document_to_bioc(document) | {"infons": infons}

    return write_bioc_xml(map(record, suite), dict(_Stamp()))


def _from_bioc(path: Path) -> Iterator[Entry]:
    with reading(path):
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise FileError(path, f"larger than {MAX_TEXT_BYTES // MB} MB. Use JSONL.")
        content = path.read_bytes()

    def infons(element: etree._Element) -> dict[str, str]:
        return {infon.get("key"): infon.text or "" for infon in element.iterfind("infon")}

    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
        _Stamp.parse(json.dumps(infons(root)), path)
        for document in root.iterfind("document"):
            record = {
                key: value if key in (*_INFONS, "concept") else json.loads(value)
                for key, value in infons(document).items()
            }
            record |= {"id": document.findtext("id"), "text": document.findtext("passage/text")}
            with validating(path, _Stamp.remedy, document.sourceline):
                yield Entry.model_validate(record)
    except (etree.XMLSyntaxError, ValueError, RecursionError) as error:
        raise FileError(path, f"not a suite in BioC ({error}). {_Stamp.remedy}") from None
