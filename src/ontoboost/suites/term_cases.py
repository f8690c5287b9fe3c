"""The paper's test cases, which choose names as they are written."""

import re

from ontoboost.suites.case import Case
from ontoboost.suites.english import NUMBERED

_ARABIC = re.compile(r"(?<![^\s(])\d+(?![^\s,)])")
NUMERAL = r"(?:X{0,3}(?:IX|IV|VI{0,3}|I{1,3})|X{1,3})"
_ROMAN = re.compile(rf"(?:(\S+) )?(?<![^\s(])({NUMERAL})(?![^\s,)])")
_PUNCTUATION = re.compile(r"[^\w\s\u0300-\u036f]|_")


def has_roman_numeral(text: str) -> bool:
    """Numerals run to XXXIX, since CD, DC and MCM are abbreviations.

    >>> [has_roman_numeral(t) for t in ("complex I", "CD antigen", "X chromosome", "TFIID", "M I")]
    [True, False, False, False, False]
    """
    return any(
        (len(numeral) > 1 and set(numeral) != {"X"})
        or before.lower() in NUMBERED
        or (numeral == "I" and before.endswith("ase"))
        for before, numeral in _ROMAN.findall(text)
    )


def length_of(text: str) -> int:
    return len(text.split())


def stop_case(word: str, group: str) -> Case:
    wanted = f" {word.lower()} "
    return Case(f"Contains-STOP-{group}", lambda n: wanted in f" {n.text} ", "term")


def length_case(length: int | None) -> Case:
    """With no length, a category for each that occurs."""
    if length is None:
        return Case("Length", lambda _: True, "term", length_of)
    return Case(f"Length-{length}", lambda name: length_of(name.text) == length, "term")


TERM_CASES = (
    Case("Contains-Arabic", lambda name: bool(_ARABIC.search(name.text)), "term"),
    Case("Contains-Roman", lambda name: has_roman_numeral(name.text), "term", needs="[IVX]"),
    Case("Contains-Punctuation", lambda name: bool(_PUNCTUATION.search(name.text)), "term"),
    Case("Any-Term", lambda _: True, "term"),
)
