"""Which test cases a suite has: from TOML, from the paper's `.tsdef` form, or the default."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontoboost.errors import FileError, validating
from ontoboost.files import read_lines, read_text
from ontoboost.suites.case import Case
from ontoboost.suites.contexts import CONTEXTS, FRAMES
from ontoboost.suites.negative_cases import NEGATIVE_CASES
from ontoboost.suites.profiles import Filter
from ontoboost.suites.term_cases import TERM_CASES, length_case, stop_case
from ontoboost.suites.variant_cases import VARIANT_CASES

ENTRIES, MAX_ENTRIES = 50, 10_000_000
CASES = (*TERM_CASES, *VARIANT_CASES, *NEGATIVE_CASES)
STOP_WORDS = ("of", "to", "from", "by", "in")

_STOP, _LENGTH = "Contains-STOP", "Length"
# Our name for each property, and the paper's.
_PROPERTIES = {
    "entries": "NO_ENTRIES",
    "contexts": "CONTEXT",
    "words": "STOP_WORD",
    "lengths": "LENGTH",
}
_TSDEF = re.compile(
    r"testcase\[(\d+)\]\.(?:id|(?:set\[([^\]]+)\]\.)?property\[([^\]]*)\])\s*[=:]\s*(.*)", re.I
)


@dataclass(frozen=True)
class Request:
    """Each sampled term is put in each of the `contexts`."""

    case: Case
    entries: int = ENTRIES
    contexts: tuple[str, ...] = ("alone",)


@dataclass(frozen=True)
class Definition:
    requests: Sequence[Request]
    source: Filter | None = None


def default_definition(own: Sequence[Case] = (), *, corpus: bool = False) -> Definition:
    """The paper's cases alone, as it has them; the others in a sentence; any term in each."""
    *paper, any_term = TERM_CASES
    stops = [stop_case(word, word.upper()) for word in STOP_WORDS]
    return Definition(
        [
            *map(Request, (*paper, *stops)),
            Request(length_case(None), ENTRIES // 2),
            Request(any_term, contexts=(CONTEXTS if corpus else tuple(FRAMES))[1:]),
            *(Request(c, contexts=("middle",)) for c in (*VARIANT_CASES, *NEGATIVE_CASES, *own)),
        ]
    )


@dataclass
class _Block:
    """One case as a file gives it. Each value comes with its line."""

    path: Path
    id: tuple[Any, int]
    properties: dict[str, tuple[Any, int]] = field(default_factory=dict)
    group: str = ""
    names: Mapping[str, str] = field(default_factory=lambda: {key: key for key in _PROPERTIES})

    def choose(self, what: str, given: Any, choices: Sequence[str], line: int) -> str:
        for choice in choices:
            if choice.casefold() == str(given).casefold():
                return choice
        cause = f"unknown {what} '{given}'. Choose from: {', '.join(choices)}."
        raise FileError(self.path, cause, line)

    def number(self, what: str, given: Any, line: int) -> int | None:
        """None stands for ALL."""
        if str(given).upper() == "ALL":
            return None
        if not re.fullmatch(r"[0-9]{1,8}", str(given)) or not 0 < int(given) <= MAX_ENTRIES:
            cause = f"{what} is a whole number from 1 to {MAX_ENTRIES:,}, or ALL, not '{given}'."
            raise FileError(self.path, cause, line)
        return int(given)

    def requests(self, own: Sequence[Case]) -> Iterator[Request]:
        known = {case.id: case for case in (*CASES, *own)}
        id = self.choose("test case", self.id[0], [_STOP, _LENGTH, *known], self.id[1])
        extra = {_STOP: ["words"], _LENGTH: ["lengths"]}.get(id, [])
        allowed = {self.names[key]: key for key in ("entries", "contexts", *extra)}
        values: dict[str, tuple[list[Any], int]] = {}
        for name, (value, line) in self.properties.items():
            key = allowed[self.choose(f"property of {id}", name, list(allowed), line)]
            items = value if isinstance(value, list) else re.split(r"[\s,;]+", str(value).strip())
            if not all(map(str, items or [""])) or (key == "entries" and len(items) > 1):
                raise FileError(self.path, f"{name} cannot be '{value}'.", line)
            values[key] = items, line
        (entries,), line = values.get("entries", ([ENTRIES], 0))
        size = self.number(self.names["entries"], entries, line) or MAX_ENTRIES
        given, line = values.get("contexts", (["alone"], 0))
        contexts = tuple(dict.fromkeys(self.choose("context", c, CONTEXTS, line) for c in given))
        if id == _STOP:
            words = [str(word) for word in values.get("words", ([], 0))[0]]
            words = words or ([self.group] if self.group else list(STOP_WORDS))
            named = self.group if len(words) == 1 else ""
            cases = [stop_case(word, (named or word).upper()) for word in words]
        elif id == _LENGTH:
            given, line = values.get("lengths", (["ALL"], 0))
            cases = [length_case(self.number(self.names["lengths"], n, line)) for n in given]
        else:
            cases = [known[id]]
        return (Request(case, size, contexts) for case in cases)


def read_definition(path: Path, own: Sequence[Case] = ()) -> Definition:
    """`own` are the user's cases, which it may name too."""
    lines = [row for row in read_lines(path) if not row[1].startswith(("#", "!"))]
    source = None
    if path.suffix.lower() == ".tsdef" or any(_TSDEF.fullmatch(text) for _, text in lines[:1]):
        blocks = _tsdef_blocks(lines, path)
    else:
        blocks, source = _toml_blocks(lines, path)
    if not blocks and not source:
        raise FileError(path, "names no test case.")
    requests = [request for block in blocks for request in block.requests(own)]
    return Definition(requests or default_definition(own).requests, source)


def _tsdef_blocks(lines: list[tuple[int, str]], path: Path) -> list[_Block]:
    ids: dict[str, tuple[str, int]] = {}
    sets: dict[str, dict[str, dict[str, tuple[Any, int]]]] = {}
    for number, text in lines:
        if not (found := _TSDEF.fullmatch(text)):
            forms = "testcase[N].id=, testcase[N].property[P]= or testcase[N].set[S].property[P]="
            raise FileError(path, f"expected {forms}; found {text[:60]!r}.", number)
        case, group, name, value = found.groups()
        own = sets.setdefault(case, {"": {}})
        table = ids if name is None else own.setdefault(group or "", {})
        if table.setdefault(case if name is None else name.upper(), (value, number))[0] != value:
            raise FileError(path, "gives a second, different value for this key.", number)
    blocks = []
    for case, groups in sets.items():
        if case not in ids:
            first = min(line for own in groups.values() for _, line in own.values())
            raise FileError(path, f"testcase[{case}] has no id.", first)
        shared = groups.pop("")
        for group, properties in (groups or {"": {}}).items():
            blocks.append(_Block(path, ids[case], shared | properties, group, _PROPERTIES))
    return blocks


def _toml_blocks(lines: list[tuple[int, str]], path: Path) -> tuple[list[_Block], Filter | None]:
    try:
        given = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FileError(path, f"not valid TOML: {error}.") from None

    def line_of(key: str, after: int = 0) -> int:
        pattern = re.compile(rf"""(?:^|[\[{{,.])\s*["']?{re.escape(key)}["']?\s*[=\].]""")
        return next((n for n, text in lines if n >= after and pattern.search(text)), after)

    checker = _Block(path, ("", 0))
    top = {
        checker.choose("key", key, ["case", "source", "entries", "contexts"], line_of(key)): value
        for key, value in given.items()
    }
    cases, source = top.pop("case", []), top.pop("source", None)
    if not isinstance(cases, list) or not all(isinstance(case, dict) for case in cases):
        raise FileError(path, "each case is a [[case]] table with an id.", line_of("case"))
    shared = {key: (value, line_of(key)) for key, value in top.items()}
    if shared and not cases:
        raise FileError(path, "names no test case. Add a [[case]] table with an id.")
    blocks, start = [], 0
    for case in cases:
        start = line_of("case", start + 1)
        own = {key.lower(): (value, line_of(key, start)) for key, value in case.items()}
        if "id" not in own:
            raise FileError(path, "this [[case]] has no id.", start)
        blocks.append(_Block(path, own.pop("id"), shared | own))
    if source is None:
        return blocks, None
    for key in source if isinstance(source, dict) else ():
        checker.choose("key", key, list(Filter.model_fields), line_of(key, line_of("source")))
    with validating(path, "See [source] in docs/suites.md.", line_of("source")):
        return blocks, Filter.model_validate(source)
