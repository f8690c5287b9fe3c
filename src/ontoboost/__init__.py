"""Find ontology concepts in scientific text."""

from importlib import import_module
from typing import TYPE_CHECKING

from ontoboost.annotate import load
from ontoboost.document import Mention
from ontoboost.errors import OntoboostError
from ontoboost.ontology import Ontology, read_obo

if TYPE_CHECKING:
    from ontoboost.arrays import boost_arrays, tune_arrays

__all__ = [
    "Mention",
    "OntoboostError",
    "Ontology",
    "boost_arrays",
    "load",
    "read_obo",
    "tune_arrays",
]


def __getattr__(name: str) -> object:
    """Boosting is imported when it is first used, so that tagging starts sooner."""
    if name not in __all__:
        raise AttributeError(f"module 'ontoboost' has no attribute '{name}'")
    return getattr(import_module("ontoboost.arrays"), name)
