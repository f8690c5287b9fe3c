"""The CRAFT corpus, in the layout of its own download."""

import filecmp
import re
from collections.abc import Sequence
from pathlib import Path

from ontoboost.data.corpus import PARTS, Corpus, Part
from ontoboost.errors import FileError
from ontoboost.files import read_lines, read_text
from ontoboost.formats.knowtator import read_knowtator
from ontoboost.ontology import obo


def read_craft(
    root: Path, sets: Sequence[str], ontology: Sequence[Path] = (), *, fallback: Sequence[Path] = ()
) -> Corpus:
    """Read the named annotation sets. `ontology` files take the place of CRAFT's own, and
    `fallback` files do so for a set that has none."""
    if not (root / "articles").is_dir():
        cause = "has no 'articles' folder" if root.exists() else "does not exist"
        raise FileError(root, f"{cause}. Give the top folder of CRAFT, or a prepared dataset.")
    available = annotation_sets(root)
    folders = {name: available[name] for name in choose_sets(sets, sorted(available), root)}
    parts = read_parts(root / "articles" / "ids")
    texts = {id: read_text(root / "articles" / "txt" / f"{id}.txt") for id in parts}
    mentions = {
        name: {
            id: read_knowtator(folder / f"{id}.txt.knowtator.xml", text)
            for id, text in texts.items()
        }
        for name, folder in folders.items()
    }
    files: dict[str, list[Path]] = {}
    for name, folder in folders.items():
        earlier = [path for paths in files.values() for path in paths]
        files[name] = list(ontology) or _ontology_files(folder.parent, earlier, fallback)
    unused = {name: _unused_classes(folder.parent) for name, folder in folders.items()}
    return Corpus(texts, parts, mentions, files, unused)


def annotation_sets(root: Path) -> dict[str, Path]:
    """The folder of each set's annotation files."""
    return {path.parent.name: path for path in root.glob("concept-annotation/*/*/knowtator")}


def choose_sets(wanted: Sequence[str], available: Sequence[str], source: Path) -> list[str]:
    """Match the names that a user typed to the sets of a corpus, in any letter case."""
    names = {name.casefold(): name for name in available}
    unknown = [name for name in wanted if name.casefold() not in names]
    if unknown or not wanted:
        cause = f"has no annotation set '{unknown[0]}'" if unknown else "no annotation set is named"
        raise FileError(source, f"{cause}. Give --sets from: {', '.join(available) or '(none)'}.")
    return list(dict.fromkeys(names[name.casefold()] for name in wanted))


def read_parts(folder: Path) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for part in PARTS:
        path = folder / f"craft-ids-{part}.txt"
        for number, id in read_lines(path):
            if len(id.split()) > 1 or Path(id).name != id:
                raise FileError(path, f"expected one article id, found {id[:40]!r}.", number)
            if parts.setdefault(id, part) != part:
                raise FileError(path, f"article {id} is also in the {parts[id]} part.", number)
    return dict(sorted(parts.items()))


def _unused_classes(folder: Path) -> list[str]:
    """An id starts each line. In an extension set, its substitutes follow."""
    lists = sorted(folder.glob("unused_classes*.txt"))
    return [
        re.split(r"[\s,;]", line)[0].strip('"') for path in lists for _, line in read_lines(path)
    ]


def _ontology_files(folder: Path, earlier: Sequence[Path], fallback: Sequence[Path]) -> list[Path]:
    """A set's ontology. Sets that ship the same file get one path, so that it is read once."""
    for path in sorted(folder.iterdir()):
        if path.name.lower().endswith(obo.SUFFIXES) and not path.name.startswith("."):
            return [
                next((twin for twin in earlier if filecmp.cmp(twin, path, shallow=False)), path)
            ]
    if fallback:
        return list(fallback)
    raise FileError(folder, "has no .obo or .obo.zip file. Restore it, or give --ontology.")
