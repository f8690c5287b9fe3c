"""Each token's likeliest tags, and the mentions that a choice among them spells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontoboost.columns.keys import ranges, running
from ontoboost.data.iob import tags_to_runs
from ontoboost.data.sentence import Sentence
from ontoboost.document import Mention

LEADING_TAGS = 16


@dataclass(frozen=True)
class LeadingTags:
    """A sparse table of tokens by tags.

    Token `t` owns the entries from `bounds[t]` up to `bounds[t + 1]`: at least one, likeliest
    first. An entry has an index into `tags` and a probability. An unlisted tag's is 0.
    """

    tags: list[str]
    bounds: NDArray[np.int64]
    ids: NDArray[np.int32]
    probs: NDArray[np.floating]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def likeliest(self) -> NDArray[np.int64]:
        """The entry of each token's most probable tag."""
        return self.bounds[:-1]

    def probability(self, token: int, tag: str) -> float:
        entries = np.arange(self.bounds[token], self.bounds[token + 1])
        return float(self.probs[entries] @ [name == tag for name in self.names(entries)])

    def take(self, tokens: NDArray[np.int64]) -> "LeadingTags":
        _, entries = ranges(self.bounds[tokens], self.bounds[tokens + 1])
        bounds = running(np.diff(self.bounds)[tokens])
        return LeadingTags(self.tags, bounds, self.ids[entries], self.probs[entries])

    def names(self, entries: NDArray[np.int64]) -> list[str]:
        return [self.tags[id] for id in self.ids[entries].tolist()]


def largest(dense: NDArray[np.float32], top: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Each row's `top` columns and their values, largest first."""
    if top == 1:
        ids = dense.argmax(axis=1, keepdims=True)
    else:
        ids = np.sort(np.argpartition(dense, -top, axis=1)[:, -top:], axis=1)
        order = np.argsort(-np.take_along_axis(dense, ids, 1), axis=1, kind="stable")
        ids = np.take_along_axis(ids, order, 1)
    return ids, np.take_along_axis(dense, ids, 1)


def decode_mentions(
    sentences: Sequence[Sentence], tags: Sequence[str], probs: Sequence[float] | None = None
) -> Iterator[tuple[str, Mention]]:
    """Yield each mention with its document's id, from one tag a token.

    A mention's score is the mean of its tokens' `probs`.
    """
    offset = 0
    for sentence in sentences:
        for concept, first, end in tags_to_runs(tags[offset : offset + len(sentence)]):
            span = sentence.spans[first][0], sentence.spans[end - 1][1]
            score = sum(probs[offset + first : offset + end]) / (end - first) if probs else None
            yield sentence.document, Mention(concept, (span,), score=score)
        offset += len(sentence)
