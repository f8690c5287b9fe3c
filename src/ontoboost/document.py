"""Documents, and the mentions of concepts in them.

Offsets count characters of the unaltered text, from 0, with an exclusive end.
"""

from collections.abc import Iterable
from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Alternative:
    """A concept that the same words might have named."""

    id: str
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a mention was found: the name that `matched`, what kind of name its `source` is, the
    `rule` that led from the text to it, and the runners-up, best first."""

    matched: str
    source: str
    rule: str
    alternatives: tuple[Alternative, ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    """A concept named in a text. A discontinuous mention has several spans, in order."""

    id: str
    spans: tuple[Span, ...]
    label: str = ""
    text: str = ""
    score: float | None = None
    reason: Reason | None = None
    sentence: str = ""
    section: str = ""

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


@dataclass(frozen=True, slots=True)
class Section:
    """A passage of a document, named for the section that it belongs to.

    `shift` is how far it lies after the offset that its file gave, where that overlapped another.
    """

    name: str
    start: int
    end: int
    shift: int = 0


@dataclass(frozen=True, slots=True)
class Document:
    """A text and its mentions. `text` is empty where a file gave the mentions alone."""

    id: str
    text: str = ""
    mentions: tuple[Mention, ...] = ()
    sections: tuple[Section, ...] = ()


def merge_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Sort spans, and join those that touch or overlap.

    >>> merge_spans([(8, 12), (0, 3), (3, 5)])
    ((0, 5), (8, 12))
    """
    merged: list[Span] = []
    for start, end in sorted(spans):
        if not 0 <= start < end:
            raise ValueError(f"the span {start}-{end} is empty, reversed or negative")
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    if not merged:
        raise ValueError("a mention has no span")
    return tuple(merged)


def covered_text(text: str, spans: Iterable[Span]) -> str:
    """The text of a mention, with ` ... ` for each gap.

    >>> covered_text("nuclear and plasma membranes", [(0, 7), (19, 28)])
    'nuclear ... membranes'
    """
    return " ... ".join(text[start:end] for start, end in spans)
