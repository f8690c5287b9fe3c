"""Generating a test suite from an ontology, an annotated corpus or a table of terms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from ontoboost.data.corpus import Corpus
from ontoboost.data.craft import choose_sets, read_craft
from ontoboost.data.dataset import dataset_files, is_dataset, read_dataset
from ontoboost.errors import FileError, OntoboostError
from ontoboost.files import check_not_input, read_lines
from ontoboost.ontology import Ontology, obo, read_obo
from ontoboost.suites.case import Case
from ontoboost.suites.contexts import corpus_frames
from ontoboost.suites.definition import default_definition, read_definition
from ontoboost.suites.generation import generate
from ontoboost.suites.profiles import (
    Filter,
    Source,
    corpus_profiles,
    ontology_profiles,
    table_profiles,
)
from ontoboost.suites.specification import SCOPES, read_specification
from ontoboost.suites.suite import Entry
from ontoboost.suites.suite_files import Format, write_suite

StrPath = str | PathLike[str]


def generate_suite(
    source: Ontology | StrPath,
    output: StrPath | None = None,
    *,
    definition: StrPath | None = None,
    cases: Sequence[Case] = (),
    seed: int = 0,
    specification: StrPath | None = None,
    scopes: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    branches: Sequence[str] = (),
    corpus: StrPath | None = None,
    sets: Sequence[str] = (),
    format: Format | None = None,
) -> list[Entry]:
    """Make a suite, and write it to `output` if there is one.

    `cases` are your own: they join the default suite, or a `definition` may name them. `scopes`,
    `include`, `exclude` and `branches` override the definition's and the `specification`'s.
    `corpus` supplies real sentences, and `sets` names its annotation sets or the source's.
    """
    if definition and not specification and Path(definition).suffix.lower() == ".json":
        definition, specification = None, definition
    if output:
        given = [Path(p) for p in (source, definition, specification, corpus) if _is_path(p)]
        check_not_input(Path(output), *given, *(f for p in given for f in dataset_files(p)))
    planned = (
        read_definition(Path(definition), cases)
        if definition
        else default_definition(cases, corpus=corpus is not None)
    )
    chosen = read_specification(Path(specification)) if specification else planned.source
    options = {"scopes": scopes, "include": include, "exclude": exclude, "branches": branches}
    chosen = Filter.model_validate(
        dict(chosen or Filter()) | {k: v for k, v in options.items() if v}
    )

    annotated = _read_corpus(Path(corpus), sets) if corpus else None
    if isinstance(source, Ontology):
        terms = Source(ontology_profiles(source), source)
    elif Path(source).is_dir():
        own = _read_corpus(Path(source), sets)
        ontology, annotated = own.read_ontology(), annotated or own
        mentions = (mention for id in own.texts for mention in own.mentions_of(id))
        terms = Source(corpus_profiles(mentions, ontology), ontology)
    else:
        terms = _read_terms(Path(source))
    _check_scopes(chosen, terms)
    frames = (
        corpus_frames(annotated.texts, {id: annotated.mentions_of(id) for id in annotated.texts})
        if annotated
        else ()
    )
    suite = generate(terms, planned.requests, chosen, seed, frames)
    if output:
        write_suite(suite, Path(output), format)
    return suite


def _is_path(given: object) -> TypeGuard[StrPath]:
    return isinstance(given, str | PathLike)


def _read_terms(path: Path) -> Source:
    if path.exists() and not path.is_file():
        raise FileError(path, "is a pipe or a device, and is read twice. Save it as a file.")
    if path.name.lower().endswith((*obo.SUFFIXES, ".zip")) or any(
        line.lower().startswith(("format-version:", "[term]"))
        for _, line in islice(read_lines(path), 100)
    ):
        ontology = read_obo(path)
        return Source(ontology_profiles(ontology), ontology)
    return Source(table_profiles(path))


def _read_corpus(folder: Path, sets: Sequence[str]) -> Corpus:
    """Without its test part, so that mending a tagger by the suite leaves that unseen."""
    if is_dataset(folder):
        corpus = read_dataset(folder).corpus
        names = choose_sets(sets or corpus.sets, corpus.sets, folder)
        corpus = replace(corpus, mentions={name: corpus.mentions[name] for name in names})
    else:
        corpus = read_craft(folder, sets)
    return replace(
        corpus, texts={i: t for i, t in corpus.texts.items() if corpus.parts[i] != "test"}
    )


def _check_scopes(chosen: Filter, source: Source) -> None:
    if unknown := {scope.upper() for scope in chosen.scopes} - {*SCOPES, "NONE"}:
        terms = source.ontology.values() if source.ontology else ()
        types = {synonym.type.upper() for term in terms for synonym in term.synonyms} - {""}
        if unknown := unknown - types:
            choices = ", ".join([*SCOPES, "NONE", *sorted(types)])
            raise OntoboostError(
                f"No synonym scope or type '{min(unknown)}'. Choose from: {choices}."
            )
