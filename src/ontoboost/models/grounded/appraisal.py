"""From a block of words to its candidates in all parts, each with its features and its score."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ontoboost.columns.directory import Directory
from ontoboost.columns.keys import Flags, Floats, Ints, Keys
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import Candidates, find_candidates
from ontoboost.models.grounded.choice import least_scores
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.features import Columns, Usage, match_features
from ontoboost.models.grounded.names import LABEL
from ontoboost.models.grounded.parts import Division
from ontoboost.models.grounded.reading import Block
from ontoboost.models.grounded.scorer import SIEVE_CUT, ScorerRuntime
from ontoboost.models.grounded.support import support_features
from ontoboost.models.grounded.tallies import tally_features, trait_keys
from ontoboost.models.grounded.variants import stands_alone, sure_variants


@dataclass(frozen=True)
class Appraisal:
    """`floors` is what each is worth on the ontology's word alone, and `sure` marks the variants
    that leave no doubt. `counts` are the tallies of its `traits`. One that has not `passed` has
    the sieve's score."""

    found: Candidates
    columns: Columns
    traits: Keys
    counts: Floats
    sure: Flags
    floors: Floats
    scores: Floats
    passed: Flags


class Appraiser:
    """`scorers` has one for the `head` of each role. `searched` is by part and concept."""

    def __init__(
        self,
        division: Division,
        scorers: Mapping[int | None, ScorerRuntime],
        sources: Sources,
        searched: Flags,
    ) -> None:
        self._tables, self._sources, self._searched = division.tables, sources, searched
        roles = division.roles
        self.trained = np.array([role.head is not None for role in roles], bool)
        self._general = np.array([role.under is not None for role in roles], bool)
        self._scorers, stop = [], 0
        for head, own in groupby(roles, key=lambda role: role.head):
            start, stop = stop, stop + len(list(own))
            self._scorers.append((scorers[head], (start, stop)))
        known = [scorers[role.head].frequencies for role in roles]
        words = np.sort(np.concatenate([np.zeros(0, np.uint64), *(table.word for table in known)]))
        self._words = Directory.of(words)
        self._shares = np.zeros((len(self._words.keys), len(roles)), np.float32)
        for part, table in enumerate(known):
            self._shares[self._words.places(table.word), part] = table.share

    def appraise(self, block: Block) -> Appraisal | None:
        words, index, concepts = block.words, self._tables.index, self._tables.concepts
        found = find_candidates(block.text, words, index, self._sources)
        # Or a general class would claim every `formation`.
        loose = (index.names.size[found.name] == 1) & (index.names.kind[found.name] != LABEL)
        unfit = self._general[found.part] & loose & ~stands_alone(found, words)
        if not len(rows := np.flatnonzero(self._searched[found.part, found.concept] & ~unfit)):
            return None
        usage = Usage(self._words.places(words.folded), self._shares)
        columns = match_features(found, words, index, concepts, usage)
        found, columns = _taken(found, columns, rows)
        sure = sure_variants(found, words, index, columns)
        floors = least_scores(found, words, index, columns, sure)
        traits = trait_keys(found, words, index, concepts)
        counts = np.zeros((*traits.shape, 2), np.float32)
        trained = np.flatnonzero(self.trained[found.part])
        counts[trained] = self._tables.ledger.look_up(traits.take(trained, 0), found.part[trained])
        columns |= tally_features(counts)
        scores, passed = self._score(found, words, columns)
        return Appraisal(found, columns, traits, counts, sure, floors, scores, passed)

    def _score(self, found: Candidates, words: Expanded, columns: Columns) -> tuple[Floats, Flags]:
        scores = self._each(ScorerRuntime.sieve, found, columns)
        passed = scores > SIEVE_CUT
        if len(rows := np.flatnonzero(passed)):
            found, columns = _taken(found, columns, rows)
            columns |= support_features(found, words, self._tables.concepts, scores[rows])
            scores[rows] = self._each(ScorerRuntime.judge, found, columns)
        return scores, passed

    def _each(
        self, stage: Callable[[ScorerRuntime, Columns], Floats], found: Candidates, columns: Columns
    ) -> Floats:
        scores = np.zeros(len(found), np.float32)
        for scorer, parts in self._scorers:
            start, stop = found.part.searchsorted(parts).tolist()
            if start < stop:
                own = {name: column[start:stop] for name, column in columns.items()}
                scores[start:stop] = stage(scorer, own)
        return scores


def _taken(found: Candidates, columns: Columns, rows: Ints) -> tuple[Candidates, Columns]:
    return found[rows], {name: column.take(rows) for name, column in columns.items()}
