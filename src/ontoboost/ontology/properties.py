"""What OBO Graphs and OWL share: IRIs for ids, and properties for OBO's tags."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ontoboost.ontology.term import Synonym, Term

PART_OF = ("BFO_0000050", "part_of")

_OBO_ID = re.compile(r"https?://[^\s#]*/([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z]+)*)_([^\W_]*\d\w*)")
_SCOPES = {f"has{s.title()}Synonym": s for s in ("EXACT", "NARROW", "BROAD", "RELATED")}
_SCOPES |= {"altLabel": "EXACT", "IAO_0000118": "RELATED", "hasSynonym": "RELATED"}


def curie(iri: str) -> str:
    """
    >>> curie("http://purl.obolibrary.org/obo/GO_0005634"), curie("http://x.org/o#Cell")
    ('GO:0005634', 'http://x.org/o#Cell')
    """
    found = _OBO_ID.fullmatch(iri[:2000])
    return f"{found[1]}:{found[2]}" if found else iri


def local_name(iri: str) -> str:
    return iri[max(map(iri.rfind, "/#}")) + 1 :]


def term_of(iri: str, properties: Iterable[tuple[str, str]]) -> Term:
    """From pairs of a property's local name and a value. `is_a`, `genus` and `part_of` too."""
    values, synonyms = defaultdict(list), []
    for name, value in properties:
        values[name].append(value)
        if name in _SCOPES and value:
            synonyms.append(Synonym(value, _SCOPES[name]))

    def ids(*names: str) -> tuple[str, ...]:
        return tuple(curie(value) for name in names for value in values[name] if value)

    return Term(
        id=curie(iri),
        label=next(filter(None, values["label"] + values["prefLabel"]), ""),
        namespace="".join(values["hasOBONamespace"][:1]),
        synonyms=tuple(synonyms),
        parents=tuple(id for id in ids("is_a") if not id.endswith("owl#Thing")),
        genera=ids("genus"),
        alt_ids=ids("hasAlternativeId"),
        obsolete=bool({"true", "1"} & set(map(str.lower, values["deprecated"]))),
        replaced_by=ids("IAO_0100001"),
        consider=ids("consider"),
        wholes=ids("part_of"),
        subsets=tuple(map(local_name, values["inSubset"])),
    )
