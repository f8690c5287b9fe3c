"""From a candidate's words to the characters of its mention."""

from ontoboost.document import Span, merge_spans
from ontoboost.models.grounded.candidates import SAME_FOLDED, SAME_ORDER, Candidates
from ontoboost.models.grounded.reading import Block
from ontoboost.models.grounded.words import ARTICLE, CLOSE, PREPOSITION, SPACE


def spans_of(
    block: Block, found: Candidates, row: int, name: str, *, skip_articles: bool
) -> tuple[Span, ...]:
    """A gap keeps the preposition that links its two sides: `formation of ... complexes`.

    A bracket that the mention does not both open and close is a gap too: `ES ... cells`.
    """
    words, first, stop = block.words, int(found.first[row]), int(found.stop[row])
    start, end = int(words.start[first] + found.cut[row]), int(words.end[stop - 1])
    if name.startswith(("(", "[")) and block.text[start - 1 : start] in ("(", "["):
        start -= 1
    elif stop - first == 1:
        return ((start, end),)
    gap, resume = int(found.gap[row]), int(found.resume[row])
    verbatim = found.likeness[row] >= SAME_ORDER
    roles, gaps = words.role[first:stop].tolist(), words.gap[first:stop].tolist()
    kept = [not gap <= place < resume for place in range(first, stop)]
    links = [n for n, role in enumerate(roles) if role == PREPOSITION and not kept[n]]
    if links and not verbatim:
        kept[links[0]] = True
    for n, role in enumerate(roles[:-1]):
        article = role == ARTICLE and gaps[n] == SPACE and words.opens[first + n]
        if n and article and skip_articles and found.likeness[row] < SAME_FOLDED:
            kept[n] = False

    spans: list[list[int]] = []
    for n in (n for n, keep in enumerate(kept) if keep):
        a, b = int(words.start[first + n]) if n else start, int(words.end[first + n])
        inside = not words.opens[first + n]
        if n and (inside or (kept[n - 1] and not _divides(block.text, spans[-1][0], a, gaps[n]))):
            spans[-1][1] = b
        else:
            spans.append([a, b])
    return merge_spans((a, _close(block.text, a, b)) for a, b in spans)


def _divides(text: str, start: int, following: int, gap: int) -> bool:
    return bool(gap & CLOSE) and _depth(text[start:following]) < 0


def _close(text: str, start: int, end: int) -> int:
    """Take in the bracket that ends `poly(A)`."""
    return end + (text[end : end + 1] in (")", "]") and _depth(text[start:end]) > 0)


def _depth(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")
