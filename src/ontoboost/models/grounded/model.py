"""A trained grounded model, and its files.

It holds what was learned, and no index: that is built from it for whichever ontology is given.
"""

import gzip
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from pydantic import TypeAdapter

from ontoboost.columns.tables import from_arrays, to_arrays
from ontoboost.errors import FileError, validating
from ontoboost.files import MB, reading
from ontoboost.formats.arrays import read_arrays, save_arrays
from ontoboost.formats.manifest import Manifest, Strict
from ontoboost.models.grounded.features import Frequencies
from ontoboost.models.grounded.forest import Forest
from ontoboost.models.grounded.scorer import Layout, Scorer
from ontoboost.models.grounded.tallies import Tallies
from ontoboost.models.saved import (
    MAX_FILE_BYTES,
    REMEDY,
    Files,
    GroundedRecipe,
    ModelFolder,
    read_folder,
    sequence_model,
)
from ontoboost.ontology import Ontology, Term

NEUTRAL = Path(__file__).parents[1] / "neutral"

_ONTOLOGY = "ontology.json.gz"
_TERMS = TypeAdapter(list[Term])


class Memory(Strict):
    """What one annotation set says of its concepts, by their ids at the time.

    The corpus is evidence about the `judged` concepts alone. `mentions` holds their wordings.
    """

    judged: list[str]
    unused: list[str]
    mentions: dict[str, list[str]]
    skips_articles: bool


@dataclass(frozen=True)
class Head:
    """All that was learned from one annotation set."""

    memory: Memory
    tallies: Tallies
    scorer: Scorer


class _ScorerManifest(Manifest):
    remedy = REMEDY

    format: str = "ontoboost-scorer"
    version: int = 2
    layout: Layout


class _MemoryManifest(Manifest):
    remedy = REMEDY

    format: str = "ontoboost-memory"
    version: int = 1
    memory: Memory


def scorer_files(scorer: Scorer, name: str) -> dict[str, bytes]:
    stream = BytesIO()
    arrays = to_arrays(scorer.frequencies, "frequencies")
    arrays |= to_arrays(scorer.sieve, "sieve") | to_arrays(scorer.judge, "judge")
    save_arrays(stream, _ScorerManifest(layout=scorer.layout), arrays)
    return {f"{name}.scorer.npz": stream.getvalue()}


def read_scorer(folder: Files, name: str) -> Scorer:
    file = f"{name}.scorer.npz"
    manifest, arrays = read_arrays(folder.path / file, _ScorerManifest, folder[file])

    def stage(title: str, features: list[str]) -> Forest | bytes:
        if manifest.version == 1:
            return folder[f"{name}.{title}.onnx"]
        with suppress(KeyError):
            if (forest := from_arrays(Forest, arrays, title)).is_sound(len(features)):
                return forest
        raise FileError(folder.path / file, f"its trees are damaged. {REMEDY}")

    layout = manifest.layout
    sieve, judge = stage("sieve", layout.sieve), stage("judge", layout.judge)
    return Scorer(layout, sieve, judge, from_arrays(Frequencies, arrays, "frequencies"))


def read_neutral() -> Scorer:
    return read_scorer(read_folder(NEUTRAL), "neutral")


def model_to_files(heads: list[Head], ontology: Ontology) -> dict[str, bytes]:
    """A head's files are named by its place in the recipe's list of sets."""
    terms = _TERMS.dump_json(list(ontology.values()), exclude_defaults=True)
    files = {_ONTOLOGY: gzip.compress(terms, mtime=0)}
    for place, head in enumerate(heads):
        files |= head_files(head, place)
    return files


def head_files(head: Head, place: int) -> dict[str, bytes]:
    stream = BytesIO()
    save_arrays(stream, _MemoryManifest(memory=head.memory), to_arrays(head.tallies, "tallies"))
    return scorer_files(head.scorer, str(place)) | {f"{place}.memory.npz": stream.getvalue()}


def read_head(folder: Files, place: int) -> Head:
    file = f"{place}.memory.npz"
    manifest, arrays = read_arrays(folder.path / file, _MemoryManifest, folder[file])
    tallies = from_arrays(Tallies, arrays, "tallies")
    return Head(manifest.memory, tallies, read_scorer(folder, str(place)))


def read_heads(folder: ModelFolder) -> list[Head]:
    return [read_head(folder, place) for place in range(len(folder.recipe.origin.sets))]


def read_own_ontology(folder: ModelFolder) -> Ontology:
    path = folder.path / _ONTOLOGY
    with reading(path), gzip.open(BytesIO(folder[_ONTOLOGY])) as stream:
        text = stream.read(MAX_FILE_BYTES + 1)
    if len(text) > MAX_FILE_BYTES:
        raise FileError(path, f"unpacks to more than {MAX_FILE_BYTES // MB} MB.")
    with validating(path, REMEDY):
        return Ontology(_TERMS.validate_json(text))


def own_ontology(folder: ModelFolder) -> Ontology:
    """That which a model of any architecture holds."""
    if isinstance(folder.recipe, GroundedRecipe):
        return read_own_ontology(folder)
    return Ontology(sequence_model(folder).lexicon.terms)
