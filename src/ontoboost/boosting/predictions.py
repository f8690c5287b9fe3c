"""Predictions to score, from any of the files that hold them."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import is_compact, read_dump
from ontoboost.data.inputs import read_annotations
from ontoboost.document import Document, Mention
from ontoboost.errors import FileError
from ontoboost.files import read_lines

Mentions = Mapping[str, Sequence[Mention]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Predictions:
    """Mentions by document, and the dump that they were decoded from, if there is one."""

    source: Path
    mentions: Mentions
    dump: Dump | None = None

    @property
    def concepts(self) -> set[str]:
        if self.dump:
            return self.dump.concepts
        return {mention.id for found in self.mentions.values() for mention in found}

    def check_offsets(self, texts: Mapping[str, str]) -> None:
        """Refuse offsets past the end of a text, and report those that hold other words."""
        quoted = [
            (id, (m.start, m.end), m.text if len(m.spans) == 1 else "")
            for id, found in self.mentions.items()
            for m in found
        ]
        for s in self.dump.sentences if self.dump else ():
            quoted += [(s.document, *token) for token in zip(s.spans, s.words, strict=True)]
        differing = []
        for id, (start, end), words in quoted:
            if id not in texts:
                continue
            if end > len(texts[id]):
                raise FileError(
                    self.source,
                    f"offset {end} is past the end of document {id} ({len(texts[id])} characters). "
                    "Offsets count characters of the corpus's text.",
                )
            actual = texts[id][start:end]
            if words and "".join(words.split()).lower() != "".join(actual.split()).lower():
                differing.append(f"{id} has {actual[:40]!r} at {start}-{end}, not {words[:40]!r}")
        if differing:
            log.warning(
                "%s: %d spans hold other text than the file says (%s). The offsets are scored.",
                *(self.source, len(differing), differing[0]),
            )


def read_predictions(path: Path) -> Predictions:
    """Read a dump, or annotations in any format."""
    if not path.is_dir() and (is_compact(path) or _starts_as_dump(path)):
        dump = read_dump(path)
        return Predictions(path, by_document(dump.to_documents(dump.predicted)), dump)
    return Predictions(path, by_document(read_annotations(path)))


def by_document(documents: Iterable[Document]) -> Mentions:
    found: dict[str, list[Mention]] = {}
    for document in documents:
        found.setdefault(document.id, []).extend(document.mentions)
    return found


def _starts_as_dump(path: Path) -> bool:
    if path.suffix.lower() == ".parquet":
        return False
    _, first = next(read_lines(path), (0, ""))
    with suppress(ValueError, TypeError, RecursionError):  # the reader reports these
        record = json.loads(first)
        return "tokens" in record and "mentions" not in record
    return False
