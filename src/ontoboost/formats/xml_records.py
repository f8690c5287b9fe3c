"""A large XML file as a stream of its records, each parsed on its own.

So one damaged record costs no other, and a DTD is never read, nor any entity that it declares.
"""

import html.entities
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import IO

from lxml import etree

from ontoboost.document import Document
from ontoboost.errors import FileError
from ontoboost.files import MAX_TEXT_BYTES, MB, read_some
from ontoboost.formats.records import Pending, Unparsed

# A DTD may declare these prefixes, and the file then leave them out.
_USUAL = {b"mml": b"mml", b"xlink": b"xlink", b"ali": b"ali", b"xsi": b"xsi"}
_DECLARATION = re.compile(rb"<\?xml[^>]*\?>")
_PREFIX = re.compile(rb"""xmlns:(\w+)=["']([^"'&<]*)""")
_LAYOUT = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_BLOCK, _OVERLAP = MB, 64
# Bytes of XML for a character of text, about.
_MARKUP = 3
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
_UNSEEN = {"tex-math", "annotation", "annotation-xml", "object-id"}


def read_records(
    stream: IO[bytes],
    source: object,
    tags: str,
    id_pattern: bytes,
    convert: Callable[[etree._Element], Document],
) -> Iterator[Pending]:
    """`tags` is a pattern for the records' element. `id_pattern` finds a damaged one's id."""
    start = re.compile(rb"<(%s)[\s>]" % tags.encode())
    pieces = _pieces(stream, source, start)
    prologue = next(pieces)
    prefixes = _USUAL | dict(_PREFIX.findall(prologue))
    declaration = _DECLARATION.search(prologue)
    opening = b'%s<!DOCTYPE r SYSTEM "r"><r%s>' % (
        declaration[0] if declaration else b"",
        b"".join(b' xmlns:%s="%s"' % pair for pair in prefixes.items()),
    )
    root = re.search(rb"<([A-Za-z][\w:-]*)", re.sub(rb"(?s)<!--.*?-->", b"", prologue))
    last = prologue
    for number, last in enumerate(pieces, 1):
        closing = b"</%s>" % (start.match(last) or [b"", b""])[1]
        end = last.rfind(closing)
        record = last if end < 0 else last[: end + len(closing)]
        parse = partial(_parse, opening, record, closing, convert, str(source), number, id_pattern)
        yield Unparsed(len(record) // _MARKUP, parse)
    if root and b"</" + root[1] not in last and not last.rstrip().endswith(b"/>"):
        yield FileError(source, "is cut short, so documents may be missing at its end.")


def _parse(
    opening: bytes,
    record: bytes,
    closing: bytes,
    convert: Callable[[etree._Element], Document],
    source: str,
    number: int,
    id_pattern: bytes,
) -> Document | FileError:
    try:
        if not record.endswith(closing):
            raise ValueError(f"it has no {closing.decode()}")
        return convert(etree.fromstring(opening + record + b"</r>", _PARSER)[0])
    except (etree.XMLSyntaxError, ValueError) as error:
        id = re.search(id_pattern, record)
        name = id[1].decode(errors="replace") if id else f"number {number}"
        cause = re.sub(r", line \d+, column \d+.*", "", str(error), flags=re.S)
        return FileError(source, f"document {name} is damaged: {cause}.")


def _pieces(stream: IO[bytes], source: object, start: re.Pattern[bytes]) -> Iterator[bytes]:
    """What precedes the first record, and then each record with what follows it."""
    held, searched = bytearray(), 0
    while block := read_some(stream)(_BLOCK):
        held += block
        cuts = [0, *(found.start() for found in start.finditer(held, searched))]
        yield from (bytes(held[a:b]) for a, b in pairwise(cuts))
        del held[: cuts[-1]]
        searched = max(len(held) - _OVERLAP, 1 if len(cuts) > 1 else searched)
        if len(held) > MAX_TEXT_BYTES:
            raise FileError(source, f"has a document larger than {MAX_TEXT_BYTES // MB} MB.")
    yield bytes(held)


def name_of(element: etree._Element) -> str:
    return tag.rpartition("}")[2] if isinstance(tag := element.tag, str) else ""


def raw_text(element: etree._Element | None, skipped: Mapping[str, object] | None = None) -> str:
    """All the text inside an element, save that of the `skipped` ones."""
    if element is None:
        return ""
    if not len(element):
        return str(element.text or "")
    pieces = [element.text or ""]
    for child in element:
        name = name_of(child)
        if child.tag is etree.Entity:
            pieces.append(_character(child.name))
        elif name in (skipped or ()):
            pieces.append(" ")
        elif name and name not in _UNSEEN:
            # A citation's or a footnote's mark is no part of the word before it.
            cites = name == "xref" or (name == "sup" and child.find("xref") is not None)
            last = next((piece[-1] for piece in reversed(pieces) if piece), "")
            pieces.append(" " * (cites and last.isalnum()) + raw_text(child, skipped))
        pieces.append(child.tail or "")
    return "".join(pieces)


def flowing(text: str) -> str:
    """Line ends and indentation in XML are layout, and not text."""
    if "\n" in text or "  " in text or "\t" in text or "\r" in text:
        text = _LAYOUT.sub(" ", text)
    return text.strip()


def _character(name: str) -> str:
    """Journals write `&alpha;`. The standard names are known without the DTD."""
    if f"{name};" not in html.entities.html5:
        raise ValueError(f"it has the entity &{name};, and entities are not resolved")
    return html.entities.html5[f"{name};"]
