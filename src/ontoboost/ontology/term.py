"""One concept of an ontology."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Synonym:
    """Another name. `scope` is EXACT, BROAD, NARROW or RELATED."""

    text: str
    scope: str = "RELATED"
    type: str = ""


@dataclass(frozen=True, slots=True)
class Term:
    """`parents` follow `is_a`. `genera` are the `intersection_of` classes with no relation.

    `wholes` follow `part_of`. `consider` holds what may do for an obsolete term.
    """

    id: str
    label: str = ""
    namespace: str = ""
    synonyms: tuple[Synonym, ...] = ()
    parents: tuple[str, ...] = ()
    genera: tuple[str, ...] = ()
    alt_ids: tuple[str, ...] = ()
    obsolete: bool = False
    replaced_by: tuple[str, ...] = ()
    consider: tuple[str, ...] = ()
    wholes: tuple[str, ...] = ()
    subsets: tuple[str, ...] = ()

    def merge(self, other: "Term") -> "Term":
        """Join two descriptions of one concept.

        Lists are united and the first label wins. The concept is live if either says so.
        """
        first, second = (other, self) if self.obsolete and not other.obsolete else (self, other)
        return Term(
            id=self.id,
            label=first.label or second.label,
            namespace=first.namespace or second.namespace,
            synonyms=tuple(dict.fromkeys(first.synonyms + second.synonyms)),
            parents=tuple(dict.fromkeys(first.parents + second.parents)),
            genera=tuple(dict.fromkeys(first.genera + second.genera)),
            alt_ids=tuple(dict.fromkeys(first.alt_ids + second.alt_ids)),
            obsolete=first.obsolete,
            replaced_by=tuple(dict.fromkeys(first.replaced_by + second.replaced_by)),
            consider=tuple(dict.fromkeys(first.consider + second.consider)),
            wholes=tuple(dict.fromkeys(first.wholes + second.wholes)),
            subsets=tuple(dict.fromkeys(first.subsets + second.subsets)),
        )
