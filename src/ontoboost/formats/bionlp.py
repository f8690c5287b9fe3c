"""BioNLP stand-off files, as the CRAFT shared task's scorer reads them."""

import re
from collections.abc import Iterator
from pathlib import Path

from ontoboost.document import Document, Mention, merge_spans
from ontoboost.errors import FileError
from ontoboost.files import files_in, read_lines

SUFFIXES = {".bionlp", ".a1", ".ann"}

_MENTION = re.compile(
    r"[Tt]\S*+\s++(\S++)\s++((?:\d++ ++\d++ *+; *+)*+(?:\d++ ++\d++)?)(?: *+\t| *+(?!\d)|$)(.*)"
)
# Relations, events, attributes, normalisations and notes, which name no span.
_OTHER = re.compile(r"[REAMN]\d+\s|[*#]")


def read_bionlp_folder(folder: Path) -> Iterator[Document]:
    paths = files_in(folder, SUFFIXES)
    if not paths:
        raise FileError(folder, f"has no BioNLP file ({', '.join(sorted(SUFFIXES))}).")
    return map(read_bionlp, paths)


def read_bionlp(path: Path) -> Document:
    """The document's id is the file's stem, less any `.txt`. A span list may end with `;`."""
    mentions = []
    for number, line in read_lines(path):
        if _OTHER.match(line):
            continue
        match = _MENTION.fullmatch(line)
        if not match or not match[2]:
            cause = f"expected 'T1<tab>ID START END<tab>text', found {line[:60]!r}."
            raise FileError(path, cause, number)
        try:
            offsets = [int(digits) for digits in re.findall(r"\d+", match[2])]
            spans = merge_spans(zip(offsets[::2], offsets[1::2], strict=True))
        except ValueError as error:
            raise FileError(path, f"bad offsets: {error}.", number) from None
        mentions.append(Mention(match[1], spans, text=match[3]))
    return Document(path.stem.removesuffix(".txt"), mentions=tuple(mentions))
