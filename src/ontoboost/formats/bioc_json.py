"""BioC in JSON: a collection, a list of those, PubTator3's wrapper, or a document a line."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

import ijson

from ontoboost.errors import FileError
from ontoboost.files import MAX_TEXT_BYTES, MB, Bounded
from ontoboost.formats.bioc import Record, bioc_to_document
from ontoboost.formats.records import Records

MAX_DEPTH = 200
_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep."
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def read_bioc_json(stream: IO[bytes], source: object, *, mentions: bool) -> Records:
    for number, record in enumerate(_records(stream, source, mentions=mentions), 1):
        try:
            yield bioc_to_document(record)
        except ValueError as error:
            name = record.get("id") or f"number {number}"
            yield FileError(source, f"document {name} is damaged: {error}.")


def _records(stream: IO[bytes], source: object, *, mentions: bool) -> Iterator[Record]:
    """Each object with `passages`, or in a list of documents. It is let go once it is read."""
    bounded = Bounded(stream, source, MAX_TEXT_BYTES, "has a document larger")
    held: list[tuple[Any, str]] = []
    own: Any = []
    key = ""
    try:
        events = ijson.basic_parse(bounded, 2 * MB, multiple_values=True, use_float=True)
        for event, value in events:
            if event == "map_key":
                key = value
                if key == "annotations" and not mentions:
                    _pass_over(events, len(held), source)
                continue
            if event in ("start_map", "start_array"):
                if len(held) >= MAX_DEPTH:
                    raise FileError(source, _TOO_DEEP)
                held.append((own, key))
                own = {} if event == "start_map" else []
                continue
            if event in ("end_map", "end_array"):
                value, (own, key) = own, held.pop()
                listed = isinstance(own, list) and key in ("documents", "PubTator3")
                if event == "end_map" and ("passages" in value or (listed and "id" in value)):
                    bounded.restart()
                    yield value
                    continue
            if isinstance(own, dict):
                own[key] = value
            elif held:
                own.append(value)
    except ijson.JSONError as error:
        cause = str(error).partition("\n")[0][:100]
        raise FileError(source, f"not valid JSON ({cause}). Nothing after that was read.") from None


def _pass_over(events: Iterator[tuple[str, Any]], outer: int, source: object) -> None:
    """The next value, which is not built."""
    depth = outer
    for event, _ in events:
        if event in _STEPS and (depth := depth + _STEPS[event]) > MAX_DEPTH:
            raise FileError(source, _TOO_DEEP)
        if depth == outer:
            return


def write_bioc_json(records: Iterable[Record]) -> Iterator[str]:
    yield '{"source": "ontoboost", "date": "", "key": "", "infons": {}, "documents": [\n'
    for place, record in enumerate(records):
        yield ",\n" * bool(place) + json.dumps(record, ensure_ascii=False)
    yield "\n]}\n"
