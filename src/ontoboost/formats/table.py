"""Mentions as a table for people to read: a row a mention, in aligned columns."""

from collections.abc import Container, Iterable, Iterator, Sequence

from ontoboost.document import Document, Mention, Reason

_HEADER = ("document", "start", "end", "text", "id", "label", "score")
_REASON = ("reason",)
_FORMULA_STARTS = ("=", "+", "-", "@")


def documents_to_table(documents: Iterable[Document], *, explain: bool = False) -> Iterator[str]:
    def row(id: str, m: Mention) -> Sequence[object]:
        score = "" if m.score is None else f"{m.score:.2f}"
        return (id, m.start, m.end, m.text, m.id, m.label, score) + (_in_words(m.reason),) * explain

    groups = ([row(document.id, m) for m in document.mentions] for document in documents)
    return rows_to_table(_HEADER + _REASON * explain, groups, {1, 2})


def rows_to_table(
    header: Sequence[str], groups: Iterable[Iterable[Sequence[object]]], numbers: Container[int]
) -> Iterator[str]:
    """Rows stream by group, so a column widens when a later group needs it to."""
    pending, widths = [header], [len(title) for title in header]
    for group in groups:
        pending += ([as_text(str(cell)) for cell in row] for row in group)
        for row in pending:
            widths = [max(width, min(len(c), 60)) for width, c in zip(widths, row, strict=True)]
        for row in pending:
            padded = (
                cell.rjust(width) if column in numbers else cell.ljust(width)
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
