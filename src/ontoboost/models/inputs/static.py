"""Static word vectors, in the text format of GloVe or word2vec."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ontoboost.columns.keys import key_of, keys_of, look_up
from ontoboost.errors import FileError
from ontoboost.files import MAX_LARGE_FILE, atomic_file, read_lines
from ontoboost.models.inputs.encoder import Vectors, Words
from ontoboost.models.inputs.shelf import shelved

_REMEDY = "Each line holds a word and its numbers, as GloVe and word2vec write text."

log = logging.getLogger(__name__)


class StaticVectors:
    """A word takes its own vector, else that of its lower case, else zeros.

    The file is read once, into a table at `kept` that is then mapped and not loaded.
    """

    def __init__(self, source: Path, kept: Path) -> None:
        table = shelved(kept, lambda: _compile(source, kept), np.float32)
        width = int(table[0])
        rows = table[1:].reshape(-1, width + 2)
        self._vectors, self.shape = rows[:, 2:], (1, width)
        keys = np.ascontiguousarray(rows[:, :2]).view(np.uint64).ravel()
        self._keys, first = np.unique(keys, return_index=True)
        self._places = first + 1

    def encode(self, sentences: Sequence[Words]) -> list[Vectors]:
        words = [word for sentence in sentences for word in sentence]
        own, lower = (
            look_up(self._keys, self._places, keys_of(forms))
            for forms in (words, map(str.lower, words))
        )
        places = np.where(own, own, lower)
        vectors = self._vectors[places - 1, None] * (places > 0)[:, None, None]
        return np.split(vectors, np.cumsum([len(sentence) for sentence in sentences])[:-1])


def _compile(source: Path, kept: Path) -> None:
    """The width, and then each word's key and vector."""
    log.info("Reading the vectors in %s. This is done once.", source)
    with atomic_file(kept) as stream:
        for place, (word, vector) in enumerate(_read_vectors(source)):
            if not place:
                stream.write(np.float32(len(vector)).tobytes())
            stream.write(np.uint64(key_of(word)).tobytes() + vector.tobytes())


def _read_vectors(source: Path) -> Iterator[tuple[str, Vectors]]:
    if ".bin" in source.suffixes:
        raise FileError(source, "is word2vec's binary format. Save the vectors as text.")
    lines = read_lines(source, MAX_LARGE_FILE)
    head = list(islice(lines, 1))
    fields = head[0][1].split() if head else []
    promised, width = None, len(fields) - 1
    if len(fields) == 2 and all(map(str.isdecimal, fields)):
        promised, width, head = int(fields[0]), int(fields[1]), []
    count = 0
    for number, line in chain(head, lines):
        # A word may hold spaces, or be one and so have been stripped.
        fields = line.rsplit(None, width)
        word, values = (fields[0], fields[1:]) if len(fields) > width else ("", fields)
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.zeros(0, np.float32)
        if not 0 < len(vector) == width or not np.isfinite(vector).all() or _misfit(word, fields):
            raise FileError(source, f"expected a word and {width} numbers. {_REMEDY}", number)
        count += 1
        yield word, vector
    if not count or promised not in (None, count):
        cause = f"has {count} vectors" + (f", and its first line says {promised}" * bool(promised))
        raise FileError(source, f"{cause}. {_REMEDY}")


def _misfit(word: str, fields: list[str]) -> bool:
    """Whether the word is rather a number with a value missing, or has a value too many."""
    return bool(re.search(r" -?\d+(\.\d\S*)?$", word)) if word else fields[0].isdecimal()
