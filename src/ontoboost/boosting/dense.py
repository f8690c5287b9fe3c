"""A dense dump: softmax arrays with a list of tags, read as a stream of small dumps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, tee

import numpy as np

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
# Rounding to bfloat16 moves a sum by less.
_SUM_TOLERANCE = 0.02
# An array of tokens with nothing to mark its sentences is taken in runs of this many.
_RUN = 1000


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
    at padding, or is one-hot. `words` are read once.
    """

    probs: Sequence[Part]
    tags: list[str]
    words: Iterable[Sentence] | None = None
    lengths: Sequence[Part] = ()
    gold: Sequence[Part] = ()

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
                if len(part.shape) not in axes or part.kind not in "biuf":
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
        rows, number, tokens = probs.left, 0, 0
        while probs.left:
            number += 1
            sentence = next(words, None) if words else None
            if (words and sentence is None) or (lengths and not lengths.left):
                cause = f"has more rows than the {number - 1} sentences that were given for it."
                raise FileError(probs.source, cause)
            place = _Place(probs, number)
            marks = lengths.take(1)[0] if lengths else None
            row = rows - probs.left
            if self.axes == 3:
                dense, answers = probs.take(1)[0], gold.take(1)[0] if gold else None
            elif count := place.count(sentence, marks):
                dense, answers = probs.take(count), gold.take(count) if gold else None
                marks = None
            else:
                continue
            if answers is not None and answers.ndim == 2:
                answers = np.where(answers.any(axis=1), answers.argmax(axis=1), -1)
            cells = place.cells(dense, sentence, marks, answers)
            if not len(cells):
                continue
            sentence = sentence or spacer.sentence("", [""] * len(cells))
            if answers is not None:
                sentence = replace(sentence, tags=place.tags(answers[cells], self.tags))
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


@dataclass(frozen=True)
class _Place:
    """One sentence of a dump, counted from 1, and all that may be wrong with it."""

    stack: Stack
    number: int

    def fault(self, cause: str) -> FileError:
        return FileError(self.stack.source, f"sentence {self.number} {cause}")

    def count(self, sentence: Sentence | None, marks: Array | None) -> int:
        """The rows that it has in an array of tokens."""
        if sentence is None and marks is None:
            return min(_RUN, self.stack.left)
        count = len(sentence) if sentence is not None else int(np.sum(np.asarray(marks)))
        if not 0 <= count <= self.stack.left:
            raise self.fault(f"has {count} tokens, and the array has {self.stack.left} rows left.")
        return count

    def cells(
        self, dense: Array, sentence: Sentence | None, marks: Array | None, answers: Array | None
    ) -> Ints:
        """By the first that is given of: lengths or a mask, gold's padding, words, zero rows."""
        width = len(dense)
        for beside in (marks, answers):
            if beside is not None and beside.ndim and len(beside) != width:
                raise self.fault(f"has {width} positions, and {len(beside)} in its mask or gold.")
        filled = np.flatnonzero(dense.any(axis=1))
        if marks is not None:
            if marks.min(initial=0) < 0:
                raise self.fault(f"has the length or mask value {marks.min()}.")
            cells = np.flatnonzero(marks) if marks.ndim else np.arange(min(int(marks), width + 1))
        elif answers is not None and (answers < 0).any():
            cells = np.flatnonzero(answers >= 0)
        elif sentence is not None and len(filled) != len(sentence):
            cells = np.arange(len(sentence))
        else:
            cells = filled
        if len(cells) > width:
            raise self.fault(f"has more tokens than the array's {width} positions. Was it cut?")
        if sentence is not None and len(sentence) != len(cells):
            raise self.fault(f"has {len(sentence)} words, and {len(cells)} unpadded positions.")
        return cells

    def tags(self, answers: Array, tags: list[str]) -> tuple[str, ...]:
        if (wrong := answers[(answers < 0) | (answers >= len(tags)) | (answers % 1 != 0)]).size:
            raise self.fault(f"has the gold tag {wrong[0]}, not one of 0 to {len(tags) - 1}.")
        return tuple(scored_as(tags[answer]) for answer in answers.astype(np.int64).tolist())

    def check(self, dense: Array, cells: Ints) -> None:
        sums, least = dense.sum(axis=1), dense.min(axis=1)
        if not (wrong := np.flatnonzero(~(np.abs(sums - 1) <= _SUM_TOLERANCE) | (least < 0))).size:
            return
        row = dense[wrong[0]]
        if np.isnan(row).any():
            cause = "holds NaN. The tagger's output is damaged, or this is padding (--lengths)."
        elif not row.any():
            cause = "is all zeros, and should be a token. Check the lengths and the words."
        elif row.max() <= 0:
            cause = "holds log probabilities or logits. Apply a softmax over the tags."
        elif row.min() < 0 or row.max() > 1:
            cause = f"holds logits ({row.min():.3g} to {row.max():.3g}). Apply a softmax."
        else:
            cause = f"sums to {row.sum():.3g}, not 1. Give the softmax over all tags."
        raise self.fault(f"at position {cells[wrong[0]] + 1} {cause}")
