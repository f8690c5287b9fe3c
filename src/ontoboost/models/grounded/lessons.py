"""Annotated text, and what is read straight from it: wordings, word counts and habits."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoboost.columns.keys import Array, Ints, ranges
from ontoboost.document import Mention
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.features import Frequencies
from ontoboost.models.grounded.names import REMEMBERED, SHARED, Name
from ontoboost.models.grounded.reading import Block, read_blocks
from ontoboost.models.grounded.words import ARTICLE, BREAK, SPACE

_WORDS_PER_EXCERPT = 400
_EXCERPT_SENTENCES = (1, 1, 2, 4, 16)


@dataclass(frozen=True)
class Lesson:
    """A block of training text, with its true mentions.

    A unit is the text that a held-out text would not share with training: an article, or under a
    split by sentences, a sentence. `units` has the unit of each word.
    """

    document: str
    block: Block
    units: Array
    mentions: list[Mention]


def make_lessons(
    texts: Mapping[str, str],
    mentions: Mapping[str, Sequence[Mention]],
    unit_starts: Mapping[str, Sequence[int]],
    *,
    abbreviations: bool = True,
) -> list[Lesson]:
    """A document is one unit, unless `unit_starts` gives the offsets at which others start."""
    lessons, unit = [], 0
    for document, text in texts.items():
        starts = np.array(unit_starts.get(document, ()), np.int64)
        for block in read_blocks([text], abbreviations=abbreviations):
            words = block.words
            own = [m for m in mentions[document] if words.start[0] <= m.start < words.end[-1]]
            lessons.append(
                Lesson(document, block, unit + starts.searchsorted(words.start, "right"), own)
            )
        unit += len(starts) + 1
    return lessons


def excerpts(lessons: Sequence[Lesson], seed: int) -> Iterator[Lesson]:
    """Sentences and paragraphs as texts of their own, since users tag short texts too."""
    chance = np.random.default_rng(seed)
    for lesson in lessons:
        words = lesson.block.words
        starts = np.append(np.flatnonzero((words.gap & BREAK > 0) & words.opens), len(words))
        for _ in range(len(words) // _WORDS_PER_EXCERPT if len(starts) > 1 else 0):
            first = chance.integers(len(starts) - 1)
            last = min(first + chance.choice(_EXCERPT_SENTENCES), len(starts) - 1)
            rows = slice(starts[first], starts[last])
            part = words[rows]
            own = [m for m in lesson.mentions if part.start[0] <= m.start and m.end <= part.end[-1]]
            block = replace(lesson.block, words=part, own=lesson.block.own[rows])
            yield Lesson(lesson.document, block, lesson.units[rows], own)


def covered(words: Expanded, mention: Mention) -> Ints:
    """The words that a mention has, in whole or in part."""
    spans = np.array(mention.spans, np.int64)
    starts, ends = spans[:, 0], spans[:, 1]
    return np.unique(
        ranges(words.end.searchsorted(starts, "right"), words.start.searchsorted(ends))[1]
    )


def remember(lessons: Sequence[Lesson], numbers: Mapping[str, int]) -> list[Name]:
    """Each wording of each concept, as written and with its abbreviations written out.

    A discontinuous mention is remembered without its gap.
    """
    units: dict[tuple[str, int], int] = {}
    for lesson in lessons:
        for mention in lesson.mentions:
            places = covered(lesson.block.words, mention)
            for text in _wordings(lesson.block, mention, places) if len(places) else ():
                key, unit = (text, numbers[mention.id]), int(lesson.units[places[0]])
                units[key] = unit if units.get(key, unit) == unit else SHARED
    return [
        Name(text, concept, REMEMBERED, unit) for (text, concept), unit in sorted(units.items())
    ]


def _wordings(block: Block, mention: Mention, places: Ints) -> Iterator[str]:
    text, words = block.text, block.words
    yield " ".join(" ".join(text[start:end] for start, end in mention.spans).split())
    if words.short[places].any():
        yield " ".join(text[start:end] for start, end in words.written[places].tolist())


def count_words(lessons: Sequence[Lesson]) -> tuple[Frequencies, int]:
    """The share of documents with each word that two or more have, and the number of documents."""
    by_document: dict[str, list[Array]] = {}
    for lesson in lessons:
        by_document.setdefault(lesson.document, []).append(lesson.block.words.folded)
    distinct = [np.unique(np.concatenate(parts)) for parts in by_document.values()]
    word, count = np.unique(np.concatenate(distinct), return_counts=True)
    share = (count / len(distinct)).astype(np.float32)
    return Frequencies(word, share)[count > 1], len(distinct)


def nests(lessons: Sequence[Lesson]) -> bool:
    """Whether the corpus annotates mentions inside others, beyond a slip here and there."""
    inner = total = 0
    for lesson in lessons:
        spans = np.array(sorted({(m.start, -m.end) for m in lesson.mentions if len(m.spans) == 1}))
        ends = -spans.reshape(-1, 2)[:, 1]
        inner += int((ends[1:] <= np.maximum.accumulate(ends)[:-1]).sum())
        total += len(ends)
    return inner > 0.005 * total


def skips_articles(lessons: Sequence[Lesson]) -> bool:
    """Whether the corpus writes `formation of ... eye` for `formation of the eye`."""
    votes: Counter[bool] = Counter()
    for lesson in lessons:
        words = lesson.block.words
        is_article = (words.role == ARTICLE) & (words.gap == SPACE) & words.opens
        for mention in lesson.mentions:
            places = covered(words, mention).tolist()
            for place in range(places[0] + 1, places[-1]) if places else ():
                if is_article[place] and place - 1 in places and place + 1 in places:
                    votes[place not in places] += 1
    return votes[True] > votes[False]
