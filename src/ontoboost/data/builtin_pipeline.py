"""Sentences and tokens by rule, with no spaCy and no POS."""

import re
from collections.abc import Iterator

from ontoboost.data.sentence import PipelineInfo, Sentence
from ontoboost.document import Span

# A run of letters, digits and combining accents, or any other single character.
_TOKEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f])++|\S")
BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*+[\r\n]|[\f\u2029]")
ABBREVIATIONS = frozenset({"al", "ca", "cf", "dr", "eq", "fig", "figs", "no", "ref", "st", "vs"})


class BuiltinPipeline:
    """Splits at every punctuation mark, so that a term inside a compound is a token.

    Saved models depend on these rules: a change to them needs a new pipeline name.

    >>> [s.words for s in BuiltinPipeline().sentences("See Fig. 2. Wnt-3a rose.")]
    [('See', 'Fig', '.', '2', '.'), ('Wnt', '-', '3a', 'rose', '.')]
    """

    info = PipelineInfo(name="builtin")

    def sentences(self, text: str, document: str = "") -> Iterator[Sentence]:
        words: list[str] = []
        spans: list[Span] = []
        for token in _TOKEN.finditer(text):
            if spans and _ends_sentence(words, text[spans[-1][1] : token.start()], token[0]):
                yield Sentence(document, tuple(words), tuple(spans))
                words, spans = [], []
            words.append(token[0])
            spans.append(token.span())
        if words:
            yield Sentence(document, tuple(words), tuple(spans))


def _ends_sentence(words: list[str], gap: str, following: str) -> bool:
    if BLANK_LINE.search(gap):
        return True
    if not gap or words[-1] not in ".?!" or following.islower():
        return False
    return len(words) < 2 or words[-2].lower() not in ABBREVIATIONS
