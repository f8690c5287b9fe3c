"""The parameters of Ontology Boosting, their file, and the table of tag counts."""

import logging
import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field

from ontoboost.boosting.leading import LEADING_TAGS
from ontoboost.columns.tables import Record, from_arrays, to_arrays
from ontoboost.data.iob import OUTSIDE, Counts, is_tag
from ontoboost.errors import FileError, some
from ontoboost.files import atomic_file, read_lines, read_text
from ontoboost.formats.arrays import read_arrays, save_arrays
from ontoboost.formats.manifest import Manifest, Strict
from ontoboost.metrics.tokens import TokenScores

# A tag and a count, with whatever separator and quotes a spreadsheet chose.
_ROW = re.compile(r'"?([^\s,;|"]+)"?[\s,;|]+"?([^;|"]*?)"?')
_SEPARATORS = " \t,;|"
_A_FEW = 5
_FITTED = "fitted.npz"
_REMEDY = "Give a file that 'ontoboost tune' wrote."

log = logging.getLogger(__name__)


class Formula(Strict):
    """The paper's formula. A token is also boosted when its top probability is under the bound."""

    method: Literal["paper"] = "paper"
    alpha: Annotated[float, Field(ge=0)]
    beta: Annotated[float, Field(ge=0)]
    k: Annotated[int, Field(ge=1)]
    threshold: Annotated[float, Field(ge=0)]
    probability_bound: Annotated[float, Field(ge=0, le=1)] = 0.0

    @property
    def tags_read(self) -> int:
        return max(LEADING_TAGS, self.k)


NO_BOOSTING = Formula(alpha=0, beta=1, k=1, threshold=0)


class _Arrays(Manifest):
    remedy = _REMEDY

    format: str = "ontoboost-evidence"
    version: int = 1


class Evidence(Strict):
    """The default method. `prefixes` are those of the ids whose names are matched, and none where
    the tuning dump had no words. `files` hold what was fitted, as arrays and ONNX."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    method: Literal["evidence"] = "evidence"
    outside_weight: Annotated[float, Field(ge=0)]
    prefixes: list[str]
    features: list[str]
    files: dict[str, bytes] = Field(repr=False)

    @property
    def tags_read(self) -> int:
        return LEADING_TAGS

    def read(self, kind: type[Record], source: object) -> Record:
        _, arrays = read_arrays(Path(str(source)), _Arrays, self.files.get(_FITTED, b""))
        try:
            return from_arrays(kind, arrays, kind.__name__)
        except KeyError as error:
            raise FileError(source, f"lacks the array {error}. {_REMEDY}") from None


def pack(*records: object) -> dict[str, bytes]:
    """Records of arrays, as the file that `Evidence.read` takes them from."""
    stream = BytesIO()
    named = (to_arrays(record, type(record).__name__) for record in records)
    save_arrays(stream, _Arrays(), {name: a for arrays in named for name, a in arrays.items()})
    return {_FITTED: stream.getvalue()}


class Tuning(Strict):
    """What `tune` measured on its own data. The evidence method has no trials, and its scores
    are cross-validated."""

    trials: int
    seed: int
    similarity_before: float
    similarity_after: float
    f1_before: float
    f1_after: float

    @classmethod
    def of(cls, before: TokenScores, after: TokenScores, seed: int, trials: int = 0) -> Self:
        return cls(
            trials=trials,
            seed=seed,
            similarity_before=before.similarity,
            similarity_after=after.similarity,
            f1_before=before.f1,
            f1_after=after.f1,
        )


class Params(Manifest):
    """A method's values, with the counts that they were tuned with."""

    remedy = _REMEDY

    format: str = "ontoboost-params"
    version: int = 2
    formula: Formula | Evidence
    tuning: Tuning | None = None
    counts: Counts = Field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        with atomic_file(Path(path)) as stream:
            stream.write(self.to_bytes())


def read_params(path: Path) -> Params:
    return Params.parse(read_text(path), path)


def read_counts(path: Path) -> dict[str, int]:
    """Read rows of a tag and a count. A title or a header above the first row is passed over."""
    counts: dict[str, int] = {}
    for number, line in read_lines(path):
        line = line.strip(_SEPARATORS)
        row = _ROW.fullmatch(line[:1000])
        tag = row[1][:1].upper() + row[1][1:] if row else ""
        if not line.strip(_SEPARATORS + '"') or line.startswith("#"):
            continue
        if not (counts or is_tag(tag) or (row and row[2].isdecimal() and ":" in tag)):
            continue
        if not (row and is_tag(tag) and re.fullmatch(r"\d{1,15}(\.0{1,2})?", row[2])):
            cause = f"expected O, B-ID or I-ID, a tab and a count in digits; found {line[:60]!r}."
            raise FileError(path, cause, number)
        if tag in counts:
            raise FileError(path, f"'{tag}' is listed twice.", number)
        counts[tag] = int(float(row[2]))
    if not counts.get(OUTSIDE):
        cause = "has no count for the tag O. Each line holds a tag, a tab and its training count."
        raise FileError(path, cause)
    return counts


def check_counts(counts: Mapping[str, int], tags: Sequence[str], source: object) -> None:
    """Report the tags that have no count. Refuse counts that are plainly of another tagger."""
    named = [tag for tag in tags if tag != OUTSIDE]
    if absent := [tag for tag in named if tag not in counts]:
        cause = f"has no count for {len(absent)} of the {len(named)} concept tags ({some(absent)})"
        if len(absent) == len(named) > _A_FEW:
            raise FileError(source, f"{cause}. Give the one that was made for this tagger.")
        log.warning("%s: %s. They count as seen once.", source, cause)
