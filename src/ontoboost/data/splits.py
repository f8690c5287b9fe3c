"""The two ways of dividing sentences into train, dev and test."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Literal

from ontoboost.data.corpus import PARTS, Part
from ontoboost.data.sentence import Sentence

Split = Literal["official", "paper"]
PAPER_MIN_TOKENS = 3


def official_split(
    sentences: Sequence[Sentence], parts: Mapping[str, Part]
) -> dict[Part, list[Sentence]]:
    """By the corpus's own lists of documents."""
    return {part: [s for s in sentences if parts[s.document] == part] for part in PARTS}


def paper_split(sentences: Sequence[Sentence], seed: int) -> dict[Part, list[Sentence]]:
    """Shuffled sentences of at least 3 tokens: 20% test, and a tenth of the rest dev.

    The shuffle sorts by a hash, so it is the same in every release of Python and NumPy.
    """

    def rank(sentence: Sentence) -> bytes:
        return hashlib.sha256(f"{seed} {sentence.document} {sentence.spans[0]}".encode()).digest()

    kept = sorted((s for s in sentences if len(s) >= PAPER_MIN_TOKENS), key=rank)
    test = round(0.2 * len(kept))
    dev = test + round(0.1 * (len(kept) - test))
    cuts: dict[Part, list[Sentence]] = {
        "train": kept[dev:],
        "dev": kept[test:dev],
        "test": kept[:test],
    }
    return {part: sorted(cut, key=lambda s: (s.document, s.spans[0])) for part, cut in cuts.items()}
