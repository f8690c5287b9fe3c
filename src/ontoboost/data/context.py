"""The sentence and the section that each mention lies in."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from ontoboost.data.builtin_pipeline import ABBREVIATIONS
from ontoboost.document import Mention, Section

# Of a longer sentence, this many characters are kept on each side of the mention.
REACH = 500

_NO_ABBREVIATION = "".join(
    rf"(?<!(?<![A-Za-z.])(?i:{'|'.join(map(re.escape, words))})\.)"
    for _, words in groupby(sorted({*ABBREVIATIONS, "e.g", "i.e"}, key=len), len)
)
# It starts with one set of characters, for which the search is quick.
_END = re.compile(
    r"[.?!\r\n\f\u2029](?:"
    rf"(?<=[.?!]){_NO_ABBREVIATION}[\"')\]\u201d\u2019]*+(?=\s++[^a-z])"
    r"|(?:(?<=\r)\n?+|(?<=\n))[^\S\r\n]*+[\r\n]|(?<=[\f\u2029]))"
)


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
    edges.update(map(re.Match.end, _END.finditer(text)))
    bounds, starts = sorted(edges), [section.start for section in sections]
    names = ["", *(section.name for section in sections)]
    placed = []
    for m in mentions:
        first, last = m.spans[0][0], m.spans[-1][1]
        start = max(bounds[bisect_right(bounds, first) - 1], first - REACH)
        end = min(bounds[bisect_right(bounds, last - 1)], last + REACH)
        sentence, section = text[start:end].strip(), names[bisect_right(starts, first)]
        placed.append(Mention(m.id, m.spans, m.label, m.text, m.score, m.reason, sentence, section))
    return placed
