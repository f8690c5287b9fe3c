"""Sentences of tokens, and the interface of what makes them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from ontoboost.document import Span
from ontoboost.formats.manifest import Strict


@dataclass(frozen=True, slots=True)
class Sentence:
    """Parallel lists with an item a token. `spans` are offsets into the document's text.

    `pos` and `tags` are empty where they are not known.
    """

    document: str
    words: tuple[str, ...]
    spans: tuple[Span, ...]
    pos: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.words)


class PipelineInfo(Strict):
    """Which pipeline made the tokens. `sha256` covers the files of a trained spaCy pipeline."""

    name: str
    version: str = ""
    sha256: str = ""
    has_pos: bool = False

    @property
    def identity(self) -> str:
        """The same for one pipeline, wherever its files are."""
        return self.sha256 or self.name


class Pipeline(Protocol):
    info: PipelineInfo

    def sentences(self, text: str, document: str = "") -> Iterator[Sentence]:
        """Every character of `text` that is not white space is in exactly one token."""
