"""Scoring predictions against true mentions."""

import logging
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from ontoboost.boosting.predictions import Mentions, Predictions, by_document, read_predictions
from ontoboost.data.builtin_pipeline import BuiltinPipeline
from ontoboost.data.corpora import read_corpus
from ontoboost.data.corpus import Corpus, Part
from ontoboost.data.craft import choose_sets
from ontoboost.data.dataset import is_dataset, read_dataset
from ontoboost.data.iob import concepts_of, mentions_to_tags
from ontoboost.data.sentence import Sentence
from ontoboost.errors import FileError, some
from ontoboost.metrics.evaluation import Evaluation, SetScores
from ontoboost.metrics.mentions import score_mentions
from ontoboost.metrics.scope import SetScope
from ontoboost.metrics.tokens import TokenScores, score_tokens
from ontoboost.ontology import Ontology, read_ontology

Sentences = dict[str, list[Sentence]]

log = logging.getLogger(__name__)


def evaluate(
    source: Path,
    gold: Path | None,
    sets: Sequence[str] = (),
    *,
    ontology: Sequence[Path] = (),
    part: Part | Literal["all"] | None = None,
) -> Evaluation:
    """Score a dump or annotations against a corpus or a prepared dataset.

    With no `part`, the parts that the predicted documents belong to are scored. With no `gold`,
    a dump is scored against its own gold tags, as one set named `all`.
    """
    predictions = read_predictions(source)
    dump = predictions.dump
    if dump and dump.part and part not in (None, dump.part):
        raise FileError(source, f"is a dump of the {dump.part} part. Leave out --part.")
    if gold is None:
        return _against_own_tags(predictions, ontology)
    corpus = _read_gold(gold, sets, ontology)
    scopes = _scopes(corpus)
    merged = Ontology(term for scope in scopes.values() for term in scope.ontology.values())
    merged.check_ids(predictions.concepts, source, partial=True)
    predictions.check_offsets(corpus.texts)

    shuffled = dump is not None and dump.split == "paper"
    documents = _choose_documents(corpus, predictions, "own" if shuffled else part)
    missing = [id for id in documents if id not in predictions.mentions]
    if missing:
        log.warning(
            "%s: no predictions for %d of %d documents (%s). Their mentions count as missed.",
            *(source, len(missing), len(documents), some(missing)),
        )
    sentences = _sentences(predictions, {id: corpus.texts[id] for id in documents})
    predicted = {id: predictions.mentions.get(id, []) for id in documents}

    results = {}
    for name, scope in scopes.items():
        truth = _inside(corpus.mentions[name], sentences) if shuffled else corpus.mentions[name]
        own = _only(predicted, scope)
        results[name] = SetScores(
            documents={id: score_mentions(truth[id], own[id], scope.ontology) for id in documents},
            tokens=_score_as_tokens(sentences, corpus.mentions[name], own, scope.ontology),
            left_out=sum(len(predicted[id]) - len(own[id]) for id in documents),
            gold=truth,
            predicted=own,
            ontology=scope.ontology,
        )
    in_any = {id for id in predictions.concepts if any(id in scope for scope in scopes.values())}
    all_sets = {id: corpus.mentions_of(id) for id in documents}
    overall = _score_as_tokens(sentences, all_sets, _only(predicted, in_any), merged)
    return Evaluation(results, overall, missing, corpus.texts)


def _against_own_tags(predictions: Predictions, paths: Sequence[Path]) -> Evaluation:
    dump, source = predictions.dump, predictions.source
    if not (dump and (tags := dump.full_gold())):
        raise FileError(source, "does not have a gold tag for every token. Give --gold and --sets.")
    if not paths:
        raise FileError(source, "scoring it needs --ontology, or --gold and --sets.")
    ontology = read_ontology(*paths)
    ontology.check_ids(dump.concepts | concepts_of(tags), source)
    truth, predicted = by_document(dump.to_documents(tags)), predictions.mentions
    scores = SetScores(
        documents={id: score_mentions(truth[id], predicted[id], ontology) for id in truth},
        tokens=score_tokens(tags, dump.predicted, ontology),
        left_out=sum(not ontology.knows(m.id) for found in predicted.values() for m in found),
        gold=truth,
        predicted=predicted,
        ontology=ontology,
    )
    return Evaluation({"all": scores}, scores.tokens, [], {})


def _read_gold(source: Path, sets: Sequence[str], ontology: Sequence[Path]) -> Corpus:
    if not is_dataset(source):
        return read_corpus(source, sets, ontology)
    corpus = read_dataset(source).corpus
    names = choose_sets(sets or corpus.sets, corpus.sets, source)
    return replace(
        corpus,
        mentions={name: corpus.mentions[name] for name in names},
        ontology_files={name: list(ontology) or corpus.ontology_files[name] for name in names},
    )


def _scopes(corpus: Corpus) -> dict[str, SetScope]:
    ontologies: dict[tuple[Path, ...], Ontology] = {}
    scopes = {}
    for name, found in corpus.mentions.items():
        files = tuple(corpus.ontology_files[name])
        ontologies[files] = ontologies.get(files) or read_ontology(*files)
        annotated = {mention.id for mentions in found.values() for mention in mentions}
        ontologies[files].check_ids(annotated, f"The gold set {name}")
        scopes[name] = SetScope(ontologies[files], annotated)
    return scopes


def _choose_documents(corpus: Corpus, predictions: Predictions, part: str | None) -> list[str]:
    """`part` may also be `own`, for the predicted documents alone."""
    predicted, source = predictions.mentions, predictions.source
    parts = {part} if part else {corpus.parts.get(id) for id in predicted}
    documents = [
        id
        for id in corpus.texts
        if part == "all" or corpus.parts[id] in parts or (part == "own" and id in predicted)
    ]
    others = sorted(predicted.keys() - set(documents))
    where = f"the {part} part" if part not in (None, "all", "own") else "the corpus"
    if len(others) == len(predicted):
        raise FileError(source, f"has no document of {where} (it has: {some(others) or 'none'}).")
    if others:
        cause = f"{len(others)} of its documents are not in {where} ({some(others)})"
        log.warning("%s: %s, and are not scored.", source, cause)
    return documents


def _sentences(predictions: Predictions, texts: dict[str, str]) -> Sentences:
    """A dump's own sentences, in order. A document that no dump tokenised gets built-in ones."""
    given = defaultdict(list)
    for sentence in predictions.dump.sentences if predictions.dump else ():
        given[sentence.document].append(sentence)
    return {
        id: sorted(given[id] or BuiltinPipeline().sentences(text), key=lambda s: s.spans[0])
        for id, text in texts.items()
    }


def _score_as_tokens(
    sentences: Sentences, gold: Mentions, predicted: Mentions, ontology: Ontology
) -> TokenScores:
    def tags(mentions: Mentions) -> list[str]:
        tagged = (mentions_to_tags(group, mentions[id])[0] for id, group in sentences.items())
        return [tag for group in tagged for sentence in group for tag in sentence.tags]

    return score_tokens(tags(gold), tags(predicted), ontology)


def _only(mentions: Mentions, concepts: Container[str]) -> Mentions:
    return {id: [m for m in found if m.id in concepts] for id, found in mentions.items()}


def _inside(mentions: Mentions, sentences: Sentences) -> Mentions:
    """The mentions that start in one of the sentences."""
    kept = {}
    for id, group in sentences.items():
        edges = [edge for s in group for edge in (s.spans[0][0], s.spans[-1][1])]
        kept[id] = [mention for mention in mentions[id] if bisect_right(edges, mention.start) % 2]
    return kept
