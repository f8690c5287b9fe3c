"""What the formats of documents share. A damaged document is yielded as its error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ontoboost.document import Document, Mention, Reason, Section, Span, covered_text, merge_spans
from ontoboost.errors import FileError

Records = Iterator[Document | FileError]


@dataclass(frozen=True)
class Unparsed:
    """A record that another process can parse. `size` is a guess at its text's length."""

    size: int
    parse: Callable[[], Document | FileError]


Pending = Document | FileError | Unparsed


def parsed(record: Pending) -> Document | FileError:
    return record.parse() if isinstance(record, Unparsed) else record


def join_sections(id: str, parts: Iterable[tuple[str, str]]) -> Document:
    """From pairs of a section's name and a text, with a blank line between two."""
    texts, sections, size = [], [], 0
    for name, text in parts:
        if text:
            sections.append(Section(name, size, size + len(text)))
            texts.append(text)
            size += len(text) + 2
    return Document(id, "\n\n".join(texts), sections=tuple(sections))


def mentions_at(
    ids: str, spans: Sequence[Span], text: str | None, /, **more: object
) -> list[Mention]:
    """One for each id in a list such as `D1|D2`. The offsets decide, and not any quoted text."""
    merged = merge_spans(spans)
    if text is not None and merged[-1][1] > len(text):
        raise ValueError(f"offset {merged[-1][1]} is past the text's {len(text)} characters")
    fields = {"text": covered_text(text, merged)} if text is not None else {}
    listed = ids.replace(",", "|").replace(";", "|").replace("+", "|").split("|")
    return [
        Mention(id, merged, **(more | fields))  # type: ignore[arg-type]
        for id in dict.fromkeys(
            map(str.strip, [ids] if "://" in ids or ids.startswith("tmVar:") else listed)
        )
        if id not in ("", "-", "-1")
    ]


def whole(records: Iterable[Pending]) -> Iterator[Document]:
    """For a reader that can do without no document."""
    for record in map(parsed, records):
        if isinstance(record, FileError):
            raise record
        yield record


def reason_to_record(reason: Reason) -> dict[str, object]:
    others = [
        {"id": other.id, "label": other.label, "score": round(other.score, 4)}
        for other in reason.alternatives
    ]
    return {
        "matched": reason.matched,
        "source": reason.source,
        "rule": reason.rule,
        "alternatives": others,
    }
