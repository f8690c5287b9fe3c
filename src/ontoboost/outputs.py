"""Writing annotated documents in any format."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Literal

from ontoboost.document import Document
from ontoboost.errors import FileError, OntoboostError, require
from ontoboost.files import atomic_file, atomic_folder, check_replaceable
from ontoboost.formats import standoff, summary
from ontoboost.formats.delimited import write_mention_rows
from ontoboost.formats.jsonl import documents_to_jsonl
from ontoboost.formats.pubtator import write_pubtator
from ontoboost.formats.table import documents_to_table
from ontoboost.ontology import Ontology

OutputFormat = Literal[
    "table",
    "jsonl",
    "tsv",
    "csv",
    "brat",
    "bionlp",
    "bioc",
    "bioc-json",
    "pubtator",
    "conll",
    "html",
    "parquet",
]

ENDINGS: dict[str, OutputFormat] = {
    ".jsonl": "jsonl",
    ".tsv": "tsv",
    ".csv": "csv",
    ".ann": "brat",
    ".bionlp": "bionlp",
    ".xml": "bioc",
    ".json": "bioc-json",
    ".pubtator": "pubtator",
    ".conll": "conll",
    ".html": "html",
    ".parquet": "parquet",
}
# A document's part of these does not depend on the documents before it.
JOINABLE = ("jsonl", "tsv", "csv", "pubtator", "conll", "parquet")
_ROWS_AT_ONCE = 100
_WITH_TEXT = ("brat", "bioc", "bioc-json", "pubtator", "conll", "html")


@dataclass(frozen=True)
class Rows:
    """A joinable format. `render` makes the part for some documents, which `writer` takes."""

    format: OutputFormat
    summarised: bool

    @classmethod
    def of(cls, format: OutputFormat, *, summarised: bool) -> "Rows | None":
        return cls(format, summarised) if format in JOINABLE else None

    @property
    def header(self) -> bytes:
        return self._encoded([])

    def render(self, documents: Sequence[Document]) -> Any:
        if self.format == "parquet":
            from ontoboost.formats.parquet import documents_to_batch

            return documents_to_batch(documents)
        return self._encoded(documents)[len(self.header) :]

    @contextmanager
    def writer(self, stream: IO[bytes]) -> Iterator[Callable[[Any], object]]:
        if self.format == "parquet":
            from ontoboost.formats.parquet import batch_writer

            with batch_writer(stream) as write:
                yield write
        else:
            stream.write(self.header)
            yield stream.write

    def _encoded(self, documents: Sequence[Document]) -> bytes:
        if self.summarised:
            pieces = summary.write_summary(documents, self.format)
        else:
            pieces = _rows(documents, self.format)
        return "".join(pieces).encode(errors="replace")


def choose_format(
    format: OutputFormat | None,
    output: Path | None,
    *,
    summarised: bool,
    default: OutputFormat = "table",
) -> OutputFormat:
    """Refuses what cannot be written, before any work is done."""
    ending = output.suffix.lower() if output else ""
    if ending == ".gz":
        raise FileError(output, "is not compressed as it is written. Pipe the output to gzip.")
    format = format or ENDINGS.get(ending, default)
    if format == "parquet":
        require("pyarrow", "Parquet", "parquet")
    if summarised and format not in summary.FORMATS:
        raise OntoboostError(f"--summary is written as one of: {', '.join(summary.FORMATS)}.")
    if output and _is_folder(format, output):
        check_replaceable(output, _replaceable(format, output))
    return format


def _is_folder(format: OutputFormat, output: Path) -> bool:
    return format in ("brat", "bionlp") and output.suffix.lower() not in standoff.SUFFIXES


def _replaceable(format: OutputFormat, folder: Path) -> set[str]:
    """A curator may have edited brat's files, so those are never replaced."""
    return {path.name for path in folder.glob("*.bionlp")} if format == "bionlp" else set()


def write_documents(
    documents: Iterable[Document],
    format: OutputFormat,
    output: Path | None,
    ontology: Callable[[], Ontology],
    *,
    summarised: bool = False,
    explain: bool = False,
) -> None:
    """To standard output, or to `output` whole or not at all."""
    documents = _with_text(documents, format)
    if output and _is_folder(format, output):
        _write_folder(documents, format, output)
        return
    if rows := Rows.of(format, summarised=summarised):
        with opened_output(output) as stream, rows.writer(stream) as write:
            while some := list(islice(documents, _ROWS_AT_ONCE)):
                write(rows.render(some))
        return
    if summarised:
        pieces = summary.write_summary(documents, format)
    else:
        pieces = _pieces(documents, format, ontology, explain=explain)
    with opened_output(output) as stream:
        stream.writelines(piece.encode(errors="replace") for piece in pieces)


@contextmanager
def opened_output(output: Path | None) -> Iterator[IO[bytes]]:
    with atomic_file(output) if output else nullcontext(sys.stdout.buffer) as stream:
        yield stream
        stream.flush()


def _with_text(documents: Iterable[Document], format: OutputFormat) -> Iterator[Document]:
    for document in documents:
        if format in _WITH_TEXT and document.mentions and not document.text:
            cause = f"The format {format} needs the text of document {document.id}"
            raise OntoboostError(f"{cause}, which the input lacks. Choose jsonl, tsv or bionlp.")
        yield document


def _pieces(
    documents: Iterator[Document],
    format: OutputFormat,
    ontology: Callable[[], Ontology],
    *,
    explain: bool,
) -> Iterator[str]:
    if format in ("brat", "bionlp"):
        only = list(islice(documents, 2))
        if len(only) > 1:
            raise OntoboostError(f"{format} has a file for each document. Name a folder with -o.")
        return chain(*map(standoff.write_brat if format == "brat" else standoff.write_bionlp, only))
    if format == "bioc":
        from ontoboost.formats.bioc import document_to_bioc
        from ontoboost.formats.bioc_xml import write_bioc_xml

        return write_bioc_xml(map(document_to_bioc, documents), {})
    if format == "bioc-json":
        from ontoboost.formats.bioc import document_to_bioc
        from ontoboost.formats.bioc_json import write_bioc_json

        return write_bioc_json(map(document_to_bioc, documents))
    if format == "html":
        from ontoboost.reports.review import review_page

        return iter([review_page(documents, ontology())])
    return documents_to_table(documents, explain=explain)


def _rows(documents: Sequence[Document], format: OutputFormat) -> Iterator[str]:
    if format in ("tsv", "csv"):
        return write_mention_rows(documents, "\t" if format == "tsv" else ",")
    if format == "conll":
        from ontoboost.data.conll import write_conll

        return write_conll(documents)
    return documents_to_jsonl(documents) if format == "jsonl" else write_pubtator(documents)


def _write_folder(documents: Iterator[Document], format: OutputFormat, folder: Path) -> None:
    """A second document of one id is named `ID-2`."""
    uses: Counter[str] = Counter()
    with atomic_folder(folder, _replaceable(format, folder)) as scratch:
        for document in documents:
            stem = first = standoff.file_stem(document.id)[:200] or "_"
            while uses[stem.casefold()]:
                uses[first.casefold()] += 1
                stem = f"{first}-{uses[first.casefold()]}"
            uses[stem.casefold()] += 1
            if format == "brat":
                files = {"txt": document.text, "ann": "".join(standoff.write_brat(document))}
            else:
                files = {"bionlp": "".join(standoff.write_bionlp(document))}
            for ending, content in files.items():
                (scratch / f"{stem}.{ending}").write_bytes(content.encode(errors="replace"))
