"""Find ontology concepts in scientific text."""

from ontoboost.annotate import load
from ontoboost.document import Mention
from ontoboost.errors import OntoboostError
from ontoboost.ontology import Ontology, read_obo

__all__ = ["Mention", "OntoboostError", "Ontology", "load", "read_obo"]
