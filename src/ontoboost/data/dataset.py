"""A prepared dataset: tagged sentences in three parts, with the corpus that they came from."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ontoboost.data.corpus import PARTS, Corpus, Part
from ontoboost.data.iob import is_tag
from ontoboost.data.sentence import PipelineInfo, Sentence
from ontoboost.data.splits import Split
from ontoboost.document import Mention, Span, covered_text, merge_spans
from ontoboost.errors import FileError, validating
from ontoboost.files import atomic_folder, check_replaceable, read_lines, read_text
from ontoboost.formats.manifest import Manifest, Strict

MANIFEST = "dataset.json"
_DOCUMENTS = "documents.jsonl"
_ONTOLOGIES = "ontologies"


class Origin(Strict):
    """How a dataset was made. Models and dumps carry it on."""

    sets: list[str]
    split: Split
    seed: int
    pipeline: PipelineInfo


class Losses(Strict):
    """Mentions by their fate in IOB, and what the split's minimum sentence length left out."""

    mentions: dict[str, int]
    short_sentences: int
    mentions_in_short_sentences: int


@dataclass(frozen=True)
class Dataset:
    origin: Origin
    corpus: Corpus
    sentences: dict[Part, list[Sentence]]
    losses: Losses


class _Manifest(Manifest):
    remedy = "Prepare the dataset again."

    format: str = "ontoboost-dataset"
    version: int = 1
    origin: Origin
    ontologies: dict[str, list[Annotated[str, Field(pattern=r"^[^/\\]+$")]]]
    unused: dict[str, list[str]] = Field(default={})
    documents: int
    tokens: dict[Part, int]
    losses: Losses


class _Mention(Strict):
    id: str
    spans: list[Span]


class _Document(Strict):
    id: str
    part: Part
    text: str
    mentions: dict[str, list[_Mention]]


def is_dataset(folder: Path) -> bool:
    return (folder / MANIFEST).exists() or (folder / "train.iob").exists()


def dataset_files(folder: Path) -> list[Path]:
    """The files of the dataset in `folder`, if there is one."""
    if not (folder / MANIFEST).is_file():
        return []
    stored = [name for names in _read_manifest(folder).ontologies.values() for name in names]
    own = [MANIFEST, _DOCUMENTS, *(f"{part}.iob" for part in PARTS)]
    return [folder / name for name in own] + [folder / _ONTOLOGIES / name for name in stored]


def check_dataset_output(folder: Path) -> set[str]:
    """Refuse a folder that is neither empty nor a dataset alone. Return the files it may hold."""
    own = {path.relative_to(folder).as_posix() for path in dataset_files(folder)}
    check_replaceable(folder, own)
    return own


def write_dataset(dataset: Dataset, folder: Path) -> None:
    corpus = dataset.corpus
    names: dict[Path, str] = {}
    for path in dict.fromkeys(path for paths in corpus.ontology_files.values() for path in paths):
        names[path] = f"{len(names)}-{path.name}" if path.name in names.values() else path.name
    manifest = _Manifest(
        origin=dataset.origin,
        ontologies={s: [names[p] for p in paths] for s, paths in corpus.ontology_files.items()},
        unused=corpus.unused,
        documents=len(corpus.texts),
        tokens={part: sum(map(len, found)) for part, found in dataset.sentences.items()},
        losses=dataset.losses,
    )
    with atomic_folder(folder, check_dataset_output(folder)) as scratch:
        (scratch / MANIFEST).write_bytes(manifest.to_bytes())
        (scratch / _ONTOLOGIES).mkdir()
        for path, name in names.items():
            shutil.copyfile(path, scratch / _ONTOLOGIES / name)
        with (scratch / _DOCUMENTS).open("wb") as stream:
            for id, text in corpus.texts.items():
                mentions = {
                    name: [_Mention(id=m.id, spans=list(m.spans)) for m in found[id]]
                    for name, found in corpus.mentions.items()
                }
                record = _Document(id=id, part=corpus.parts[id], text=text, mentions=mentions)
                stream.write(record.model_dump_json().encode() + b"\n")
        for part, sentences in dataset.sentences.items():
            with (scratch / f"{part}.iob").open("wb") as stream:
                stream.writelines(iob_rows(sentence).encode() for sentence in sentences)


def read_dataset(folder: Path) -> Dataset:
    manifest = _read_manifest(folder)
    corpus = _read_corpus(folder, manifest)
    sentences = {}
    for part in PARTS:
        path = folder / f"{part}.iob"
        sentences[part] = list(_read_iob(path, corpus, manifest.origin.pipeline.has_pos))
        _check_count(path, "tokens", sum(map(len, sentences[part])), manifest.tokens.get(part))
    return Dataset(manifest.origin, corpus, sentences, manifest.losses)


def _read_manifest(folder: Path) -> _Manifest:
    return _Manifest.parse(read_text(folder / MANIFEST), folder / MANIFEST)


def _check_count(path: Path, what: str, found: int, expected: int | None) -> None:
    if found != expected:
        raise FileError(path, f"has {found} {what}, not {expected}. {_Manifest.remedy}")


def _read_corpus(folder: Path, manifest: _Manifest) -> Corpus:
    files = {
        name: [folder / _ONTOLOGIES / file for file in found]
        for name, found in manifest.ontologies.items()
    }
    corpus = Corpus({}, {}, {name: {} for name in files}, files, manifest.unused)
    path = folder / _DOCUMENTS
    for number, line in read_lines(path):
        with validating(path, _Manifest.remedy, number):
            record = _Document.model_validate_json(line)
        corpus.texts[record.id], corpus.parts[record.id] = record.text, record.part
        try:
            for name, found in corpus.mentions.items():
                found[record.id] = [
                    Mention(m.id, merge_spans(m.spans), text=covered_text(record.text, m.spans))
                    for m in record.mentions[name]
                ]
        except (KeyError, ValueError) as error:
            cause = f"damaged mentions ({error}). {_Manifest.remedy}"
            raise FileError(path, cause, number) from None
    _check_count(path, "documents", len(corpus.texts), manifest.documents)
    return corpus


def iob_rows(sentence: Sentence) -> str:
    pos = sentence.pos or ("_",) * len(sentence)
    rows = (
        f"{word}\t{sentence.document}\t{start}\t{end}\t{kind}\t{tag}\n"
        for word, (start, end), kind, tag in zip(
            sentence.words, sentence.spans, pos, sentence.tags, strict=True
        )
    )
    return "".join(rows) + "\n"


def _read_iob(path: Path, corpus: Corpus, has_pos: bool) -> Iterator[Sentence]:
    # Blank lines are not yielded, so a line's number less its index is constant in a sentence.
    for _, group in groupby(enumerate(read_lines(path)), key=lambda item: item[1][0] - item[0]):
        rows = []
        for _, (number, line) in group:
            try:
                _, document, start, end, pos, tag = line.rsplit("\t", 5)
                span = int(start), int(end)
                word = corpus.texts[document][span[0] : span[1]]
                if not line.startswith(f"{word}\t") or not is_tag(tag):
                    raise ValueError
            except (ValueError, KeyError):
                cause = f"not a token of the text with its IOB tag. {_Manifest.remedy}"
                raise FileError(path, cause, number) from None
            rows.append((word, span, pos, tag))
        words, spans, kinds, tags = zip(*rows, strict=True)
        yield Sentence(document, words, spans, kinds if has_pos else (), tags)
