"""OWL in RDF/XML, read as a stream. Imports are not followed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import urljoin

from lxml import etree

from ontoboost.errors import FileError
from ontoboost.files import MAX_STREAM_CHARACTERS, Bounded, opened
from ontoboost.ontology.properties import PART_OF, local_name, term_of
from ontoboost.ontology.term import Term

_RDF, _OWL = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}", "{http://www.w3.org/2002/07/owl#}"
_XML = "{http://www.w3.org/XML/1998/namespace}"


def read_owl(path: Path) -> Iterator[Term]:
    """Statements about one class may stand in several elements, which the ontology merges."""
    classes: set[str] = set()
    described: list[Term] = []
    with opened(path) as stream:
        bounded = Bounded(stream, path, MAX_STREAM_CHARACTERS)
        events = etree.iterparse(
            bounded, tag=(f"{_OWL}*", f"{_RDF}Description"), resolve_entities=False, no_network=True
        )
        try:
            for _, element in events:
                if (root := element.getparent()) is None or root.getparent() is not None:
                    continue
                base = root.get(f"{_XML}base", "")
                # A class may be described inside a statement about another.
                for own in element.iter(f"{_OWL}Class", f"{_RDF}Description"):
                    if iri := _iri(own, base):
                        described.append(term_of(iri, _properties(own, base, path)))
                        types = (t.get(f"{_RDF}resource") for t in own.iterfind(f"{_RDF}type"))
                        if own.tag == f"{_OWL}Class" or f"{_OWL[1:-1]}Class" in types:
                            classes.add(described[-1].id)
                element.clear()
                while element.getprevious() is not None:
                    del root[0]
        except etree.XMLSyntaxError as error:
            raise FileError(path, f"damaged XML ({error.msg}).") from None
        if events.root.tag != f"{_RDF}RDF":
            raise FileError(path, "is XML, but not RDF/XML. Convert it to that, or to OBO.")
    labelled = {term.id for term in described if term.label}
    for term in (t for t in described if t.id in classes and not t.id.startswith(_OWL[1:-1])):
        named = term.id in labelled or "#" not in term.id
        yield term if named else replace(term, label=_in_words(local_name(term.id)))


def _in_words(name: str) -> str:
    """A class with no label, as Protégé leaves one, has its name in its IRI.

    >>> _in_words("NuclearPore_complex")
    'Nuclear Pore complex'
    """
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", name)


def _iri(element: etree._Element, base: str) -> str:
    """Of what an element describes or points to. An anonymous class has none."""
    given = element.get(f"{_RDF}about") or element.get(f"{_RDF}resource")
    given = given or (f"#{name}" if (name := element.get(f"{_RDF}ID")) else "")
    return str(given if ":" in given or not given else urljoin(base, given))


def _properties(element: etree._Element, base: str, path: Path) -> Iterator[tuple[str, str]]:
    children = element.iterchildren(etree.Element)
    # English first, so that it gives the label. Names in other languages are not looked for.
    for child in sorted(children, key=lambda child: not _is_english(child)):
        name = local_name(child.tag)
        if name == "subClassOf":
            for target in (child, *child.iterchildren(etree.Element)):
                yield "is_a", _iri(target, base)
            relation, whole = (child.find(f"*/{_OWL}{t}") for t in ("onProperty", "someValuesFrom"))
            if relation is not None and whole is not None:
                yield "part_of", _iri(whole, base) * (local_name(_iri(relation, base)) in PART_OF)
        elif name == "equivalentClass":
            yield from (
                ("genus", _iri(m, base)) for m in child.iterfind(f"*/{_OWL}intersectionOf/*")
            )
        elif name == "label" or _is_english(child):
            if name == "label" and (entity := next(child.iter(etree.Entity), None)) is not None:
                cause = f"a label holds the entity {entity.text}, and entities are not resolved."
                raise FileError(path, cause, child.sourceline)
            yield name, _iri(child, base) or (child.text or "").strip()


def _is_english(element: etree._Element) -> bool:
    return str(element.get(f"{_XML}lang", "en")).lower().startswith("en")
