"""Sentences as the arrays that the network reads."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ontoboost.data.sentence import Sentence
from ontoboost.formats.manifest import Strict

PADDING, UNKNOWN, RESERVED = 0, 1, 2
# The character GRU runs once for each distinct word of a batch. Words go in groups by
# length, so that the short ones are not padded to the longest.
SPELLING_GROUPS = ("short_spellings", "middle_spellings", "long_spellings")
_GROUP_ENDS = (0.45, 0.85)
FLAGS = ("protein", "biomedical", "chemical", "macromolecule", "umls")

Ids = NDArray[np.int32]
Batch = dict[str, NDArray[Any]]


def word_key(word: str) -> str:
    """The word embedding ignores case and the values of digits; the characters keep both."""
    return re.sub(r"\d", "0", word.lower())


def shape_of(word: str) -> str:
    """
    >>> shape_of("Wnt-10b")
    'Cc-Nc'
    """
    kinds = (
        "C" if char.isupper() else "c" if char.isalpha() else "N" if char.isdigit() else char
        for char in word
    )
    return re.sub(r"([CcN])\1+", r"\1", "".join(kinds))


class Vocabulary(Strict):
    """What training saw. An item's id is its place plus `RESERVED`."""

    words: list[str]
    characters: list[str]
    shapes: list[str]
    pos: list[str]
    word_characters: int

    @classmethod
    def fit(cls, sentences: Sequence[Sentence], min_count: int, word_characters: int) -> Self:
        """Characters and shapes seen once are left out, so that their unknown id is trained."""

        def frequent(items: Iterable[str], least: int) -> list[str]:
            return sorted(item for item, count in Counter(items).items() if count >= least)

        words = [word for sentence in sentences for word in sentence.words]
        return cls(
            words=frequent(map(word_key, words), min_count),
            characters=frequent("".join(words), 2),
            shapes=frequent(map(shape_of, set(words)), 2),
            pos=frequent((kind for sentence in sentences for kind in sentence.pos), 1),
            word_characters=word_characters,
        )


class Outside(Protocol):
    """The inputs that come from other files than the model's. Each is None where it is off."""

    def vectors(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float16]] | None:
        """For each sentence, an array by word, layer and dimension."""

    def flags(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.uint8] | None:
        """For each token, a bit for each of `FLAGS`."""


@dataclass(frozen=True)
class Encoded:
    """Sentences laid end to end. Each token points to a form: a distinct word, shortest first."""

    bounds: NDArray[np.int64]
    forms: Ids
    pos: Ids
    form_words: Ids
    form_shapes: Ids
    form_spellings: Ids
    flags: NDArray[np.uint8] | None
    vectors: list[NDArray[np.float16]] | None

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.bounds)

    def grid(self, rows: NDArray[np.int64], width: int = 0) -> tuple[Ids, NDArray[np.bool_]]:
        """The token indices of some sentences, padded on the right, and where they are real."""
        lengths = self.bounds[rows + 1] - self.bounds[rows]
        columns = np.arange(max(width, lengths.max()))
        mask = columns < lengths[:, None]
        return (self.bounds[rows, None] + columns * mask).astype(np.int32), mask

    def batch(self, tokens: Ids, mask: NDArray[np.bool_]) -> Batch:
        forms = self.forms[tokens]
        distinct, places = np.unique(forms, return_inverse=True)
        # A recurrent layer cannot take an empty group, so the last word may be repeated.
        spare = max(len(SPELLING_GROUPS) - len(distinct), 0)
        spellings = self.form_spellings[np.pad(distinct, (0, spare), "edge")]
        groups = np.split(spellings, [int(share * len(spellings)) for share in _GROUP_ENDS])
        return {
            "mask": mask,
            "words": self.form_words[forms],
            "shapes": self.form_shapes[forms],
            "pos": self.pos[tokens],
            "spelling_places": places.reshape(forms.shape).astype(np.int32),
            **{
                name: np.ascontiguousarray(group[:, : np.count_nonzero(group[-1])])
                for name, group in zip(SPELLING_GROUPS, groups, strict=True)
            },
            **self._outside(tokens),
        }

    def _outside(self, tokens: Ids) -> Batch:
        batch: Batch = {}
        if self.flags is not None:
            bits = self.flags[tokens, None] >> np.arange(len(FLAGS)) & 1
            batch["flags"] = bits.astype(np.float32)
        if self.vectors is not None:
            batch["vectors"] = np.zeros((*tokens.shape, *self.vectors[0].shape[1:]), np.float32)
            rows = self.bounds.searchsorted(tokens[:, 0])
            for line, row in zip(batch["vectors"], rows, strict=True):
                line[: len(self.vectors[row])] = self.vectors[row]
        return batch


class Encoder:
    def __init__(self, vocabulary: Vocabulary, outside: Outside | None = None) -> None:
        self._width, self._outside = vocabulary.word_characters, outside
        self._words, self._characters, self._shapes, self._pos = (
            {item: id for id, item in enumerate(items, RESERVED)}
            for items in (
                vocabulary.words,
                vocabulary.characters,
                vocabulary.shapes,
                vocabulary.pos,
            )
        )

    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        """Gold tags are not read."""
        texts = [sentence.words for sentence in sentences]
        words = [word for text in texts for word in text]
        forms = sorted(dict.fromkeys(words), key=len)
        places = {form: place for place, form in enumerate(forms)}
        spellings = np.full((len(forms), self._width), PADDING, np.int32)
        for row, form in zip(spellings, forms, strict=True):
            row[: len(form)] = _look_up(self._characters, self._both_ends(form))
        return Encoded(
            bounds=np.cumsum([0, *map(len, sentences)]),
            forms=_look_up(places, words),
            pos=_look_up(self._pos, (k for s in sentences for k in s.pos or [""] * len(s))),
            form_words=_look_up(self._words, map(word_key, forms)),
            form_shapes=_look_up(self._shapes, map(shape_of, forms)),
            form_spellings=spellings,
            flags=self._outside.flags(texts) if self._outside else None,
            vectors=self._outside.vectors(texts) if self._outside else None,
        )

    def _both_ends(self, word: str) -> str:
        """The character GRU reads the start and the end of an overlong word."""
        if len(word) <= self._width:
            return word
        return word[: self._width // 2] + word[self._width // 2 - self._width :]


def _look_up(ids: dict[str, int], items: Iterable[str]) -> Ids:
    return np.fromiter((ids.get(item, UNKNOWN) for item in items), np.int32)


def batches_by_length(
    lengths: NDArray[np.int64], order: NDArray[np.int64], sentences: int, tokens: int
) -> list[NDArray[np.int64]]:
    """Group the sentences in `order` with others of their length.

    A batch has at most `sentences` rows and, unless it has one row, at most `tokens` cells.
    """
    order = order[np.argsort(lengths[order], kind="stable")]
    cuts = [0]
    for place, length in enumerate(lengths[order].tolist()):
        rows = place - cuts[-1] + 1
        if rows > 1 and (rows > sentences or rows * length > tokens):
            cuts.append(place)
    return np.split(order, cuts[1:]) if len(order) else []
