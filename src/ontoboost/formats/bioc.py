"""BioC documents, as its XML and its JSON both hold them."""

import json
import re
from bisect import bisect_right
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from ontoboost.document import Document, Mention, Reason, Section, Span
from ontoboost.errors import describe
from ontoboost.files import MAX_TEXT_BYTES
from ontoboost.formats.records import mentions_at, reason_to_record

Offset = Annotated[int, Field(ge=0, le=MAX_TEXT_BYTES)]
Record = dict[str, Any]

# The infons in which corpora keep a concept's id, best first.
_ID_KEYS = ("identifier", "concept_id", "conceptid", "native_id", "original_id", "cui", "mesh")
_ID_KEYS_LAST = ("id", "ontology_id", "go-term", "goid", "omim")
_CURIE = re.compile(r"\w+:\S+")
_REASON = TypeAdapter(Reason)


class _Location(BaseModel):
    offset: Offset
    length: Offset


class _Annotation(BaseModel):
    infons: dict[str, Any] = {}
    text: str | None = None
    locations: list[_Location] = []


class _Sentence(BaseModel):
    offset: Offset
    text: str | None = None
    annotations: list[_Annotation] = []


class _Passage(_Sentence):
    infons: dict[str, Any] = {}
    sentences: list[_Sentence] = []


class _Document(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    passages: list[_Passage]
    annotations: list[_Annotation] = []


def bioc_to_document(record: Record) -> Document:
    """Each passage lies at its offset, with line ends before it, or else just after the one
    that it would overlap. A fault raises `ValueError`."""
    try:
        given = _Document.model_validate(record)
    except ValidationError as error:
        raise ValueError(describe(error)) from None
    pieces: list[str] = []
    sections, size = [], 0
    annotations = [(annotation, 0, 0) for annotation in given.annotations]
    for passage in sorted(given.passages, key=lambda passage: passage.offset):
        runs = [passage] if passage.text else sorted(passage.sentences, key=lambda s: s.offset)
        runs = [run for run in runs if run.text]
        # One that touches the last word before it is moved too, or the two words would be one.
        least = size + bool(pieces and runs and pieces[-1][-1:].isalnum())
        shift = size + 1 - passage.offset if runs and passage.offset < least else 0
        for place, run in enumerate(runs):
            if (start := run.offset + shift) < size:
                raise ValueError(f"the sentence at offset {run.offset} overlaps that before it")
            pieces += ((" " if place else "\n") * (start - size), run.text or "")
            size = start + len(run.text or "")
        if runs:
            names = (passage.infons.get(key) for key in ("section_type", "section", "type"))
            name = str(next(filter(None, names), ""))
            sections.append(Section(name, passage.offset + shift, size, shift))
        for own in (passage, *passage.sentences):
            annotations += [
                (annotation, own.offset + shift, shift) for annotation in own.annotations
            ]
    text = "".join(pieces)
    if sections == [Section("", 0, size)]:
        sections = []
    found = [m for placed in annotations for m in _mentions(*placed, text)]
    return Document(given.id, text, tuple(found), tuple(sections))


def _mentions(annotation: _Annotation, base: int, shift: int, text: str) -> list[Mention]:
    infons = {key.lower(): str(value) for key, value in annotation.infons.items() if value}
    kind = infons.get("type", "")
    ids = next((infons[key] for key in _ID_KEYS + _ID_KEYS_LAST if key in infons), "")
    spans = [
        (at.offset + shift, at.offset + shift + at.length)
        for at in annotation.locations
        if at.length
    ]
    if not spans or not (ids := ids or kind * bool(_CURIE.fullmatch(kind))):
        return []
    if len(spans) == 1 and annotation.text and text[slice(*spans[0])] != annotation.text:
        spans = [_from_bytes(spans[0], base, text, annotation.text)]
    return mentions_at(
        ids,
        spans,
        text,
        label=infons.get("label", ""),
        score=float(annotation.infons["score"]) if "score" in annotation.infons else None,
        reason=_REASON.validate_json(infons["reason"]) if "reason" in infons else None,
    )


def _from_bytes(span: Span, base: int, text: str, quoted: str) -> Span:
    """Some corpora count bytes from the passage's start. Their quoted text shows it."""
    before = text[base : span[0]].encode()[: max(span[0] - base, 0)]
    start = base + len(before.decode(errors="ignore"))
    return (start, start + len(quoted)) if text.startswith(quoted, start) else span


def document_to_bioc(document: Document) -> Record:
    sections = document.sections or (Section("", 0, len(document.text)),)
    passages: list[Record] = [
        {
            "infons": {"type": section.name} if section.name else {},
            "offset": section.start - section.shift,
            "text": document.text[section.start : section.end],
            **{name: [] for name in ("sentences", "annotations", "relations")},
        }
        for section in sections
    ]
    starts = [section.start for section in sections]
    for number, m in enumerate(document.mentions, 1):
        infons = {"type": m.id.partition(":")[0], "identifier": m.id, "label": m.label}
        infons |= {} if m.score is None else {"score": str(round(m.score, 4))}
        infons |= {"reason": json.dumps(reason_to_record(m.reason))} if m.reason else {}
        place = max(bisect_right(starts, m.start) - 1, 0)
        passages[place]["annotations"].append(
            {
                "id": str(number),
                "infons": infons,
                "locations": [
                    {"offset": a - sections[place].shift, "length": b - a} for a, b in m.spans
                ],
                "text": " ".join(document.text[a:b] for a, b in m.spans),
            }
        )
    return {"id": document.id, "infons": {}, "passages": passages, "relations": []}
