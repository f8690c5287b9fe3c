"""Our JSONL: a line a document, with its mentions."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict, field_validator

from ontoboost.document import Document, Mention, Reason, Span, merge_spans
from ontoboost.errors import validating
from ontoboost.files import read_lines

_REMEDY = 'A line holds {"id": ..., "mentions": [{"id": ..., "spans": [[START, END]]}]}.'


class _Mention(BaseModel):
    id: str
    label: str | None = None
    spans: tuple[Span, ...]
    text: str | None = None
    score: float | None = None
    reason: Reason | None = None

    _merge = field_validator("spans")(lambda spans: merge_spans(spans))


class _Document(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    mentions: list[_Mention]


def documents_to_jsonl(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        mentions = [
            {
                "id": mention.id,
                "label": mention.label,
                "spans": mention.spans,
                "text": mention.text,
                "score": None if mention.score is None else round(mention.score, 4),
            }
            | ({"reason": _reason(mention.reason)} if mention.reason else {})
            for mention in document.mentions
        ]
        yield json.dumps({"id": document.id, "mentions": mentions}, ensure_ascii=False) + "\n"


def _reason(reason: Reason) -> dict[str, object]:
    others = [
        {"id": a.id, "label": a.label, "score": round(a.score, 4)} for a in reason.alternatives
    ]
    return {
        "matched": reason.matched,
        "source": reason.source,
        "rule": reason.rule,
        "alternatives": others,
    }


def read_jsonl(path: Path) -> Iterator[Document]:
    for number, line in read_lines(path):
        with validating(path, _REMEDY, number):
            record = _Document.model_validate_json(line)
        mentions = (
            Mention(m.id, m.spans, m.label or "", m.text or "", m.score, m.reason)
            for m in record.mentions
        )
        yield Document(record.id, mentions=tuple(mentions))
