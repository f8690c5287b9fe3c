"""Running a saved model over one part of a corpus, into a dump."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import write_dump
from ontoboost.boosting.leading import LEADING_TAGS
from ontoboost.data.corpora import read_corpus
from ontoboost.data.corpus import Corpus, Part
from ontoboost.data.dataset import Dataset, dataset_files, is_dataset, read_dataset
from ontoboost.data.pipelines import load_pipeline
from ontoboost.errors import FileError
from ontoboost.files import check_not_input
from ontoboost.models.grounded.loading import load_grounded
from ontoboost.models.grounded.token_tags import LEAST_IN_DUMP, tag_tokens
from ontoboost.models.inputs.outside import OutsideInputs
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import GroundedRecipe, Recipe, model_files, read_folder, sequence_model
from ontoboost.prepare import corpus_to_dataset

log = logging.getLogger(__name__)


def predict(
    model: Path,
    source: Path,
    part: Part,
    output: Path,
    *,
    top: int = LEADING_TAGS,
    pipeline: str | None = None,
    moved: Sequence[Path] = (),
) -> Dump:
    """A corpus is read with the sets, the pipeline and the split that the model had."""
    check_not_input(output, *model_files(model), *dataset_files(source))
    folder = read_folder(model)
    recipe, origin = folder.recipe, folder.recipe.origin
    if is_dataset(source):
        dataset = read_dataset(source)
    else:
        corpus = read_corpus(source, origin.sets, seed=origin.seed, needs_ontology=False)
        if origin.split == "official":
            corpus = _only(corpus, part)
        tokeniser = load_pipeline(pipeline, origin.pipeline)
        dataset = corpus_to_dataset(corpus, tokeniser, origin.split, origin.seed)
    _check_fit(recipe, dataset, part, source)
    sentences = [replace(sentence, tags=()) for sentence in dataset.sentences[part]]
    chosen = None
    if isinstance(recipe, GroundedRecipe):
        tagger = load_grounded(folder, recipe.config, (), min_score=LEAST_IN_DUMP)
        leading, chosen = tag_tokens(tagger, dataset.corpus.texts, sentences, top)
        counts = dict(Counter(tag for s in dataset.sentences["train"] for tag in s.tags))
    else:
        saved = sequence_model(folder)
        outside = OutsideInputs(recipe.config, recipe.sha256, moved, keep=True)
        leading = Runtime(saved, model, outside).predict(sentences, top)
        counts = saved.lexicon.counts
    dump = Dump(
        sentences=[replace(sentence, pos=()) for sentence in sentences],
        leading=leading,
        gold=[tag for sentence in dataset.sentences[part] for tag in sentence.tags],
        boosted=chosen,
        counts=counts or None,
        split=dataset.origin.split,
        part=part,
    )
    write_dump(dump, output)
    return dump


def _only(corpus: Corpus, part: Part) -> Corpus:
    return replace(corpus, texts={i: t for i, t in corpus.texts.items() if corpus.parts[i] == part})


def _check_fit(recipe: Recipe | GroundedRecipe, dataset: Dataset, part: Part, source: Path) -> None:
    """Refuse to call sentences held out if the model may have been fitted on them."""
    ours, theirs = recipe.origin, dataset.origin
    documents = {sentence.document for sentence in dataset.sentences[part]}
    if not documents:
        raise FileError(source, f"its {part} part is empty.")
    if isinstance(recipe, Recipe) and recipe.config.inputs.pos and not theirs.pipeline.has_pos:
        cause = f"has no POS, which the model reads. Prepare it with {ours.pipeline.name}."
        raise FileError(source, cause)
    same_tokens = ours.pipeline.identity == theirs.pipeline.identity
    fitted = part == "train" or (
        part == "dev" and isinstance(recipe, GroundedRecipe) and recipe.config.training.use_dev
    )
    same_split = ours.split == theirs.split and (
        fitted if ours.split == "official" else ours.seed == theirs.seed and same_tokens
    )
    if fitted and part == "dev":
        log.warning(
            "The model was fitted on dev too, so this dump flatters it. For a held-out dev part, "
            "train with training.use_dev = false."
        )
    if not same_split and (seen := documents & set(recipe.documents)):
        raise FileError(
            source,
            f"the model was fitted on {len(seen)} of the documents in this {part} part, under "
            f"another split ({ours.split}, seed {ours.seed}, {ours.pipeline.name}). "
            "Give the dataset that it was trained on.",
        )
    if set(ours.sets).isdisjoint(theirs.sets):
        cause = f"has the sets {','.join(theirs.sets)}, and the model tags {','.join(ours.sets)}"
        raise FileError(source, f"{cause}. Prepare a dataset of those.")
    if set(ours.sets) != set(theirs.sets) or not (
        same_tokens or isinstance(recipe, GroundedRecipe)
    ):
        log.warning(
            "%s has the sets %s and tokens from %s, but the model was trained on %s and %s.",
            *(source, ",".join(theirs.sets), theirs.pipeline.name),
            *(",".join(ours.sets), ours.pipeline.name),
        )
