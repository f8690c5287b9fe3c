"""A tagger with what follows it: corrections, and each mention's sentence and section."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from ontoboost.data.context import in_context
from ontoboost.document import Document, Mention
from ontoboost.ontology import Ontology

# About as much text as is tagged together.
CHUNK_CHARACTERS = 150_000


class Tagger(Protocol):
    def annotate_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        """The mentions in each text, in order. `text[start:end]` is each span's own characters."""


class Mentions(list[Mention]):
    """A list of mentions, which a notebook shows in their text."""

    def __init__(self, mentions: Iterable[Mention] = (), text: str = "") -> None:
        super().__init__(mentions)
        self.text = text

    def _repr_html_(self) -> str:
        from ontoboost.reports.review import notebook_html

        return notebook_html(self.text, self)


class Annotator:
    def __init__(
        self,
        tagger: Tagger,
        read_ontology: Callable[[], Ontology],
        corrections: Sequence[Path] = (),
        branches: Sequence[str] = (),
    ) -> None:
        self._tagger, self._read_ontology = tagger, read_ontology

        def wanted(id: str) -> bool:
            tops = {self.ontology.resolve(branch) for branch in branches}
            return not branches or not tops.isdisjoint(self.ontology.subsumers(id))

        self._corrections = None
        if corrections:
            from ontoboost.models.corrections import read_corrections

            self._corrections = read_corrections(corrections, self.ontology, wanted)

    @cached_property
    def ontology(self) -> Ontology:
        """That of the reported concepts. It is read when it is first needed."""
        return self._read_ontology()

    def annotate(self, text: str) -> Mentions:
        """The mentions in `text`, in order. `text[start:end]` is each span's own characters."""
        return Mentions(self.tag(Document("", text)).mentions, text)

    def annotate_many(self, texts: Iterable[str]) -> Iterator[Mentions]:
        """What `annotate` gives for each text, as a stream. Short texts go several times faster."""
        if isinstance(texts, str):
            raise TypeError("annotate_many takes many texts. For one, call annotate.")
        texts = iter(texts)
        while True:
            documents, size = [], 0
            for text in texts:
                documents.append(Document("", text))
                if (size := size + weight_of(len(text))) >= CHUNK_CHARACTERS:
                    break
            if not documents:
                return
            yield from (Mentions(d.mentions, d.text) for d in self.tag_together(documents))

    def tag(self, document: Document) -> Document:
        return self.tag_together([document])[0]

    def tag_together(self, documents: Sequence[Document]) -> list[Document]:
        searched = [_parted(document) for document in documents]
        tagged = []
        for d, text, mentions in zip(
            documents, searched, self._tagger.annotate_all(searched), strict=True
        ):
            if self._corrections:
                mentions = self._corrections.apply(d.text, text, mentions)
            placed = tuple(in_context(d.text, d.sections, mentions) if mentions else ())
            tagged.append(Document(d.id, d.text, placed, d.sections))
        return tagged


def weight_of(characters: int) -> int:
    """A document's part of a chunk. An empty one takes memory too."""
    return characters + 50


def _parted(document: Document) -> str:
    """The text with a paragraph mark for a space before each section, so that no mention joins a
    title to its abstract. Offsets stay as they are."""
    text, done = document.text, 0
    pieces: list[str] = []
    for section in document.sections[1:]:
        at = section.start - 1
        if at >= done and text[at].isspace() and text[at - 1 : at + 1] != "\n\n":
            pieces += (text[done:at], "\u2029")
            done = at + 1
    return "".join([*pieces, text[done:]]) if pieces else text
