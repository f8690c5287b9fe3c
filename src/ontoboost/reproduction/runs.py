"""One model's run: its dumps, its boosting and its figures. A finished step is not done again."""

import logging
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ontoboost.annotate import load
from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import read_dump, write_dump
from ontoboost.boosting.params import Params, read_params
from ontoboost.data.corpus import Part
from ontoboost.data.dataset import Dataset
from ontoboost.document import Document
from ontoboost.evaluate import evaluate
from ontoboost.files import atomic_file
from ontoboost.formats.jsonl import documents_to_jsonl
from ontoboost.models.boosters import load_booster
from ontoboost.models.history import best_epoch
from ontoboost.models.saved import read_model
from ontoboost.ontology import Ontology
from ontoboost.predict import predict
from ontoboost.reports.paper import FIGURES
from ontoboost.reports.paper_figures import write_corrections, write_spread
from ontoboost.reports.paper_numbers import Run, Setup
from ontoboost.reproduction.plans import departures, short_name
from ontoboost.reproduction.protocols import Trial
from ontoboost.tune import Search, tune_dump

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bench:
    """`folder` holds the trained `model`, and takes the run's other files."""

    folder: Path
    source: Path
    dataset: Dataset
    ontology: Ontology

    @property
    def model(self) -> Path:
        return self.folder / "model"

    def score_grounded(self) -> Run:
        """Mentions are scored as tagged, since a dump's IOB cannot hold them all."""
        corpus, tagger, path = self.dataset.corpus, load(self.model), self.folder / "test.jsonl"
        documents = (
            Document(id, text, tuple(tagger.annotate(text)))
            for id, text in corpus.texts.items()
            if corpus.parts[id] == "test"
        )
        with atomic_file(path) as stream:
            stream.writelines(line.encode() for line in documents_to_jsonl(documents))
        test = Trial(self._dump("test"), self.ontology)
        base = test.scores(test.base).model_copy(update={"mention_f1": self._mention_f1(path)})
        return Run(setup=self._setup(), base=base)

    def score_sequence(self, trials: int, figures: Path | None) -> Run:
        dev, test = (Trial(self._dump(part), self.ontology) for part in ("dev", "test"))
        train, source = self.dataset.sentences["train"], self.folder / "dev.npz"
        tuners: dict[str, Callable[[], Params]] = {
            "filtered": lambda: dev.tune_filtered(trials),
            "blind_paper": lambda: tune_dump(
                dev.dump, self.ontology, Search("paper", trials), source
            ),
            "blind_dev_only": lambda: tune_dump(dev.dump, self.ontology, Search(), source),
            "blind": lambda: tune_dump(
                dev.dump, self.ontology, Search(), source, train=train, held_out=True
            ),
        }
        tags, results = {}, {}
        for name, tune in tuners.items():
            log.info("Boosting: %s", name.replace("_", " "))
            if not (path := self.folder / f"params-{name}.json").exists():
                tune().save(path)
            params = read_params(path)
            if name == "filtered":
                tags[name] = test.boost_filtered(params)
                results[name] = test.compare(tags[name], params.formula, test.filtered)
                name = "filtered_on_all"
            booster = load_booster(params.formula, params.counts, self.ontology, path)
            tags[name] = booster.boost(test.dump.sentences, test.dump.leading).tags
            results[name] = test.compare(tags[name], params.formula)
        base = test.scores(test.base)
        write_dump(replace(test.dump, boosted=tags["blind"]), self.folder / "boosted.npz")
        if self.dataset.origin.split == "official":
            before, after = (
                {"mention_f1": self._mention_f1(self.folder / file)}
                for file in ("test.npz", "boosted.npz")
            )
            base = base.model_copy(update=before)
            results["blind"] = results["blind"].model_copy(update=after)
        if figures:
            arch = self.folder.name
            points = test.points({name: tags[name] for name in ("filtered", "blind")})
            write_spread(points, arch.upper(), figures / FIGURES[arch][0])
            write_corrections(points, arch.upper(), figures / FIGURES[arch][1])
        return Run(setup=self._sequence_setup(), base=base, **results)

    def _dump(self, part: Part) -> Dump:
        path = self.folder / f"{part}.npz"
        return read_dump(path) if path.exists() else predict(self.model, self.source, part, path)

    def _mention_f1(self, predictions: Path) -> dict[str, float]:
        sets = evaluate(predictions, self.source, part="test").sets
        return {name: scores.total.scores()["f1"] for name, scores in sets.items()}

    def _setup(self) -> Setup:
        pipeline = self.dataset.origin.pipeline
        return Setup(
            pipeline=f"{short_name(pipeline.name)} {pipeline.version}".strip(),
            sentences={part: len(found) for part, found in self.dataset.sentences.items()},
        )

    def _sequence_setup(self) -> Setup:
        model = read_model(self.model)
        recipe, encoder = model.recipe, model.recipe.config.encoder
        best = best_epoch(recipe.history)
        lexicons = recipe.config.lexicons.sources()
        details = {
            "tags": len(model.lexicon.counts),
            "encoder": encoder.source and f"{encoder.kind}: {short_name(encoder.source)}",
            "lexicons": [short_name(source) for _, source in lexicons],
            "settings": departures(recipe),
            "device": recipe.device,
            "epochs": len(recipe.history),
            "best_epoch": best,
            "epoch_seconds": statistics.median(epoch.seconds for epoch in recipe.history),
            "dev_similarity": recipe.history[best - 1].dev_similarity,
            "dev_f1": recipe.history[best - 1].dev_f1,
        }
        return self._setup().model_copy(update=details)
