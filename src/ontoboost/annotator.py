"""A tagger with what follows it: corrections, and each mention's sentence and section."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ontoboost.data.context import in_context
from ontoboost.document import Document, Mention
from ontoboost.models.corrections import read_corrections
from ontoboost.models.tagger import Tagger
from ontoboost.ontology import Ontology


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

        self._corrections = corrections and read_corrections(corrections, self.ontology, wanted)

    @cached_property
    def ontology(self) -> Ontology:
        """That of the reported concepts. It is read when it is first needed."""
        return self._read_ontology()

    def annotate(self, text: str) -> Mentions:
        """The mentions in `text`, in order. `text[start:end]` is each span's own characters."""
        return Mentions(self.tag(Document("", text)).mentions, text)

    def tag(self, document: Document) -> Document:
        text, searched = document.text, _parted(document)
        mentions = self._tagger.annotate(searched)
        if self._corrections:
            mentions = self._corrections.apply(text, searched, mentions)
        return replace(document, mentions=tuple(in_context(text, document.sections, mentions)))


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
