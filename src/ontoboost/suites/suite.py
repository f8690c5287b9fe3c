"""A test suite: short texts, each with the concept that it must or must not give."""

import hashlib
from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from ontoboost.document import Span
from ontoboost.formats.manifest import Strict
from ontoboost.suites.case import Kind


class Entry(Strict):
    """`text` names `concept` at `spans`, or for a negative seems to. With no spans, anywhere.

    `name` is the source's label or synonym that it was made from, and `label` the concept's.
    `accepted` concepts have this same name. `others` are named there too, and are no error.
    """

    id: str = Field(pattern=r"^\w[\w.-]{0,99}$")
    category: str = Field(min_length=1)
    kind: Kind
    context: str
    text: str = Field(min_length=1)
    spans: list[Span]
    concept: str = Field(min_length=1)
    label: str
    name: str
    accepted: list[str] = Field(default=[])
    others: list[str] = Field(default=[])

    @model_validator(mode="after")
    def _inside_the_text(self) -> Self:
        edges = [0, *(edge for span in self.spans for edge in span), len(self.text)]
        if edges != sorted(edges) or any(start == end for start, end in self.spans):
            raise ValueError(f"the spans {self.spans} do not lie in order inside the text")
        return self

    @property
    def extent(self) -> Span:
        return (self.spans[0][0], self.spans[-1][1]) if self.spans else (0, len(self.text))


Suite = Sequence[Entry]


def fingerprint(suite: Suite) -> str:
    """The same for two suites that ask the same."""
    asked = [(e.id, e.category, e.kind, e.text, e.spans, e.concept) for e in suite]
    return hashlib.sha256(repr(asked).encode(errors="replace")).hexdigest()
