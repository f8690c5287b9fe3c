"""OGER and Gilda as functions of a text, over an ontology's labels and exact synonyms.

They are for benchmarks only: pip install oger gilda
"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from ontoboost import Ontology

Recogniser = Callable[[str], list[tuple[str, int, int]]]


def names(ontology: Ontology) -> Iterator[tuple[str, str, str]]:
    """Each name, with its concept's id and label."""
    for term in ontology.values():
        if not term.obsolete:
            exact = (synonym.text for synonym in term.synonyms if synonym.scope == "EXACT")
            for text in (term.label, *exact):
                yield " ".join(text.split()), term.id, term.label


def oger(ontology: Ontology) -> Recogniser:
    """In lower case, with Greek letters spelled out and Porter's stems."""
    from oger.ctrl.parameters import ERParams
    from oger.er.entity_recognition import EntityRecognizer

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "terms.tsv"
        rows = (f"{id}\t{text}\tconcept\t{label}\n" for text, id, label in names(ontology))
        path.write_text("".join(rows), "utf-8")
        rules = "lowercase greektranslit stem-porter"
        found = EntityRecognizer(ERParams(path=str(path), field_format="4", normalize=rules))
    return lambda text: [(entry[3], *span) for span, entry in found.recognize_entities(text)]


def gilda(ontology: Ontology) -> Recogniser:
    """Its best match for each span. Its disambiguation models, which it would download, are off."""
    from gilda import Grounder, Term
    from gilda.ner import annotate
    from gilda.process import normalize

    grounder = Grounder(
        [
            Term(normalize(t), t, "GO", id, label, "name" if t == label else "synonym", "go")
            for t, id, label in names(ontology)
        ]
    )
    grounder.adeft_disambiguators, grounder.gilda_disambiguators = {}, {}
    return lambda text: [
        (found.matches[0].term.id, found.start, found.end)
        for found in annotate(text, grounder=grounder)
    ]
