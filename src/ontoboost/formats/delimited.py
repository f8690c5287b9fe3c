"""CSV and TSV: documents with a row each, and mentions with a row each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ontoboost.document import Document, Mention, merge_spans
from ontoboost.errors import FileError
from ontoboost.formats.records import Records, join_sections
from ontoboost.rows import Lines, plain_title, read_rows, unguarded, write_row

_TEXTS = ("text", "abstract", "abstracttext", "body", "fulltext", "content", "sentence")
_IDS = ("id", "pmid", "pmcid", "docid", "documentid", "document", "doc", "doi")
_HEADER = "document start end spans text id label score section sentence"


def read_text_rows(lines: Lines, source: object, name: str, column: str | None) -> Records:
    """A `title` column goes before the text. With no id, a row is named by its number."""
    texts = (plain_title(column),) if column else _TEXTS
    titles = {"text": texts, "id": _IDS, "title": () if column else ("title", "articletitle")}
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
    titles = {name: (name,) for name in _HEADER.split()}
    needed, form = ("document", "start", "end", "id"), "Give what 'ontoboost annotate' wrote."
    rows = read_rows(lines, source, titles, needed, form)
    for id, group in groupby(rows, key=lambda row: unguarded(row.cells["document"])):
        mentions = []
        for row in group:
            cells = dict.fromkeys(titles, "") | {k: unguarded(c) for k, c in row.cells.items()}
            try:
                if row.fault:
                    raise ValueError(row.fault.rstrip("."))
                digits = re.findall(r"\d+", cells["spans"]) or (cells["start"], cells["end"])
                offsets = list(map(int, digits))
                spans = merge_spans(zip(offsets[::2], offsets[1::2], strict=True))
                score = float(cells["score"].replace(",", ".")) if cells["score"] else None
            except ValueError as error:
                raise FileError(source, f"not a mention: {error}.", row.line) from None
            mention = Mention(cells["id"].strip(), spans, cells["label"], cells["text"], score)
            mentions.append(replace(mention, section=cells["section"], sentence=cells["sentence"]))
        yield Document(id, mentions=tuple(mentions))
