"""Applying Ontology Boosting to a dump."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ontoboost.boosting.audit import Audit
from ontoboost.boosting.dense import DenseDump, Placed
from ontoboost.boosting.dense_output import tags_path, write_tag_array
from ontoboost.boosting.dump import Dump, join_dumps
from ontoboost.boosting.dump_files import DumpFiles, is_compact, is_jsonl, read_dump, write_dump
from ontoboost.boosting.dump_jsonl import add_tags_to_jsonl_dump, write_jsonl_dumps
from ontoboost.boosting.params import (
    NO_BOOSTING,
    Evidence,
    Formula,
    check_counts,
    read_counts,
    read_params,
)
from ontoboost.data.iob import concepts_of
from ontoboost.errors import FileError
from ontoboost.files import atomic_file, check_not_input
from ontoboost.models.boosters import load_booster
from ontoboost.ontology import Ontology, read_ontology

log = logging.getLogger(__name__)


class Boosting:
    """A method, checked against the tags of one tagger. `counts` come with their source."""

    def __init__(
        self,
        formula: Formula | Evidence,
        counts: tuple[dict[str, int] | None, Path],
        ontology: Ontology,
        tags: Sequence[str],
        source: Path,
    ) -> None:
        frequencies, counted = counts
        if not frequencies:
            raise FileError(source, "has no training counts. Give them with --counts.")
        ontology.check_ids(concepts_of(tags), source)
        check_counts(frequencies, tags, counted)
        self._formula, self._source = formula, source
        self._method = load_booster(formula, frequencies, ontology, counted)

    def apply(self, dump: Dump, audit: Audit, numbers: Sequence[int] = ()) -> Dump:
        if isinstance(self._formula, Evidence) and self._formula.prefixes and not dump.has_words:
            cause = "has no words, and the parameters were tuned with them. Give them (--tokens)."
            raise FileError(self._source, cause)
        choices = self._method.boost(dump.sentences, dump.leading)
        if self._formula == NO_BOOSTING:
            choices = replace(choices, tags=dump.predicted)
        audit.add(dump, choices, numbers or range(1, len(dump.sentences) + 1))
        return replace(dump, boosted=choices.tags)

    def stream(self, dense: DenseDump, audit: Audit) -> Iterator[tuple[Dump, list[Placed]]]:
        formula = self._formula
        for dump, placed in dense.dumps(formula.tags_read, tail=isinstance(formula, Formula)):
            yield self.apply(dump, audit, [item.number for item in placed]), placed


def boost(
    source: DumpFiles,
    ontology: Sequence[Path],
    params: Path | Formula,
    output: Path,
    *,
    counts: Path | None = None,
    audit: Path | None = None,
) -> None:
    """Write a boosted tag for each token of `source`, and to `audit` the reason for each change.

    The counts are those in `counts`, else in the parameter file, else in the dump.
    """
    dense = source.dense()
    as_array = dense is not None and not is_jsonl(output) and output.suffix.lower() != ".npz"
    if output.suffix.lower() not in ("", ".npy") if as_array else output.suffix.lower() == ".npy":
        forms = ".npy, .jsonl or .npz" if dense else ".jsonl or .npz"
        raise FileError(output, f"this dump is written as {forms}. Give one of those endings.")
    inputs = [counts, params if isinstance(params, Path) else None, *ontology]
    for path in (output, tags_path(output)) if as_array else (output,):
        check_not_input(path, *inputs, *(source.files() if dense else ()))
    if audit:
        check_not_input(audit, *inputs, *source.files())
        if audit.resolve() in (output.resolve(), tags_path(output).resolve()):
            raise FileError(audit, "is also the output. Give the audit another name.")
    dump = None if dense else read_dump(source.name)
    formula: Formula | Evidence
    if isinstance(params, Path):
        stored = read_params(params)
        formula, counted = stored.formula, (stored.counts or None, params)
    else:
        formula, counted = params, (dump.counts if dump else None, source.name)
    if counts and isinstance(formula, Evidence):
        log.info("--counts is not used: this method keeps the counts that it was tuned with.")
        counts = None
    terms = read_ontology(*ontology)
    tags = dense.distinct_tags if dense else dump.leading.tags if dump else []
    boosting = Boosting(
        formula, (read_counts(counts), counts) if counts else counted, terms, tags, source.name
    )
    with atomic_file(audit) if audit else nullcontext() as stream:
        changes = Audit(stream, terms)
        if dense:
            _write_dense(dense, boosting.stream(dense, changes), output, as_array=as_array)
        elif dump and not is_compact(source.name) and output.suffix.lower() != ".npz":
            add_tags_to_jsonl_dump(source.name, boosting.apply(dump, changes).predicted, output)
        elif dump:
            write_dump(boosting.apply(dump, changes), output)
    log.info("Changed %d of %d tags.", changes.changed, changes.tokens)


def _write_dense(
    dense: DenseDump, boosted: Iterator[tuple[Dump, list[Placed]]], output: Path, *, as_array: bool
) -> None:
    if as_array:
        write_tag_array(dense, boosted, output)
    elif is_jsonl(output):
        write_jsonl_dumps((dump for dump, _ in boosted), output)
    else:
        write_dump(join_dumps([dump for dump, _ in boosted]), output)
