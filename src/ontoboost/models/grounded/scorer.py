"""Scoring candidates in two stages of boosted trees.

The sieve judges each candidate as if it stood alone, and discards most. The judge sees the rest
with the sieve's opinion of their rivals, their repeats and their relatives in the ontology.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Array, Floats, sigmoid
from ontoboost.errors import FileError
from ontoboost.formats.manifest import Strict
from ontoboost.models.grounded.features import Columns, Frequencies
from ontoboost.models.grounded.forest import Forest
from ontoboost.models.grounded.names import NARROW, REMEMBERED
from ontoboost.models.grounded.tallies import UNSEEN_ODDS

SIEVE_CUT = 0.01
# A stored scorer may read these. They are 0 for every candidate that the search now finds.
_RETIRED = ("rewrite_adds",)


class Layout(Strict):
    """The features that each stage reads, and the line that calibrates the judge's log odds.

    With `nests`, the judge starts with no doubt about a candidate inside another.
    """

    sieve: list[str]
    judge: list[str]
    nests: bool = False
    slope: float = 1.0
    shift: float = 0.0


@dataclass(frozen=True)
class Scorer:
    """In format version 1, each stage is an ONNX graph."""

    layout: Layout
    sieve: Forest | bytes
    judge: Forest | bytes
    frequencies: Frequencies


def sieve_prior(columns: Mapping[str, Array]) -> Array:
    """The log odds that the sieve's trees correct. They keep a scorer with few examples sane."""
    weak = (columns["kind"] >= NARROW) & (columns["kind"] != REMEMBERED)
    prior = 1.0 - 3.5 * columns["edits"] - 2.0 * weak - 0.5 * columns["derived"]
    prior = prior - 2.0 * np.maximum(columns["act_for_thing"], columns["thing_for_act"])
    prior = prior + 3.0 * columns["ellipsis"] - 1.0 * columns["idle_gap"]
    return np.asarray(prior + 0.5 * (columns.get("concept_lemmas_odds", UNSEEN_ODDS) - UNSEEN_ODDS))


def judge_prior(columns: Mapping[str, Array], *, nests: bool) -> Array:
    chance = np.clip(columns["chance"], SIEVE_CUT, 1 - SIEVE_CUT)
    outdone = np.maximum(-columns["lead_here"], 0) + columns["best_longer"] * (not nests)
    return np.asarray(0.5 * np.log(chance / (1 - chance)) - 3.0 * outdone)


def to_matrix(columns: Mapping[str, Array], names: Sequence[str]) -> Floats:
    """By feature and candidate."""
    return np.array([columns[name] for name in names], np.float32)


def _runner(stage: Forest | bytes, source: object) -> Callable[[Floats], Floats]:
    if isinstance(stage, Forest):
        return stage.log_odds
    from ontoboost.models.session import start_session

    session = start_session(stage, source, threads=1)
    return lambda matrix: session.run(None, {"features": matrix.T.copy()})[0][:, 0]


class ScorerRuntime:
    def __init__(self, scorer: Scorer, source: object) -> None:
        self.frequencies = scorer.frequencies
        self._layout, self._source = scorer.layout, source
        self._stages = [_runner(stage, source) for stage in (scorer.sieve, scorer.judge)]

    def sieve(self, columns: Columns) -> Floats:
        return sigmoid(self._run(0, columns, self._layout.sieve) + sieve_prior(columns))

    def judge(self, columns: Columns) -> Floats:
        layout = self._layout
        judged = self._run(1, columns, layout.judge) + judge_prior(columns, nests=layout.nests)
        return sigmoid(layout.slope * judged + layout.shift)

    def _run(self, stage: int, columns: Columns, names: list[str]) -> Array:
        columns = columns | dict.fromkeys(_RETIRED, np.zeros(len(columns["kind"]), np.float32))
        if unknown := set(names) - columns.keys():
            cause = f"reads the feature '{min(unknown)}', which this release lacks"
            raise FileError(self._source, f"{cause}. Upgrade ontoboost.")
        return self._stages[stage](to_matrix(columns, names))
