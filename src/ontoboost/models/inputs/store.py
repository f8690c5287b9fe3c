"""A word encoder's vectors on disk, so that each sentence is encoded once."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontoboost.data.features import batches_by_length
from ontoboost.errors import FileError
from ontoboost.files import MB, atomic_file
from ontoboost.formats.arrays import read_arrays, write_arrays
from ontoboost.formats.manifest import Manifest
from ontoboost.models.inputs.encoder import WordEncoder, Words
from ontoboost.progress import track

_SHARD_BYTES = 128 * MB

Halves = NDArray[np.float16]

log = logging.getLogger(__name__)


class _Manifest(Manifest):
    remedy = "It is computed again."

    format: str = "ontoboost-vectors"
    version: int = 1
    sentences: list[str]


def encode_halves(encoder: WordEncoder, sentences: Sequence[Words]) -> list[Halves]:
    """Vectors are rounded to half precision, stored or not, so that a model sees the same."""
    limit = float(np.finfo(np.float16).max)
    return [found.clip(-limit, limit).astype(np.float16) for found in encoder.encode(sentences)]


def stored_vectors(encoder: WordEncoder, sentences: Sequence[Words], folder: Path) -> list[Halves]:
    """Views of mapped files. New sentences are added in shards, so a killed run loses one."""
    keys = [hashlib.sha256(json.dumps(words).encode()).hexdigest()[:32] for words in sentences]
    wanted = dict(zip(keys, sentences, strict=True))
    found: dict[str, Halves] = {}
    for index in sorted(folder.glob("*.npz")):
        with suppress(FileError, OSError, ValueError, EOFError):  # a damaged shard is made again
            found |= _read_shard(index, wanted)
    missing = [key for key in wanted if key not in found]
    if missing:
        log.info("Encoding %d sentences, which is done once. They go to %s", len(missing), folder)
    lengths = np.array([len(wanted[key]) for key in missing], np.int64)
    cells = _SHARD_BYTES // (2 * encoder.shape[0] * encoder.shape[1])
    for rows in track(
        batches_by_length(lengths, np.arange(len(missing)), cells, cells), "Encoding"
    ):
        own = [missing[row] for row in rows]
        index = folder / f"{hashlib.sha256(''.join(own).encode()).hexdigest()[:32]}.npz"
        with atomic_file(index.with_suffix(".npy")) as stream:
            np.save(stream, np.concatenate(encode_halves(encoder, [wanted[key] for key in own])))
        write_arrays(index, _Manifest(sentences=own), {"ends": lengths[rows].cumsum()})
        found |= _read_shard(index, wanted)
    return [found[key] for key in keys]


def _read_shard(index: Path, wanted: dict[str, Words]) -> dict[str, Halves]:
    manifest, arrays = read_arrays(index, _Manifest)
    vectors = np.asarray(np.load(index.with_suffix(".npy"), mmap_mode="r"))
    return {
        key: vectors[end - len(wanted[key]) : end]
        for key, end in zip(manifest.sentences, arrays["ends"].tolist(), strict=True)
        if key in wanted
    }
