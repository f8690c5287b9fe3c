"""Where the ontology's names occur in a dump's sentences: evidence that the tagger lacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ontoboost.columns.keys import Array, Floats, Ints, Keys
from ontoboost.columns.tables import Table
from ontoboost.data.sentence import Sentence

# What is known of a match, each scaled to about 1.
MATCH_FEATURES = (
    "floor",
    "likeness",
    "kind",
    "edits",
    "size",
    "derived",
    "ellipsis",
    "rewritten",
    "omitted",
    "abbreviated",
    "established",
    "short_form",
    "mean_common",
    "inside_longer",
)
# What a match may have in common with those of the tuning sentences.
MATCH_TRAITS = (
    "concept_form",
    "concept_lemmas",
    "concept",
    "words",
    "words_before",
    "words_after",
    "before",
    "after",
    "first",
    "last",
    "rewrite",
    "omitted",
    "parent",
)


@dataclass(frozen=True)
class Matches(Table):
    """Each covers the tokens from `first` up to `stop`, less those from `gap` up to `resume`.

    `concept` and `name` hold strings. `score` is how likely it is right, by the words alone.
    """

    first: Ints
    stop: Ints
    gap: Ints
    resume: Ints
    concept: Array
    name: Array
    score: Floats
    features: Floats
    traits: Keys


def no_matches() -> Matches:
    none, texts = np.zeros(0, np.int64), np.zeros(0, object)
    shaped = np.zeros((0, len(MATCH_FEATURES)), "f4"), np.zeros((0, len(MATCH_TRAITS)), "u8")
    return Matches(none, none, none, none, texts, texts, np.zeros(0, np.float32), *shaped)


class Matcher(Protocol):
    """`prefixes` and `files` are what must be kept to make it again."""

    prefixes: list[str]
    files: dict[str, bytes]

    def match(self, passage: Sequence[Sentence]) -> Matches:
        """Tokens are counted through the sentences laid end to end. No gold tag is read."""
