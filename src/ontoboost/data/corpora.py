"""A corpus from CRAFT's folder, or from the user's own brat, BioC, PubTator or JSONL."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ontoboost.data.corpus import PARTS, Corpus, Part
from ontoboost.data.craft import read_craft
from ontoboost.data.inputs import annotation_files, read_annotations
from ontoboost.errors import FileError
from ontoboost.formats import standoff

OWN_SET = "all"

# A whole word of a name, or one that ends in `set`, as in NCBItrainset.
_PARTS: dict[Part, re.Pattern[str]] = {
    part: re.compile(rf"(?i)(?<![a-z])(?:{words})(?![a-z])|(?:{words})set")
    for part, words in zip(
        PARTS,
        ("train|training", "dev|devel|develop|val|valid|validation", "test|testing"),
        strict=True,
    )
}

log = logging.getLogger(__name__)


def is_craft(source: Path) -> bool:
    return (source / "articles/ids").is_dir() or (source / "concept-annotation").is_dir()


def read_corpus(
    source: Path,
    sets: Sequence[str],
    ontology: Sequence[Path] = (),
    *,
    fallback: Sequence[Path] = (),
    seed: int = 0,
    needs_ontology: bool = True,
) -> Corpus:
    """`ontology` and `fallback` are as for CRAFT. Another corpus is one set, and needs one."""
    if is_craft(source):
        return read_craft(source, sets, ontology, fallback=fallback)
    if not source.exists():
        raise FileError(source, "does not exist. Give CRAFT, a dataset, or your own corpus.")
    if len(sets) > 1:
        raise FileError(source, "is one annotation set. Leave out --sets.")
    texts: dict[str, str] = {}
    files: dict[str, Path] = {}
    mentions = {}
    for path in sorted(annotation_files(source), key=_oldest_save_first):
        for document in read_annotations(path):
            if document.mentions and not document.text:
                cause = f"has no text for document {document.id}, and a corpus needs it"
                raise FileError(
                    path, f"{cause}. Give brat with .txt files, BioC, PubTator or JSONL."
                )
            id = document.id
            if id in texts and texts[id] != document.text:
                raise FileError(path, f"has another text under the id {id} than {files[id]} has.")
            if id in files:
                log.warning("Document %s is in %s too. That of %s is used.", id, files[id], path)
            texts[id], files[id] = document.text, path
            mentions[id] = sorted(document.mentions, key=lambda m: (m.spans, m.id))
    if not any(mentions.values()):
        raise FileError(source, "has no mention with a concept's id.")
    if needs_ontology and not (ontology or fallback):
        raise FileError(source, "brings no ontology. Give that of its ids with --ontology.")
    parts = _split({id: _named_part(path, source) for id, path in files.items()}, seed)
    sizes = Counter(parts.values())
    log.info("%s: %d train, %d dev and %d test documents.", source, *map(sizes.__getitem__, _PARTS))
    name = sets[0] if sets else OWN_SET
    return Corpus(texts, parts, {name: mentions}, {name: list(ontology or fallback)})


def _oldest_save_first(path: Path) -> tuple[str, int]:
    """A browser names the second copy of a file `decisions (1).jsonl`."""
    if not (copy := re.search(r" ?\((\d+)\)$", path.stem)):
        return str(path), 0
    return str(path.with_stem(path.stem[: copy.start()] or "_")), int(copy[1])


def _named_part(path: Path, source: Path) -> Part | None:
    """By a folder inside the corpus, else by the name of a file of several documents."""
    names = path.relative_to(source).parts if source.is_dir() else ()
    for name in names[:-1] if path.suffix.lower() in standoff.SUFFIXES else names:
        for part, pattern in _PARTS.items():
            if pattern.search(name):
                return part
    return None


def _split(named: dict[str, Part | None], seed: int) -> dict[str, Part]:
    """What is not named a dev or a test document is for training. Where none is named, a tenth of
    that is drawn for each, by a hash, which is the same in every release."""
    parts: dict[str, Part] = {id: part or "train" for id, part in named.items()}
    if "train" not in parts.values():
        parts = dict.fromkeys(parts, "train")
    pool = [id for id, part in parts.items() if part == "train"]
    pool.sort(key=lambda id: hashlib.sha256(f"{seed} {id}".encode(errors="replace")).digest())
    share = max(round(len(pool) / 10), 1)
    wanted: tuple[Part, ...] = ("dev",) if "train" in named.values() else ("dev", "test")
    for part in wanted:
        if part not in parts.values() and len(pool) > share:
            parts |= dict.fromkeys(pool[:share], part)
            del pool[:share]
    return parts
