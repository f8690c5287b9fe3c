"""The grounded tagger's candidates over a dump's tokens, as evidence for boosting."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from ontoboost.boosting.matches import MATCH_FEATURES, MATCH_TRAITS, Matches, no_matches
from ontoboost.columns.keys import Ints, look_up
from ontoboost.data.passages import passage_to_text
from ontoboost.data.sentence import Sentence
from ontoboost.models.grounded.cache import cached, index_path
from ontoboost.models.grounded.candidates import find_candidates
from ontoboost.models.grounded.catalogue import Catalogue, prefix_of
from ontoboost.models.grounded.choice import least_scores
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.features import match_features
from ontoboost.models.grounded.model import NEUTRAL, read_head, read_scorer
from ontoboost.models.grounded.parts import Division, Part, Role, divide
from ontoboost.models.grounded.reading import Block, read_blocks
from ontoboost.models.grounded.scorer import ScorerRuntime
from ontoboost.models.grounded.tallies import TRAITS, tally_features, trait_keys
from ontoboost.models.grounded.variants import sure_variants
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
        self._division = cached(index_path([terms, *memories]), build)
        self._scorers = {
            head: ScorerRuntime(
                read_scorer(read_folder(NEUTRAL), BOOSTING_SCORER)
                if head is None
                else read_scorer(stored, str(head)),
                source,
            )
            for head in {role.head for role, _ in self._division.parts}
        }

    def match(self, passage: Sequence[Sentence]) -> Matches:
        text, spans = passage_to_text(passage)
        starts, ends = np.array(spans).T
        parts = [no_matches()]
        for block in read_blocks(text):
            tokens = (
                ends.searchsorted(block.words.start, "right"),
                starts.searchsorted(block.words.end),
            )
            parts += [self._find(block, *tokens, *part) for part in self._division.parts]
        return Matches.join(parts)

    def _find(self, block: Block, firsts: Ints, stops: Ints, role: Role, part: Part) -> Matches:
        """`firsts` and `stops` are the tokens of each word."""
        words, scorer, concepts = block.words, self._scorers[role.head], self._division.concepts
        found = find_candidates(block.text, words, part.index, Sources())
        if not len(found):
            return no_matches()
        common = look_up(scorer.frequencies.word, scorer.frequencies.share, words.folded)
        columns = match_features(found, words, part.index, concepts, common)
        sure = sure_variants(found, words, part.index, columns)
        floors = least_scores(found, words, part.index, columns, sure)
        traits = trait_keys(found, words, part.index, concepts)
        if role.head is not None:
            columns |= tally_features(part.tallies.of(traits))
        scores, passed = scorer.score(found, words, concepts, columns)
        columns |= {
            "floor": 2 * floors,
            "likeness": columns["likeness"] / 4,
            "kind": columns["kind"] / 3,
            "size": np.log(columns["size"]),
            "inside_longer": np.maximum(columns["longer_at_first"], columns["longer_at_last"]) > 0,
        }
        own = (found.first >= block.own.start) & (found.first < block.own.stop)
        whole = (found.edits == 0) & (role.head is None)
        rows = np.flatnonzero(own & part.reported[found.concept] & (passed | (floors > 0) | whole))
        found = found[rows]
        return Matches(
            first=firsts[found.first],
            stop=stops[found.stop - 1],
            gap=np.where(found.gap > 0, stops[found.gap - 1], 0),
            resume=np.where(found.gap > 0, firsts[found.resume], 0),
            concept=np.array([concepts.ids[n] for n in found.concept.tolist()], object),
            name=np.array([part.index.texts[n] for n in found.name.tolist()], object),
            score=scores[rows],
            features=np.array([columns[name][rows] for name in MATCH_FEATURES], np.float32).T,
            traits=traits[rows][:, _TRAITS],
        )
