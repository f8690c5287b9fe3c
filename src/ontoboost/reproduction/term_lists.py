"""Open term lists from CRAFT's own ontologies, which stand in for the licensed lexicons."""

from pathlib import Path

from ontoboost.files import atomic_file
from ontoboost.models.config import Lexicons
from ontoboost.ontology import read_obo

# For each flag: the annotation set whose ontology supplies it, and a branch of that, if not all.
SOURCES = {
    "umls": ("GO_BP", ""),
    "protein": ("GO_CC", "GO:0032991"),
    "biomedical": ("CL", ""),
    "macromolecule": ("SO", ""),
    "chemical": ("MOP", ""),
}


def write_term_lists(craft: Path, folder: Path) -> Lexicons:
    """Labels and exact synonyms. No annotation is read, and an absent ontology gives no list."""
    lists = {}
    for flag, (name, branch) in SOURCES.items():
        path = folder.absolute() / f"{flag}.txt"
        files = sorted(craft.glob(f"concept-annotation/{name}/{name}/*.obo*"))[:1]
        if files and not path.exists():
            ontology = read_obo(*files)
            names = {
                " ".join(text.split())
                for id, term in ontology.items()
                if not term.obsolete and (not branch or branch in ontology.subsumers(id))
                for text in (term.label, *(s.text for s in term.synonyms if s.scope == "EXACT"))
            }
            if names:
                with atomic_file(path) as stream:
                    stream.write("".join(f"{text}\n" for text in sorted(names)).encode())
        lists[flag] = [str(path)] if path.exists() else []
    return Lexicons.model_validate(lists)
