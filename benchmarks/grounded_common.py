"""What the grounded tagger's benchmarks share: CRAFT's sets, taggers made in memory, and scores."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
from common import craft

from ontoboost import Mention
from ontoboost.data.craft import read_craft
from ontoboost.metrics.mentions import score_mentions
from ontoboost.metrics.scope import SetScope
from ontoboost.models.fitting.heads import Syllabus, fit_head, scope_of
from ontoboost.models.grounded.catalogue import Catalogue
from ontoboost.models.grounded.config import GroundedConfig, Sources
from ontoboost.models.grounded.parts import Part, Role, divide, join_parts
from ontoboost.models.grounded.scorer import Scorer, ScorerRuntime
from ontoboost.models.grounded.tagger import GroundedTagger

SETS = ("GO_BP", "GO_CC", "GO_MF", "CL", "SO", "MOP")
Found = dict[str, list[Mention]]


class AnnotationSet:
    def __init__(self, name: str) -> None:
        self.name = name
        self.corpus = read_craft(craft(), [name])
        self.catalogue = Catalogue(self.corpus.read_ontology())
        self.ontology, self.gold = self.catalogue.ontology, self.corpus.mentions[name]
        self.ontology.wang = cache(self.ontology.wang)
        parts = self.corpus.parts
        self.training = [id for id in parts if parts[id] != "test"]
        self.test = [id for id in parts if parts[id] == "test"]

    def syllabus(self, documents: Sequence[str]) -> Syllabus:
        texts = {id: self.corpus.texts[id] for id in documents}
        return Syllabus(self.catalogue, texts, self.gold, self.corpus.unused[self.name])

    def trained(
        self, documents: Sequence[str], config: GroundedConfig, **options
    ) -> GroundedTagger:
        head = fit_head(self.syllabus(documents), config)
        division = divide(self.catalogue, [head], whole=False, foreign=False)
        scorers = {0: ScorerRuntime(head.scorer, self.name)}
        return GroundedTagger(division, scorers, config.candidates, **options)

    def untrained(self, scorer: Scorer, **options) -> GroundedTagger:
        """As `annotate --ontology` does, for the set's branch less its unused classes."""
        judged, _ = scope_of(self.syllabus(self.training))
        reported = self.catalogue.flags(judged - set(self.corpus.unused[self.name]))
        part = Part(Role(nests=True), self.catalogue.listing(judged), reported)
        division = join_parts(self.catalogue, [part])
        return GroundedTagger(
            division, {None: ScorerRuntime(scorer, "neutral")}, Sources(), **options
        )

    def tag(self, tagger: GroundedTagger, documents: Iterable[str]) -> Found:
        return {id: tagger.annotate(self.corpus.texts[id]) for id in documents}

    def cross_validate(self, config: GroundedConfig, folds: int, **options) -> tuple[Found, dict]:
        """The mentions of each training article from a model that never saw it, and the concepts
        that this model had seen."""
        found, seen = {}, {}
        for fold in range(folds):
            held = self.training[fold::folds]
            fitted = [id for id in self.training if id not in held]
            found |= self.tag(self.trained(fitted, config, **options), held)
            seen |= dict.fromkeys(held, self.concepts_in(fitted))
        return found, seen

    def concepts_in(self, documents: Iterable[str]) -> set[str]:
        return {self.ontology.term_for(m.id).id for id in documents for m in self.gold[id]}

    def branch_scores(self, found: Found) -> dict:
        """Of a tagger for all of GO: this set's branch, without the classes CRAFT leaves unused."""
        branch = SetScope(self.ontology, self.concepts_in(self.training))
        unused = set(self.corpus.unused[self.name])
        return self.scores(
            {
                id: [m for m in own if m.id in branch and m.id not in unused]
                for id, own in found.items()
            }
        )

    def scores(self, found: Found, seen: Mapping[str, set[str]] | None = None) -> dict:
        """F1 with its 95% interval over articles, calibration, and recall of unseen concepts."""
        counts = [score_mentions(self.gold[id], found[id], self.ontology) for id in found]
        rows = np.array([(c.matches, c.predictions, c.references) for c in counts])
        samples = rows[np.random.default_rng(0).integers(len(rows), size=(2000, len(rows)))].sum(1)
        matches, predictions, references = rows.sum(axis=0)
        truth = {
            (id, self.ontology.term_for(m.id).id, m.spans) for id in found for m in self.gold[id]
        }
        ours = {(id, m.id, m.spans): m.score for id in found for m in found[id]}
        gaps = np.array([(score, score - (key in truth)) for key, score in ours.items()]).reshape(
            -1, 2
        )
        bins = np.minimum(gaps[:, 0] * 10, 9).astype(int)
        scores = {
            "f1": 2 * matches / (predictions + references),
            "interval": np.quantile(
                2 * samples[:, 0] / samples[:, 1:].sum(1), [0.025, 0.975]
            ).tolist(),
            "precision": matches / max(predictions, 1),
            "recall": matches / references,
            "calibration_error": np.abs(np.bincount(bins, gaps[:, 1])).sum() / max(len(bins), 1),
        }
        if seen:
            unseen = [key for key in truth if key[1] not in seen[key[0]]]
            scores["unseen_mentions"] = len(unseen)
            scores["unseen_recall"] = sum(key in ours for key in unseen) / max(len(unseen), 1)
        return scores
