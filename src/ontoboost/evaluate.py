"""Scoring predictions against true mentions."""

import logging
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from json import loads
from pathlib import Path
from typing import Literal

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import is_compact, read_dump
from ontoboost.data.builtin_pipeline import BuiltinPipeline
from ontoboost.data.corpus import Corpus, Part
from ontoboost.data.craft import choose_sets, read_craft
from ontoboost.data.dataset import is_dataset, read_dataset
from ontoboost.data.iob import OUTSIDE, concept_of, mentions_to_tags
from ontoboost.data.sentence import Sentence
from ontoboost.document import Document, Mention
from ontoboost.errors import FileError
from ontoboost.files import read_lines
from ontoboost.formats import bionlp
from ontoboost.formats.jsonl import read_jsonl
from ontoboost.metrics.evaluation import Evaluation, SetScores
from ontoboost.metrics.mentions import score_mentions
from ontoboost.metrics.scope import SetScope
from ontoboost.metrics.tokens import score_tokens
from ontoboost.ontology import Ontology, read_obo

Mentions = Mapping[str, Sequence[Mention]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Side:
    """The gold or the predicted side: mentions by document, and the same as one tag a token."""

    mentions: Mentions
    tags: list[str]


def evaluate(
    predictions: Path,
    gold: Path | None,
    sets: Sequence[str] = (),
    *,
    ontology: Sequence[Path] = (),
    part: Part | Literal["all"] | None = None,
) -> Evaluation:
    """Score a dump, our JSONL or BioNLP files against CRAFT or a prepared dataset.

    With no `part`, the parts that the predicted documents belong to are scored. With no `gold`,
    a dump is scored against its own gold tags, as one set named `all`.
    """
    dump, predicted = _read_predictions(predictions)
    if gold is None:
        return _against_own_tags(dump, predicted, ontology, predictions)
    corpus = _read_gold(gold, sets, ontology)
    scopes = _scopes(corpus)
    merged = Ontology(term for scope in scopes.values() for term in scope.ontology.values())
    ids = dump.concepts if dump else {m.id for found in predicted.values() for m in found}
    merged.check_ids(map(SetScope(merged, ()).canonical, ids), predictions, partial=True)

    if dump and dump.part and part not in (None, dump.part):
        raise FileError(predictions, f"is a dump of the {dump.part} part. Leave out --part.")
    shuffled = dump is not None and dump.split == "paper"
    documents = _choose_documents(corpus, predicted, "own" if shuffled else part, predictions)
    missing = [id for id in documents if id not in predicted]
    if missing:
        log.warning(
            "%s: no predictions for %d of %d documents (%s). Their mentions count as missed.",
            *(predictions, len(missing), len(documents), _some(missing)),
        )
    predicted = {id: predicted.get(id, []) for id in documents}
    _check_offsets(predicted, corpus, predictions)

    sentences, guessed, known = _tokens(dump, corpus, predicted, missing)
    truth: dict[str, Mentions] = {
        name: {id: found[id] for id in documents} for name, found in corpus.mentions.items()
    }
    if shuffled:
        truth = {name: _inside(found, sentences) for name, found in truth.items()}
    true_tags = known or _tags(sentences, {id: corpus.mentions_of(id) for id in documents})
    results = {
        name: _score_set(_Side(truth[name], true_tags), _Side(predicted, guessed), scope)
        for name, scope in scopes.items()
    }
    return Evaluation(results, score_tokens(true_tags, guessed, merged), missing)


def _score_set(gold: _Side, predicted: _Side, scope: SetScope) -> SetScores:
    def own(mentions: Sequence[Mention]) -> list[Mention]:
        return [replace(m, id=scope.canonical(m.id)) for m in mentions if m.id in scope]

    def own_tags(tags: list[str]) -> list[str]:
        concepts = {tag: concept_of(tag) for tag in set(tags)}
        kept = {tag: f"B-{scope.canonical(id)}" for tag, id in concepts.items() if id in scope}
        return [kept.get(tag, OUTSIDE) for tag in tags]

    return SetScores(
        documents={
            id: score_mentions(own(gold.mentions[id]), own(found), scope.ontology)
            for id, found in predicted.mentions.items()
        },
        tokens=score_tokens(own_tags(gold.tags), own_tags(predicted.tags), scope.ontology),
        left_out=sum(m.id not in scope for found in predicted.mentions.values() for m in found),
    )


def _against_own_tags(
    dump: Dump | None, predicted: Mentions, paths: Sequence[Path], source: Path
) -> Evaluation:
    if not (dump and (tags := dump.full_gold())):
        raise FileError(source, "does not have a gold tag for every token. Give --gold and --sets.")
    if not paths:
        raise FileError(source, "scoring it needs --ontology, or --gold and --sets.")
    ontology = read_obo(*paths)
    ontology.check_ids(dump.concepts, source)
    gold = _Side(_by_document(dump.to_documents(tags)), tags)
    scores = _score_set(gold, _Side(predicted, dump.predicted), SetScope(ontology, ()))
    return Evaluation({"all": scores}, score_tokens(tags, dump.predicted, ontology), [])


def _read_predictions(path: Path) -> tuple[Dump | None, Mentions]:
    if path.is_dir():
        return None, _by_document(bionlp.read_bionlp_folder(path))
    if path.suffix.lower() in bionlp.SUFFIXES:
        return None, _by_document([bionlp.read_bionlp(path)])
    if is_compact(path) or _starts_as_dump(path):
        dump = read_dump(path)
        return dump, _by_document(dump.to_documents(dump.predicted))
    return None, _by_document(read_jsonl(path))


def _starts_as_dump(path: Path) -> bool:
    _, first = next(read_lines(path), (0, ""))
    with suppress(ValueError, TypeError, RecursionError):  # the reader reports these
        record = loads(first)
        return "tokens" in record and "mentions" not in record
    return False


def _by_document(documents: Iterable[Document]) -> Mentions:
    found: dict[str, list[Mention]] = {}
    for document in documents:
        found.setdefault(document.id, []).extend(document.mentions)
    return found


def _read_gold(source: Path, sets: Sequence[str], ontology: Sequence[Path]) -> Corpus:
    if not is_dataset(source):
        return read_craft(source, sets, ontology)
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
        ontologies[files] = ontologies.get(files) or read_obo(*files)
        annotated = {mention.id for mentions in found.values() for mention in mentions}
        scope = scopes[name] = SetScope(ontologies[files], annotated)
        scope.ontology.check_ids(map(scope.canonical, annotated), f"The gold set {name}")
    return scopes


def _choose_documents(
    corpus: Corpus, predicted: Mentions, part: str | None, source: Path
) -> list[str]:
    """`part` may also be `own`, for the predicted documents alone."""
    parts = {part} if part else {corpus.parts.get(id) for id in predicted}
    documents = [
        id
        for id in corpus.texts
        if part == "all" or corpus.parts[id] in parts or (part == "own" and id in predicted)
    ]
    others = sorted(predicted.keys() - set(documents))
    where = f"the {part} part" if part not in (None, "all", "own") else "the corpus"
    if len(others) == len(predicted):
        raise FileError(source, f"has no document of {where} (it has: {_some(others) or 'none'}).")
    if others:
        cause = f"{len(others)} of its documents are not in {where} ({_some(others)})"
        log.warning("%s: %s, and are not scored.", source, cause)
    return documents


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:3]) + (", ..." if len(ids) > 3 else "")


def _check_offsets(predicted: Mentions, corpus: Corpus, source: Path) -> None:
    for id, mentions in predicted.items():
        end, size = max((mention.end for mention in mentions), default=0), len(corpus.texts[id])
        if end > size:
            cause = f"offset {end} is past the end of document {id} ({size} characters)"
            raise FileError(source, f"{cause}. Offsets count characters of the corpus's text.")


def _tokens(
    dump: Dump | None, corpus: Corpus, predicted: Mentions, missing: Sequence[str]
) -> tuple[list[Sentence], list[str], list[str] | None]:
    """The sentences to score, their predicted tags, and the gold tags that a dump brings.

    A document that no dump tokenised gets the built-in tokens.
    """
    plain = missing if dump else predicted
    added = [s for id in plain for s in BuiltinPipeline().sentences(corpus.texts[id], id)]
    if not dump:
        return added, _tags(added, predicted), None
    scored = [s.document in predicted for s in dump.sentences for _ in s.words]
    guessed = [tag for tag, keep in zip(dump.predicted, scored, strict=True) if keep]
    known = dump.full_gold()
    if known:
        known = [tag for tag, keep in zip(known, scored, strict=True) if keep]
        known += _tags(added, {id: corpus.mentions_of(id) for id in missing})
    sentences = [s for s in dump.sentences if s.document in predicted]
    return sentences + added, guessed + _tags(added, predicted), known


def _tags(sentences: Sequence[Sentence], mentions: Mentions) -> list[str]:
    tags: dict[object, tuple[str, ...]] = {}
    for id, group in _group(sentences).items():
        tags |= {(id, s.spans): s.tags for s in mentions_to_tags(group, mentions[id])[0]}
    return [tag for sentence in sentences for tag in tags[sentence.document, sentence.spans]]


def _inside(mentions: Mentions, sentences: Sequence[Sentence]) -> Mentions:
    """The mentions that start in one of the sentences."""
    kept = {}
    for id, group in _group(sentences).items():
        edges = [edge for s in group for edge in (s.spans[0][0], s.spans[-1][1])]
        kept[id] = [mention for mention in mentions[id] if bisect_right(edges, mention.start) % 2]
    return kept


def _group(sentences: Sequence[Sentence]) -> dict[str, list[Sentence]]:
    groups = defaultdict(list)
    for sentence in sorted(sentences, key=lambda sentence: sentence.spans[0]):
        groups[sentence.document].append(sentence)
    return groups
