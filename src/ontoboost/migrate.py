"""Moving saved annotations to a newer release of their ontology, or up to a slim."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from ontoboost.data.inputs import annotation_files, format_of, read_annotations, suffix_of
from ontoboost.document import Document, Mention
from ontoboost.errors import FileError
from ontoboost.files import atomic_file, check_not_input, raw_lines, read_lines
from ontoboost.formats.delimited import mention_rows
from ontoboost.formats.jsonl import read_annotated
from ontoboost.ontology import read_ontology
from ontoboost.ontology.migration import Migration, Move
from ontoboost.ontology.reading import ontology_format
from ontoboost.outputs import ENDINGS, OutputFormat, choose_format, write_documents
from ontoboost.rows import Lines, unguarded, write_row

_IN_PLACE = ("jsonl", "pubtator", "tsv", "csv", "conll")
_HEADER = "document start end text id label new_id new_label change suggestions"

log = logging.getLogger(__name__)


def migrate(
    source: Path,
    ontology: Sequence[Path],
    output: Path,
    *,
    changes: Path | None = None,
    slim: str | None = None,
    format: OutputFormat | None = None,
) -> Counter[str]:
    """Write the annotations with their new ids, and a row for each change. Count those by kind.

    `slim` is a file of terms or of ids, or the name of one of the ontology's subsets.
    """
    changes = changes or output.with_name(f"{output.name}.changes.tsv")
    inputs = [*annotation_files(source), source, *ontology, Path(slim) if slim else None]
    for path in (output, changes):
        check_not_input(path, *inputs)
    if changes.resolve().is_relative_to(output.resolve()):
        raise FileError(changes, "is the output, or inside it. Give the log another name.")
    own = _format_of(inputs[0] or source)
    format = choose_format(
        format or ENDINGS.get(output.suffix.lower(), own), output, summarised=False
    )
    terms = read_ontology(*ontology)
    if not slim:
        migration = Migration(terms)
    elif Path(slim).exists():
        migration = Migration(terms, _read_slim(Path(slim)), slim)
    else:
        migration = Migration(terms, [id for id, t in terms.items() if slim in t.subsets], slim)
    with atomic_file(changes) as stream:
        mover = _Mover(migration, stream, source)
        if own == format and format in _IN_PLACE and source.is_file():
            with atomic_file(output) as written:
                lines = mover.lines() if format == "jsonl" else mover.rows(format)
                written.writelines(line.encode() for line in lines)
        else:
            if own in ("brat", "bioc", "bioc-json") or (own != format and own in _IN_PLACE):
                log.warning(
                    "The output has the text and the mentions that have an id. Any relations, "
                    "types, notes and other fields stay in %s alone.",
                    source,
                )
            write_documents(mover.documents(), format, output, lambda: terms)
    done = ", ".join(f"{count:,} {kind}" for kind, count in mover.counts.most_common())
    log.info("Mentions: %s. Each change is in %s.", done or "none", changes)
    return mover.counts


def _format_of(path: Path) -> OutputFormat:
    if suffix_of(path) in (".ann", ".bionlp", ".a1", ".conll", ".tsv", ".csv", ".parquet"):
        return ENDINGS.get(suffix_of(path), "bionlp")
    by_input: dict[str, OutputFormat] = {
        "bioc": "bioc",
        "bioc-json": "bioc-json",
        "pubtator": "pubtator",
    }
    return by_input.get(format_of(path), "jsonl")


def _read_slim(path: Path) -> list[str]:
    if ontology_format(path) != "table":
        return list(read_ontology(path))
    return [
        found[0] for _, line in read_lines(path) if (found := re.search(r"\w+:[^\s,;\"]+", line))
    ]


class _Mover:
    def __init__(self, migration: Migration, stream: IO[bytes], source: Path) -> None:
        self._migration, self._stream, self._source = migration, stream, source
        self.counts: Counter[str] = Counter()
        stream.write(write_row(_HEADER.split(), "\t").encode())

    def documents(self) -> Iterator[Document]:
        for document in read_annotations(self._source):
            moved = (new for m in document.mentions for new, _ in self._move(document.id, m))
            kept = {(mention.id, mention.spans): mention for mention in moved}
            yield replace(document, mentions=tuple(kept.values()))
        self._check()

    def lines(self) -> Iterator[str]:
        """Every other key is kept, such as a curator's decisions."""
        for line in raw_lines(self._source):
            for record in read_annotated([line], self._source):
                given = json.loads(line[1])
                kept: dict[object, dict[str, Any]] = {}
                for old, read in zip(given["mentions"], record.mentions, strict=True):
                    for new, move in self._move(record.id, read.mention(record.text or "")):
                        own: dict[str, Any] = {key: v for key, v in old.items() if key != "flag"}
                        own |= {"id": new.id} | ({"label": new.label} if new.label else {})
                        own |= {"flag": move.change} if move.flagged else {}
                        kept.setdefault((new.id, new.spans, read.decision), own)
                yield json.dumps(given | {"mentions": [*kept.values()]}, ensure_ascii=False) + "\n"
        self._check()

    def rows(self, format: OutputFormat) -> Iterator[str]:
        """Only the cells of ids and labels change. Every other cell and line is kept."""
        for _ in read_annotations(self._source):  # it refuses what is damaged
            pass
        lines = raw_lines(self._source)
        if format in ("tsv", "csv"):
            yield from self._table_rows(lines, "\t" if format == "tsv" else ",")
        else:
            for _, line in lines:
                cells = line.rstrip("\r\n").split("\t")
                if (
                    len(cells) < 6
                    or not (cells[1] if format == "pubtator" else cells[2]).isdecimal()
                ):
                    yield line
                else:
                    yield "\t".join(self._move_cells(cells, format)) + "\n"
        self._check()

    def _move_cells(self, cells: list[str], format: OutputFormat) -> list[str]:
        def moved(document: str, id: str, start: str, end: str, text: str) -> list[str]:
            mention = Mention(id, ((int(start), int(end)),), text=text)
            return [new.id for new, _ in self._move(document, mention)]

        if format == "pubtator":
            ids = re.sub(
                r"[^|+,;\s]{2,}", lambda id: "|".join(moved(cells[0], id[0], *cells[1:4])), cells[5]
            )
            return [*cells[:5], ids, *cells[6:]]
        word, document, start, end, *_, tag = cells
        # A token has one tag, so of several slim terms it takes the first.
        return [
            *cells[:-1],
            tag[:2] + moved(document, tag[2:], start, end, word)[0] if tag[2:] else tag,
        ]

    def _table_rows(self, lines: Lines, separator: str) -> Iterator[str]:
        for place, (row, document, mention) in enumerate(mention_rows(lines, self._source)):
            yield from [] if place else [write_row(row.header, separator)]
            for new, _ in self._move(document, mention):
                cells = dict(enumerate(map(unguarded, row.all)))
                cells |= {
                    row.columns[k]: v
                    for k, v in (("id", new.id), ("label", new.label))
                    if k in row.columns
                }
                yield write_row(cells.values(), separator)

    def _move(self, document: str, m: Mention) -> Iterator[tuple[Mention, Move]]:
        move = self._migration.move(m.id)
        relabelled = m.label not in ("", move.terms[0].label) and move.change == "unchanged"
        change = "relabelled" if relabelled else move.change
        self.counts[change] += 1
        for term in move.terms:
            new = (
                m
                if move.flagged and term.id == m.id
                else replace(m, id=term.id, label=term.label or m.label)
            )
            if change not in ("unchanged", "of another ontology"):
                cells = (m.start, m.end, m.text, m.id, m.label, new.id, new.label, change)
                row = write_row((document, *cells, " ".join(move.suggestions)), "\t")
                self._stream.write(row.encode(errors="replace"))
            yield new, move

    def _check(self) -> None:
        if set(self.counts) == {"of another ontology"}:
            raise FileError(self._source, "has no id of this ontology. Check --ontology.")
