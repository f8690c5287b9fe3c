"""The list of tags that names the columns of a dense dump."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ontoboost.data.iob import OUTSIDE, is_tag
from ontoboost.errors import FileError
from ontoboost.files import read_text

TagList = Sequence[str] | Mapping[Any, Any]

_PADDING = re.compile(r"(?i)[<\[_-]*(pad|padding|endpad|mask|cls|sep|x)[>\]_-]*")
_FORM = "Give O, B-ID and I-ID in the order of the array's columns: one a line, or as JSON."


def read_tag_list(path: Path) -> list[str]:
    """A tag a line, perhaps with its number; a JSON list or mapping; or a `config.json`."""
    text = read_text(path).strip()
    if text.startswith(("[", "{")) and not _PADDING.fullmatch(text.split()[0]):
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise FileError(path, f"not valid JSON ({error}). {_FORM}") from None
        return order_tags(stored.get("id2label", stored) if text[0] == "{" else stored, path)
    rows = [cells for line in text.splitlines() if (cells := re.findall(r'[^\s,;|"]+', line))]
    # A title or a header goes, and a bare id stays to be refused.
    while rows and not any(_as_tag(cell) or ":" in cell[:-1] for cell in rows[0]):
        del rows[0]
    if rows and all(len(row) == 2 and sum(map(str.isdecimal, row)) == 1 for row in rows):
        return order_tags([sorted(row, key=str.isdecimal, reverse=True) for row in rows], path)
    return order_tags([cell for row in rows for cell in row], path)


def order_tags(given: Any, source: object) -> list[str]:
    """From a list, or from pairs of a column and a tag either way round."""
    items = list(given.items() if isinstance(given, Mapping) else given)
    if items and all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        pairs = [sorted(map(str, pair), key=str.isdecimal) for pair in items]
        numbers = [int(number) if number.isdecimal() else -1 for _, number in pairs]
        if sorted(numbers) != list(range(len(pairs))):
            cause = f"does not number its {len(pairs)} tags from 0 to {len(pairs) - 1}"
            raise FileError(source, f"{cause}. {_FORM}")
        items = [tag for _, (tag, _) in sorted(zip(numbers, pairs, strict=True))]
    names = list(map(str, items))
    tags = list(map(_as_tag, names))
    if "" in tags:
        raise FileError(source, f"{names[tags.index('')][:60]!r} is not a tag. {_FORM}")
    if OUTSIDE not in tags:
        raise FileError(source, f"has no tag O. {_FORM}")
    if twice := [name for name, count in Counter(tags).items() if count > 1]:
        raise FileError(source, f"'{twice[0]}' is listed twice. {_FORM}")
    return tags


def scored_as(tag: str) -> str:
    """A padding tag, such as `PAD`, counts as `O`."""
    return tag if tag[1:2] == "-" and tag[0] in "BI" else OUTSIDE


def _as_tag(name: str) -> str:
    tag = name[:1].upper() + name[1:]
    return tag if is_tag(tag) else name if _PADDING.fullmatch(name) else ""
