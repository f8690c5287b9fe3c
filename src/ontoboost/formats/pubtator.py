"""PubTator: a title line, an abstract line, and a line a mention."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from ontoboost.document import Document, Section
from ontoboost.errors import FileError
from ontoboost.formats.records import Records, mentions_at
from ontoboost.rows import Lines

_ID = re.compile(r"[^|\t]*")
_TEXT = re.compile(r"[^|\t]+\|([ta])\|(.*)", re.S)
_BREAK = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_FRAGMENTS = re.compile(r"spans=\d+-\d+(;\d+-\d+)+")


def read_pubtator(lines: Lines, source: object, *, mentions: bool) -> Records:
    """The text is the title, one character, and the abstract."""
    filled = ((number, line.rstrip("\r\n")) for number, line in lines if line.strip())
    begun = False
    for id, group in groupby(filled, key=lambda item: (_ID.match(item[1]) or [""])[0]):
        rows = list(group)
        starts = [n for n, (_, line) in enumerate(rows) if not n or line.startswith(f"{id}|t|")]
        for first, stop in zip(starts, [*starts[1:], len(rows)], strict=True):
            # A title may stand above the first document.
            if begun := begun or any(mark in rows[first][1] for mark in "|\t"):
                yield _read(id.strip(), rows[first:stop], source, mentions=mentions)


def _read(
    id: str, rows: list[tuple[int, str]], source: object, *, mentions: bool
) -> Document | FileError:
    parts = {part[1]: part[2] for _, line in rows[:2] if (part := _TEXT.fullmatch(line))}
    if "t" not in parts:
        return FileError(source, f"document {id[:60]} has no title line, 'ID|t|...'.", rows[0][0])
    title, abstract = parts["t"], parts.get("a", "")
    text = f"{title}\n{abstract}" if abstract else title
    sections = (Section("title", 0, len(title)), Section("abstract", len(title) + 1, len(text)))
    found = []
    for number, line in rows[len(parts) :]:
        cells = [*line.split("\t"), "", "", ""]
        try:
            if len(cells) < 7:
                raise ValueError(f"expected a mention or a relation, found {line[:60]!r}")
            if mentions and cells[1].strip().isdecimal():  # else it is a relation
                numbers = (
                    re.findall(r"\d+", cells[6]) if _FRAGMENTS.fullmatch(cells[6]) else cells[1:3]
                )
                offsets = list(map(int, numbers))
                spans = list(zip(offsets[::2], offsets[1::2], strict=True))
                found += mentions_at(cells[5], spans, text)
        except ValueError as error:
            return FileError(source, f"document {id} is damaged: {error}.", number)
    return Document(id, text, tuple(found), tuple(s for s in sections if s.start < s.end))


def write_pubtator(documents: Iterable[Document]) -> Iterator[str]:
    """The title is the first line. Every other line end and tab becomes a space."""
    for document in documents:
        id, text = _BREAK.sub(" ", document.id).replace("|", "_"), _BREAK.sub(" ", document.text)
        cut = len(document.text.partition("\n")[0])
        cut = cut if cut + 1 < len(text) else len(text)
        yield f"{id}|t|{text[:cut]}\n{id}|a|{text[cut + 1 :]}\n"
        for m in document.mentions:
            cells = [id, m.start, m.end, text[m.start : m.end], m.id.partition(":")[0], m.id]
            if len(m.spans) > 1:
                cells.append("spans=" + ";".join(f"{start}-{end}" for start, end in m.spans))
            yield "\t".join(map(str, cells)) + "\n"
        yield "\n"
