"""One sentence of a dense dump: which of its positions are tokens, and what may be wrong."""

from dataclasses import dataclass

import numpy as np

from ontoboost.boosting.stacks import Stack
from ontoboost.columns.keys import Array, Flags, Ints
from ontoboost.data.sentence import Sentence
from ontoboost.errors import FileError

# Rounding to bfloat16 moves a sum by less.
_SUM_TOLERANCE = 0.02
# An array of tokens with nothing to mark its sentences is taken in runs of this many.
_RUN = 1000


@dataclass(frozen=True)
class Row:
    """`number` counts from 1. `padding` marks the tags, such as `PAD`, that stand for no token."""

    stack: Stack
    number: int
    tags: list[str]
    padding: Flags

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

    def answers(self, gold: Array) -> Ints:
        """Places in the tag list, or -1 at padding."""
        if gold.ndim == 2 and gold.shape[1] > 1:
            if not np.isin(gold, (0, 1)).all() or gold.sum(axis=1).max() > 1:
                raise self.fault("has gold rows that are not one-hot.")
            gold = np.where(gold.any(axis=1), gold.argmax(axis=1), -1)
        gold = gold.ravel()
        if (wrong := gold[(gold >= len(self.tags)) | (gold % 1 != 0)]).size:
            raise self.fault(f"has the gold tag {wrong[0]}, not one of 0 to {len(self.tags) - 1}.")
        places = np.maximum(gold.astype(np.int64), -1)
        return np.where(self.padding[places], -1, places)

    def cells(
        self,
        dense: Array,
        sentence: Sentence | None,
        marks: Array | None,
        answers: Ints | None,
        *,
        pieces: bool,
    ) -> Ints:
        """By the first that is given of: a mask, gold's padding, zero rows, a number of words.

        With `pieces`, a row has word pieces and marks, so that a number of words cannot tell.
        """
        width = len(dense)
        for beside in (marks, answers):
            if beside is not None and beside.ndim and len(beside) != width:
                raise self.fault(f"has {width} positions, and {len(beside)} in its mask or gold.")
        length = len(sentence) if sentence is not None else None
        if marks is not None and marks.ndim:  # a mask, or labels with -100 between the words
            cells = np.flatnonzero(marks >= 0 if (marks < 0).any() else marks)
        elif marks is None and answers is not None and (answers < 0).any():
            cells = np.flatnonzero(answers >= 0)
        else:
            cells = np.flatnonzero(dense.any(axis=1))
            count = length if marks is None else int(marks)
            if count not in (None, len(cells)) and (marks is not None or len(cells) == width):
                cells = self._at_one_end(dense, count or 0, pieces=pieces)
        if length not in (None, len(cells)):
            raise self.fault(f"has {length} words, and {len(cells)} unpadded positions.")
        return cells

    def _at_one_end(self, dense: Array, count: int, *, pieces: bool) -> Ints:
        """The first positions, unless a padding tag leads there and not at the end."""
        width = len(dense)
        if not 0 <= count <= width:
            raise self.fault(f"has {count} tokens, and the array has {width} positions.")
        if pieces:
            raise self.fault(
                "has more positions than words, as a Hugging Face model's [CLS] and word pieces "
                "give. Mark each word's first piece with --lengths: a mask, or labels with -100."
            )
        padded = self.padding[dense.argmax(axis=1)]
        on_the_left = count and padded[0] and not padded[-1]
        return np.arange(count) + (width - count) * bool(on_the_left)

    def gold_tags(self, answers: Ints) -> tuple[str, ...]:
        if (answers < 0).any():
            raise self.fault("has padding for a gold tag where the mask or the words have a token.")
        return tuple(self.tags[answer] for answer in answers.tolist())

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
