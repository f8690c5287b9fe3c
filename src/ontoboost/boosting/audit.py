"""The audit file: a row for each token whose tag boosting changed, and why."""

from collections.abc import Iterator, Sequence
from typing import IO

from ontoboost.boosting.choices import Choices
from ontoboost.boosting.dump import Dump
from ontoboost.data.iob import OUTSIDE
from ontoboost.ontology import Ontology
from ontoboost.rows import write_row

_HEADER = "document sentence token start end text before probability after label why"


class Audit:
    """Counts the changes, and writes them where there is a `stream`. Places count from 1."""

    def __init__(self, stream: IO[bytes] | None, ontology: Ontology) -> None:
        self._stream, self._ontology = stream, ontology
        self.tokens = self.changed = 0
        if stream:
            stream.write(_HEADER.replace(" ", "\t").encode() + b"\n")

    def add(self, dump: Dump, choices: Choices, numbers: Sequence[int]) -> None:
        """`numbers` are those of the sentences."""
        before = dump.predicted
        self.tokens += len(before)
        self.changed += sum(map(str.__ne__, before, choices.tags))
        if self._stream:
            for row in self._rows(dump, before, choices, numbers):
                self._stream.write(write_row(row, "\t").encode(errors="replace"))

    def _rows(
        self, dump: Dump, before: list[str], choices: Choices, numbers: Sequence[int]
    ) -> Iterator[tuple[object, ...]]:
        first, leading = 0, dump.leading
        for number, sentence in zip(numbers, dump.sentences, strict=True):
            for place, token in enumerate(range(first, first + len(sentence))):
                if (after := choices.tags[token]) != before[token]:
                    yield (
                        *(sentence.document, number, place + 1, *sentence.spans[place]),
                        sentence.words[place],
                        before[token],
                        f"{leading.probability(token, before[token]):.3f}",
                        after,
                        "" if after == OUTSIDE else self._ontology.term_for(after[2:]).label,
                        choices.explain(token),
                    )
            first += len(sentence)
