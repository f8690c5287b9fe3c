"""Reading OBO files: plain, gzipped or zipped."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from os import PathLike
from pathlib import Path, PurePosixPath

from ontoboost.errors import FileError
from ontoboost.files import MAX_STREAM_CHARACTERS, MB, numbered_lines, opened, reading
from ontoboost.ontology.ontology import Ontology
from ontoboost.ontology.term import Synonym, Term

SUFFIXES = (".obo", ".obo.gz", ".obo.zip")
MAX_LINE = 10 * MB

_SCOPES = ("EXACT", "BROAD", "NARROW", "RELATED")
# OBO 1.0 puts the scope in the tag.
_SYNONYM_TAGS = {"synonym": "RELATED"} | {f"{scope.lower()}_synonym": scope for scope in _SCOPES}
_ID_TAGS = {"id", "is_a", "alt_id", "replaced_by", "consider", "subset", "intersection_of"}
_TEXT_TAGS = {"name", "namespace", "default-namespace", "is_obsolete"}

_PART_OF = re.compile(r"(?:part_of|BFO:0000050)\s+([^\s!{]+)")
_STANZA = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"([^\[{!]*)')
_BEFORE_NOTES = re.compile(r"[^!{]*")
# A comment, or qualifiers such as {source="x"}. Braces with no key belong to a chemical name.
_NOTES = re.compile(r"\s(?:!(?:\s|$)|\{[\w:-]++\s*+=)")
_ESCAPE = re.compile(r"\\(.)")


def read_obo(*paths: str | PathLike[str]) -> Ontology:
    """Read OBO files into one ontology. Imports are not followed."""
    return Ontology(term for path in paths for term in read_terms(Path(path)))


def read_terms(path: Path) -> list[Term]:
    with reading(path):
        if path.suffix.lower() == ".zip":
            terms = list(_zipped_terms(path))
        else:
            with opened(path) as stream:
                terms = list(_parse(numbered_lines(stream, path, MAX_LINE), path))
    if not terms:
        raise FileError(path, "has no [Term] stanza. Give an ontology in OBO format.")
    return terms


def _zipped_terms(path: Path) -> Iterator[Term]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_STREAM_CHARACTERS:
            raise FileError(path, f"unpacks to more than {MAX_STREAM_CHARACTERS // MB} MB.")
        for member in archive.namelist():
            name = PurePosixPath(member).name
            if name.lower().endswith(".obo") and not name.startswith("."):
                try:
                    stream = archive.open(member)
                except RuntimeError as error:  # a password, or a rare compression method
                    raise FileError(path, f"cannot be unpacked ({error}).") from None
                yield from _parse(numbered_lines(stream, path, MAX_LINE), path)


def _parse(lines: Iterator[tuple[int, str]], path: Path) -> Iterator[Term]:
    """Only the tags that a `Term` holds are parsed, so a fault in other metadata costs nothing."""
    namespace = ""
    for kind, start, values, synonyms in _stanzas(lines, path):
        if kind == "header":
            namespace = "".join(values["default-namespace"][:1])
        elif kind == "term":
            if len(set(values["id"])) != 1:
                raise FileError(path, "this [Term] needs exactly one id.", start)
            yield Term(
                id=values["id"][0],
                label="".join(values["name"][:1]),
                namespace=(values["namespace"] or [namespace])[0],
                synonyms=tuple(synonyms),
                parents=tuple(values["is_a"]),
                genera=tuple(values["intersection_of"]),
                alt_ids=tuple(values["alt_id"]),
                obsolete="true" in map(str.lower, values["is_obsolete"]),
                replaced_by=tuple(values["replaced_by"]),
                consider=tuple(values["consider"]),
                wholes=tuple(values["part_of"]),
                subsets=tuple(values["subset"]),
            )


def _stanzas(
    lines: Iterator[tuple[int, str]], path: Path
) -> Iterator[tuple[str, int, dict[str, list[str]], list[Synonym]]]:
    """Yield each stanza's kind, first line, values by tag, and synonyms."""
    kind, start = "header", 1
    values: dict[str, list[str]] = defaultdict(list)
    synonyms: list[Synonym] = []
    for number, line in lines:
        if heading := _STANZA.fullmatch(line):
            yield kind, start, values, synonyms
            kind, start, values, synonyms = heading[1].lower(), number, defaultdict(list), []
            continue
        tag, colon, value = line.partition(":")
        tag, value = tag.rstrip().lower(), value.lstrip()
        if tag in _ID_TAGS:
            words = _BEFORE_NOTES.findall(value)[0].split()
            # An intersection_of with two words names a relation, and so no parent.
            if len(words) == 1 or (words and tag != "intersection_of"):
                values[tag].append(words[0])
        elif tag == "relationship":
            if whole := _PART_OF.match(value):
                values["part_of"].append(whole[1])
        elif tag in _TEXT_TAGS:
            values[tag].append(_unescape(_NOTES.split(value, 1)[0].rstrip()))
        elif tag in _SYNONYM_TAGS and kind == "term":
            if not (quoted := _QUOTED.match(value)):
                raise FileError(path, "a synonym's text must be in double quotes.", number)
            synonyms.append(_synonym(quoted[1], quoted[2].split(), _SYNONYM_TAGS[tag]))
        elif not colon and kind == "term" and not line.startswith(("!", "#")):
            raise FileError(path, f"expected 'tag: value', found {line[:40]!r}.", number)
    yield kind, start, values, synonyms


def _synonym(text: str, words: list[str], scope: str) -> Synonym:
    if words and words[0].upper() in _SCOPES:
        scope = words.pop(0).upper()
    return Synonym(_unescape(text), scope, "".join(words[:1]))


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: {"n": "\n", "t": "\t", "W": " "}.get(match[1], match[1]), text)
