"""The grounded tagger behind the interface of a tagger."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ontoboost.document import Alternative, Mention, Reason, covered_text
from ontoboost.errors import OntoboostError
from ontoboost.models.grounded.candidates import Candidates, find_candidates
from ontoboost.models.grounded.choice import choose, trust_names
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.features import match_features
from ontoboost.models.grounded.keys import Floats, look_up
from ontoboost.models.grounded.names import KINDS
from ontoboost.models.grounded.parts import Division, Part, Role
from ontoboost.models.grounded.reading import Block, read_blocks
from ontoboost.models.grounded.reasons import rule_of
from ontoboost.models.grounded.scorer import ScorerRuntime
from ontoboost.models.grounded.spans import spans_of
from ontoboost.models.grounded.tallies import tally_features, trait_keys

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
        self._wanted = np.full(len(self._concepts.ids), not branches)
        for branch in branches:
            below = self._concepts.within(branch)
            if not any((below & part.reported).any() for _, part in division.parts):
                raise OntoboostError(f"The model tags no concept at or below '{branch}'.")
            self._wanted |= below
        self._parts = [(r, part) for r, part in division.parts if self._wanted[part.reported].any()]

    def annotate(self, text: str) -> list[Mention]:
        """The mentions in `text`, in order. `text[start:end]` is each span's own characters."""
        mentions = [
            mention
            for block in read_blocks(text, abbreviations=self._sources.abbreviations)
            for role, part in self._parts
            for mention in self._find(block, role, part)
        ]
        mentions.sort(key=lambda m: (m.start, -m.end, m.spans, m.id, m.score))
        return list({(mention.spans, mention.id): mention for mention in mentions}.values())

    def _find(self, block: Block, role: Role, part: Part) -> Iterator[Mention]:
        words, scorer, concepts = block.words, self._scorers[role.head], self._concepts
        found = find_candidates(block.text, words, part.index, self._sources)
        if not len(rows := np.flatnonzero(part.reported[found.concept])):
            return
        common = look_up(scorer.frequencies.word, scorer.frequencies.share, words.folded)
        columns = match_features(found, words, part.index, concepts, common)
        found, columns = found[rows], {name: column[rows] for name, column in columns.items()}
        if role.head is not None:
            traits = trait_keys(found, words, part.index, concepts)
            columns |= tally_features(part.tallies.of(traits))
        scores, passed = scorer.score(found, words, concepts, columns)
        if role.head is None:
            trusted = trust_names(found, words, part.index, scores, nests=role.nests)
            scores, passed = trusted, passed | (trusted > scores)

        rows = np.flatnonzero(passed & (scores >= self._min_score))
        rows = rows[choose(found[rows], words, scores[rows])]
        own = (found.first[rows] >= block.own.start) & (found.first[rows] < block.own.stop)
        for row in rows[own & self._wanted[found.concept[rows]]].tolist():
            spans = spans_of(block, found, row, skip_articles=role.skips_articles)
            name, concept = found.name[row], found.concept[row]
            reason = Reason(
                matched=part.index.texts[name],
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
