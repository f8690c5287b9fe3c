"""Running recognisers on a test suite."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ontoboost.boosting.predictions import Mentions, read_predictions
from ontoboost.document import Mention, merge_spans
from ontoboost.errors import FileError, OntoboostError, some
from ontoboost.files import StrPath, atomic_folder
from ontoboost.models.grounded.model import own_ontology
from ontoboost.models.saved import BUNDLED, read_folder
from ontoboost.ontology import Ontology, read_ontology
from ontoboost.progress import track
from ontoboost.suites.scoring import Results, score_system
from ontoboost.suites.suite import Suite, fingerprint
from ontoboost.suites.suite_files import read_suite

Recogniser = Callable[[str], Iterable[Any]]

log = logging.getLogger(__name__)


def run_suite(
    suite: Suite | StrPath,
    systems: Mapping[str, Recogniser | StrPath],
    ontology: Ontology | StrPath | None = None,
) -> Results:
    """Score each system, by its name: a function of a text, or the path of a tool's saved output.

    A function returns a `Mention`, `(id, start, end)` or a dict of those for each mention.
    `ontology` gives the similarities, and is the bundled GO unless that lacks the concepts.
    """
    entries = read_suite(Path(suite)) if isinstance(suite, str | PathLike) else suite
    if not isinstance(ontology, Ontology):
        ontology = read_ontology(ontology) if ontology else find_ontology(entries, [])
    scores = {}
    for name, system in systems.items():
        if callable(system):
            found: Mentions = {
                entry.id: [_as_mention(item, entry.text, name) for item in system(entry.text) or ()]
                for entry in track(entries, name)
            }
        else:
            found = _read_saved(Path(system), entries)
        ids = {mention.id for mentions in found.values() for mention in mentions}
        if ids and not any(map(ontology.knows, ids)) and ids.isdisjoint(e.concept for e in entries):
            log.warning("%s gave no id of the suite's kind, only such as %s.", name, some([*ids]))
        scores[name] = score_system(entries, found, ontology)
    return Results(suite=fingerprint(entries), systems=scores)


def model_ontology(model: Path) -> Ontology:
    return own_ontology(read_folder(model))


def check_knows(model: Path, suite: Suite) -> None:
    """Refuse a model of another ontology, which would only score 0."""
    if not any(map(model_ontology(model).knows, {entry.concept for entry in suite})):
        name = "The bundled GO model" if model == BUNDLED else model
        raise FileError(name, "knows none of the suite's concepts. Give them with --ontology.")


def find_ontology(suite: Suite, models: Sequence[Path]) -> Ontology:
    """The first of the models' own, and the bundled one, that has most of the suite's concepts."""
    concepts = {entry.concept for entry in suite}
    for ontology in map(model_ontology, dict.fromkeys([*models, BUNDLED])):
        if 2 * sum(map(ontology.knows, concepts)) > len(concepts):
            return ontology
    log.warning("With no --ontology for these concepts, only a concept itself is similar to it.")
    return Ontology(())


def _as_mention(item: Any, text: str, system: str) -> Mention:
    spans: Iterable[Any]
    try:
        if isinstance(item, Mention):
            id, spans = item.id, item.spans
        elif isinstance(item, Mapping):
            id, spans = item["id"], item.get("spans") or [(item["start"], item["end"])]
        else:
            id, *span = item
            spans = span[0] if len(span) == 1 else [span]
        merged = merge_spans((int(start), int(end)) for start, end in spans)
        if not isinstance(id, str) or merged[-1][1] > len(text):
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise OntoboostError(
            f"{system} gave {item!r} for {text!r}. A mention is (id, start, end), with offsets in "
            "characters of that text."
        ) from None
    return Mention(id, merged)


def _read_saved(path: Path, suite: Suite) -> Mentions:
    predictions, texts = read_predictions(path), {entry.id: entry.text for entry in suite}
    if strangers := sorted(predictions.mentions.keys() - texts.keys()):
        cause = f"has documents that are no entry of this suite ({some(strangers)})"
        raise FileError(path, f"{cause}. Tag the files that 'ontoboost suite texts' writes.")
    predictions.check_offsets(texts)
    if missing := len(texts) - len(predictions.mentions):
        log.warning("%s has nothing for %d entries. They count as no mention.", path, missing)
    return predictions.mentions


def write_texts(suite: Suite, folder: Path) -> None:
    """A file for each entry, named by its id, for another tool to tag."""
    with atomic_folder(folder, ()) as scratch:
        for entry in suite:
            (scratch / f"{entry.id}.txt").write_bytes(entry.text.encode())
