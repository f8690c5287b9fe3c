"""From chosen candidates to mentions. The plain ones, which are most, are worked out together."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ontoboost.columns.keys import Floats, Ints, firsts, ranges
from ontoboost.document import Alternative, Mention, Reason, covered_text
from ontoboost.models.grounded.candidates import Candidates
from ontoboost.models.grounded.names import KINDS
from ontoboost.models.grounded.parts import Division
from ontoboost.models.grounded.reading import Block
from ontoboost.models.grounded.reasons import rules_of
from ontoboost.models.grounded.spans import spans_of
from ontoboost.models.grounded.words import ARTICLE, CLOSE, OPEN

MAX_ALTERNATIVES = 3


class Reporter:
    def __init__(self, division: Division) -> None:
        self._roles, self._index = division.roles, division.tables.index
        concepts, remembered = division.tables.concepts, lru_cache(2**14)
        self._concept = remembered(lambda n: (concepts.ids[n], concepts.labels[n]))
        texts, kinds = self._index.texts, self._index.names.kind
        self._reason = remembered(lambda n, rule: Reason(texts[n], KINDS[kinds[n]], rule))

    def mentions(
        self, block: Block, found: Candidates, scores: Floats, rows: Ints
    ) -> Iterator[tuple[int, Mention]]:
        """For each row, the place of its text, and its mention at that text's offsets."""
        own, words, text = found[rows], block.words, block.text
        scope = words.scope[own.first]
        marked = own.inner((words.gap & (OPEN | CLOSE) > 0) | (words.role == ARTICLE))
        columns = (
            block.sources[scope],
            block.offsets[scope],
            words.start[own.first] + own.cut,
            words.end[own.stop - 1],
            (own.gap == 0) & (marked == 0),
            own.name,
            own.concept,
            scores[rows],
        )
        rules, others = rules_of(block, own, self._index), self._runners_up(found, scores, rows)
        for row, fields in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
            source, offset, start, end, plain, name, concept, score = fields
            reason, (id, label) = self._reason(name, rules[row]), self._concept(concept)
            matched = reason.matched
            if others[row]:
                reason = Reason(matched, reason.source, reason.rule, others[row])
            if plain and matched[0] not in "([":
                spans, said = ((start - offset, end - offset),), text[start:end]
                yield source, Mention(id, spans, label, said, score, reason)
            else:
                skips = self._roles[own.part[row]].skips_articles
                pieces = spans_of(block, own, row, matched, skip_articles=skips)
                moved = tuple((start - offset, end - offset) for start, end in pieces)
                yield source, Mention(id, moved, label, covered_text(text, pieces), score, reason)

    def _runners_up(
        self, found: Candidates, scores: Floats, rows: Ints
    ) -> list[tuple[Alternative, ...]]:
        """The candidates for the same words are next to each other."""
        bounds = np.append(np.flatnonzero(firsts(found.place)), len(found))
        group = bounds.searchsorted(rows, "right")
        owners, others = ranges(bounds[group - 1], bounds[group])
        owners, others = owners[others != rows[owners]], others[others != rows[owners]]
        others = others[np.lexsort((found.concept[others], -scores[others], owners))]
        best = np.arange(len(owners)) - owners.searchsorted(owners) < MAX_ALTERNATIVES
        columns = owners[best], found.concept[others[best]], scores[others[best]]
        listed: list[tuple[Alternative, ...]] = [()] * len(rows)
        for owner, concept, score in zip(*(column.tolist() for column in columns), strict=True):
            listed[owner] += (Alternative(*self._concept(concept), score),)
        return listed
