"""A table of ids and terms, as a terminology or a spreadsheet exports it, read as a stream."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ontoboost.errors import FileError
from ontoboost.files import read_lines

_SEPARATORS = ("\t", ";", ",", "|")
_HEAD_LINES = 30
# In order of preference. SNOMED CT has both `conceptId` and `id`.
_IDS = ("conceptid", "termid", "classid", "curie", "id", "identifier", "cui", "code", "concept")
_TERMS = ("term", "label", "preferredlabel", "preferredterm", "name", "termname", "description")
_ID = re.compile(r"[A-Za-z][\w.]*[:_]\S*\d\S*|[A-Za-z]{0,3}\d+|https?://\S+|\w+:\w+")
_FORM = "Give a row for each term, with its id, under a header such as 'id' and 'term'."


@dataclass(frozen=True)
class _Layout:
    separator: str
    start: int
    width: int
    id: int
    term: int
    synonyms: int | None = None
    active: int | None = None


def read_term_table(path: Path) -> Iterator[tuple[str, str]]:
    """Each id with each of its terms. A `synonyms` column holds more, with `|` between, and a
    row whose `active` is 0 is left out."""
    lines = (row for row in read_lines(path, strip=False) if not row[1].startswith("#"))
    head = list(islice(lines, _HEAD_LINES))
    layout = _find_layout([text for _, text in head], path)
    for number, line in chain(head[layout.start :], lines):
        cells = _cells(line, layout.separator)
        if not any(cells):
            continue
        if any(cells[layout.width :]):
            cause = f"has more than the {layout.width} columns of the first row."
            raise FileError(
                path, f"{cause} Put a term with '{layout.separator}' in quotes.", number
            )
        cells += [""] * layout.width
        if not (cells[layout.id] and cells[layout.term]):
            raise FileError(path, f"lacks an id or a term. {_FORM}", number)
        if layout.active is None or cells[layout.active].lower() not in ("0", "false"):
            others = cells[layout.synonyms].split("|") if layout.synonyms is not None else ()
            for term in (cells[layout.term], *others):
                if term := term.strip():
                    yield cells[layout.id], term


def _cells(line: str, separator: str) -> list[str]:
    """A line is one row. Quotes that are not a spreadsheet's are a part of the term."""
    try:
        quoted = '"' in line and next(csv.reader([line], delimiter=separator, strict=True))
    except csv.Error:
        quoted = False
    return [cell.strip() for cell in quoted or line.split(separator)]


def _find_layout(lines: list[str], path: Path) -> _Layout:
    for start, line in enumerate(lines):
        for separator in _SEPARATORS:
            cells = _cells(line, separator)
            titles = [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
            id, term, synonyms, active = (
                next((titles.index(name) for name in names if name in titles), None)
                for names in (_IDS, _TERMS, ("synonyms", "synonym"), ("active",))
            )
            if id is not None and term is not None:
                return _Layout(separator, start + 1, len(cells), id, term, synonyms, active)
            ids = [bool(_ID.fullmatch(cell)) for cell in cells if cell]
            if len(ids) == 2 and all(cells[:2]) and any(ids):
                return _Layout(separator, start, 2, ids.index(True), 1 - ids.index(True))
    raise FileError(path, f"has no columns of ids and terms. {_FORM}")
