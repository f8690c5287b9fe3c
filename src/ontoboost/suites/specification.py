"""The paper's JSON specification of a source, read as a filter."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import Field

from ontoboost.errors import FileError, validating
from ontoboost.files import read_text
from ontoboost.formats.manifest import Strict
from ontoboost.suites.profiles import Filter

SCOPES = ("EXACT", "NARROW", "RELATED", "BROAD")

_REMEDY = "Its keys are conceptTypes, labelProperties, synonymProperties and uriPatterns."
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*+[}\]])')


class _Specification(Strict):
    types: list[str] = Field(["CLASS"], alias="conceptTypes")
    labels: dict[str, Any] | None = Field(None, alias="labelProperties")
    synonyms: dict[str, dict[str, list[str]] | list[str]] = Field({}, alias="synonymProperties")
    patterns: dict[str, list[str]] = Field({}, alias="uriPatterns")


def read_specification(path: Path) -> Filter:
    """As the paper prints it, it lacks the outer braces and has a comma too many."""
    text = read_text(path).strip()
    text = _STRING_OR_LAST_COMMA.sub(r"\1", text if text.startswith("{") else f"{{{text}}}")
    try:
        with validating(path, _REMEDY):
            given = _Specification.model_validate(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"not valid JSON: {error}.") from None
    if "CLASS" not in map(str.upper, given.types):
        raise FileError(path, "its conceptTypes lack CLASS, and only classes are read.")
    scopes: list[str] = []
    for name, kinds in given.synonyms.items():
        listed = kinds if isinstance(kinds, list) else [k for own in kinds.values() for k in own]
        in_name = [scope for scope in SCOPES if scope in _local(name).upper()]
        scopes += map(_local, listed) if listed else in_name or SCOPES
    include: list[str] = []
    exclude: list[str] = []
    for prefix, patterns in given.patterns.items():
        # A prefix may end inside the ids, as in .../obo/HP_.
        start = _local(prefix) if prefix.endswith(("_", ":")) else ""
        for pattern in patterns:
            name = pattern.removeprefix("^")
            whole = name if name.startswith(start) else start + name
            (include if name == pattern else exclude).append(whole)
    return Filter(labels=given.labels != {}, scopes=scopes, include=include, exclude=exclude)


def _local(uri: str) -> str:
    return re.split(r"[/#]", uri)[-1]
