"""English and Latin word forms, reduced by rule in three steps: folded, lemma and root.

A lemma or a root is a key, and need not be a word. Saved models depend on these rules.
"""

import re
import unicodedata
from functools import lru_cache

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma sigma tau upsilon phi chi psi omega"
)
_SYMBOLS = {0x3B1 + place: name for place, name in enumerate(_GREEK.split())}
_SIGNS = {"+": "positive"} | dict.fromkeys("-_\u2010\u2011\u2012\u2013\u2212", "negative")
_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in (
        (r"[ao]e(?=..)", "e"),
        (r"(?<=..)our(?=(s|al|ally|ed|ing)?$)", "or"),
        (r"(?<=.[bt])re(?=s?$)", "er"),
        (r"(?<=....)is(?=(e|es|ed|ing|ers?|ations?)$)", "iz"),
        (r"(?<=...[ae])ll(?=(ing|ed)$)", "l"),
        (r"logue", "log"),
        (r"sulph", "sulf"),
        (r"leuco", "leuko"),
        (r"^grey", "gray"),
    )
]
# Few words hold any of these, and the others are spared the rules.
_MAY_BE_BRITISH = re.compile(r"[ao]e|our|[bt]re|is[aei]|ll[ei]|logue|sulph|leuco|grey")
_PLURALS = {"mice": "mouse", "teeth": "tooth", "feet": "foot", "ova": "ovum", "axes": "axis"}
# V and X are more often letters.
_ROMAN = ("", "i", "ii", "iii", "iv", "", "vi", "vii", "viii", "ix", "", "xi", "xii", "xiii")
_NUMERALS = {roman: str(value) for value, roman in enumerate(_ROMAN) if roman}
_NUMBER = [
    (last, re.compile(pattern), singular)
    for last, pattern, singular in (
        ("ies", r"(?<=..)ies$", "y"),
        ("mata", r"(?<=..)mata$", "ma"),
        ("s", r"(?:(?<=....)|(?<=..x))es$|(?<=..[^siu])s$", ""),
        ("x", r"(?<=.[^l])[ei]x$", "ic"),
        ("on", r"(?:(?<=..[rl]i)|(?<=zo))on$", "a"),
    )
]
_NUMBER_ENDS = tuple(last for last, _, _ in _NUMBER)
_LATIN_ENDING = re.compile(r"(?!...e$)(.*[aeiouy].*[^aeiou]|.{3,}[eio])(?:us|is|um|ae|a|i|e)")

_IRREGULAR = {
    form: forms.split()[0]
    for forms in (
        "death dead die dies died dying",
        "grow grew grown growth",
        "feed fed",
        "bind bound",
        "birth born",
        "break broke broken breakage",
        "age aged aging ageing",
        "cleave cleavage",
        "store storage",
        "maintain maintenance",
        "lose lost loss",
    )
    for form in forms.split()[1:]
}
# These apply to a lemma, which has lost its final e unless it is short.
_SUFFIX = re.compile(
    r"(?:(?<=...)(?:ing|(?<!e)ed|e)"
    r"|(?<=....)(?:ly|ion|ment|ity|iv|ory|ary|ar|al|ic|at|os|(?<!organ)i(?:z|sm)|(?<!ent)i|[yo]))$"
)
_GREEK_ADJECTIVE = re.compile(r"(?:(?<=[oe])|(?<=ly)|(?<=ap))tic(?:al|ally)?$")
_STEM_CHANGES = {
    "scrib": "script",
    "sorb": "sorpt",
    "divid": "divis",
    "vad": "vas",
    "lud": "lus",
    "trud": "trus",
    "tend": "tens",
    "spond": "spons",
    "pand": "pans",
    "her": "hes",
    "vert": "vers",
    "mit": "mis",
    "duct": "duc",
    "lyz": "lys",
    "tact": "tax",
    "genes": "gen",
    "enc": "ent",
    "anc": "ant",
}
_STEM_ENDS = tuple(sorted(_STEM_CHANGES, key=len, reverse=True))
_DOUBLED = re.compile(r"(?<=..)([a-z])\1+$")

# How a word ends says what part it plays. The order is that of the feature: nouns come first.
ACTION, PLURAL, BARE, ADJECTIVE, GERUND, PARTICIPLE, ADVERB = range(7)
_ENDINGS = (
    "[tsx]ions?|sis|(?<=....)ment|ance|ence|ism",
    "[^sui]s",
    "",
    "al|ar|ic|ous|ary|ory|ive",
    "ing",
    "ed",
    "ly",
)
_ENDING = re.compile("(?:" + "|".join(f"({ending or '(?!)'})" for ending in _ENDINGS) + ")$")


def fold(word: str) -> str:
    """Lower case, no accents, Greek letters by name, and American spelling.

    >>> fold("β"), fold("Müller"), fold("Haemopoiesis"), fold("signalling")
    ('beta', 'muller', 'hemopoiesis', 'signaling')
    """
    word = word.lower()
    if word in _SIGNS:
        return _SIGNS[word]
    if not (word.isascii() and word.isalnum()):
        plain = unicodedata.normalize("NFKD", word).lower().translate(_SYMBOLS)
        word = "".join(filter(str.isalnum, plain)) or word
    for pattern, american in _BRITISH if _MAY_BE_BRITISH.search(word) else ():
        word = pattern.sub(american, word)
    return word


def bare_acronym(word: str) -> str:
    """`RNAs` without the s of its plural. Any other word is as it was."""
    return word[:-1] if len(word) > 2 and word[-1] == "s" and word[-2].isupper() else word


@lru_cache(maxsize=16)
def lemma(folded: str) -> str:
    """The same for a singular and its plural, and for a number in Roman and Arabic numerals.

    >>> lemma("nucleus") == lemma("nuclei") != lemma("nuclear")
    True
    """
    word = _PLURALS.get(folded) or _NUMERALS.get(folded, folded)
    for last, pattern, singular in _NUMBER if word.endswith(_NUMBER_ENDS) else ():
        if word.endswith(last) and (found := pattern.search(word, len(word) - 4)):
            word = word[: found.start()] + singular
    latin = word.endswith(("us", "is", "um", "a", "i", "e")) and _LATIN_ENDING.fullmatch(word)
    return latin[1] if latin else word


def root(folded: str) -> str:
    """The same for the nouns, verbs and adjectives of one family.

    >>> root("transcribed") == root("transcriptional"), root("mitotic") == root("mitosis")
    (True, True)
    """
    word = lemma(_IRREGULAR.get(folded, folded))
    if "tic" in word:
        word = _GREEK_ADJECTIVE.sub("s", word)
    while suffix := _SUFFIX.search(word, len(word) - 4):
        word = word[: suffix.start()]
    if len(word) > 4 and word.endswith("ul"):
        word = word[:-2] + "l"
    if word[-2:-1] == word[-1:]:
        word = _DOUBLED.sub(r"\1", word)
    if word.endswith(_STEM_ENDS):
        end = next(end for end in _STEM_ENDS if word.endswith(end))
        word = word.removesuffix(end) + _STEM_CHANGES[end]
    return word


def ending(folded: str) -> int:
    found = _ENDING.search(folded, max(len(folded) - 5, 2))
    return (found.lastindex or 0) - 1 if found else BARE
