"""Reading an ontology in any of its formats."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from ontoboost.errors import FileError
from ontoboost.files import head_of
from ontoboost.ontology import obo
from ontoboost.ontology.ontology import Ontology
from ontoboost.ontology.term import Synonym, Term
from ontoboost.ontology.term_table import read_term_table

Format = Literal["obo", "json", "owl", "table"]

_OBO = re.compile(r"(?im)^\s*(?:\[\s*term\s*\]|format-version\s*:)")
_OTHER_OWL = re.compile(r"(?m)^(?:@prefix |Prefix[(:]|Ontology[(:])")


def read_ontology(*paths: str | PathLike[str]) -> Ontology:
    """Merge files of OBO, OBO Graphs JSON, OWL in RDF/XML, or ids and terms in a table.

    Any may be gzipped. Imports are not followed.
    """
    return Ontology(term for path in paths for term in _read_terms(Path(path)))


def ontology_format(path: Path) -> Format:
    """By the content, unless that cannot be read twice."""
    if not path.is_file() or path.suffix.lower() == ".zip":
        return "obo"
    head = head_of(path)
    if head.startswith(("{", "<")):
        return "json" if head[0] == "{" else "owl"
    if _OTHER_OWL.search(head):
        raise FileError(path, "is OWL in another syntax than RDF/XML. Convert it to that, or OBO.")
    return "obo" if _OBO.search(head) or path.name.lower().endswith(obo.SUFFIXES) else "table"


def _with_labels_as_synonyms(path: Path) -> Iterator[Term]:
    """Merging keeps a term's first label alone, and a table may name it again further down."""
    labels: dict[str, str] = {}
    for term in read_term_table(path):
        again = () if labels.setdefault(term.id, term.label) == term.label else (term.label,)
        yield replace(term, synonyms=(*(Synonym(text, "EXACT") for text in again), *term.synonyms))


def _read_terms(path: Path) -> list[Term]:
    terms: Iterable[Term]
    if (format := ontology_format(path)) == "json":
        from ontoboost.ontology.obo_graphs import read_obo_graphs

        terms = read_obo_graphs(path)
    elif format == "owl":
        from ontoboost.ontology.owl import read_owl

        terms = read_owl(path)
    else:
        terms = obo.read_terms(path) if format == "obo" else _with_labels_as_synonyms(path)
    if not (terms := list(terms)):
        raise FileError(path, "has no term. Give an ontology.")
    return terms
