"""Fetching CRAFT, the Gene Ontology and ELMo into the cache."""

import http.client
import logging
import os
import shutil
import tarfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ontoboost.data.craft import annotation_sets, read_parts
from ontoboost.errors import FileError, OntoboostError, require
from ontoboost.files import MB, atomic_folder, downloads_folder, hash_files, read_text
from ontoboost.formats.manifest import Manifest
from ontoboost.models.inputs.elmo import Elmo
from ontoboost.ontology import read_obo
from ontoboost.progress import track

Name = Literal["craft", "go", "elmo"]

MAX_BYTES = 4096 * MB
MAX_MEMBERS = 100_000
CRAFT_ARTICLES = 97

_RECORD, _ARCHIVE = "download.json", "craft.tar.gz"
_TIMEOUT_SECONDS, _STALE = 60, 600
_OF_CRAFT = ("articles/", "concept-annotation/", "LICENSE")
_GO_ROOTS = ("GO:0008150", "GO:0005575", "GO:0003674")
_ELMO = "2x4096_512_2048cnn_2xhighway"

log = logging.getLogger(__name__)


class _Record(Manifest):
    remedy = "Download it again, with --refresh."

    format: str = "ontoboost-download"
    version: int = 1
    url: str
    sha256: dict[str, str]


def _unpack_craft(folder: Path) -> None:
    """The articles and their concept annotations, out of the archive's top folder."""
    archive, size = folder / _ARCHIVE, 0
    try:
        with tarfile.open(archive, "r|gz") as stream:
            for count, member in enumerate(stream):
                if (size := size + member.size) > MAX_BYTES or count >= MAX_MEMBERS:
                    limits = f"{MAX_BYTES // MB} MB or {MAX_MEMBERS:,} files"
                    raise FileError(archive, f"unpacks to more than {limits}.")
                top, _, name = member.name.removeprefix("./").partition("/")
                wanted = name.startswith(_OF_CRAFT)
                if top and wanted and member.isfile():
                    stream.extract(member.replace(name=name), folder, filter="data")
    except (tarfile.TarError, EOFError) as error:
        raise FileError(archive, f"is not a whole and safe archive ({error}).") from None
    archive.unlink()
    _check_craft(folder)


def _check_craft(folder: Path) -> None:
    archive = folder / _ARCHIVE
    articles = read_parts(folder / "articles" / "ids")
    sets = annotation_sets(folder)
    if len(articles) != CRAFT_ARTICLES or not sets:
        cause = f"has {len(articles)} articles and {len(sets)} annotation sets"
        raise FileError(archive, f"{cause}, and CRAFT has {CRAFT_ARTICLES} articles.")
    for id in articles:
        annotations = (path / f"{id}.txt.knowtator.xml" for path in sets.values())
        for path in (folder / "articles" / "txt" / f"{id}.txt", *annotations):
            if not path.is_file():
                raise FileError(archive, f"lacks {path.relative_to(folder)}.")


def _check_go(folder: Path) -> None:
    ontology = read_obo(folder / "go-basic.obo")
    if absent := [id for id in _GO_ROOTS if id not in ontology]:
        raise FileError(folder / "go-basic.obo", f"lacks GO's root {absent[0]}.")
    for term in ontology.values():
        if absent := [id for id in term.parents if id.startswith("GO:") and id not in ontology]:
            raise FileError(folder / "go-basic.obo", f"is cut short: it lacks {absent[0]}.")


def _check_elmo(folder: Path) -> None:
    Elmo(folder / "options.json", folder / "weights.hdf5")


@dataclass(frozen=True)
class _Resource:
    """`files` gives the ending that each adds to the address. `result` is the path to use."""

    title: str
    url: str
    files: dict[str, str]
    finish: Callable[[Path], None]
    result: str = "."


_RESOURCES: dict[Name, _Resource] = {
    "craft": _Resource(
        "CRAFT",
        "https://github.com/UCDenver-ccp/CRAFT/archive/refs/tags/v4.0.1.tar.gz",
        {_ARCHIVE: ""},
        _unpack_craft,
    ),
    "go": _Resource(
        "the Gene Ontology",
        "https://purl.obolibrary.org/obo/go/go-basic.obo",
        {"go-basic.obo": ""},
        _check_go,
        "go-basic.obo",
    ),
    "elmo": _Resource(
        "ELMo",
        f"https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/{_ELMO}/elmo_{_ELMO}_",
        {"options.json": "options.json", "weights.hdf5": "weights.hdf5"},
        _check_elmo,
    ),
}


def download(name: Name, url: str | None = None, *, refresh: bool = False) -> Path:
    """The path of a checked copy. One that is there already is kept, unless to `refresh` it.

    The address is `url`, else `ONTOBOOST_<NAME>_URL`, else the publisher's.
    """
    resource, folder = _RESOURCES[name], downloads_folder() / name
    if not refresh and _is_sound(folder, url):
        log.info("Using the copy of %s that was downloaded before.", resource.title)
        return folder / resource.result
    if name == "elmo":
        require("h5py", "ELMo", "encoders")
    url = url or os.environ.get(f"ONTOBOOST_{name.upper()}_URL") or resource.url
    if not url.startswith(("http://", "https://")):
        raise OntoboostError(f"'{url}' is no address. It must start with https:// or http://.")
    if name == "elmo":
        url = url.removesuffix("options.json").removesuffix("weights.hdf5")
    log.info("Downloading %s from %s", resource.title, url)
    for left in folder.parent.glob(f".{name}.*.partial"):  # by a run that was killed outright
        if time.time() - max(path.stat().st_mtime for path in (left, *left.iterdir())) > _STALE:
            shutil.rmtree(left, ignore_errors=True)
    earlier = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    own = {file for file in earlier if file.startswith(_OF_CRAFT)} | {_RECORD, *resource.files}
    with atomic_folder(folder, own) as scratch:
        for file, ending in resource.files.items():
            _fetch(url + ending, scratch / file)
        hashes = {file: hash_files([scratch / file]) for file in resource.files}
        try:
            resource.finish(scratch)
        except FileError as error:
            cause = str(error).replace(f"{scratch}{os.sep}", "")
            raise FileError(
                url, f"did not give {resource.title}; nothing was kept. {cause}"
            ) from None
        (scratch / _RECORD).write_bytes(_Record(url=url, sha256=hashes).to_bytes())
    for file, digest in hashes.items():
        log.info("%s: SHA-256 %s", file, digest)
    return folder / resource.result


def _is_sound(folder: Path, url: str | None) -> bool:
    """Whether there is a copy, from `url` if one is given, with the files as they arrived."""
    try:
        record = _Record.parse(read_text(folder / _RECORD), folder)
        if _ARCHIVE in record.sha256:
            _check_craft(folder)
        elif any(hash_files([folder / file]) != own for file, own in record.sha256.items()):
            return False
    except FileError:
        return False
    return url is None or url.startswith(record.url)


def _fetch(url: str, path: Path) -> None:
    # Some servers turn away the name that urllib gives itself.
    request = urllib.request.Request(url, headers={"User-Agent": "ontoboost"})
    with path.open("wb") as stream:
        for block in _blocks(request):
            stream.write(block)


def _blocks(request: urllib.request.Request) -> Iterator[bytes]:
    url, size = request.full_url, 0
    try:
        with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            promised = response.length
            blocks = iter(lambda: response.read(MB), b"")
            for block in track(blocks, "Downloading", promised and -(-promised // MB)):
                if max(size := size + len(block), promised or 0) > MAX_BYTES:
                    raise FileError(url, f"is larger than {MAX_BYTES // MB} MB.")
                yield block
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = f"cannot be fetched ({error}). Try again, or give a mirror with --url."
        raise FileError(url, cause) from None
    if promised not in (None, size):
        raise FileError(url, f"broke off after {size:,} of {promised:,} bytes. Try again.")
