"""The compact form of a dump: compressed NumPy arrays."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.leading import LeadingTags
from ontoboost.data.corpus import Part
from ontoboost.data.iob import Counts, Tag
from ontoboost.data.sentence import Sentence
from ontoboost.errors import FileError
from ontoboost.formats.arrays import read_arrays, write_arrays
from ontoboost.formats.manifest import Manifest


class _Manifest(Manifest):
    """The arrays hold indices into these lists. `labels` serves the gold and boosted tags."""

    remedy = "Write the dump again with 'ontoboost predict'."

    format: str = "ontoboost-dump"
    version: int = 1
    split: str | None
    part: Part | None
    counts: Counts | None
    tags: list[Tag]
    labels: list[Tag | None]
    documents: list[str]
    words: list[str]


def write_npz_dump(dump: Dump, path: Path) -> None:
    sentences, leading = dump.sentences, dump.leading
    documents, document_ids = _index([sentence.document for sentence in sentences])
    words, word_ids = _index([word for sentence in sentences for word in sentence.words])
    labels, label_ids = _index([*dump.gold, *(dump.boosted or ())])
    manifest = _Manifest(
        split=dump.split,
        part=dump.part,
        counts=dump.counts,
        tags=leading.tags,
        labels=labels,
        documents=documents,
        words=words,
    )
    arrays: dict[str, NDArray[Any]] = {
        "sentence_documents": document_ids,
        "sentence_sizes": np.array([len(sentence) for sentence in sentences], np.int32),
        "words": word_ids,
        "spans": np.array([span for s in sentences for span in s.spans], np.int64).reshape(-1, 2),
        "gold": label_ids[: len(leading)],
        "token_sizes": np.diff(leading.bounds).astype(np.int32),
        "tags": leading.ids.astype(np.min_scalar_type(len(leading.tags))),
        "probs": leading.probs,
    }
    if dump.boosted:
        arrays["boosted"] = label_ids[len(leading) :]
    write_arrays(path, manifest, arrays)


def _index(items: Sequence[Any]) -> tuple[list[Any], NDArray[np.int32]]:
    places: dict[Any, int] = {}
    ids = np.array([places.setdefault(item, len(places)) for item in items], np.int32)
    return list(places), ids


def read_npz_dump(path: Path) -> Dump:
    manifest, arrays = read_arrays(path, _Manifest)

    def damaged(name: str) -> FileError:
        return FileError(path, f"its array '{name}' is missing or damaged. {_Manifest.remedy}")

    def checked(
        name: str, shape: tuple[int, ...] | None, low: int, high: float, kinds: str = "iu"
    ) -> NDArray[Any]:
        array = arrays.get(name)
        if (
            array is None
            or array.dtype.kind not in kinds
            or array.shape != (shape or (array.size,))
        ):
            raise damaged(name)
        if not (array.size and array.min() >= low and array.max() <= high):
            raise damaged(name)
        return array

    def look_up(name: str, size: int, table: list[Any]) -> list[Any]:
        return [table[id] for id in checked(name, (size,), 0, len(table) - 1).tolist()]

    edges = [0, *checked("sentence_sizes", None, 1, 2**31).cumsum().tolist()]
    tokens = edges[-1]
    documents = look_up("sentence_documents", len(edges) - 1, manifest.documents)
    words = look_up("words", tokens, manifest.words)
    spans = [(start, end) for start, end in checked("spans", (tokens, 2), 0, np.inf).tolist()]
    if any(start >= end for start, end in spans):
        raise damaged("spans")
    sizes = checked("token_sizes", (tokens,), 1, len(manifest.tags))
    bounds = np.concatenate([[0], sizes.cumsum(dtype=np.int64)])
    ids = checked("tags", (bounds[-1],), 0, len(manifest.tags) - 1).astype(np.int32)
    probs = checked("probs", ids.shape, 0, 1, "f")
    if np.delete(np.diff(probs) > 0, bounds[1:-1] - 1).any():
        raise damaged("probs")
    boosted = look_up("boosted", tokens, manifest.labels) if "boosted" in arrays else None
    if boosted and None in boosted:
        raise damaged("boosted")
    return Dump(
        sentences=[
            Sentence(document, tuple(words[first:end]), tuple(spans[first:end]))
            for document, (first, end) in zip(documents, pairwise(edges), strict=True)
        ],
        leading=LeadingTags(manifest.tags, bounds, ids, probs),
        gold=look_up("gold", tokens, manifest.labels),
        boosted=boosted,
        counts=manifest.counts,
        split=manifest.split,
        part=manifest.part,
    )
