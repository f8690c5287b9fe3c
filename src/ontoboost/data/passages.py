"""Tokenised sentences whose text is not at hand, in passages that stand for their documents."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ontoboost.data.sentence import Sentence
from ontoboost.document import Span

# Longer than any CRAFT article.
PASSAGE_TOKENS = 30_000
_JOINERS = {"-", "/", "\u2010", "\u2011", "\u2013"}


def cut_passages(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Runs of one document's sentences. A run past `PASSAGE_TOKENS` ends with that sentence."""
    for _, run in groupby(sentences, key=lambda sentence: sentence.document):
        passage, size = [], 0
        for sentence in run:
            passage.append(sentence)
            if (size := size + len(sentence)) >= PASSAGE_TOKENS:
                yield passage
                passage, size = [], 0
        if passage:
            yield passage


def group_passages(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    """The places of each passage's sentences, wherever in the list a document's are."""
    order = sorted(range(len(sentences)), key=lambda place: sentences[place].document)
    places = iter(order)
    for passage in cut_passages(sentences[place] for place in order):
        yield [next(places) for _ in passage]


def passage_to_text(passage: Iterable[Sentence]) -> tuple[str, list[Span]]:
    """A text with a paragraph a sentence, and each token's span in it.

    >>> passage_to_text([Sentence("", ("a", "-", "b", "c"), ((5, 6), (6, 7), (7, 8), (20, 21)))])
    ('a-b c\\n\\n', [(0, 1), (1, 2), (2, 3), (4, 5)])
    """
    pieces, spans, size = [], [], 0
    for sentence in passage:
        reached = sentence.spans[0][0]
        for word, (start, end) in zip(sentence.words, sentence.spans, strict=True):
            pieces.append(" " * (start > reached) + (word or " "))
            size += len(pieces[-1])
            spans.append((size - len(word or " "), size))
            reached = end
        pieces.append("\n\n")
        size += 2
    return "".join(pieces), spans


def guess_spans(words: Sequence[str], start: int) -> tuple[Span, ...]:
    """Offsets for words that came without: a space between two, but none round a hyphen.

    >>> guess_spans(["cell", "-", "cell", "contact"], 10)
    ((10, 14), (14, 15), (15, 19), (20, 27))
    """
    spans = []
    for place, word in enumerate(words):
        start += place > 0 and word not in _JOINERS and words[place - 1] not in _JOINERS
        spans.append((start, start := start + max(len(word), 1)))
    return tuple(spans)
