"""Parquet: a row a document, with the fields of our JSONL."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ontoboost.document import Document
from ontoboost.errors import FileError, validating
from ontoboost.files import MB, reading
from ontoboost.formats.jsonl import DocumentRecord, document_to_record

_TEXT, _NUMBER, _SCORE = pa.string(), pa.int64(), pa.float64()
_ALTERNATIVE = pa.struct({"id": _TEXT, "label": _TEXT, "score": _SCORE})
_REASON = {"matched": _TEXT, "source": _TEXT, "rule": _TEXT, "alternatives": pa.list_(_ALTERNATIVE)}
_MENTION = {
    "id": _TEXT,
    "label": _TEXT,
    "spans": pa.list_(pa.list_(_NUMBER)),
    "text": _TEXT,
    "score": _SCORE,
    "sentence": _TEXT,
    "section": _TEXT,
    "reason": pa.struct(_REASON),
}
_SECTION = pa.struct({"name": _TEXT, "start": _NUMBER, "end": _NUMBER, "shift": _NUMBER})
_STAMP = {b"format": b"ontoboost-annotations", b"version": b"1"}
_SCHEMA = pa.schema(
    {
        "id": _TEXT,
        "mentions": pa.list_(pa.struct(_MENTION)),
        "text": _TEXT,
        "sections": pa.list_(_SECTION),
    },
    _STAMP,
)
_GROUP_BYTES = 16 * MB


def documents_to_batch(documents: Sequence[Document]) -> pa.RecordBatch:
    records = [document_to_record(document) for document in documents]
    for record in records:
        record["id"] = record["id"].encode(errors="replace")
        record["sections"] = [{"shift": 0} | section for section in record.get("sections", ())]
    return pa.RecordBatch.from_pylist(records, _SCHEMA)


@contextmanager
def batch_writer(stream: IO[bytes]) -> Iterator[Callable[[pa.RecordBatch], None]]:
    held: list[pa.RecordBatch] = []

    def flush() -> None:
        writer.write_table(pa.Table.from_batches(held, _SCHEMA))
        held.clear()

    def write(batch: pa.RecordBatch) -> None:
        if sum(earlier.nbytes for earlier in held) >= _GROUP_BYTES:
            flush()
        held.append(batch)

    with pq.ParquetWriter(stream, _SCHEMA, compression="zstd") as writer:
        yield write
        flush()


def read_parquet(path: Path) -> Iterator[Document]:
    remedy = "Give what 'ontoboost annotate' wrote."
    with reading(path), path.open("rb") as stream:
        try:
            file = pq.ParquetFile(stream)
            stamp = file.schema_arrow.metadata or {}
            if stamp.get(b"format") == _STAMP[b"format"] and stamp.get(b"version") != b"1":
                raise FileError(path, "is of a later format version. Upgrade ontoboost.")
            for batch in file.iter_batches(batch_size=256):
                for row in batch.to_pylist():
                    with validating(path, remedy):
                        record = DocumentRecord.model_validate(row)
                    record.check(path)
                    yield record.document()
        except pa.ArrowException as error:
            raise FileError(path, f"is not Parquet ({error}). {remedy}") from None
