"""Variants: other ways to write a name, which must be found as its concept."""

import re
from collections.abc import Callable

from ontoboost.suites import english
from ontoboost.suites.case import Case, Name, Wording
from ontoboost.suites.english import FUNCTION_WORDS, PREPOSITIONS, PROCESSES, ROMAN, is_plain
from ontoboost.suites.term_cases import NUMERAL

_HYPHEN = re.compile(r"(?<![\w-])(\w*[a-z]{5}|cell|long|side|[A-Z]{3,})-(?=[a-z]{4,}(?: |$))")
_BOUND_PREFIXES = ("trans", "inter", "intra", "extra", "multi", "micro", "macro", "pseudo")
_GREEK_NAME = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(english.GREEK)})(?![A-Za-z])")
_GREEK_LETTER = {ord(letter): name for name, letter in english.GREEK.items()}
_ROMAN_NUMBER = re.compile(rf"\b({'|'.join(sorted(english.EITHER_WAY))}) ({NUMERAL})(?![^\s,])")
_ARABIC_NUMBER = re.compile(r"\b(type|class|group|phase|stage|grade) ([1-9])(?![^\s,])")
_OF = re.compile(r"(?:(positive|negative) )?([a-z]+) of (.+)")
_KEEPS_ITS_SENSE = re.compile(r"[A-Z][a-z]{3,}|[a-z]{0,3}[DR]NA|[AG][DT]P(?:ase)?|NADP?H?|MHC|II+")
_CONTROLS = ("regulation", "inhibition", "activation", "induction", "stimulation")
_INSERTED = ("normal", "subsequent", "ongoing")


def _with_head(text: str, change: Callable[[str], str | None]) -> str | None:
    """The head is the last word before any preposition or comma."""
    words = text.split(" ")
    size = next((n for n, word in enumerate(words) if word in PREPOSITIONS), len(words))
    if not size or "," in text or {"and", "or"} & set(words):
        return None
    # In `ER to Golgi transport vesicle`, the first preposition is inside a modifier.
    if size < len(words) and words[size] == "to" and words[size - 1] != "response":
        return None
    head = change(words[size - 1])
    return head and " ".join([*words[: size - 1], head, *words[size:]])


def _title(name: Name) -> str:
    words = name.text.split(" ")
    if not all(re.fullmatch(r"[a-z]+|[A-Z\d][\w-]*", word) for word in words):
        return name.text
    return " ".join(
        word.capitalize()
        if word.islower() and word[0].isalpha() and word not in FUNCTION_WORDS - {"involved"}
        else word
        for word in words
    )


def _lower(name: Name) -> str | None:
    """Of proper names and the best-known acronyms. Another may become a word: `DIM`."""
    words = [word for word in re.findall(r"[^\W\d_]+", name.text) if not word.islower()]
    return name.text.lower() if all(map(_KEEPS_ITS_SENSE.fullmatch, words)) else None


def _upper(name: Name) -> str | None:
    """As in a heading. A short word in capitals would be an acronym."""
    return name.text.upper() if len(name.text) > 5 and name.text.islower() else None


def _hyphen_to_space(name: Name) -> str:
    return _HYPHEN.sub(lambda m: m[0] if m[1] in _BOUND_PREFIXES else f"{m[1]} ", name.text, 1)


def _space_to_hyphen(name: Name) -> str | None:
    """Two words that modify a third together: `cell-cycle arrest`, `T-cell activation`."""
    words = name.text.split(" ")
    if len(words) < 3 or not is_plain(words[:3], 3) or "-" in "".join(words[:2]):
        return None
    pair = " ".join(words[:2])
    is_unit = pair in name.neighbours.by_label or re.fullmatch(rf"[BT] cell|type {NUMERAL}", pair)
    return name.text.replace(" ", "-", 1) if is_unit else None


def _roman_to_arabic(name: Name) -> str:
    return _ROMAN_NUMBER.sub(
        lambda m: f"{m[1]} {ROMAN.index(m[2]) + 1}" if m[2] in ROMAN else m[0], name.text
    )


def _of_to_compound(name: Name) -> str | None:
    found = _OF.fullmatch(name.text)
    if not found or found[1] or found[2] not in {"regulation", *PROCESSES}:
        return None
    words = found[3].split(" ")
    fits = is_plain(words, 3) and not english.singular_of(words[-1]) and words[-1] != "process"
    return f"{found[3]} {found[2]}" if fits else None


def _compound_to_of(name: Name) -> str | None:
    *words, head = name.text.split(" ")
    if not is_plain(words, 3) or not _ends_in_a_noun(words):
        return None
    # As a synonym, `glucarate formation` is of a substance. A number takes no article.
    if head in english.OF_THE and name.term.label.endswith(head) and words[-1].isalpha():
        return f"{head} of the {' '.join(words)}"
    is_mass = head in english.OF_A_SUBSTANCE and not english.plural_of(words[-1])
    return f"{head} of {' '.join(words)}" if is_mass else None


def _ends_in_a_noun(words: list[str]) -> bool:
    """And starts with no adjective, which might belong to the process: `embryonic eye`."""
    adjective = re.compile(r".*(?:al|ar|ic|ous|ary|ory|ive|ed|ent|ing|grade|membrane)")
    return not (adjective.fullmatch(words[-1]) or adjective.fullmatch(words[0]))


def _adjective(name: Name) -> str | None:
    """`mitochondrion organization` as `mitochondrial organization`."""
    words = name.text.split(" ")
    if len(words) < 2 or words[-1] not in PROCESSES or words[-2] not in english.ADJECTIVES:
        return None
    if len(words) > 2 and words[-3] not in PREPOSITIONS:
        return None
    return " ".join([*words[:-2], english.ADJECTIVES[words[-2]], words[-1]])


def _verb(name: Name) -> str | None:
    """A gerund, which fits any sentence that the name does: `negatively regulating growth`."""
    if (found := _OF.fullmatch(name.text)) and found[2] in english.GERUNDS:
        manner = f"{found[1]}ly " if found[1] else ""
        return f"{manner}{english.GERUNDS[found[2]]} {found[3]}"
    *words, head = name.text.split(" ")
    if head in english.GERUNDS and head in english.OF_A_SUBSTANCE:
        fits = is_plain(words, 2) and _ends_in_a_noun(words)
        return f"{english.GERUNDS[head]} {' '.join(words)}" if fits else None
    return None


def _embedded_synonym(name: Name) -> str | None:
    """Another concept's label that ends the name, or is all but its last word, as a synonym."""
    words = name.text.split(" ")
    cuts = [(n + 1, len(words)) for n, word in enumerate(words) if word in ("of", "in", "during")]
    for start, stop in [*cuts, (0, len(words) - 1)] if words[-1] in PROCESSES else cuts:
        inner = name.neighbours.by_label.get(" ".join(words[start:stop]))
        if inner and inner.id != name.term.id:
            synonyms = [
                s.text
                for s in inner.synonyms
                if s.scope == "EXACT" and is_plain(s.text.split(" "), 5) and len(s.text) > 4
            ]
            if synonyms:
                return " ".join([*words[:start], name.pick(synonyms), *words[stop:]])
    return None


def _inserted_word(name: Name) -> str | None:
    """`regulation of normal cell growth`."""
    found = _OF.fullmatch(name.text)
    words = found[3].split(" ") if found else []
    if not (
        found and found[2].endswith(_CONTROLS) and is_plain(words, 4) and words[-1] in PROCESSES
    ):
        return None
    return f"{name.text[: found.start(3)]}{name.pick(_INSERTED)} {found[3]}"


def _coordination(name: Name) -> Wording | None:
    """`nuclear and plasma membrane`, for the first. The two are siblings, where that is known."""
    first, _, rest = name.text.partition(" ")
    if name.text != name.term.label or not rest or rest.split(" ")[0] in FUNCTION_WORDS:
        return None
    siblings = [
        (word, term.id)
        for term in name.neighbours.by_rest.get(rest, ())
        if (word := term.label.partition(" ")[0]) != first
        and word.isalpha()
        and (not term.parents or not set(term.parents).isdisjoint(name.term.parents))
    ]
    if not siblings or not first.isalpha() or first in FUNCTION_WORDS:
        return None
    second, id = name.pick(siblings)
    text = f"{first} and {second} {rest}"
    return Wording(text, ((0, len(first)), (len(text) - len(rest), len(text))), others=(id,))


def _abbreviation(name: Name) -> Wording | None:
    words = name.text.split(" ")
    if (
        len(words) < 2
        or not is_plain(words, 5)
        or not all(w.isalpha() and w.islower() for w in words)
    ):
        return None
    short = "".join(word[0] for word in words).upper()
    if short.lower() in FUNCTION_WORDS:
        return None
    return Wording(short, lead=f"This note is about {name.text} ({short}).")


VARIANT_CASES = (
    Case("Plural", lambda name: _with_head(name.text, english.plural_of)),
    Case(
        "Singular",
        lambda name: _with_head(name.text, english.singular_of),
        needs=r"(?:[^siu]s|[ai]|ae)\b",
    ),
    Case("Title-Case", _title),
    Case("Upper-Case", _upper),
    Case("Lower-Case", _lower),
    Case("Hyphen-To-Space", _hyphen_to_space),
    Case("Space-To-Hyphen", _space_to_hyphen),
    Case("Greek-Letter", lambda name: _GREEK_NAME.sub(lambda m: english.GREEK[m[0]], name.text)),
    Case("Greek-Name", lambda name: name.text.translate(_GREEK_LETTER), needs="[\u03b1-\u03c9]"),
    Case("Roman-To-Arabic", _roman_to_arabic, needs=r" [IVX]+\b"),
    Case(
        "Arabic-To-Roman",
        lambda name: _ARABIC_NUMBER.sub(lambda m: f"{m[1]} {ROMAN[int(m[2]) - 1]}", name.text),
        needs=r" [1-9]\b",
    ),
    Case("Of-To-Compound", _of_to_compound),
    Case("Compound-To-Of", _compound_to_of),
    Case("Adjective", _adjective),
    Case("Verb", _verb),
    Case("Embedded-Synonym", _embedded_synonym),
    Case("Inserted-Word", _inserted_word),
    Case("Coordination", _coordination),
    Case("Abbreviation", _abbreviation),
)
