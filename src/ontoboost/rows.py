"""Tables as people save them: with any common separator, and a title above the header."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from ontoboost.errors import FileError
from ontoboost.files import MAX_TEXT_BYTES

SEPARATORS = ("\t", ";", ",", "|")
_HEAD_LINES = 30
_ACTIVE = ("=", "+", "-", "@", "\t", "\r", "'")

# Lines with their numbers, each with its line end.
Lines = Iterable[tuple[int, str]]
Columns = dict[str, int]


@dataclass(frozen=True)
class Row:
    """`cells` has each column that was asked for and found, and `all` the whole row. `fault` says
    what is wrong, if anything."""

    line: int
    cells: dict[str, str]
    all: list[str]
    header: list[str]
    columns: Columns
    fault: str


def read_rows(
    lines: Lines,
    source: object,
    titles: Mapping[str, Sequence[str]],
    needed: Sequence[str],
    form: str,
    guess: Callable[[list[str]], Columns | None] | None = None,
) -> Iterator[Row]:
    """`titles` has each column's names, best first. `guess` places the columns from a first row
    of cells, for a table with no header. `form` tells the user what was expected."""
    lines = iter(lines)
    head = list(islice(lines, _HEAD_LINES))
    found = _find_header(head, titles, needed, guess)
    if found is None:
        raise FileError(source, f"has no column for: {', '.join(needed)}. {form}")
    start, separator, columns, width = found
    header = next(_split(head[start - 1 : start], separator), (0, []))[1]
    for number, cells in _split(chain(head[start:], lines), separator, width):
        if any(cell.strip() for cell in cells):
            if width == 1:  # so its commas are text
                cells = [separator.join(cells)]
            fault = f"has more than {width} columns. Put a cell with '{separator}' in quotes."
            own = {name: "".join(cells[place : place + 1]) for name, place in columns.items()}
            yield Row(
                number,
                own,
                cells,
                header,
                columns,
                fault * any(cell.strip() for cell in cells[width:]),
            )


def _find_header(
    head: list[tuple[int, str]],
    titles: Mapping[str, Sequence[str]],
    needed: Sequence[str],
    guess: Callable[[list[str]], Columns | None] | None,
) -> tuple[int, str, Columns, int] | None:
    """The header is the line with the most known titles, since a title above it may have one."""
    splits = [
        (start, s, next(_split([line], s))[1])
        for start, line in enumerate(head)
        for s in SEPARATORS
    ]
    headers = []
    for start, separator, cells in splits:
        plain = [plain_title(cell) for cell in cells]
        places = {
            key: next((plain.index(name) for name in names if name in plain), -1)
            for key, names in titles.items()
        }
        columns = {key: place for key, place in places.items() if place >= 0}
        if columns.keys() >= set(needed) and not (guess and guess([c.strip() for c in cells])):
            headers.append((start + 1, separator, columns, len(cells)))
    if headers:
        return max(headers, key=lambda header: (len(header[2]), -header[0], header[3]))
    for start, separator, cells in splits:
        if guess and (guessed := guess([cell.strip() for cell in cells])):
            return start, separator, guessed, max(guessed.values()) + 1
    return None


def plain_title(title: str) -> str:
    return re.sub(r"[\W_]", "", title[:100]).lower()


def _split(lines: Lines, separator: str, width: int = 0) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may run over several lines. Quotes that are not a spreadsheet's are text."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    lines, waiting = iter(lines), deque[tuple[int, str]]()

    def feed(taken: list[tuple[int, str]]) -> Iterator[str]:
        yield taken[0][1]
        while line := waiting.popleft() if waiting else next(lines, None):
            taken.append(line)
            yield line[1]

    while first := waiting.popleft() if waiting else next(lines, None):
        cells, taken = None, [first]
        if '"' in first[1]:
            try:
                cells = next(csv.reader(feed(taken), delimiter=separator, strict=True))
            except csv.Error:
                cells = None
            # Lines that are each a whole row of tabs have stray quotes, and are not one cell.
            whole = (text.count("\t") + 1 == width > 1 for _, text in taken)
            if cells is None or (len(taken) > 1 and separator == "\t" and all(whole)):
                cells = None
                waiting.extendleft(reversed(taken[1:]))
        yield first[0], cells or first[1].rstrip("\r\n").split(separator)


def write_row(cells: Iterable[object], separator: str) -> str:
    """Text that a spreadsheet would act on gets a `'` before it, which `unguarded` takes off."""
    texts = (f"'{c}" if isinstance(c, str) and c.startswith(_ACTIVE) else str(c) for c in cells)
    special = re.compile(f'[{separator}"\r\n]')
    quoted = ('"' + t.replace('"', '""') + '"' if special.search(t) else t for t in texts)
    return separator.join(quoted) + "\n"


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_ACTIVE) else cell
