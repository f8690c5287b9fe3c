"""Mentions as a table for people to read: a row a mention, in aligned columns."""

from collections.abc import Iterable, Iterator, Sequence

from ontoboost.document import Document, Reason

_HEADER = ("document", "start", "end", "text", "id", "label", "score")
_REASON = ("reason",)
_NUMBERS = {1, 2}
_FORMULA_STARTS = ("=", "+", "-", "@")


def documents_to_table(documents: Iterable[Document], *, explain: bool = False) -> Iterator[str]:
    """Rows stream by document, so a column widens when a later document needs it to."""
    pending: list[Sequence[str]] = [_HEADER + _REASON * explain]
    widths = [len(title) for title in pending[0]]
    for document in documents:
        for m in document.mentions:
            score = "" if m.score is None else f"{m.score:.2f}"
            cells = (document.id, str(m.start), str(m.end), m.text, m.id, m.label, score)
            pending.append([as_text(cell) for cell in cells + (_in_words(m.reason),) * explain])
        for row in pending:
            widths = [max(width, min(len(c), 60)) for width, c in zip(widths, row, strict=True)]
        for row in pending:
            padded = (
                cell.rjust(width) if column in _NUMBERS else cell.ljust(width)
                for column, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            yield "  ".join(padded).rstrip() + "\n"
        pending = []


def _in_words(reason: Reason | None) -> str:
    if reason is None:
        return ""
    others = ", ".join(f"{a.id} {a.label} ({a.score:.2f})" for a in reason.alternatives)
    return f'{reason.source} "{reason.matched}", {reason.rule}' + (others and f". Or: {others}")


def as_text(cell: str) -> str:
    """One line, with nothing that a terminal or a spreadsheet would act on."""
    line = "".join(char if char.isprintable() else "\ufffd" for char in " ".join(cell.split()))
    return f"'{line}" if line.startswith(_FORMULA_STARTS) else line
