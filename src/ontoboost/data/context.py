"""The sentence and the section that each mention lies in."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ontoboost.data.builtin_pipeline import ABBREVIATIONS, BLANK_LINE
from ontoboost.document import Mention, Section

# Of a longer sentence, this many characters are kept on each side of the mention.
REACH = 500

_END = re.compile(rf"[.?!][\"')\]\u201d\u2019]*+(?=\s++[^a-z])|{BLANK_LINE.pattern}")
_LAST_WORD = re.compile(r"[A-Za-z.]*$")


def in_context(
    text: str, sections: Sequence[Section], mentions: Iterable[Mention]
) -> list[Mention]:
    """
    >>> text, sections = "See Fig. 2 now. No.", [Section("title", 0, 19)]
    >>> found = in_context(text, sections, [Mention("", ((9, 10),))])
    >>> found[0].sentence, found[0].section
    ('See Fig. 2 now.', 'title')
    """
    edges = {0, len(text), *(edge for section in sections for edge in (section.start, section.end))}
    edges.update(found.end() for found in _END.finditer(text) if not _is_abbreviation(found))
    bounds, starts = sorted(edges), [section.start for section in sections]
    placed = []
    for m in mentions:
        start = max(bounds[bisect_right(bounds, m.start) - 1], m.start - REACH)
        end = min(bounds[bisect_right(bounds, m.end - 1)], m.end + REACH)
        place = bisect_right(starts, m.start) - 1
        section = sections[place].name if place >= 0 else ""
        placed.append(replace(m, sentence=text[start:end].strip(), section=section))
    return placed


def _is_abbreviation(stop: re.Match[str]) -> bool:
    found = _LAST_WORD.search(stop.string[max(stop.start() - 6, 0) : stop.start()])
    word = found[0].lower() if found and stop[0][0] == "." else ""
    return word in ABBREVIATIONS or word in ("e.g", "i.e")
