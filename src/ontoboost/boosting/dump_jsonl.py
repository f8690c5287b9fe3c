"""The `.jsonl` form of a dump, which any tagger can write: a line a sentence."""

import json
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.leading import LeadingTags
from ontoboost.data.corpus import Part
from ontoboost.data.iob import Counts, Tag
from ontoboost.data.sentence import Sentence
from ontoboost.errors import FileError, validating
from ontoboost.files import atomic_file, read_lines

_REMEDY = (
    'A line holds {"doc": ..., "tokens": [{"text", "start", "end", "probs": {TAG: P}}]}, '
    "where a tag is O, B-ID or I-ID."
)


class _Token(BaseModel):
    text: str
    start: Annotated[int, Field(ge=0)]
    end: Annotated[int, Field(lt=2**62)]
    probs: Annotated[dict[Tag, Annotated[float, Field(ge=0, le=1)]], Field(min_length=1)]
    gold: Tag | None = None
    tag: Tag | None = None

    @model_validator(mode="after")
    def _covers_text(self) -> Self:
        if self.end <= self.start:
            raise ValueError(f"the span {self.start}-{self.end} is empty or reversed")
        return self


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    version: Literal[1] = 1
    doc: str
    tokens: list[_Token]
    split: str | None = None
    part: Part | None = None
    counts: Counts | None = None


def read_jsonl_dump(path: Path) -> Dump:
    """Tags of equal probability keep the order in which the line lists them."""
    sentences = []
    places: dict[str, int] = {}
    bounds, ids, probs = array("q", [0]), array("i"), array("d")
    gold: list[str | None] = []
    boosted: list[str] = []
    counts, split, parts = None, None, set()
    for number, text in read_lines(path):
        with validating(path, _REMEDY, number):
            line = _Line.model_validate_json(text)
        counts, split = counts or line.counts, split or line.split
        parts.add("test" if (line.split or "").lower() == "test" else line.part)
        if not line.tokens:
            continue
        spans = tuple((token.start, token.end) for token in line.tokens)
        if list(spans) != sorted(spans):
            raise FileError(path, "the tokens are not in the order of their offsets.", number)
        sentences.append(Sentence(line.doc, tuple(token.text for token in line.tokens), spans))
        for token in line.tokens:
            for tag, probability in sorted(token.probs.items(), key=lambda item: -item[1]):
                ids.append(places.setdefault(tag, len(places)))
                probs.append(probability)
            bounds.append(len(ids))
            gold.append(token.gold)
            boosted += [token.tag] if token.tag else []
        if len(boosted) not in (0, len(gold)):
            raise FileError(path, "only some tokens have a 'tag'. Give all one, or none.", number)
    if not sentences:
        raise FileError(path, f"has no tokens. {_REMEDY}")
    leading = LeadingTags(list(places), np.array(bounds), np.array(ids), np.array(probs))
    # One line of the test part makes the whole a test dump.
    part: Part | None = "test" if "test" in parts else parts.pop() if len(parts) == 1 else None
    return Dump(sentences, leading, gold, boosted or None, counts, split, part)


def write_jsonl_dumps(dumps: Iterable[Dump], path: Path) -> None:
    _write_lines((line for dump in dumps for line in _lines(dump)), path)


def add_tags_to_jsonl_dump(source: Path, tags: Iterable[str], path: Path) -> None:
    """Copy a dump that has been read, with `tag` set on each token and every other key kept."""
    stream = iter(tags)

    def tagged(line: dict[str, Any]) -> dict[str, Any]:
        return line | {"tokens": [token | {"tag": next(stream)} for token in line["tokens"]]}

    _write_lines((tagged(json.loads(text)) for _, text in read_lines(source)), path)


def _lines(dump: Dump) -> Iterator[dict[str, Any]]:
    leading, index = dump.leading, 0
    shared = {key: value for key, value in (("split", dump.split), ("part", dump.part)) if value}
    for sentence in dump.sentences:
        line: dict[str, Any] = {"doc": sentence.document, "tokens": [], **shared}
        if index == 0:
            line |= {"version": 1} | ({"counts": dump.counts} if dump.counts else {})
        for word, (start, end) in zip(sentence.words, sentence.spans, strict=True):
            entries = np.arange(leading.bounds[index], leading.bounds[index + 1])
            probs = dict(zip(leading.names(entries), leading.probs[entries].tolist(), strict=True))
            token = {"text": word, "start": start, "end": end, "probs": probs}
            token |= {"gold": dump.gold[index]} if dump.gold[index] else {}
            token |= {"tag": dump.boosted[index]} if dump.boosted else {}
            line["tokens"].append(token)
            index += 1
        yield line


def _write_lines(lines: Iterable[dict[str, Any]], path: Path) -> None:
    with atomic_file(path) as stream:
        stream.writelines(json.dumps(line, ensure_ascii=False).encode() + b"\n" for line in lines)
