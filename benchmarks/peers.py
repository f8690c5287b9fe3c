"""OGER and Gilda as functions of a text, over an ontology's labels and exact synonyms.

They are for benchmarks only: pip install oger gilda

Run as a script, it tags one file, and imports nothing of ours:

    python benchmarks/peers.py oger TERMS.tsv TEXT.txt
"""

import sys
from collections.abc import Callable
from pathlib import Path

Recogniser = Callable[[str], list[tuple[str, int, int]]]


def write_terms(ontology, path: Path) -> Path:
    """A row a name, as OGER reads it: the id, the name, a type and the label."""
    with path.open("w", encoding="utf-8") as stream:
        for term in ontology.values():
            exact = (synonym.text for synonym in term.synonyms if synonym.scope == "EXACT")
            for text in () if term.obsolete else (term.label, *exact):
                print(term.id, " ".join(text.split()), "concept", term.label, sep="\t", file=stream)
    return path


def oger(terms: Path) -> Recogniser:
    """In lower case, with Greek letters spelled out and Porter's stems. It keeps its index beside
    the terms, and reads that the next time."""
    from oger.ctrl.parameters import ERParams
    from oger.er.entity_recognition import EntityRecognizer

    rules = "lowercase greektranslit stem-porter"
    found = EntityRecognizer(ERParams(path=str(terms), field_format="4", normalize=rules))
    return lambda text: [(entry[3], *span) for span, entry in found.recognize_entities(text)]


def gilda(terms: Path) -> Recogniser:
    """Its best match for each span. Its disambiguation models, which it would download, are off."""
    from gilda import Grounder, Term
    from gilda.ner import annotate
    from gilda.process import normalize

    rows = (line.split("\t") for line in terms.read_text("utf-8").split("\n")[:-1])
    grounder = Grounder(
        [
            Term(normalize(t), t, "GO", id, label, "name" if t == label else "synonym", "go")
            for id, t, _, label in rows
        ]
    )
    grounder.adeft_disambiguators, grounder.gilda_disambiguators = {}, {}
    return lambda text: [
        (found.matches[0].term.id, found.start, found.end)
        for found in annotate(text, grounder=grounder)
    ]


PEERS = {"oger": oger, "gilda": gilda}

if __name__ == "__main__":
    name, terms, text = sys.argv[1:]
    print(PEERS[name](Path(terms))(Path(text).read_text("utf-8")))
