"""Find ontology concepts in scientific text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontoboost.annotate import load
    from ontoboost.arrays import boost_arrays, tune_arrays
    from ontoboost.document import Mention
    from ontoboost.errors import OntoboostError
    from ontoboost.ontology import Ontology, read_obo, read_ontology
    from ontoboost.suite_generation import generate_suite
    from ontoboost.suite_running import run_suite
    from ontoboost.suites.case import Case

__all__ = [
    "Case",
    "Mention",
    "OntoboostError",
    "Ontology",
    "boost_arrays",
    "generate_suite",
    "load",
    "read_obo",
    "read_ontology",
    "run_suite",
    "tune_arrays",
]
# These are imported when they are first used, so that each command starts sooner.
_HOMES = {
    "Case": "suites.case",
    "Mention": "document",
    "OntoboostError": "errors",
    "Ontology": "ontology",
    "load": "annotate",
    "read_obo": "ontology",
    "read_ontology": "ontology",
    "boost_arrays": "arrays",
    "generate_suite": "suite_generation",
    "run_suite": "suite_running",
    "tune_arrays": "arrays",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontoboost' has no attribute '{name}'")
    return getattr(import_module(f"ontoboost.{_HOMES[name]}"), name)
