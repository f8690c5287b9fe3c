"""CSV and TSV: documents with a row each, and mentions with a row each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ontoboost.document import Document, Mention, merge_spans
from ontoboost.errors import FileError
from ontoboost.formats.records import Records, join_sections
from ontoboost.rows import Lines, Row, plain_title, read_rows, unguarded, write_row

TEXTS = ("text", "abstract", "abstracttext", "body", "fulltext", "content", "sentence")
IDS = ("id", "pmid", "pmcid", "docid", "documentid", "document", "doc", "doi")
TITLES = ("title", "articletitle")
_HEADER = "document start end spans text id label score section sentence"


def read_text_rows(lines: Lines, source: object, name: str, column: str | None) -> Records:
    """A `title` column goes before the text. With no id, a row is named by its number."""
    texts = (plain_title(column),) if column else TEXTS
    titles = {"text": texts, "id": IDS, "title": () if column else TITLES}
    form = "Name the column of texts 'text' or 'abstract', or give its name with --text-column."
    for number, row in enumerate(read_rows(lines, source, titles, ["text"], form), 1):
        id, text = row.cells.get("id", "").strip() or f"{name}-{number}", row.cells["text"]
        if row.fault:
            yield FileError(source, f"document {id} {row.fault}", row.line)
        elif "title" in row.cells:
            yield join_sections(id, [("title", row.cells["title"]), ("abstract", text)])
        else:
            yield Document(id, text)


def write_mention_rows(documents: Iterable[Document], separator: str) -> Iterator[str]:
    yield write_row(_HEADER.split(), separator)
    for document in documents:
        for m in document.mentions:
            # Not `4-11`, which a spreadsheet would take for a date.
            spans = " ".join(f"{start}..{end}" for start, end in m.spans)
            score = "" if m.score is None else round(m.score, 4)
            cells = (m.start, m.end, spans, m.text, m.id, m.label, score, m.section, m.sentence)
            yield write_row((document.id, *cells), separator)


def read_mention_rows(lines: Lines, source: object) -> Records:
    for id, group in groupby(mention_rows(lines, source), key=lambda item: item[1]):
        yield Document(id, mentions=tuple(mention for _, _, mention in group))


def mention_rows(lines: Lines, source: object) -> Iterator[tuple[Row, str, Mention]]:
    """Each row with its document's id and its mention."""
    titles = {name: (name,) for name in _HEADER.split()}
    needed, form = ("document", "start", "end", "id"), "Give what 'ontoboost annotate' wrote."
    for row in read_rows(lines, source, titles, needed, form):
        cells = dict.fromkeys(titles, "") | {k: unguarded(c) for k, c in row.cells.items()}
        try:
            if row.fault:
                raise ValueError(row.fault.rstrip("."))
            ends = [int(cells["start"]), int(cells["end"])]
            offsets = list(map(int, re.findall(r"\d+", cells["spans"]))) or ends
            if [offsets[0], offsets[-1]] != ends:
                raise ValueError("its start and end are not those of its spans. Empty the spans")
            spans = merge_spans(zip(offsets[::2], offsets[1::2], strict=True))
            score = float(cells["score"].replace(",", ".")) if cells["score"] else None
        except ValueError as error:
            raise FileError(source, f"not a mention: {error}.", row.line) from None
        mention = Mention(cells["id"].strip(), spans, cells["label"], cells["text"], score)
        yield (
            row,
            cells["document"],
            replace(mention, section=cells["section"], sentence=cells["sentence"]),
        )
