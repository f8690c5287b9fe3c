"""A text as arrays with a row a word. Python runs once for each distinct word, and is cached.

A word is a run of letters, a run of digits, a Greek letter or a sign of charge. What lies between
two words is kept as flags.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Flags,
    Ints,
    Keys,
    among,
    distinct,
    key_bytes,
    key_of,
    keys_of,
)
from ontoboost.columns.memo import Memo
from ontoboost.columns.tables import Table
from ontoboost.models.grounded import morphology

# What a gap between words holds. BREAK ends a sentence or a clause, and PARAGRAPH is a blank line.
SPACE, HYPHEN, SLASH, COMMA, OPEN, CLOSE, STOP, LINE, SIGN, BREAK, PARAGRAPH = (
    1 << bit for bit in range(11)
)
_LETTER, _DIGIT, _ALONE = (1 << bit for bit in range(11, 14))
_WORD = _LETTER | _DIGIT | _ALONE
_PUNCTUATION = {
    char: flag
    for chars, flag in (
        ("-_\u2010\u2011\u2012\u2013\u2212", HYPHEN),
        ("/", SLASH),
        (",", COMMA),
        ("([{", OPEN),
        (")]}", CLOSE),
        (".;:?!\u2014|\u2022", STOP),
        ("\n\r\x85\u2028", LINE),
        ("\t\f\u2029", BREAK),
    )
    for char in chars
}

# A word's role. Those from PREPOSITION on are left out of a name's bag, unless they end the name.
CONTENT, PREFIX, AUXILIARY, CONJUNCTION, PREPOSITION, ARTICLE = range(6)
_ROLES = {
    word: role
    for words, role in (
        (
            "anti auto co de down endo exo extra hetero homo hyper hypo inter intra macro micro "
            "mono multi neo non over peri poly post pre pro pseudo re semi sub trans un under up",
            PREFIX,
        ),
        (
            "are be been being can could did do does had has have is it its may might not that "
            "their these they this those was we were when whereas which while will would",
            AUXILIARY,
        ),
        ("and or nor but versus", CONJUNCTION),
        ("of in to by for from with at on into via during within through", PREPOSITION),
        ("the a an s", ARTICLE),
    )
    for word in words.split()
}
# In capitals, any other is taken for a symbol, as in "vitamin A" and "AT content".
_IN_TITLES = {word for word, role in _ROLES.items() if role >= CONJUNCTION} - {
    "a",
    "an",
    "at",
    "on",
    "or",
    "s",
}
LOWER, TITLE, MIXED, UPPER, NUMBER = range(5)

_TYPE = np.dtype(
    [(name, "<u8") for name in ("root", "lemma", "folded", "form")]
    + [(name, "u1") for name in ("role", "shape", "ending", "letters")]
)
_DESCRIBED = Memo(_TYPE, bits=16)
_LAST_LETTERS = re.compile(r"[^\W\d_]+$")
_PREFIXED = re.compile(r"^\w{2,6}[-\u2010-\u2013]")
_LONGEST_PREFIX = 6
# V is a letter, save after these.
_NUMBERED = keys_of(["type", "class", "complex", "group", "phase", "stage", "grade", "layer"])
_V, _FIVE = keys_of(["v", "5"])
_PLACE_KEYS = keys_of(map(str, range(256)))
# No word of a language is longer. A sequence or an address is, and is not worth reducing.
LONGEST_REDUCED = 64


@dataclass(frozen=True)
class Words(Table):
    """`root`, `lemma`, `folded` and `form` are keys of the word, from loosest to as written."""

    start: Ints
    end: Ints
    gap: Array
    root: Keys
    lemma: Keys
    folded: Keys
    form: Keys
    role: Array
    shape: Array
    ending: Array
    letters: Array

    @property
    def content(self) -> Flags:
        return self.role < PREPOSITION


def split_words(text: str) -> Words:
    """`gap` describes what precedes a word, and the text's first word follows a paragraph.

    >>> words = split_words("β-tubulin, H3K9")
    >>> words.start.tolist(), words.gap[1:].tolist() == [HYPHEN, COMMA | SPACE, 0, 0, 0]
    ([0, 2, 11, 12, 13, 14], True)
    """
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _ASCII.take(codes, mode="clip")
    rare = np.flatnonzero(codes > 127)
    others, places = np.unique(codes[rare], return_inverse=True)
    kinds[rare] = np.array([_kind(chr(code)) for code in others.tolist()], np.uint16)[places]

    _read_hyphens(text, kinds)
    inside = _padded(kinds & _WORD, 1)
    cut = (inside[1:] != inside[:-1]) | (inside[1:] == _ALONE)
    start, end = np.flatnonzero(cut & (inside[1:] > 0)), np.flatnonzero(cut & (inside[:-1] > 0))
    if not len(start):
        return Words(start, end, kinds[:0], *(np.zeros(0, _TYPE[n]) for n in _TYPE.names or ()))

    # The sum of a word's characters, each times a key of its place in the word.
    places = np.arange(start[0], len(codes), dtype=np.uint32).astype(np.uint8)
    places -= start.astype(np.uint8).repeat(np.diff(start, append=len(codes)))
    weighted = _PLACE_KEYS.take(places)
    weighted *= (codes * (inside[1:-1] > 0))[start[0] :]
    spelling = np.add.reduceat(weighted, start - start[0])
    examples, types = distinct(spelling)

    def describe(rows: Ints) -> Array:
        spans = zip(start[examples[rows]].tolist(), end[examples[rows]].tolist(), strict=True)
        return np.frombuffer(b"".join([_describe(text[a:b]) for a, b in spans]), _TYPE)

    described = _DESCRIBED.recall(spelling[examples], describe)
    columns = (described[name].take(types) for name in _TYPE.names or ())
    words = Words(start, end, _gaps(codes, kinds, start), *columns)
    fives = 1 + np.flatnonzero((words.folded[1:] == _V) & among(words.folded[:-1], _NUMBERED))
    words.root[fives] = words.lemma[fives] = _FIVE
    return words


def _padded(kinds: Array, size: int) -> Array:
    return np.concatenate([np.zeros(size, kinds.dtype), kinds, np.zeros(size, kinds.dtype)])


def _read_hyphens(text: str, kinds: Array) -> None:
    """After a prefix a hyphen is part of the word, and in `(-)` it is a word."""
    padded = _padded(kinds, 3)
    places = np.flatnonzero(kinds == HYPHEN)
    before, after = padded[places + 2], padded[places + 4]
    kinds[places[(before == OPEN) & (after == CLOSE)]] = _ALONE
    lettered = (
        before & after & padded[places + 1] & padded[places + 5] & padded[places + 6]
    ) == _LETTER
    for place in places[lettered].tolist():
        stem = _LAST_LETTERS.search(text[max(place - _LONGEST_PREFIX - 1, 0) : place])
        if stem and _ROLES.get(stem[0].lower()) == PREFIX:
            kinds[place] = _LETTER


def _gaps(codes: Array, kinds: Array, start: Ints) -> Array:
    gap = np.full(len(start), BREAK | PARAGRAPH, np.uint16)
    gap[1:] = np.bitwise_or.reduceat(kinds & (_LETTER - 1), start)[:-1]
    gap[(gap & STOP > 0) & (gap & (SPACE | LINE) > 0)] |= BREAK
    bulleted = (gap & (LINE | SPACE) == LINE | SPACE) & (gap & (HYPHEN | SIGN) > 0)
    gap[bulleted] |= BREAK
    lines = np.flatnonzero(kinds & LINE)
    lines = lines[(codes[lines] != ord("\n")) | (codes[np.maximum(lines - 1, 0)] != ord("\r"))]
    following = start.searchsorted(lines)
    blank = following[1:][following[1:] == following[:-1]]
    gap[blank[blank < len(start)]] |= BREAK | PARAGRAPH
    return gap


@cache
def _kind(char: str) -> int:
    if char == "+" or (char.isalpha() and ("\u0370" <= char <= "\u03ff" or char == "\xb5")):
        return _ALONE
    if char.isalpha() or char == "\xad" or unicodedata.combining(char):
        return _LETTER
    if char.isdigit():
        return _DIGIT
    return _PUNCTUATION.get(char, SPACE if char.isspace() else SIGN)


_ASCII = np.array([_kind(chr(code)) for code in range(128)], np.uint16)


@lru_cache(maxsize=2**14)
def root_key(word: str) -> int:
    return key_of(morphology.root(morphology.fold(word[:LONGEST_REDUCED])))


def _describe(word: str) -> bytes:
    if word.isascii() and word.isdigit():
        return key_bytes(word) * 4 + bytes((CONTENT, NUMBER, morphology.BARE, min(len(word), 255)))
    # The s of an acronym's plural is no part of its shape or its lemma.
    bare = morphology.bare_acronym(word)
    folded = lemma = root = word.lower()
    if len(word) <= LONGEST_REDUCED:
        folded = morphology.fold(word)
        singular = folded if bare is word else morphology.fold(bare)
        lemma, root = morphology.lemma(singular), morphology.root(singular)
    if not bare.isalnum():
        bare = _PREFIXED.sub("", bare)
    if bare.islower():
        shape = LOWER
    elif bare.isdigit():
        shape = NUMBER
    elif bare.isupper():
        shape = UPPER
    elif bare[1:] == bare[1:].lower():
        shape = TITLE if bare[0].isupper() else LOWER
    else:
        shape = MIXED
    role = _ROLES.get(folded, CONTENT)
    if shape in (MIXED, UPPER) and folded not in _IN_TITLES:
        role = CONTENT
    form_key = key_bytes(word)
    folded_key = form_key if folded == word else key_bytes(folded)
    lemma_key = folded_key if lemma == folded else key_bytes(lemma)
    root_key = lemma_key if root == lemma else key_bytes(root)
    ending = morphology.ending(folded[-LONGEST_REDUCED:])
    flags = bytes((role, shape, ending, min(len(bare), 255)))
    return b"".join((root_key, lemma_key, folded_key, form_key, flags))
