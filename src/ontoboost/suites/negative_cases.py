"""Negatives: text that is close to a name, and must not be found as its concept."""

import re

from ontoboost.suites.case import Case, Name, Wording
from ontoboost.suites.english import OPPOSITES, ROMAN, is_plain

_LONGEST_PREFIX = 8
_ROUTE = re.compile(r"(.*? of |)([\w-]+) to ([\w-]+)( .*(?:transport|transition|signaling).*)")
_CAUSE = re.compile(r"(.*?regulation of )(.+?)( by )(.+)")
_PART = re.compile(r"(.*?regulation of |)(.+?)( involved in )(.+)")
_NUMBERED = re.compile(
    r"\b(type|class|complex|polymerase|photosystem|meiosis) ([IV]+|\d)(?![^\s,])"
)


def _inside_word(name: Name) -> Wording | str | None:
    """A label that ends this name from inside its first word: `methylation` in `demethylation`.

    A one-word label with none is itself put inside a word.
    """
    text = name.text
    first = text.partition(" ")[0]
    if not (first.isalpha() and first.islower() and text == name.term.label):
        return None
    for cut in range(2, min(len(first) - 2, _LONGEST_PREFIX + 1)):
        inner = name.neighbours.by_label.get(text[cut:])
        if inner and inner.id != name.term.id:
            return Wording(text, ((cut, len(text)),), term=inner)
    if text == first:
        return Wording(f"pseudo{text}", ((len("pseudo"), len(f"pseudo{text}")),))
    return None


def _shuffle(name: Name) -> str | None:
    """The two sides of a relation with a direction, exchanged."""
    if (found := _ROUTE.fullmatch(name.text)) and not found[2].startswith(("response", "protein")):
        return f"{found[1]}{found[3]} to {found[2]}{found[4]}"
    found = _CAUSE.fullmatch(name.text) or _PART.fullmatch(name.text)
    if found and all(is_plain(found[side].split(" "), 5) for side in (2, 4)):
        return f"{found[1]}{found[4]}{found[3]}{found[2]}"
    return None


def _other_number(name: Name) -> str | None:
    found = _NUMBERED.search(name.text)
    if not found or not (found[2].isdigit() or found[2] in ROMAN[:-1]):
        return None
    following = int(found[2]) + 1 if found[2].isdigit() else ROMAN[ROMAN.index(found[2]) + 1]
    return f"{name.text[: found.start(2)]}{following}{name.text[found.end(2) :]}"


def _opposite(name: Name) -> str | None:
    words = name.text.split(" ")
    places = [
        n for n, word in enumerate(words) if word in OPPOSITES and OPPOSITES[word] not in name.text
    ]
    if not places:
        return None
    place = name.pick(places)
    return " ".join([*words[:place], OPPOSITES[words[place]], *words[place + 1 :]])


NEGATIVE_CASES = (
    Case("Not-Inside-Word", _inside_word, "negative"),
    Case("Not-Shuffled", _shuffle, "negative"),
    Case("Not-Other-Number", _other_number, "negative"),
    Case("Not-Opposite", _opposite, "negative"),
)
