"""Documents from any of the files that hold them."""

import logging
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from ontoboost.document import Document
from ontoboost.errors import FileError, require
from ontoboost.files import (
    MAX_LARGE_FILE,
    decode,
    files_in,
    head_of,
    opened,
    peek,
    stream_lines,
    unpacked,
)
from ontoboost.formats import standoff
from ontoboost.formats.delimited import read_mention_rows, read_text_rows
from ontoboost.formats.jsonl import read_jsonl, read_jsonl_texts
from ontoboost.formats.pubtator import read_pubtator
from ontoboost.formats.records import Pending, Records, parsed, whole
from ontoboost.formats.shard_list import finished_shards, holds_shards

InputFormat = Literal["text", "pubmed", "jats", "bioc", "bioc-json", "pubtator", "jsonl", "csv"]

STANDARD_INPUT = Path("-")

_XML, _JSON = (".xml", ".nxml", ".bioc"), (".json", ".jsonl", ".ndjson")
_TABLES, _CONLL = (".csv", ".tsv"), (".conll", ".iob")
_SUFFIXES = (".txt", ".pubtator", *_XML, *_JSON, *_TABLES)
_WRITTEN = (*_TABLES, ".jsonl", ".json", ".xml")
_ROOTS: dict[str, InputFormat] = {
    "collection": "bioc",
    "article": "jats",
    "pmc-articleset": "jats",
    "OAI-PMH": "jats",
}
_OURS = re.compile(
    r'document[\t,](?:start[\t,]end|id[\t,]label)[\t,]|\{("version":1,)?"id": ?"[^"]*", ?"mentions"'
    r'|\{"document": "[^"]*", "id"|\{"source": "ontoboost"'
    r"|(?:<[^>]*>\s*){3}<source>ontoboost</source>"
)
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_ROOT = re.compile(r"(?s)(?:\s|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>\[]*+(?:\[.*?\])?\s*>)*+<([\w:-]+)")
_PUBTATOR = re.compile(r"(?m)^([^|\t\r\n]{1,99})\|t\|.*(?:\n\1\|a\||\n?\Z|\n\r?\n|\n\1\t)")


log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    """`format` overrules a file's name and content. `references` keeps a reference list."""

    format: InputFormat | None = None
    text_column: str | None = None
    references: bool = False


def stem_of(path: Path) -> str:
    path = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    return "stdin" if path == STANDARD_INPUT else path.stem.encode(errors="replace").decode()


def suffix_of(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).suffix.lower()


def find_inputs(given: Sequence[Path], reading: Reading, output: Path | None = None) -> list[Path]:
    """The files to tag. A folder gives those with a known ending, but not the `output`."""
    suffixes = (".txt",) if reading.format == "text" else _SUFFIXES
    found: dict[Path, Path] = {}
    for path in given:
        if path != STANDARD_INPUT and not path.exists():
            raise FileError(path, "does not exist. Give a file, a folder, or - for a pipe.")
        paths = [path]
        if path.is_dir():
            inside = [p for p in files_in(path, {*suffixes, ".gz"}) if suffix_of(p) in suffixes]
            if not inside:
                raise FileError(path, f"has no file that ends in {', '.join(suffixes)}.")
            paths = [p for p in inside if suffix_of(p) == ".txt" or not _is_output(p, output)]
        if not paths:
            raise FileError(path, "holds only earlier results, or lies in the output.")
        found |= {p.resolve(): p for p in paths if p.resolve() not in found}
    stems: dict[str, Path] = {}
    for path in (path for path in found.values() if suffix_of(path) not in _SUFFIXES[1:]):
        if (other := stems.setdefault(stem_of(path), path)) != path:
            cause = f"would get the same document id, '{stem_of(path)}', as {other}"
            raise FileError(path, f"{cause}. Rename one, or tag them in separate runs.")
    return list(found.values())


def _is_output(path: Path, output: Path | None) -> bool:
    """This run's, or what an earlier one wrote as rows, JSONL, BioC or shards."""
    if output is not None and path.resolve().is_relative_to(output.resolve()):
        return True
    with suppress(FileError):  # reading it reports that
        is_shard = re.fullmatch(r"\d+-\d+", path.stem) and holds_shards(path.parent)
        if is_shard or (suffix_of(path) in _WRITTEN and _OURS.match(head_of(path))):
            log.warning("%s holds ontoboost's results, and is passed over.", path)
            return True
    return False


def detect(head: str, suffix: str, source: object) -> InputFormat:
    """A file of any other ending is text, unless it starts as one of the formats does."""
    root = found[1] if (found := _ROOT.match(head)) else ""
    if root.startswith(("Pubmed", "MedlineCitation", "BookDocument")) or root in _ROOTS:
        return _ROOTS.get(root, "pubmed")
    if suffix in _XML:
        cause = f"its root is <{root}>" if root else "it does not start as XML in UTF-8 does"
        raise FileError(source, f"is not PubMed XML, JATS or BioC: {cause}.")
    if suffix in _JSON or (suffix != ".txt" and re.match(r'\[?\s*\{\s*"', head)):
        is_bioc = re.search(r'(?<!\\)"(?:passages|documents|PubTator3)"\s*:\s*\[', head)
        return "bioc-json" if is_bioc or head.startswith("[") else "jsonl"
    if suffix == ".pubtator" or ("|t|" in head[:500] and _PUBTATOR.search(head)):
        return "pubtator"
    return "csv" if suffix in _TABLES else "text"


def format_of(path: Path) -> InputFormat:
    return detect(head_of(path), suffix_of(path), path)


def read_documents(path: Path, reading: Reading, *, mentions: bool = False) -> Records:
    """A stream of the documents in one file. With `mentions`, their annotations are read too.

    A fault that ends the file is yielded last, as that of a document is.
    """
    return map(parsed, read_pending(path, reading, mentions=mentions))


def read_pending(path: Path, reading: Reading, *, mentions: bool = False) -> Iterator[Pending]:
    """As `read_documents`, with the parsing of XML left for later."""
    source, count = "stdin" if path == STANDARD_INPUT else path, 0
    try:
        with unpacked(sys.stdin.buffer, source) if path == STANDARD_INPUT else opened(path) as raw:
            head, stream = peek(raw)
            if "\0" in head[:1000]:
                raise FileError(source, "holds NUL bytes, as UTF-16 does. Save it as UTF-8.")
            format = reading.format or detect(head, suffix_of(path), source)
            for record in _read(stream, format, source, stem_of(path), reading, mentions=mentions):
                count += 1
                if isinstance(record, Document) and _is_undecoded(record.text):
                    record = FileError(source, f"document {record.id} is not UTF-8. Save it so.")
                yield record
        if not count and format in ("bioc-json", "jats") and '"documents"' not in head:
            hint = " Save other JSON as JSONL, with an object a line." * (format == "bioc-json")
            raise FileError(source, f"has no document in the format '{format}'.{hint}")
    except FileError as error:
        yield error


def _is_undecoded(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))


def _read(
    stream: IO[bytes],
    format: InputFormat,
    source: object,
    name: str,
    how: Reading,
    *,
    mentions: bool,
) -> Iterator[Pending]:
    if format == "text":
        return iter([Document(name, decode(stream, source))])
    if format == "pubmed":
        from ontoboost.formats.pubmed import read_pubmed

        return read_pubmed(stream, source)
    if format == "jats":
        from ontoboost.formats.jats import read_jats

        return read_jats(stream, source, name, references=how.references)
    if format == "bioc":
        from ontoboost.formats.bioc_xml import read_bioc_xml

        return read_bioc_xml(stream, source, mentions=mentions)
    if format == "bioc-json":
        from ontoboost.formats.bioc_json import read_bioc_json

        return read_bioc_json(stream, source, mentions=mentions)
    lines = stream_lines(stream, source, limit=MAX_LARGE_FILE, errors="surrogateescape")
    if format == "pubtator":
        return read_pubtator(lines, source, mentions=mentions)
    if mentions:
        return (read_jsonl if format == "jsonl" else read_mention_rows)(lines, source)
    return (read_jsonl_texts if format == "jsonl" else read_text_rows)(
        lines, source, name, how.text_column
    )


def annotation_files(path: Path) -> list[Path]:
    """A file, or those of a folder that hold annotations. Stand-off files come before any other."""
    if not path.is_dir():
        return [path]
    if holds_shards(path):
        return finished_shards(path)
    if found := files_in(path, standoff.SUFFIXES):
        return found
    suffixes = {*_SUFFIXES, *_CONLL, ".parquet"}
    inside = (p for p in files_in(path, {*suffixes, ".gz"}) if suffix_of(p) in suffixes)
    if found := [p for p in inside if suffix_of(p) != ".txt" or format_of(p) != "text"]:
        return found
    raise FileError(path, "has no file of annotations: brat, BioNLP, BioC, PubTator or JSONL.")


def read_annotations(path: Path) -> Iterator[Document]:
    """Documents with their mentions, from a file or a folder. `text` may be empty."""
    for file in annotation_files(path):
        if file.suffix.lower() in standoff.SUFFIXES:
            yield standoff.read_standoff(file)
        elif suffix_of(file) in _CONLL:
            from ontoboost.data.conll import read_conll

            yield from read_conll(file)
        elif suffix_of(file) == ".parquet":
            require("pyarrow", "Parquet", "parquet")
            from ontoboost.formats.parquet import read_parquet

            yield from read_parquet(file)
        else:
            format = format_of(file)
            if format in ("pubmed", "jats"):
                raise FileError(file, "holds articles with no annotations.")
            # A file of mentions may have any name.
            reading = Reading("jsonl" if format == "text" else format)
            yield from whole(read_documents(file, reading, mentions=True))
