"""Boosting from Python, on any tagger's arrays."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from ontoboost.boost import Boosting
from ontoboost.boosting.audit import Audit
from ontoboost.boosting.dense import DenseDump
from ontoboost.boosting.dense_output import by_sentence
from ontoboost.boosting.dump import join_dumps
from ontoboost.boosting.params import Evidence, Formula, Params, read_params
from ontoboost.boosting.stacks import Part, array_part
from ontoboost.boosting.tag_lists import TagList, order_tags, read_tag_list
from ontoboost.data.iob import Counts, is_tag
from ontoboost.data.sentence import Sentence
from ontoboost.data.token_files import Spacer
from ontoboost.errors import OntoboostError, validating
from ontoboost.files import StrPath, as_paths, atomic_file, check_not_input
from ontoboost.ontology import Ontology, read_ontology
from ontoboost.tune import MethodName, Search, tune_dump

Lists = Sequence[Sequence[str]]

_SOURCE = Path("probs")


def tune_arrays(
    probs: Any,
    tags: TagList | StrPath,
    gold: Any,
    ontology: Ontology | StrPath | Sequence[StrPath],
    *,
    words: Lists | None = None,
    lengths: Any = None,
    documents: Sequence[str] | None = None,
    train: tuple[Lists, Lists] | None = None,
    counts: Mapping[str, int] | None = None,
    method: MethodName = "evidence",
    seed: int = 0,
) -> Params:
    """Tune on held-out sentences. The arguments that `boost_arrays` has too mean the same.

    `gold` has a list of tags for each sentence, or their places in `tags` with a negative number
    at padding. `train` holds the words and the tags of the sentences that the tagger learned from.
    """
    if method not in ("evidence", "paper"):
        raise OntoboostError(f"The method is 'evidence' or 'paper', not {method!r}.")
    gold = _rows(gold)
    named = any(isinstance(tag, str) for row in gold if np.ndim(row) for tag in row[:1])
    if _is_ragged(gold) and not named and min(map(min, filter(len, gold)), default=0) >= 0:
        known = _tag_list(tags)
        if max(map(max, filter(len, gold)), default=0) < len(known):
            gold, named = [[known[place] for place in row] for row in gold], True
    dense = _dense(probs, tags, words, lengths, documents, gold if named else None)
    if not named:
        dense = replace(dense, gold=_parts(gold, "gold"))
    dump = join_dumps([part for part, _ in dense.dumps(tail=method == "paper")])
    return tune_dump(
        dump,
        _ontology(ontology),
        Search(method, seed=seed),
        _SOURCE,
        counts=(_counts(counts), "counts") if counts else None,
        train=[s for s in _sentences(train[0], None, train[1]) if s.words] if train else (),
    )


def boost_arrays(
    probs: Any,
    tags: TagList | StrPath,
    ontology: Ontology | StrPath | Sequence[StrPath],
    params: Params | StrPath | Mapping[str, float],
    *,
    words: Lists | None = None,
    lengths: Any = None,
    documents: Sequence[str] | None = None,
    counts: Mapping[str, int] | None = None,
    audit: StrPath | None = None,
) -> list[list[str]]:
    """The boosted tags of each sentence, without its padding.

    `probs` is a softmax by sentence, position and tag, or a list of arrays for sentences or
    batches; one array by token and tag is a sentence, unless `words` or `lengths` divide it. `tags`
    names the last axis. `lengths` is a length a sentence, or a mask. `documents` has an id for
    each sentence.

    `params` come from `tune_arrays` or `ontoboost tune`, or are the paper's `alpha`, `beta`, `k`
    and `threshold`, which need `counts`. `audit` is a file for the changes and their reasons.
    """
    if audit:
        given = (params, tags, *(ontology if isinstance(ontology, list | tuple) else [ontology]))
        check_not_input(Path(audit), *(Path(p) for p in given if isinstance(p, str | PathLike)))
    formula: Formula | Evidence
    if isinstance(params, Mapping):
        with validating("params", "Give alpha, beta, k and threshold."):
            formula, stored = Formula.model_validate(params), None
    else:
        params = params if isinstance(params, Params) else read_params(Path(params))
        formula, stored = params.formula, params.counts
    dense, terms = _dense(probs, tags, words, lengths, documents, None), _ontology(ontology)
    counted = _counts(counts) if counts else stored, Path("counts" if counts else "params")
    boosting = Boosting(formula, counted, terms, dense.distinct_tags, _SOURCE)
    divided = words if words is not None else lengths
    rows = dense.shape[0] if dense.axes == 3 else 1 if divided is None else len(divided)
    boosted: list[list[str]] = [[] for _ in range(rows)]
    with atomic_file(Path(audit)) if audit else nullcontext() as stream:
        for item, chosen in by_sentence(boosting.stream(dense, Audit(stream, terms))):
            boosted[min(item.number, rows) - 1] += chosen
    return boosted


def _ontology(given: Ontology | StrPath | Sequence[StrPath]) -> Ontology:
    if isinstance(given, Ontology):
        return given
    return read_ontology(*as_paths(given))


def _dense(
    probs: Any,
    tags: TagList | StrPath,
    words: Lists | None,
    lengths: Any,
    documents: Sequence[str] | None,
    gold: Lists | None,
) -> DenseDump:
    if documents is not None and words is None:
        raise OntoboostError("Documents are of use only with the words. Give those too.")
    probs, names = _rows(probs), _tag_list(tags)
    if _is_ragged(probs) and all(np.shape(row) == (len(names),) for row in probs):
        probs = np.array(probs)  # one sentence, as nested lists
    if _is_ragged(probs):
        probs = [row if len(row) else np.zeros((0, len(names))) for row in probs]
    parts = _parts(probs, "probs")
    if lengths is None and _is_ragged(probs) and np.ndim(probs[0]) == 2:
        lengths = [len(rows) for rows in probs]
    if words is None and gold is not None:
        words = [[""] * len(row) for row in gold]
    return DenseDump(
        parts,
        names,
        None if words is None else _sentences(words, documents, gold),
        () if lengths is None else _parts(_rows(lengths), "lengths"),
    )


def _tag_list(tags: TagList | StrPath) -> list[str]:
    return (
        read_tag_list(Path(tags)) if isinstance(tags, str | PathLike) else order_tags(tags, "tags")
    )


def _counts(given: Mapping[str, int]) -> dict[str, int]:
    with validating("counts", "Give each tag's whole number of training tokens."):
        return TypeAdapter(Counts).validate_python(dict(given))


def _rows(given: Any) -> Any:
    """An array, or a list of rows, from those or from a tensor or any iterable."""
    if hasattr(given, "detach"):  # PyTorch's, which may track gradients or be in bfloat16
        given = given.detach().cpu()
        return (given.float() if given.is_floating_point() else given).numpy()
    if hasattr(given, "__array__") and np.asarray(given).dtype != object:
        return np.asarray(given)
    return [_rows(row) if hasattr(row, "__array__") else row for row in given]


def _is_ragged(given: Any) -> bool:
    return isinstance(given, list | tuple) and bool(given) and np.ndim(given[0]) > 0


def _parts(given: Any, name: str) -> list[Part]:
    if _is_ragged(given):
        # An array a sentence, or for probabilities perhaps an array a batch.
        arrays = map(np.asarray, given)
        return [array_part(array if array.ndim == 3 else array[None], name) for array in arrays]
    return [array_part(np.asarray(given), name)]


def _sentences(
    words: Lists, documents: Sequence[str] | None, gold: Lists | None
) -> Iterator[Sentence]:
    for name, beside in (("documents", documents), ("gold tags", gold)):
        if beside is not None and len(beside) != len(words):
            raise OntoboostError(f"{len(words)} sentences have words, and {len(beside)} {name}.")
    spacer = Spacer()
    for place, own in enumerate(words):
        if isinstance(own, str):
            raise OntoboostError("Give the words as a list for each sentence.")
        tags = () if gold is None else list(map(str, gold[place]))
        if gold is not None and (len(tags) != len(own) or not all(map(is_tag, tags))):
            cause = f"needs O, B-ID or I-ID for each of its {len(own)} words"
            raise OntoboostError(f"Sentence {place + 1} {cause}, and has {tags[:20]}.")
        document = "" if documents is None else str(documents[place])
        yield spacer.sentence(document, list(map(str, own)), tags)
