"""Streams of names from BioThesaurus, UMLS and plain term lists."""

import re
from collections.abc import Iterator
from pathlib import Path

from ontoboost.errors import FileError
from ontoboost.files import MAX_LARGE_FILE, read_lines

_CONCEPT = re.compile(r"C[A-Z]?\d+")
_OTHER_FORMAT = re.compile(r"\[Term\]|C\d{7}\||\S+~\|~")
_ID_OR_TAB = re.compile(r"\b[A-Za-z_]{2,20}:\d{4,}\b|\t")


def _rows(path: Path, separator: str, least: int, form: str) -> Iterator[list[str]]:
    for number, line in read_lines(path, MAX_LARGE_FILE):
        if not line.startswith("#"):
            fields = line.split(separator)
            if len(fields) < least or (separator == "|" and not _CONCEPT.fullmatch(fields[0])):
                raise FileError(path, f"expected {form}; found {line[:60]!r}.", number)
            yield fields


def read_biothesaurus(path: Path) -> Iterator[str]:
    form = "a row of BioThesaurus: an accession, ~|~ and a name"
    return (fields[1] for fields in _rows(path, "~|~", 2, form))


def read_mrconso(path: Path) -> Iterator[tuple[str, str]]:
    """Each English name that is not suppressed, with its concept."""
    for fields in _rows(path, "|", 18, "a row of MRCONSO.RRF: 18 fields with | between"):
        if fields[1] == "ENG" and fields[16] in ("N", ""):
            yield fields[0], fields[14]


def read_mrsty(path: Path) -> Iterator[tuple[str, str]]:
    """Each concept with the tree number of a semantic type, such as A1.4.1.2.1.7."""
    for fields in _rows(path, "|", 4, "a row of MRSTY.RRF: a concept, a type and a tree number"):
        if not re.fullmatch(r"T\d+", fields[1]):
            raise FileError(path, f"is not MRSTY.RRF: {fields[1][:20]!r} is no semantic type.")
        yield fields[0], fields[2]


def read_term_list(path: Path) -> Iterator[str]:
    """A term a line. Tabs part a line into several terms, and an id beside a term is dropped."""
    for number, line in read_lines(path, MAX_LARGE_FILE):
        if _OTHER_FORMAT.match(line):
            cause = "is OBO, UMLS or BioThesaurus, and this key takes a term on each line."
            raise FileError(path, cause, number)
        if not line.startswith("#"):
            yield from _ID_OR_TAB.split(line)
