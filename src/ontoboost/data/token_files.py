"""Another tagger's sentences: a token a line as in CoNLL, or JSONL with a line a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from ontoboost.data.iob import Tag, is_tag
from ontoboost.data.passages import guess_spans
from ontoboost.data.sentence import Sentence
from ontoboost.errors import FileError, validating
from ontoboost.files import MAX_LARGE_FILE, raw_lines

_DOCUMENT_START = "-DOCSTART-"
_SEPARATED = re.compile(r".+[,;](O|[BI]-[^,;]+)")
_QUOTED = re.compile(r'"(?:[^"]|"")+"')
_TITLES = {"word", "token", "text", "form", "tag", "label", "gold", "pos", "id", "index", "iob"}
_JSONL = 'A line holds {"tokens": [WORD, ...]}, and perhaps "doc" and "gold": [TAG, ...].'


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    doc: str = ""
    tokens: list[str] = Field(validation_alias=AliasChoices("tokens", "words"))
    gold: list[Tag] = Field([], validation_alias=AliasChoices("gold", "tags"))


class Spacer:
    """Gives words offsets that run on through their document."""

    def __init__(self) -> None:
        self._reached: dict[str, int] = {}

    def sentence(self, document: str, words: Sequence[str], tags: Sequence[str] = ()) -> Sentence:
        spans = guess_spans(words, self._reached.get(document, 0))
        if spans:
            self._reached[document] = spans[-1][1] + 1
        return Sentence(document, tuple(words), spans, tags=tuple(tags))


def read_token_file(path: Path) -> Iterator[Sentence]:
    """A sentence has `tags` if each of its tokens has a gold tag."""
    lines = ((n, line.rstrip()) for n, line in raw_lines(path, MAX_LARGE_FILE) if line.strip())
    head = list(islice(lines, 1))
    if not head:
        raise FileError(path, "has no tokens.")
    is_json = head[0][1].lstrip().startswith("{") and head[0][1].endswith("}")
    return (_read_jsonl if is_json else _read_columns)(chain(head, lines), path)


def _read_jsonl(lines: Iterator[tuple[int, str]], path: Path) -> Iterator[Sentence]:
    spacer = Spacer()
    for number, text in lines:
        with validating(path, _JSONL, number):
            line = _Line.model_validate_json(text)
        if len(line.gold) not in (0, len(line.tokens)):
            cause = f"has {len(line.tokens)} tokens and {len(line.gold)} gold tags."
            raise FileError(path, cause, number)
        yield spacer.sentence(line.doc, line.tokens, line.gold)


def _read_columns(lines: Iterator[tuple[int, str]], path: Path) -> Iterator[Sentence]:
    """The word comes first, or after its number, and any gold tag last. A dataset's `.iob` file
    has offsets too."""
    spacer, documents, numbered, begun = Spacer(), 0, False, False
    # Blank lines are not yielded, so a line's number less its index is constant in a sentence.
    for _, group in groupby(enumerate(lines), key=lambda item: item[1][0] - item[0]):
        rows = [(number, _cells(line)) for _, (number, line) in group if not _is_remark(line)]
        documents += any(cells[0] == _DOCUMENT_START for _, cells in rows)
        rows = [row for row in rows if row[1][0] != _DOCUMENT_START]
        if not begun and rows and {cell.lower() for cell in rows[0][1]} <= _TITLES:
            del rows[: len(rows[0][1]) > 1]
        if not rows:
            continue
        begun = True
        if 2 * sum(len(c) == 1 and bool(_SEPARATED.fullmatch(c[0])) for _, c in rows) > len(rows):
            cause = "has commas or semicolons between its columns. Use tabs or spaces."
            raise FileError(path, cause, rows[0][0])
        counted = all(
            cells[0] == str(place) and len(cells) > 1 + is_tag(cells[-1])
            for place, (_, cells) in enumerate(rows, 1)
        )
        numbered = counted and (numbered or len(rows) > 1)
        words = [cells[numbered] for _, cells in rows]
        tags = [cells[-1] for _, cells in rows if len(cells) > 1 and is_tag(cells[-1])]
        if tags and len(tags) != len(rows):
            number = next(n for n, cells in rows if len(cells) < 2 or not is_tag(cells[-1]))
            raise FileError(path, "expected a word first, and O, B-ID or I-ID last.", number)
        if all(len(c) == 6 and c[2].isdecimal() and c[3].isdecimal() for _, c in rows):
            spans = tuple((int(cells[2]), int(cells[3])) for _, cells in rows)
            if all(start < end for start, end in spans):
                yield Sentence(rows[0][1][1], tuple(words), spans, tags=tuple(tags))
                continue
        yield spacer.sentence(str(documents) if documents else "", words, tags)


def _is_remark(line: str) -> bool:
    """As CoNLL-U's `# text = ...`, and not the word `#` with its tags."""
    return line.startswith("# ") and " = " in line


def _cells(line: str) -> list[str]:
    """Without the quotes that a spreadsheet puts round a cell with a comma or a quote."""
    cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]
