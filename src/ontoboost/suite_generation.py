"""Generating a test suite from an ontology, an annotated corpus or a table of terms."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from ontoboost.data.corpora import read_corpus
from ontoboost.data.corpus import Corpus
from ontoboost.data.craft import choose_sets
from ontoboost.data.dataset import dataset_files, is_dataset, read_dataset
from ontoboost.data.inputs import format_of
from ontoboost.errors import FileError, OntoboostError
from ontoboost.files import StrPath, check_not_input, head_of
from ontoboost.ontology import Ontology, read_ontology
from ontoboost.ontology.reading import ontology_format
from ontoboost.ontology.term_table import read_term_table
from ontoboost.suites.case import Case
from ontoboost.suites.contexts import corpus_frames
from ontoboost.suites.definition import default_definition, read_definition
from ontoboost.suites.generation import generate
from ontoboost.suites.profiles import (
    Filter,
    Source,
    corpus_profiles,
    ontology_profiles,
)
from ontoboost.suites.specification import SCOPES, read_specification
from ontoboost.suites.suite import Entry
from ontoboost.suites.suite_files import Format, write_suite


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
    ontology: Sequence[StrPath] = (),
    format: Format | None = None,
) -> list[Entry]:
    """Make a suite, and write it to `output` if there is one.

    `cases` are your own: they join the default suite, or a `definition` may name them. `scopes`,
    `include`, `exclude` and `branches` override the definition's and the `specification`'s.
    `corpus` supplies real sentences, and `sets` names its annotation sets or the source's.
    `ontology` is that of a corpus which brings none.
    """
    if definition and not specification and Path(definition).suffix.lower() == ".json":
        definition, specification = None, definition
    if output:
        given = [
            Path(p) for p in (source, definition, specification, corpus, *ontology) if _is_path(p)
        ]
        check_not_input(Path(output), *given, *(f for p in given for f in dataset_files(p)))
    planned = (
        read_definition(Path(definition), cases)
        if definition
        else default_definition(cases, corpus=corpus is not None)
    )
    keys = (planned.source or Filter()).model_dump()
    if specification:
        keys |= read_specification(Path(specification)).model_dump(exclude={"branches"})
    options = {"scopes": scopes, "include": include, "exclude": exclude, "branches": branches}
    chosen = Filter.model_validate(keys | {key: value for key, value in options.items() if value})

    files = [Path(path) for path in ontology]
    annotated = _read_corpus(Path(corpus), sets, files) if corpus else None
    if isinstance(source, Ontology):
        terms = Source(ontology_profiles(source), source)
    elif _is_corpus(Path(source)):
        own = _read_corpus(Path(source), sets, files)
        hierarchy, annotated = own.read_ontology(files), annotated or own
        mentions = (mention for id in own.texts for mention in own.mentions_of(id))
        terms = Source(corpus_profiles(mentions, hierarchy), hierarchy)
    elif ontology_format(Path(source)) == "table" and not chosen.branches:
        terms = Source(partial(read_term_table, Path(source)))
    else:
        hierarchy = read_ontology(source)
        terms = Source(ontology_profiles(hierarchy), hierarchy)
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


def _is_corpus(path: Path) -> bool:
    if path.is_dir() or path.suffix.lower() == ".ann":
        return True
    if path.exists() and not path.is_file():
        raise FileError(path, "is a pipe or a device, and is read twice. Save it as a file.")
    head = head_of(path)
    if "<rdf:RDF" in head or re.search(r'"graphs"\s*:', head) or path.suffix.lower() == ".zip":
        return False
    return format_of(path) not in ("text", "csv")


def _read_corpus(folder: Path, sets: Sequence[str], ontology: Sequence[Path]) -> Corpus:
    """Without its test part, so that mending a tagger by the suite leaves that unseen."""
    if is_dataset(folder):
        corpus = read_dataset(folder).corpus
        names = choose_sets(sets or corpus.sets, corpus.sets, folder)
        corpus = replace(corpus, mentions={name: corpus.mentions[name] for name in names})
    else:
        corpus = read_corpus(folder, sets, ontology, needs_ontology=False)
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
