"""The interface of a boosting method, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ontoboost.boosting.leading import LeadingTags
from ontoboost.columns.keys import Array
from ontoboost.data.sentence import Sentence


@dataclass(frozen=True)
class Choices:
    """A tag for each token, with its probability. `explain` says why a token's tag changed."""

    tags: list[str]
    probs: Array
    explain: Callable[[int], str]


class Method(Protocol):
    def boost(self, sentences: Sequence[Sentence], leading: LeadingTags) -> Choices:
        """No gold tag is read."""
