"""A row for each document and concept, with its count and its best evidence."""

import json
from collections.abc import Iterable, Iterator

from ontoboost.document import Document, Mention
from ontoboost.formats.table import rows_to_table
from ontoboost.rows import write_row

FORMATS = ("table", "tsv", "csv", "jsonl")

_HEADER = (
    "document",
    "id",
    "label",
    "count",
    "score",
    "text",
    "start",
    "end",
    "section",
    "sentence",
)


def write_summary(documents: Iterable[Document], format: str) -> Iterator[str]:
    groups = map(_rows, documents)
    if format == "table":
        shown = ([(*row[:4], f"{row[4]:.2f}", row[8], row[9]) for row in rows] for rows in groups)
        yield from rows_to_table((*_HEADER[:5], *_HEADER[8:]), shown, {3})
        return
    separator = "\t" if format == "tsv" else ","
    yield from [] if format == "jsonl" else [write_row(_HEADER, separator)]
    for row in (row for rows in groups for row in rows):
        if format == "jsonl":
            yield json.dumps(dict(zip(_HEADER, row, strict=True)), ensure_ascii=False) + "\n"
        else:
            yield write_row(row, separator)


def _rows(document: Document) -> list[tuple[object, ...]]:
    """The commonest concept first. Its evidence is its first mention of the highest score."""
    by_concept: dict[str, list[Mention]] = {}
    for mention in document.mentions:
        by_concept.setdefault(mention.id, []).append(mention)
    rows: list[tuple[object, ...]] = []
    for mentions in sorted(by_concept.values(), key=lambda mentions: -len(mentions)):
        m = max(mentions, key=lambda mention: mention.score or 0)
        evidence = (round(m.score or 0, 4), m.text, m.start, m.end, m.section, m.sentence)
        rows.append((document.id, m.id, m.label, len(mentions), *evidence))
    return rows
