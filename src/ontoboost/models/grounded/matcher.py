"""The grounded tagger's candidates over a dump's tokens, as evidence for boosting."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from ontoboost.boosting.matches import MATCH_FEATURES, MATCH_TRAITS, Matches, no_matches
from ontoboost.columns.keys import Ints
from ontoboost.data.passages import passage_to_text
from ontoboost.data.sentence import Sentence
from ontoboost.models.grounded.appraisal import Appraisal, Appraiser
from ontoboost.models.grounded.cache import cached, index_path
from ontoboost.models.grounded.catalogue import Catalogue, prefix_of
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.model import NEUTRAL, read_head, read_scorer
from ontoboost.models.grounded.parts import Division, divide
from ontoboost.models.grounded.reading import Block, read_blocks
from ontoboost.models.grounded.scorer import ScorerRuntime
from ontoboost.models.grounded.tallies import TRAITS
from ontoboost.models.saved import Files, read_folder
from ontoboost.ontology import Ontology

# Fitted on other ontologies than GO, so that boosting on CRAFT's GO sets has seen none of their
# labels under any split.
BOOSTING_SCORER = "boosting"

_TRAITS = [TRAITS.index(trait) for trait in MATCH_TRAITS]


class NameMatcher:
    """`files` hold the heads that were fitted on training sentences. With none, the matches are
    those of the ontology alone, among the concepts whose ids have one of the `prefixes`."""

    def __init__(
        self,
        ontology: Ontology,
        prefixes: Collection[str],
        files: Mapping[str, bytes],
        source: Path,
    ) -> None:
        self.prefixes, self.files = sorted(prefixes), dict(files)
        stored = Files(source, self.files)
        places = range(sum(name.endswith(".memory.npz") for name in files))

        def build() -> Division:
            heads = [read_head(stored, place) for place in places]
            wanted = ontology.subset(id for id in ontology if heads or prefix_of(id) in prefixes)
            return divide(Catalogue(wanted), heads, whole=not heads, foreign=False)

        terms = hashlib.sha256(repr((self.prefixes, [*ontology.values()])).encode()).digest()
        memories = [files[f"{place}.memory.npz"] for place in places]
        division = cached(index_path([terms, *memories]), build)
        scorers = {
            head: ScorerRuntime(
                read_scorer(read_folder(NEUTRAL), BOOSTING_SCORER)
                if head is None
                else read_scorer(stored, str(head)),
                source,
            )
            for head in {role.head for role in division.roles}
        }
        self._tables = division.tables
        self._appraiser = Appraiser(division, scorers, Sources(), division.tables.reported)

    def match(self, passage: Sequence[Sentence]) -> Matches:
        text, spans = passage_to_text(passage)
        starts, ends = np.array(spans).T
        parts = [no_matches()]
        for block in read_blocks([text]):
            if appraisal := self._appraiser.appraise(block):
                firsts = ends.searchsorted(block.words.start, "right")
                stops = starts.searchsorted(block.words.end)
                parts.append(self._matches(appraisal, block, firsts, stops))
        return Matches.join(parts)

    def _matches(self, appraisal: Appraisal, block: Block, firsts: Ints, stops: Ints) -> Matches:
        """`firsts` and `stops` are the tokens of each word."""
        found, columns, floors = appraisal.found, appraisal.columns, appraisal.floors
        columns |= {
            "floor": 2 * floors,
            "likeness": columns["likeness"] / 4,
            "kind": columns["kind"] / 3,
            "size": np.log(columns["size"]),
            "inside_longer": np.maximum(columns["longer_at_first"], columns["longer_at_last"]) > 0,
        }
        whole = (found.edits == 0) & ~self._appraiser.trained[found.part]
        rows = np.flatnonzero(block.own[found.first] & (appraisal.passed | (floors > 0) | whole))
        found, tables = found[rows], self._tables
        return Matches(
            first=firsts[found.first],
            stop=stops[found.stop - 1],
            gap=np.where(found.gap > 0, stops[found.gap - 1], 0),
            resume=np.where(found.gap > 0, firsts[found.resume], 0),
            concept=np.array([tables.concepts.ids[n] for n in found.concept.tolist()], object),
            name=np.array([tables.index.texts[n] for n in found.name.tolist()], object),
            score=appraisal.scores[rows],
            features=np.array([columns[name][rows] for name in MATCH_FEATURES], np.float32).T,
            traits=appraisal.traits[rows][:, _TRAITS],
        )
