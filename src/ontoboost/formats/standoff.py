"""Stand-off files: brat's, and BioNLP as the CRAFT shared task's scorer reads it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote

from ontoboost.document import Document, Mention, Span, covered_text
from ontoboost.errors import FileError
from ontoboost.files import read_lines, read_text
from ontoboost.formats.records import mentions_at

SUFFIXES = {".bionlp", ".a1", ".ann"}

_MENTION = re.compile(
    r"([Tt]\S*+)\s++(\S++)\s++((?:\d++ ++\d++ *+; *+)*+(?:\d++ ++\d++)?)(?: *+\t| *+(?!\d)|$)(.*)"
)
_REFERENCE = re.compile(r"N\d+\s+\S+\s+(?:Annotation:)?(T\S*)\s+(?:Referent:)?(\S+)\s*(.*)")
_SCORE = re.compile(r"#\d*\s+AnnotatorNotes (T\S*)\s+score (\d\.?\d*)")
# Relations, events, attributes and notes, which name no span.
_OTHER = re.compile(r"[REAMN]\d+\s|[*#]")
_LINE = re.compile(r"[^\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def file_stem(id: str) -> str:
    """A document's id as a file name that stays in its folder, on any system."""
    return re.sub(r'^\.|[%/\\:*?"<>|\x00-\x1f]', lambda found: f"%{ord(found[0]):02X}", id)


def read_standoff(path: Path) -> Document:
    """The id is the file's stem, less any `.txt`. The text is that of the `.txt` file beside it.

    A mention's concept is that of its normalisation, else its type.
    """
    stem = path.stem.removesuffix(".txt")
    beside = path.with_name(f"{stem}.txt")
    text = read_text(beside) if beside.is_file() else None
    entities, references, scores = [], defaultdict(list), {}
    for number, line in read_lines(path):
        if found := _REFERENCE.fullmatch(line):
            references[found[1]].append((found[2], found[3]))
        elif found := _SCORE.fullmatch(line):
            scores[found[1]] = float(found[2])
        elif not _OTHER.match(line):
            if not (found := _MENTION.fullmatch(line)) or not found[3]:
                cause = f"expected 'T1<tab>ID START END<tab>text', found {line[:60]!r}."
                raise FileError(path, cause, number)
            entities.append((number, found))
    mentions = []
    for number, found in entities:
        key, kind, digits, quoted = found.groups()
        try:
            offsets = [int(offset) for offset in re.findall(r"\d+", digits)]
            spans = _rejoined(list(zip(offsets[::2], offsets[1::2], strict=True)), text or "")
            for id, label in references.get(key, [(kind, "")]):
                fields = {"label": label, "score": scores.get(key)}
                mentions += mentions_at(id, spans, text, **fields | {"text": quoted})
        except ValueError as error:
            raise FileError(path, f"bad offsets: {error}.", number) from None
    if text and (moved := _shifted(text, entities)):
        raise FileError(path, f"{moved}, as if line ends or a byte-order mark were added or lost.")
    return Document(unquote(stem), text or "", tuple(mentions))


def _shifted(text: str, entities: list[tuple[int, re.Match[str]]]) -> str:
    """Offsets decide, unless most mentions' quoted words stand near them and not at them."""
    shifted = []
    for _, found in entities:
        start, quoted = int(found[3].split()[0]), found[4]
        reach = 1 + start // 10
        here = _one_line(text[start : start + 2 * len(quoted)])
        if quoted and ";" not in found[3] and not here.startswith(quoted):
            near = text.find(quoted, max(start - reach, 0), start + reach + len(quoted))
            shifted += [f"'{quoted[:40]}' is at {near} in its text, not {start}"] * (near >= 0)
    return shifted[0] if 2 * len(shifted) > len(entities) else ""


def _rejoined(spans: list[Span], text: str) -> list[Span]:
    """brat parts a mention at a line end, and that is no gap."""
    gaps = ((end, start) for (_, end), (start, _) in pairwise(spans))
    breaks = [(a, b) for a, b in gaps if text[a:b].isspace() and not _LINE.fullmatch(text[a:b])]
    return spans + breaks


def write_brat(document: Document) -> Iterator[str]:
    for number, m in enumerate(document.mentions, 1):
        lines = (line for a, b in m.spans for line in _LINE.finditer(document.text, a, b))
        spans = [line.span() for line in lines] or list(m.spans)
        kind = re.sub(r"[^A-Za-z0-9_-]", "_", m.id.partition(":")[0])
        words = _one_line(" ".join(document.text[a:b] for a, b in spans))
        yield f"T{number}\t{kind} {_offsets(spans)}\t{words}\n"
        yield f"N{number}\tReference T{number} {_id(m)}\t{_one_line(m.label)}\n"
        if m.score is not None:
            yield f"#{number}\tAnnotatorNotes T{number}\tscore {m.score:.4f}\n"


def write_bionlp(document: Document) -> Iterator[str]:
    for number, m in enumerate(document.mentions, 1):
        words = covered_text(document.text, m.spans) if document.text else m.text
        yield f"T{number}\t{_id(m)} {_offsets(m.spans)}\t{_one_line(words)}\n"


def _id(mention: Mention) -> str:
    return re.sub(r"\s", lambda found: quote(found[0]), mention.id)


def _offsets(spans: Sequence[Span]) -> str:
    return ";".join(f"{start} {end}" for start, end in spans)


def _one_line(text: str) -> str:
    return " ".join(_LINE.findall(text))
