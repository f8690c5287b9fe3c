"""Training the grounded tagger, and saving it."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from ontoboost.data.builtin_pipeline import BuiltinPipeline
from ontoboost.data.corpora import read_corpus
from ontoboost.data.corpus import Corpus
from ontoboost.data.dataset import Dataset, Origin, is_dataset
from ontoboost.document import Span
from ontoboost.errors import FileError, OntoboostError, require
from ontoboost.models.grounded.catalogue import Catalogue
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.grounded.model import model_to_files
from ontoboost.models.saved import GroundedRecipe, ModelFolder, write_folder
from ontoboost.ontology import read_ontology
from ontoboost.prepare import open_dataset

log = logging.getLogger(__name__)


def train_grounded(
    source: Path,
    output: Path,
    config: GroundedConfig,
    sets: Sequence[str],
    ontology: Sequence[Path],
    pipeline: str | None,
) -> None:
    """Each set is learned against the ontology that its annotators had, where the corpus has it.

    The model is then saved with `ontology`, or else with those of the sets.
    """
    for module in ("lightgbm", "onnx"):
        require(module, "Training", "train")
    from ontoboost.models.fitting.heads import Syllabus, fit_head

    parts = ("train", "dev") if config.training.use_dev else ("train",)
    if is_dataset(source):
        dataset = open_dataset(source, sets, pipeline=pipeline)
        corpus, origin = dataset.corpus, dataset.origin
    elif pipeline not in (None, BuiltinPipeline.info.name):
        raise OntoboostError("The grounded tagger finds its own words. Leave out --pipeline.")
    else:
        corpus = read_corpus(source, sets, fallback=ontology)
        origin = Origin(sets=corpus.sets, split="official", seed=0, pipeline=BuiltinPipeline.info)
    if origin.split == "paper":
        corpus, unit_starts = _only_sentences(dataset, parts)
        texts = corpus.texts
    else:
        texts = {id: text for id, text in corpus.texts.items() if corpus.parts[id] in parts}
        unit_starts = {}

    saved_with = corpus.read_ontology(ontology)
    catalogues: dict[tuple[Path, ...], Catalogue] = {}
    syllabuses = {}
    for name in origin.sets:
        files, mentions = tuple(corpus.ontology_files[name]), corpus.mentions[name]
        catalogue = catalogues[files] = catalogues.get(files) or Catalogue(read_ontology(*files))
        ids = {mention.id for id in texts for mention in mentions[id]}
        catalogue.ontology.check_ids(ids, f"{source}, set {name}")
        if not catalogue.live(ids):
            cause = f"its set {name} has no mention of a live concept in {' and '.join(parts)}"
            raise FileError(source, f"{cause}, and training needs some.")
        if not any(map(saved_with.resolve, ids)):
            cause = f"has none of the concepts of the set {name}. Give a release of its ontology."
            raise FileError(", ".join(map(str, ontology)), cause)
        unused = corpus.unused.get(name, [])
        syllabuses[name] = Syllabus(catalogue, texts, mentions, unused, unit_starts)
    heads = []
    for name, syllabus in syllabuses.items():
        count = sum(len(syllabus.mentions[id]) for id in texts)
        log.info("Training on %s: %d mentions in %d documents", name, count, len(texts))
        heads.append(fit_head(syllabus, config))
    recipe = GroundedRecipe(origin=origin, config=config, documents=sorted(texts))
    write_folder(ModelFolder(output, model_to_files(heads, saved_with), recipe))
    log.info("Saved to %s.", output)


def _only_sentences(
    dataset: Dataset, parts: Collection[str]
) -> tuple[Corpus, dict[str, list[int]]]:
    """The corpus with all but the sentences of `parts` blanked out, and where those start."""
    kept: dict[str, list[Span]] = defaultdict(list)
    for part, sentences in dataset.sentences.items():
        for sentence in sentences if part in parts else ():
            kept[sentence.document].append((sentence.spans[0][0], sentence.spans[-1][1]))
    corpus = dataset.corpus
    texts = {}
    for id, spans in sorted(kept.items()):
        text, done = corpus.texts[id], 0
        pieces: list[str] = []
        for start, end in sorted(spans):
            between = text[done:start]
            pieces += (between if between.isspace() else "\n" * len(between), text[start:end])
            done = end
        texts[id] = "".join(pieces)
    mentions = {
        name: {
            id: [m for m in found[id] if text[m.start : m.end] == corpus.texts[id][m.start : m.end]]
            for id, text in texts.items()
        }
        for name, found in corpus.mentions.items()
    }
    starts = {id: sorted(start for start, _ in spans) for id, spans in kept.items()}
    return Corpus(texts, corpus.parts, mentions, corpus.ontology_files, corpus.unused), starts
