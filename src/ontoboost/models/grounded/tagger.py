"""The grounded tagger behind the interface of a tagger."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

import numpy as np

from ontoboost.columns.keys import Floats, look_up
from ontoboost.document import Alternative, Mention, Reason, covered_text
from ontoboost.errors import OntoboostError
from ontoboost.models.grounded.candidates import SAME_ORDER, Candidates, find_candidates
from ontoboost.models.grounded.choice import EVEN, choose, least_scores, trust
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.features import match_features
from ontoboost.models.grounded.names import KINDS, LABEL
from ontoboost.models.grounded.parts import Division, Part, Role
from ontoboost.models.grounded.reading import Block, read_blocks
from ontoboost.models.grounded.reasons import rule_of
from ontoboost.models.grounded.scorer import ScorerRuntime
from ontoboost.models.grounded.spans import spans_of
from ontoboost.models.grounded.tallies import is_new, tally_features, trait_keys
from ontoboost.models.grounded.variants import stands_alone, sure_variants

MIN_SCORE = 0.33
MAX_ALTERNATIVES = 3


class GroundedTagger:
    """`scorers` has one for the `head` of each part. `branches` only filters what is reported."""

    def __init__(
        self,
        division: Division,
        scorers: Mapping[int | None, ScorerRuntime],
        sources: Sources,
        *,
        branches: Sequence[str] = (),
        min_score: float = MIN_SCORE,
    ) -> None:
        self._concepts, self._scorers = division.concepts, scorers
        self._sources, self._min_score = sources, min_score
        self._parts = division.parts
        reported = np.logical_or.reduce([part.reported for _, part in self._parts])
        self._wanted: set[str] = set()
        for branch in branches:
            below = np.flatnonzero(self._concepts.within(branch) & reported)
            if not len(below):
                raise OntoboostError(f"The model tags no concept at or below '{branch}'.")
            self._wanted |= {self._concepts.ids[n] for n in below.tolist()}

    def annotate(self, text: str) -> list[Mention]:
        """The mentions in `text`, in order. `text[start:end]` is each span's own characters."""
        mentions: list[Mention] = []
        for block in read_blocks(text, abbreviations=self._sources.abbreviations):
            by_head: dict[int | None, list[Mention]] = {}
            for role, part in self._parts:
                found = by_head[role.head] = list(self._find(block, role, part))
                mentions += (
                    found if role.under is None else _outside(found, by_head.get(role.under, []))
                )
        mentions = [m for m in mentions if (m.score or 0) >= self._min_score]
        mentions = [m for m in mentions if m.id in self._wanted or not self._wanted]
        mentions.sort(key=lambda m: (m.start, -m.end, m.spans, m.id, m.score))
        return list({(mention.spans, mention.id): mention for mention in mentions}.values())

    def _find(self, block: Block, role: Role, part: Part) -> Iterator[Mention]:
        words, scorer, concepts = block.words, self._scorers[role.head], self._concepts
        found = find_candidates(block.text, words, part.index, self._sources)
        wanted = part.reported[found.concept]
        if role.under is not None:  # or a general class would claim every `formation`
            names = part.index.names
            loose = (names.size[found.name] == 1) & (names.kind[found.name] != LABEL)
            wanted &= ~loose | stands_alone(found, words)
        if not len(rows := np.flatnonzero(wanted)):
            return
        common = look_up(scorer.frequencies.word, scorer.frequencies.share, words.folded)
        columns = match_features(found, words, part.index, concepts, common)
        found, columns = found[rows], {name: column[rows] for name, column in columns.items()}
        variants = sure_variants(found, words, part.index, columns)
        floors = least_scores(found, words, part.index, columns, variants)
        if role.head is not None:
            counts = part.tallies.of(trait_keys(found, words, part.index, concepts))
            columns |= tally_features(counts)
            new = np.where(
                variants & (found.likeness < SAME_ORDER),
                is_new(counts, "concept_roots"),
                is_new(counts) & ~columns["derived"],
            )
            floors *= new | stands_alone(found, words) & ~columns["derived"]
        scores, passed = scorer.score(found, words, concepts, columns)
        scores = trust(found, scores, floors)

        rows = np.flatnonzero((passed | (floors > 0)) & (scores >= min(self._min_score, EVEN)))
        rows = rows[choose(found[rows], words, scores[rows], nests=role.nests)]
        own = (found.first[rows] >= block.own.start) & (found.first[rows] < block.own.stop)
        for row in rows[own].tolist():
            name, concept = found.name[row], found.concept[row]
            matched = part.index.texts[name]
            spans = spans_of(block, found, row, matched, skip_articles=role.skips_articles)
            reason = Reason(
                matched=matched,
                source=KINDS[part.index.names.kind[name]],
                rule=rule_of(block, found, row, part.index),
                alternatives=self._runners_up(found, scores, row),
            )
            id, label = concepts.ids[concept], concepts.labels[concept]
            yield Mention(
                id, spans, label, covered_text(block.text, spans), float(scores[row]), reason
            )

    def _runners_up(self, found: Candidates, scores: Floats, row: int) -> tuple[Alternative, ...]:
        """The candidates for the same words are next to each other."""
        first, last = row, row + 1
        while first and found.place[first - 1] == found.place[row]:
            first -= 1
        while last < len(scores) and found.place[last] == found.place[row]:
            last += 1
        others = [
            (-scores[other], found.concept[other]) for other in range(first, last) if other != row
        ]
        return tuple(
            Alternative(self._concepts.ids[concept], self._concepts.labels[concept], float(-score))
            for score, concept in sorted(others)[:MAX_ALTERNATIVES]
        )


def _outside(mentions: list[Mention], others: list[Mention]) -> list[Mention]:
    """Those that are not a part of one of the likely `others`."""
    spans = sorted(span for m in others if (m.score or 0) >= EVEN for span in m.spans)
    reach = list(accumulate((end for _, end in spans), max, initial=0))
    return [m for m in mentions if reach[bisect_right(spans, (m.start, math.inf))] < m.end]
