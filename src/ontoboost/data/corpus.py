"""An annotated corpus, whatever it was read from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ontoboost.document import Mention
from ontoboost.ontology import Ontology, read_ontology

Part = Literal["train", "dev", "test"]
PARTS: tuple[Part, ...] = ("train", "dev", "test")


@dataclass(frozen=True)
class Corpus:
    """Texts by document id, with their true mentions and ontology files by annotation set.

    `parts` is the corpus's own split of its documents. `unused` lists the concepts that a set
    never annotates, wherever the text names them.
    """

    texts: dict[str, str]
    parts: dict[str, Part]
    mentions: dict[str, dict[str, list[Mention]]]
    ontology_files: dict[str, list[Path]]
    unused: dict[str, list[str]] = field(default_factory=dict)

    @property
    def sets(self) -> list[str]:
        return list(self.mentions)

    def mentions_of(self, document: str) -> list[Mention]:
        """A document's mentions in all sets."""
        return [mention for found in self.mentions.values() for mention in found[document]]

    def read_ontology(self, instead: Sequence[Path] = ()) -> Ontology:
        """The sets' ontologies merged, unless other files are given."""
        own = dict.fromkeys(path for paths in self.ontology_files.values() for path in paths)
        return read_ontology(*(instead or own))
