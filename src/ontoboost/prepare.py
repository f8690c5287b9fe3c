"""From an annotated corpus to an IOB dataset."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ontoboost.data.corpora import read_corpus
from ontoboost.data.corpus import Corpus
from ontoboost.data.craft import choose_sets
from ontoboost.data.dataset import (
    Dataset,
    Losses,
    Origin,
    check_dataset_output,
    is_dataset,
    read_dataset,
    write_dataset,
)
from ontoboost.data.iob import FATES, mentions_to_tags
from ontoboost.data.pipelines import load_pipeline
from ontoboost.data.sentence import Pipeline, Sentence
from ontoboost.data.splits import PAPER_MIN_TOKENS, Split, official_split, paper_split
from ontoboost.errors import FileError
from ontoboost.progress import track


def prepare(
    source: Path,
    output: Path,
    sets: Sequence[str],
    *,
    split: Split = "official",
    seed: int = 0,
    pipeline: str | None = None,
    ontology: Sequence[Path] = (),
) -> Dataset:
    """Write the dataset for some annotation sets of a corpus to the folder `output`."""
    check_dataset_output(output)
    corpus = read_corpus(source, sets, ontology, seed=seed)
    ids = (mention.id for id in corpus.texts for mention in corpus.mentions_of(id))
    corpus.read_ontology().check_ids(ids, source)
    dataset = corpus_to_dataset(corpus, load_pipeline(pipeline), split, seed)
    write_dataset(dataset, output)
    return dataset


def corpus_to_dataset(corpus: Corpus, pipeline: Pipeline, split: Split, seed: int) -> Dataset:
    sentences: list[Sentence] = []
    fates: Counter[str] = Counter()
    for id, text in track(corpus.texts.items(), "Tokenising"):
        tagged, found = mentions_to_tags(list(pipeline.sentences(text, id)), corpus.mentions_of(id))
        sentences += tagged
        fates += found
    if split == "paper":
        parts = paper_split(sentences, seed)
        short = [sentence for sentence in sentences if len(sentence) < PAPER_MIN_TOKENS]
    else:
        parts, short = official_split(sentences, corpus.parts), []
    losses = Losses(
        mentions={fate: fates[fate] for fate in reversed(FATES)},
        short_sentences=len(short),
        mentions_in_short_sentences=sum(tag.startswith("B-") for s in short for tag in s.tags),
    )
    origin = Origin(sets=corpus.sets, split=split, seed=seed, pipeline=pipeline.info)
    return Dataset(origin, corpus, parts, losses)


def open_dataset(
    source: Path,
    sets: Sequence[str] = (),
    *,
    ontology: Sequence[Path] = (),
    pipeline: str | None = None,
) -> Dataset:
    """Read a prepared dataset, or prepare a corpus's split by documents in memory."""
    if not is_dataset(source):
        corpus = read_corpus(source, sets, ontology)
        return corpus_to_dataset(corpus, load_pipeline(pipeline), "official", 0)
    dataset = read_dataset(source)
    origin = dataset.origin
    if sets and set(choose_sets(sets, origin.sets, source)) != set(origin.sets):
        cause = f"was prepared for {','.join(origin.sets)} together"
        raise FileError(source, f"{cause}. Leave out --sets, or prepare another dataset.")
    if pipeline not in (None, origin.pipeline.name):
        cause = f"was prepared with '{origin.pipeline.name}'"
        raise FileError(source, f"{cause}. Leave out --pipeline, or prepare another dataset.")
    return dataset
