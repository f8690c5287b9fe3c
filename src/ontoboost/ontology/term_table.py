"""A table of ids and terms, as a terminology or a spreadsheet exports it, read as a stream."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ontoboost.errors import FileError
from ontoboost.files import raw_lines
from ontoboost.ontology.properties import curie
from ontoboost.ontology.term import Synonym, Term
from ontoboost.rows import Columns, read_rows

# SNOMED CT has both `conceptId` and `id`.
_TITLES = {
    "id": ("conceptid", "termid", "classid", "curie", "id", "identifier", "cui", "code", "concept"),
    "term": ("term", "label", "preferredlabel", "preferredterm", "name", "termname", "description"),
    "synonyms": ("synonyms", "synonym"),
    "parents": ("parents", "parent", "isa"),
    "active": ("active",),
    "obsolete": ("obsolete", "isobsolete", "deprecated"),
}
_YES, _NO = ("1", "1.0", "true", "t", "yes", "y"), ("0", "0.0", "false", "f", "no", "n")
ID = re.compile(r"[A-Za-z][\w.]*[:_]\S*\d\S*|[A-Za-z]{0,3}\d+|https?://\S+|\w+:\w+")
_FORM = "Give OBO, OBO Graphs JSON, OWL in RDF/XML, or a table with the columns 'id' and 'term'."


def read_term_table(path: Path) -> Iterator[Term]:
    """In a run of rows with one id, the first is the label and the others are exact synonyms."""
    for id, group in groupby(_rows(path), key=lambda cells: cells["id"]):
        rows = list(group)
        label, *others = (n for row in rows for n in (row["term"], *_listed(row, "synonyms")))
        yield Term(
            id,
            label,
            synonyms=tuple(Synonym(text, "EXACT") for text in others),
            obsolete=rows[0].get("obsolete", "").lower() in _YES,
            parents=tuple(curie(parent) for row in rows for parent in _listed(row, "parents")),
        )


def _rows(path: Path) -> Iterator[dict[str, str]]:
    lines = (line for line in raw_lines(path) if not line[1].startswith("#"))
    for row in read_rows(lines, path, _TITLES, ("id", "term"), _FORM, _two_columns):
        cells = {name: cell.strip() for name, cell in row.cells.items()}
        if row.fault or not (cells["id"] and cells["term"]):
            raise FileError(path, row.fault or f"lacks an id or a term. {_FORM}", row.line)
        for column in ("active", "obsolete"):
            if cells.get(column, "").lower() not in ("", *_YES, *_NO):
                cause = f"has '{cells[column][:40]}' under '{column}'. Write true or false."
                raise FileError(path, cause, row.line)
        if cells.get("active", "").lower() not in _NO:
            yield cells | {"id": curie(cells["id"])}


def _listed(cells: dict[str, str], column: str) -> list[str]:
    return [item.strip() for item in cells.get(column, "").split("|") if item.strip()]


def _two_columns(cells: list[str]) -> Columns | None:
    ids = [bool(ID.fullmatch(cell[:300])) for cell in cells if cell]
    if len(ids) == 2 and all(cells[:2]) and any(ids):
        # A name such as CD4 looks like an id, but less so than one with a prefix.
        place = max((0, 1), key=lambda n: (ids[n], ":" in cells[n] and ids[n]))
        return {"id": place, "term": 1 - place}
    return None
