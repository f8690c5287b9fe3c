"""Ontologies: reading, the hierarchy, id resolution and similarity."""

from ontoboost.ontology.obo import read_obo
from ontoboost.ontology.ontology import Ontology
from ontoboost.ontology.reading import read_ontology
from ontoboost.ontology.term import Synonym, Term

__all__ = ["Ontology", "Synonym", "Term", "read_obo", "read_ontology"]
