"""Sentences to put a term in. They fit a singular and a plural, and name no concept."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ontoboost.document import Mention

# What goes before the term, and what after.
Frame = tuple[str, str]

FRAMES: dict[str, Frame] = {
    "alone": ("", ""),
    "start": ("", " came up in the discussion."),
    "middle": ("We looked at ", " again last year."),
    "end": ("The next chapter deals with ", "."),
    "brackets": ("One topic (", ") was left for later."),
    "list": ("The index covers cost, ", ", history and other topics."),
}
CORPUS = "corpus"
CONTEXTS = (*FRAMES, CORPUS)

_REACH = 200
_BEFORE = re.compile(r"(?:^|[.\n]\s+)([A-Z](?:[^.\n]|\.\d)* (?:during|for|about|with|on) )$")
_AFTER = re.compile(r"(?:(?:,| (?:was|were|is|are|has|have)) (?:[^.\n]|\.\d)*)?\.(?=\s|$)")


def corpus_frames(
    texts: Mapping[str, str], mentions: Mapping[str, Iterable[Mention]]
) -> Sequence[Frame]:
    """Real sentences with a mention taken out, where it is a whole phrase after a preposition."""
    frames = []
    for id, text in texts.items():
        for mention in mentions[id]:
            before = _BEFORE.search(text[max(mention.start - _REACH, 0) : mention.start])
            after = _AFTER.match(text[mention.end : mention.end + _REACH])
            whole = before and (before.start(1) > 0 or mention.start <= _REACH)
            if before and after and whole and len(mention.spans) == 1:
                frames.append((before[1], after[0]))
    return sorted(set(frames))


def opening(text: str) -> str:
    """With the capital that starts a sentence, unless its case matters: `mRNA`, `p53`."""
    first = re.match(r"[a-z]{3,}(?![^\s,-])", text)
    return text[0].upper() + text[1:] if first else text
