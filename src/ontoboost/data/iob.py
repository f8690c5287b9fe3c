"""Mentions to IOB tags and back."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ontoboost.data.sentence import Sentence
from ontoboost.document import Mention

OUTSIDE = "O"
_TAG = re.compile(r"^(O|[BI]-\S+)$")
Tag = Annotated[str, Field(pattern=_TAG.pattern)]
Counts = dict[Tag, Annotated[int, Field(ge=0, lt=2**53)]]

# What became of a mention. Each has the first of these fates that applies.
FATES = {
    "duplicate": "left out: the same as another",
    "blank": "left out: covers no token",
    "overlapping": "left out: nested in or overlapping a longer one",
    "discontinuous": "split: discontinuous, tagged fragment by fragment",
    "cross_sentence": "split: crosses a sentence end",
    "misaligned": "moved: to the ends of its tokens",
    "exact": "held exactly",
}


def is_tag(text: str) -> bool:
    return _TAG.fullmatch(text) is not None


def concept_of(tag: str) -> str:
    """
    >>> concept_of("B-GO:0005634"), concept_of("O")
    ('GO:0005634', 'O')
    """
    return tag[2:] or tag


def concepts_of(tags: Iterable[str]) -> set[str]:
    return {concept_of(tag) for tag in tags if tag != OUTSIDE}


def mentions_to_tags(
    sentences: Sequence[Sentence], mentions: Iterable[Mention]
) -> tuple[list[Sentence], Counter[str]]:
    """Tag the sentences of one document, and count the mentions by their fate.

    The mention with most characters claims its tokens first; one that needs a claimed token is
    left out. Each fragment and each sentence starts with `B-`, so the tags are valid IOB2.
    """
    starts = [start for sentence in sentences for start, _ in sentence.spans]
    ends = [end for sentence in sentences for _, end in sentence.spans]
    openers = {sentence.spans[0][0] for sentence in sentences}
    tags = [OUTSIDE] * len(starts)
    fates: Counter[str] = Counter()
    seen = set()
    for mention in sorted(mentions, key=_priority):
        runs = [range(bisect_right(ends, s), bisect_left(starts, e)) for s, e in mention.spans]
        tokens = sorted({token for run in runs for token in run})
        if (mention.id, mention.spans) in seen:
            fate = "duplicate"
        elif not tokens:
            fate = "blank"
        elif any(tags[token] != OUTSIDE for token in tokens):
            fate = "overlapping"
        else:
            firsts = {run.start for run in runs} | {t for t in tokens if starts[t] in openers}
            for token in tokens:
                tags[token] = f"{'B' if token in firsts else 'I'}-{mention.id}"
            if len(runs) > 1:
                fate = "discontinuous"
            elif len(firsts) > 1:
                fate = "cross_sentence"
            elif (starts[tokens[0]], ends[tokens[-1]]) != mention.spans[0]:
                fate = "misaligned"
            else:
                fate = "exact"
        seen.add((mention.id, mention.spans))
        fates[fate] += 1
    stream = iter(tags)
    return [replace(s, tags=tuple(next(stream) for _ in s.words)) for s in sentences], fates


def _priority(mention: Mention) -> tuple[int, int, int, str]:
    size = sum(end - start for start, end in mention.spans)
    return -size, len(mention.spans), mention.start, mention.id


def tags_to_runs(tags: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Yield a concept, its first token and its exclusive last token for one sentence's tags.

    An `I-` tag that continues nothing starts a mention.

    >>> list(tags_to_runs(["B-a", "I-a", "B-a", "O", "I-b"]))
    [('a', 0, 2), ('a', 2, 3), ('b', 4, 5)]
    """
    concept, first = None, 0
    for index, tag in enumerate([*tags, OUTSIDE]):
        if concept is not None and tag == f"I-{concept}":
            continue
        if concept is not None:
            yield concept, first, index
        concept, first = None if tag == OUTSIDE else concept_of(tag), index
