"""The grounded tagger behind the interface of a tagger."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ontoboost.columns.keys import Flags, Floats, Ints
from ontoboost.document import Mention
from ontoboost.errors import OntoboostError
from ontoboost.models.grounded.appraisal import Appraisal, Appraiser
from ontoboost.models.grounded.candidates import SAME_ORDER, Candidates
from ontoboost.models.grounded.choice import EVEN, choose, trust
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.mentions import Reporter
from ontoboost.models.grounded.parts import Division
from ontoboost.models.grounded.reading import Block, read_blocks
from ontoboost.models.grounded.scorer import ScorerRuntime
from ontoboost.models.grounded.tallies import is_new
from ontoboost.models.grounded.variants import stands_alone

MIN_SCORE = 0.33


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
        self._sources, self._min_score = sources, min_score
        roles, tables = division.roles, division.tables
        reported = np.asarray(tables.reported.any(axis=0))
        self._wanted = np.zeros_like(reported) if branches else reported
        for branch in branches:
            below = tables.concepts.within(branch) & reported
            if not below.any():
                raise OntoboostError(f"The model tags no concept at or below '{branch}'.")
            self._wanted |= below
        heads = [role.head for role in roles]
        # The part inside whose mentions each part's are not reported, or -1.
        self._above = np.array(
            [
                heads.index(r.under) if r.under is not None and r.under in heads else -1
                for r in roles
            ]
        )
        self._nests = np.array([role.nests for role in roles], bool)
        needed = np.asarray((tables.reported & self._wanted).any(axis=1))
        needed[self._above[needed & (self._above >= 0)]] = True
        self._appraiser = Appraiser(division, scorers, sources, tables.reported & needed[:, None])
        self._reporter = Reporter(division)

    def annotate(self, text: str) -> list[Mention]:
        """The mentions in `text`, in order. `text[start:end]` is each span's own characters."""
        return self.annotate_all([text])[0]

    def annotate_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        found: list[list[Mention]] = [[] for _ in texts]
        for block in read_blocks(texts, abbreviations=self._sources.abbreviations):
            for source, mention in self._find(block):
                found[source].append(mention)
        for mentions in found:
            mentions.sort(key=lambda m: (m.spans[0][0], -m.spans[-1][1], m.spans, m.id, m.score))
        return [list({(m.spans, m.id): m for m in mentions}.values()) for mentions in found]

    def _find(self, block: Block) -> Iterator[tuple[int, Mention]]:
        if (appraisal := self._appraiser.appraise(block)) is None:
            return iter(())
        found, floors = appraisal.found, self._floors(appraisal, block)
        scores = trust(found, appraisal.scores, floors)
        likely = scores >= min(self._min_score, EVEN)
        rows = np.flatnonzero((appraisal.passed | (floors > 0)) & likely)
        own = found[rows]
        rows = rows[choose(own, block.words, scores[rows], self._nests[own.part])]
        own, shown = found[rows], scores[rows].astype(np.float64) >= self._min_score
        shown &= block.own[own.first] & self._wanted[own.concept]
        shown &= _outside(own, block, scores[rows], self._above[own.part])
        return self._reporter.mentions(block, found, scores, rows[shown])

    def _floors(self, appraisal: Appraisal, block: Block) -> Floats:
        """A trained scorer is overruled only where its training has nothing to say."""
        found, counts, written = appraisal.found, appraisal.counts, ~appraisal.columns["derived"]
        new = np.where(
            appraisal.sure & (found.likeness < SAME_ORDER),
            is_new(counts, "concept_roots"),
            is_new(counts) & written,
        )
        untrained = ~self._appraiser.trained[found.part]
        kept = untrained | new | stands_alone(found, block.words) & written
        return np.asarray(appraisal.floors * kept)


def _outside(found: Candidates, block: Block, scores: Floats, above: Ints) -> Flags:
    """Those that are not a part of a likely mention of the part `above`."""
    words, size, gapped = block.words, len(block.text) + 1, found.gap > 0
    start, end = words.start[found.first] + found.cut, words.end[found.stop - 1]
    line, likely = found.part * size, scores >= EVEN
    starts = np.concatenate(
        [[-1], (line + start)[likely], (line + words.start[found.resume])[likely & gapped]]
    )
    pauses = np.where(gapped, words.end[found.gap - 1], end)
    ends = np.concatenate([[-1], (line + pauses)[likely], (line + end)[likely & gapped]])
    order = np.argsort(starts)
    reach = np.maximum.accumulate(ends[order])
    before = starts[order].searchsorted(above * size + start, "right") - 1
    return np.asarray((above < 0) | (reach[before] < above * size + end))
