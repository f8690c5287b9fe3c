"""A dense dump: softmax arrays with a list of tags, read as a stream of small dumps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, tee

import numpy as np

from ontoboost.boosting.dense_rows import Row
from ontoboost.boosting.dump import Dump
from ontoboost.boosting.leading import LEADING_TAGS, LeadingTags, largest
from ontoboost.boosting.stacks import Part, Stack
from ontoboost.boosting.tag_lists import scored_as
from ontoboost.columns.keys import Array, Ints
from ontoboost.data.passages import PASSAGE_TOKENS, cut_passages
from ontoboost.data.sentence import Sentence
from ontoboost.data.token_files import Spacer
from ontoboost.errors import FileError

# The paper's formula reads ancestors beyond the leading tags, down to this probability.
_TAIL_TAGS, _TAIL = 256, 1e-6


@dataclass(frozen=True)
class Placed:
    """A sentence, with the cells of its row that are tokens and not padding.

    `number` counts the sentences from 1, empty ones too. The rest are its `LeadingTags` entries.
    """

    sentence: Sentence
    number: int
    row: int
    cells: Ints
    ids: Array
    probs: Array
    sizes: Array


@dataclass(frozen=True)
class DenseDump:
    """`probs` is by sentence, position and tag, or by token and tag. The others run beside it.

    `lengths` holds a length for each sentence, or a mask. `gold` holds places in `tags`, negative
    at padding, or is one-hot. `words` are read once. `pieces` says that the tagger reads word
    pieces.
    """

    probs: Sequence[Part]
    tags: list[str]
    words: Iterable[Sentence] | None = None
    lengths: Sequence[Part] = ()
    gold: Sequence[Part] = ()
    pieces: bool = False

    def __post_init__(self) -> None:
        for part in self.probs:
            shape, tags = part.shape, len(self.tags)
            if len(shape) not in (2, 3) or len(shape) != len(self.probs[0].shape):
                cause = "A dump's parts are all (sentences, positions, tags), or (tokens, tags)."
            elif part.kind != "f":
                cause = "It holds no floating-point numbers. Give the softmax's probabilities."
            elif shape[-1] != tags:
                cause = f"Its last axis has {shape[-1]} columns, and the tag list has {tags} tags."
                cause += " Put the tags' axis last." * (tags in shape)
                cause += " List the padding tag too, as PAD." * (shape[-1] == tags + 1)
            else:
                continue
            raise FileError(part.source, f"has the shape {shape}. {cause}")
        for parts, axes in ((self.lengths, (1, 2)), (self.gold, (self.axes - 1, self.axes))):
            for part in parts:
                one_hot = parts is self.gold and len(part.shape) == self.axes
                narrow = one_hot and part.shape[-1] not in (1, len(self.tags))
                if len(part.shape) not in axes or part.kind not in "biuf" or narrow:
                    cause = f"does not fit probabilities of the shape {self.probs[0].shape}."
                    raise FileError(part.source, f"has the shape {part.shape}, which {cause}")
            own = sum(part.shape[0] for part in parts)
            if parts and own != self.shape[0] and (self.axes == 3 or parts is self.gold):
                cause = f"has {own} rows, and the probabilities have {self.shape[0]}."
                raise FileError(parts[0].source, cause)

    @property
    def axes(self) -> int:
        return len(self.probs[0].shape)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of all parts together, without the tags."""
        widths = [max(part.shape[1] for part in self.probs)] * (self.axes == 3)
        return sum(part.shape[0] for part in self.probs), *widths

    def dumps(
        self, top: int = LEADING_TAGS, *, tail: bool = False
    ) -> Iterator[tuple[Dump, list[Placed]]]:
        """Whole passages, some tens of thousands of tokens at a time. Each token keeps its `top`
        likeliest tags, and with `tail` the others that are not negligible."""
        placed, again = tee(self._sentences(top, tail))
        pending: list[Placed] = []
        size = 0
        for passage in cut_passages(item.sentence for item in again):
            pending += islice(placed, len(passage))
            if (size := size + sum(map(len, passage))) >= PASSAGE_TOKENS:
                yield self._dump(pending), pending
                pending, size = [], 0
        if pending:
            yield self._dump(pending), pending

    def _dump(self, placed: list[Placed]) -> Dump:
        ids, probs, sizes = (
            np.concatenate([getattr(item, name) for item in placed])
            for name in ("ids", "probs", "sizes")
        )
        bounds = np.concatenate([[0], sizes.cumsum()])
        sentences = [item.sentence for item in placed]
        return Dump(
            [replace(sentence, tags=()) for sentence in sentences],
            LeadingTags(self.distinct_tags, bounds, ids, probs),
            list(chain.from_iterable(s.tags or [None] * len(s) for s in sentences)),
        )

    @property
    def distinct_tags(self) -> list[str]:
        return list(dict.fromkeys(map(scored_as, self.tags)))

    def _sentences(self, top: int, tail: bool) -> Iterator[Placed]:
        probs, spacer = Stack(self.probs), Spacer()
        lengths, gold = (Stack(parts) if parts else None for parts in (self.lengths, self.gold))
        words = None if self.words is None else iter(self.words)
        places = {tag: place for place, tag in enumerate(self.distinct_tags)}
        columns = np.array([places[scored_as(tag)] for tag in self.tags])
        padding = np.array([scored_as(tag) != tag for tag in self.tags])
        rows, number, tokens = probs.left, 0, 0
        while probs.left:
            number += 1
            sentence = next(words, None) if words else None
            if (words and sentence is None) or (lengths and not lengths.left):
                cause = f"has more rows than the {number - 1} sentences that were given for it."
                raise FileError(probs.source, cause)
            place = Row(probs, number, self.tags, padding)
            marks = lengths.take(1)[0] if lengths else None
            row = rows - probs.left
            if self.axes == 3:
                dense, answers = probs.take(1)[0], gold.take(1)[0] if gold else None
            elif count := place.count(sentence, marks):
                dense, answers = probs.take(count), gold.take(count) if gold else None
                marks = None
            else:
                continue
            answers = None if answers is None else place.answers(answers)
            cells = place.cells(dense, sentence, marks, answers, pieces=self.pieces)
            if not len(cells):
                continue
            sentence = sentence or spacer.sentence("", [""] * len(cells))
            if answers is not None:
                sentence = replace(sentence, tags=place.gold_tags(answers[cells]))
            dense = dense[cells].astype(np.float32, copy=False)
            place.check(dense, cells)
            tokens += len(cells)
            yield Placed(sentence, number, row, cells, *_reduce(dense, columns, top, tail))
        if (words and any(map(len, words))) or (lengths and lengths.left and lengths.take(1).any()):
            cause = f"ends after {number} sentences, and more were given for it."
            raise FileError(probs.source, cause)
        if not tokens:
            raise FileError(probs.source, "has no tokens: it is all padding.")


def _reduce(dense: Array, columns: Ints, top: int, tail: bool) -> tuple[Array, Array, Array]:
    """The entries of `LeadingTags`, and how many each token has."""
    if (distinct := columns.max() + 1) < len(columns):  # padding tags count as O
        merged = np.zeros((len(dense), distinct), np.float32)
        repeats = np.diff(np.maximum.accumulate(columns), prepend=-1) == 0
        merged[:] = dense[:, ~repeats]
        merged[:, columns[repeats][0]] += dense[:, repeats].sum(axis=1)
        dense = merged
    ids, probs = largest(dense, min(max(top, _TAIL_TAGS * tail), distinct))
    kept = (np.arange(ids.shape[1]) < top) | (probs >= _TAIL)
    return ids[kept].astype(np.int32), np.minimum(probs[kept], 1), kept.sum(axis=1)
