"""A1's lexicon flags: which tokens lie in a phrase that a lexicon lists."""

import logging
import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontoboost.columns.keys import key_of, look_up
from ontoboost.data.features import FLAGS
from ontoboost.errors import FileError
from ontoboost.files import atomic_file
from ontoboost.formats import lexicons
from ontoboost.models.inputs.encoder import Words
from ontoboost.models.inputs.shelf import shelved

_BIT = {flag: 1 << place for place, flag in enumerate(FLAGS)}
# The branches of the UMLS Semantic Network that set each flag, by tree number.
_BRANCHES = {
    "protein": ("A1.4.1.2.1.7", "A1.4.1.1.3.3", "A1.4.1.1.3.6"),
    "macromolecule": ("A1.4.1.2.1.7", "A1.4.1.2.1.5", "A1.2.3.5", "A2.1.5.3"),
    "chemical": ("A1.4.1",),
    "biomedical": ("A1.1", "A1.2", "A1.4.2", "B2.2.1"),
}
_WORD = re.compile(r"[^\W\d_]+|\d+")
_BASE, _MODULUS = 0x9E3779B97F4A7C15, 2**64
_ACRONYM_LETTERS = 4

log = logging.getLogger(__name__)


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text))


@lru_cache(2**18)
def _folded(word: str) -> int:
    word = word.casefold()
    return key_of(word.removesuffix("s") if len(word) > 3 else word)


def _cased(word: str) -> int:
    return key_of(f"={word}")


def _phrase_key(words: list[str]) -> int:
    """A short name with a capital, such as the gene WAS or SET1, matches only in its own case."""
    letters = "".join(word for word in words if not word.isdigit())
    plain = letters.islower() or (words == [letters] and letters.istitle() and len(letters) > 3)
    key, key_of_word = 0, _folded if plain or len(letters) > _ACRONYM_LETTERS else _cased
    for word in words:
        key = (key * _BASE + key_of_word(word)) % _MODULUS
    return key


class PhraseTable:
    """One file's phrases as sorted keys, each with its flags. It is made once, and kept at `kept`.

    `kind` is `biothesaurus`, `mrconso` (with MRSTY.RRF as `types`), or the flag of a term list.
    """

    def __init__(self, kind: str, path: Path, types: Path | None, kept: Path) -> None:
        table = shelved(kept, lambda: _compile(kind, path, types, kept), np.uint64)
        self.longest = int(table[0])
        self.keys, self.flags = table[1:].reshape(2, -1)


def _compile(kind: str, path: Path, types: Path | None, kept: Path) -> None:
    log.info("Reading the lexicon %s. This is done once.", path)
    keys, flags, longest = array("Q"), array("B"), 0
    for name, bits in _names(kind, path, types):
        words = _words(name)
        if not all(map(str.isdigit, words)):
            keys.append(_phrase_key(words))
            flags.append(bits)
            longest = max(longest, len(words))
    if not keys:
        raise FileError(path, "has no name to look for. Check that it is the right file.")
    order = np.argsort(keys)
    distinct, starts = np.unique(np.asarray(keys)[order], return_index=True)
    with atomic_file(kept) as stream:
        for part in ([longest], distinct, np.bitwise_or.reduceat(np.asarray(flags)[order], starts)):
            stream.write(np.asarray(part, np.uint64).data)


def _names(kind: str, path: Path, types: Path | None) -> Iterator[tuple[str, int]]:
    if kind == "biothesaurus":
        return ((name, _BIT["protein"]) for name in lexicons.read_biothesaurus(path))
    if kind != "mrconso":
        return ((name, _BIT[kind]) for name in lexicons.read_term_list(path))
    typed: dict[str, int] = {}
    for concept, tree in lexicons.read_mrsty(types) if types else ():
        if bits := _flags_of_type(tree):
            typed[concept] = typed.get(concept, 0) | bits
    return ((name, _BIT["umls"] | typed.get(id, 0)) for id, name in lexicons.read_mrconso(path))


@lru_cache(1000)
def _flags_of_type(tree: str) -> int:
    return sum(
        _BIT[flag]
        for flag, branches in _BRANCHES.items()
        if any(f"{tree}.".startswith(f"{branch}.") for branch in branches)
    )


def flag_tokens(tables: Sequence[PhraseTable], sentences: Sequence[Words]) -> NDArray[np.uint8]:
    """A bit for each of `FLAGS`, for the tokens laid end to end.

    A phrase covers whole tokens of one sentence. Case, punctuation and a plural s are ignored.
    """
    tokens = [(place, token) for place, sentence in enumerate(sentences) for token in sentence]
    found = [
        (sentence, place, _folded(word), _cased(word))
        for place, (sentence, token) in enumerate(tokens)
        for word in _words(token)
    ]
    flags = np.zeros(len(tokens), np.uint8)
    columns = np.array(found, np.uint64).reshape(-1, 4).T
    (sentence, token), folded, cased = columns[:2].astype(np.int64), columns[2], columns[3]
    closes = np.append(np.diff(token) > 0, True)
    first = np.flatnonzero(np.diff(token, prepend=-1))
    keys, spellings = np.zeros((len(first), 2), np.uint64), np.stack([folded, cased], axis=1)
    # No phrase goes on past a sentence's end, or over more than two tokens of punctuation.
    run = np.cumsum((np.diff(sentence, prepend=0) > 0) | (np.diff(token, prepend=0) > 3))
    for size in range(max(table.longest for table in tables)):
        inside = (first + size < len(token)) & (run.take(first + size, mode="clip") == run[first])
        first = first[inside]
        if not len(first):
            break
        keys = keys[inside] * np.uint64(_BASE) + spellings[first + size]
        bits = np.zeros(len(first), np.uint64)
        for table in tables:
            for probe in keys.T:
                bits |= look_up(table.keys, table.flags, probe)
        for row in np.flatnonzero((bits > 0) & closes[first + size]).tolist():
            flags[token[first[row]] : token[first[row] + size] + 1] |= np.uint8(bits[row])
    return flags
