"""Our JSONL: a line a document, with its text and its mentions."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from ontoboost.document import Document, Mention, Reason, Section, Span, covered_text, merge_spans
from ontoboost.errors import FileError, validating
from ontoboost.formats.delimited import IDS, TEXTS, TITLES
from ontoboost.formats.records import Records, join_sections, reason_to_record
from ontoboost.rows import Lines, plain_title

Decision = Literal["accepted", "rejected", "blocked"]

_MENTIONS = 'A line holds {"id": ..., "mentions": [{"id": ..., "spans": [[START, END]]}]}.'
_TEXTS = 'A line holds {"id": ..., "text": ...}, or "title" and "abstract". See --text-column.'


class MentionRecord(BaseModel):
    """`decision` is a curator's, from the review page."""

    id: str
    label: str | None = None
    spans: tuple[Span, ...]
    text: str | None = None
    score: float | None = None
    reason: Reason | None = None
    sentence: str | None = None
    section: str | None = None
    decision: Decision | None = None

    _merge = field_validator("spans")(lambda spans: merge_spans(spans))

    def mention(self, text: str) -> Mention:
        words = self.text or (covered_text(text, self.spans) if text else "")
        context = self.sentence or "", self.section or ""
        return Mention(
            self.id, self.spans, self.label or "", words, self.score, self.reason, *context
        )


class DocumentRecord(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    version: Literal[1] = 1
    id: str
    text: str | None = None
    sections: tuple[Section, ...] = ()
    mentions: list[MentionRecord]

    def check(self, source: object, line: int | None = None) -> None:
        if self.text and any(m.spans[-1][1] > len(self.text) for m in self.mentions):
            raise FileError(source, "has an offset past the end of its text.", line)

    def document(self) -> Document:
        """Without the mentions that a curator rejected."""
        text = self.text or ""
        kept = (m.mention(text) for m in self.mentions if m.decision in (None, "accepted"))
        return Document(self.id, text, tuple(kept), self.sections)


_OBJECT, _SECTIONS = TypeAdapter(dict[str, Any]), TypeAdapter(tuple[Section, ...])


def document_to_record(document: Document) -> dict[str, Any]:
    mentions = [
        {
            "id": mention.id,
            "label": mention.label,
            "spans": mention.spans,
            "text": mention.text,
            "score": None if mention.score is None else round(mention.score, 4),
            "sentence": mention.sentence,
            "section": mention.section,
        }
        | ({"reason": reason_to_record(mention.reason)} if mention.reason else {})
        for mention in document.mentions
    ]
    sections = [
        {"name": s.name, "start": s.start, "end": s.end} | ({"shift": s.shift} if s.shift else {})
        for s in document.sections
    ]
    record = {"id": document.id, "mentions": mentions, "text": document.text}
    return record | ({"sections": sections} if sections else {})


def documents_to_jsonl(documents: Iterable[Document]) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    return (encode(document_to_record(document)) + "\n" for document in documents)


def read_annotated(lines: Lines, source: object) -> Iterator[DocumentRecord]:
    for number, line in lines:
        if line.strip():
            with validating(source, _MENTIONS, number):
                record = DocumentRecord.model_validate_json(line)
            record.check(source, number)
            yield record


def read_jsonl(lines: Lines, source: object) -> Records:
    return (record.document() for record in read_annotated(lines, source))


def read_jsonl_texts(lines: Lines, source: object, name: str, key: str | None) -> Records:
    """Keys are named as a table's columns are. With no id, a document is named by its line."""
    for number, line in lines:
        if not line.strip():
            continue
        try:
            with validating(source, _TEXTS, number):
                record = {plain_title(k): value for k, value in _OBJECT.validate_json(line).items()}
        except FileError as error:
            yield error
            continue
        id, title, text = (
            next((record[n] for n in names if record.get(n) is not None), None)
            for names in (IDS, () if key else TITLES, [plain_title(key)] if key else TEXTS)
        )
        id = f"{name}-{number}" if id in (None, "") or id != id else str(id)
        if (title, text) == (None, None) or not all(
            isinstance(t, str | None) for t in (title, text)
        ):
            yield FileError(source, f"document {id} has no text. {_TEXTS}", number)
        elif title:
            yield join_sections(id, [("title", title), ("abstract", text or "")])
        else:
            yield Document(
                id, text or "", (), _own_sections(record.get("sections"), len(text or ""))
            )


def _own_sections(given: object, size: int) -> tuple[Section, ...]:
    """Another program may use that key for something else."""
    try:
        sections = _SECTIONS.validate_python(given or ())
    except ValidationError:
        return ()
    ends = [0, *(n for section in sections for n in (section.start, section.end)), size]
    return sections if ends == sorted(ends) else ()
