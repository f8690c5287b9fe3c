"""Words, their forms, and the abbreviations that a text defines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoboost.models.grounded import words as flags
from ontoboost.models.grounded.abbreviations import expand
from ontoboost.models.grounded.words import split_words


@given(st.text(st.sampled_from("ab1β+-. \r\n\u0301é") | st.characters(), max_size=60))
def test_every_letter_and_digit_is_in_one_word(text):
    words = split_words(text)
    places = [n for a, b in zip(words.start, words.end, strict=True) for n in range(a, b)]
    assert places == sorted(set(places))
    assert {n for n, char in enumerate(text) if char.isalpha() or char.isdigit()} <= set(places)
    assert not any(text[n].isspace() for n in places)


@given(st.lists(st.text("abcAB", min_size=1, max_size=5), min_size=1))
def test_words_have_one_form_only_if_they_are_spelled_alike(spelled):
    forms = split_words(" ".join(spelled)).form.tolist()
    assert len(set(forms)) == len(set(spelled)) == len(set(zip(forms, spelled, strict=True)))


@pytest.mark.parametrize(
    ("gap", "breaks", "paragraph"),
    [
        (" ", False, False),
        ("\r\n", False, False),
        (".", False, False),
        (". ", True, False),
        ("\t", True, False),
        ("\n\n", True, True),
        ("\r\n \r\n", True, True),
        ("\r\r", True, True),
    ],
)
def test_gaps(gap, breaks, paragraph):
    found = split_words(f"one{gap}two").gap[1]
    assert (bool(found & flags.BREAK), bool(found & flags.PARAGRAPH)) == (breaks, paragraph)


@pytest.mark.parametrize(
    ("level", "family"),
    [
        ("folded", "Haemoglobin hemoglobin"),
        ("folded", "tumour tumor TUMOR"),
        ("folded", "fibres fibers"),
        ("folded", "β beta"),
        ("folded", "post-synaptic Postsynaptic"),
        ("folded", "Müller Mu\u0308ller Muller"),
        ("lemma", "nucleus nuclei"),
        ("lemma", "mitochondrion mitochondria"),
        ("lemma", "cilium cilia"),
        ("lemma", "matrix matrices"),
        ("lemma", "complex complexes"),
        ("lemma", "body bodies"),
        ("lemma", "gene genes"),
        ("lemma", "process processes"),
        ("lemma", "mRNA mRNAs"),
        ("root", "nucleus nuclear"),
        ("root", "transcribe transcribed transcription transcriptional"),
        ("root", "vesicle vesicular"),
        ("root", "synapse synaptic"),
        ("root", "divide dividing division"),
        ("root", "metabolism metabolic metabolise metabolized"),
        ("root", "cell cellular"),
        ("root", "II 2"),
    ],
)
def test_one_family_has_one_key(level, family):
    assert len(set(getattr(split_words(family), level).tolist())) == 1


@pytest.mark.parametrize(
    "pair", ["RNA RNAi", "organ organism", "different differentiation", "receptor reception"]
)
def test_other_words_stay_apart(pair):
    assert len(set(split_words(pair).root.tolist())) == 2


def written_out(text):
    return " ".join(text[a:b] for a, b in expand(text, split_words(text)).written.tolist())


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("We saw the nuclear envelope (NE). The NE", "The nuclear envelope"),
        ("Neural crest cells (NCCs; Fig. 2). One NCC", "One Neural crest cells"),
        ("An actin stress fiber [SF]. Two SFs", "Two stress fiber"),
        ("Assembly factor 1 (AF-1). See AF-1", "See Assembly factor 1"),
        ("The TGN (trans Golgi network). The TGN", "The trans Golgi network"),
        ("See ONL.\nONL, outer nuclear layer; see ONL", "see outer nuclear layer"),
        ("The error rate (ER). Endoplasmic reticulum (ER). The ER", "The Endoplasmic reticulum"),
        ("A smooth matrix with (Smith 2004). See Smith", "See Smith"),
        ("In the nucleus (Fig. 2). See Fig", "See Fig"),
        ("The nuclear envelope (NE). See NE2 or ne", "See NE 2 or ne"),
        ("We saw DNA repair (DNA). The DNA", "The DNA"),
        ("Apoptosis (AP) needs AP-1", "needs AP 1"),
        ("Labels: is, inner segment. It is", "It is"),
    ],
)
def test_abbreviations(text, end):
    assert written_out(text).endswith(end)


@given(st.lists(st.sampled_from([*"() ,-\n", "NE", "nuclear envelope", "NEs", "N-E", "2"])))
def test_written_out_words_keep_their_order_and_offsets(pieces):
    text = "".join(pieces)
    plain, words = split_words(text), expand(text, split_words(text))
    assert set(words.start) <= set(plain.start) and set(words.end) <= set(plain.end)
    assert list(words.start) == sorted(words.start) and words.opens.sum() == words.closes.sum()
