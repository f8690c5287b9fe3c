"""A curator's corrections, which come after the tagger and overrule it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ontoboost.data.builtin_pipeline import BLANK_LINE
from ontoboost.document import Mention, Reason, Span
from ontoboost.errors import FileError
from ontoboost.files import head_of, raw_lines
from ontoboost.formats.jsonl import MentionRecord, read_annotated
from ontoboost.ontology import Ontology, Term
from ontoboost.ontology.term_table import ID
from ontoboost.rows import Columns, read_rows, unguarded

Phrase = tuple[str, ...]

_WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+|\+")
_MARK = re.compile(r"[^\w\s\u0300-\u036f\u2010-\u2013-]|\t")
_ACTIONS = {"add": "add", "accept": "add", "block": "block", "reject": "block", "remove": "block"}
_TITLES = {
    "action": ("action", "decision"),
    "phrase": ("phrase", "text", "term", "mention"),
    "id": ("id", "conceptid", "concept", "identifier"),
}
_FORM = "Each row holds 'add' or 'block', a phrase, and a concept's id; a block may have no id."
_ACRONYM_LETTERS = 4
ANY = ""


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def _phrase(text: str) -> Phrase:
    return tuple(_WORD.findall(_folded(text)))


@dataclass
class Corrections:
    """`added` has each phrase's concepts, with the phrase as it was typed. `blocked` has pairs of
    a phrase and an id or `ANY`. `decided` has the page's decisions, by the document's text."""

    added: dict[Phrase, dict[str, tuple[Term, str]]] = field(default_factory=dict)
    blocked: set[tuple[Phrase, str]] = field(default_factory=set)
    decided: dict[str, dict[tuple[str, tuple[Span, ...]], Mention | None]] = field(
        default_factory=dict
    )
    starts: set[Phrase] = field(default_factory=set)

    def apply(self, text: str, searched: str, mentions: Iterable[Mention]) -> list[Mention]:
        """`searched` is the text with its sections parted. A decision counts before a phrase."""
        added = list(self._find(text, searched))
        taken = {mention.spans for mention in added}
        found = {
            (m.id, m.spans): m
            for m in (*(m for m in mentions if m.spans not in taken), *added)
            if self.blocked.isdisjoint((_phrase(m.text), id) for id in (m.id, ANY))
        }
        for key, mention in self.decided.get(text, {}).items():
            found.pop(key, None)
            found |= {key: mention} if mention else {}
        return sorted(found.values(), key=lambda m: (m.start, -m.end, m.spans, m.id))

    def _find(self, text: str, searched: str) -> Iterator[Mention]:
        words = list(_WORD.finditer(searched)) if self.added else []
        for first, opening in enumerate(words):
            phrase: Phrase = (_folded(opening[0]),)
            last = first
            while phrase in self.starts:
                for term, typed in self.added.get(phrase, {}).values():
                    start, end = _with_brackets(text, opening.start(), words[last].end(), typed)
                    if _fits(searched[start:end], typed):
                        reason = Reason(typed, "correction", "added")
                        yield Mention(
                            term.id, ((start, end),), term.label, text[start:end], 1, reason
                        )
                last += 1
                if last == len(words):
                    break
                phrase += (_folded(words[last][0]),)


def _fits(found: str, typed: str) -> bool:
    """The words agree. Spaces and hyphens are free, and any other mark must have been typed."""
    if len(typed) <= _ACRONYM_LETTERS and typed[1:] != typed[1:].lower():
        return found == typed
    return set(_MARK.findall(found)) <= set(typed) and not BLANK_LINE.search(found)


def _with_brackets(text: str, start: int, end: int, typed: str) -> Span:
    opens, closes = typed[0] in "([" and text[start - 1 : start] == typed[0], typed[-1] in ")]"
    return start - opens, end + (closes and text[end : end + 1] == typed[-1])


def read_corrections(
    paths: Sequence[Path], ontology: Ontology, wanted: Callable[[str], bool]
) -> Corrections:
    """A later row or file overrules an earlier. Only `wanted` concepts are added."""
    found = Corrections()
    for path in paths:
        read = _read_decisions if path.is_file() and head_of(path).startswith("{") else _read_table
        read(path, ontology, wanted, found)
    return found


def _live(id: str, ontology: Ontology, path: object, line: int | None) -> Term:
    if (live := ontology.resolve(id) or ontology.resolve(id.upper().replace("_", ":"))) is None:
        cause = f"the ontology has no live concept '{id}'. Check the id, or give --ontology."
        raise FileError(path, cause, line)
    return ontology[live]


def _read_table(
    path: Path, ontology: Ontology, wanted: Callable[[str], bool], into: Corrections
) -> None:
    lines = [line for line in raw_lines(path) if line[1].strip() and not line[1].startswith("#")]
    for row in read_rows(lines, path, _TITLES, ["phrase"], _FORM, _headless) if lines else ():
        cells = {key: unguarded(cell.strip()) for key, cell in row.cells.items()}
        # The column of actions may have any title.
        others = (c.strip() for n, c in enumerate(row.all) if n not in row.columns.values())
        said = cells.get("action") or next((c for c in others if c.lower() in _ACTIONS), "")
        action, typed = (
            _ACTIONS.get(said.lower() or "add" * ("action" not in cells)),
            cells["phrase"],
        )
        id, phrase = cells.get("id", ""), _phrase(typed)
        if row.fault or not (action and phrase and (id or action == "block")):
            raise FileError(path, row.fault or f"is not a correction. {_FORM}", row.line)
        term = _live(id, ontology, path, row.line) if id else None
        if term is None or action == "block":
            into.blocked.add((phrase, term.id if term else ANY))
        elif wanted(term.id):
            into.added.setdefault(phrase, {})[term.id] = term, typed
            into.blocked -= {(phrase, term.id), (phrase, ANY)}
            into.starts.update(phrase[: size + 1] for size in range(len(phrase)))


def _headless(cells: list[str]) -> Columns | None:
    if len(cells) > 1 and cells[0].lower() in _ACTIONS:
        return {"action": 0, "phrase": 1, "id": 2}
    if len(cells) == 3 and cells[2].lower() in _ACTIONS:
        return {"phrase": 0, "id": 1, "action": 2}
    ids = [bool(ID.fullmatch(cell)) and ":" in cell for cell in cells]
    return {"id": ids.index(True), "phrase": ids.index(False)} if sorted(ids) == [0, 1] else None


def _read_decisions(
    path: Path, ontology: Ontology, wanted: Callable[[str], bool], into: Corrections
) -> None:
    def accepted(record: MentionRecord, text: str) -> Mention | None:
        term = _live(record.id, ontology, f"{path}, at '{record.text}'", None)
        reason = record.reason or Reason(record.text or "", "correction", "accepted")
        mention = replace(
            record.mention(text), id=term.id, label=term.label, score=1, reason=reason
        )
        return mention if wanted(term.id) else None

    count = 0
    for document in read_annotated(raw_lines(path), path):
        text = document.text or ""
        for record in (record for record in document.mentions if record.decision):
            if not text:
                raise FileError(path, f"has no text for document {document.id}. Save it again.")
            id, count = ontology.term_for(record.id).id, count + 1
            kept = accepted(record, text) if record.decision == "accepted" else None
            into.decided.setdefault(text, {})[id, record.spans] = kept
            if record.decision == "blocked":
                into.blocked.add((_phrase(record.mention(text).text), id))
    if not count:
        raise FileError(path, "has no decision. Give the file that the review page saved.")
