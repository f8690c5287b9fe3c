"""The neutral scorer, on an ontology that no model knows."""

import json
import os

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import ontoboost
from ontoboost import Ontology, read_obo
from ontoboost.models.grounded import cache, loading, reading
from ontoboost.ontology import Synonym, Term

LONG = "delayed closure of the first, second and third left upper outer growth plates of bone"


def term(id, label, *exact, parents=(), related=()):
    synonyms = [Synonym(text, "EXACT") for text in exact] + [Synonym(text) for text in related]
    return Term(
        f"X:{id}", label, synonyms=tuple(synonyms), parents=tuple(f"X:{p}" for p in parents)
    )


SIGNS = Ontology(
    [
        term("sign", "clinical sign"),
        term("carcinoma", "carcinoma", parents=["sign"]),
        term("basal", "basal cell carcinoma", parents=["carcinoma"]),
        term("cyst", "renal cyst", parents=["sign"]),
        term("liver", "hepatic cyst", parents=["sign"]),
        term("jaw", "tumor of the jaw", "jaw neoplasm", parents=["sign"]),
        term("anemia", "β-thalassemia", parents=["sign"]),
        term("boron", "boron excess", "B", "IN", "BORX"),
        term("cold", "common cold", related=["chill"]),
        term("type1", "type I diabetes"),
        term("type2", "type II diabetes"),
        term("coli", "E. coli infection"),
        term("eclampsia", "Eclampsia"),
        term("pre", "Pre-eclampsia"),
        term("acid", "(S)-lactic acid"),
        term("minus", "(-)-catechin"),
        term("plus", "(+)-catechin"),
        term("in", "reflux into ureter"),
        term("up", "atrium to ventricle shunt"),
        term("sweat", "perspiration"),
        term("long", LONG),
        Term("X:gone", "withered hand", obsolete=True),
    ]
)


@pytest.fixture(scope="module")
def tagger():
    return ontoboost.load(ontology=SIGNS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She had renal cysts.", [("cyst", "renal cysts", "inflection")]),
        ("She had a Renal-Cyst.", [("cyst", "Renal-Cyst", "letter case or spelling")]),
        ("It was a jaw tumour.", [("jaw", "jaw tumour", "word order")]),
        ("A jaw neoplasm grew.", [("jaw", "jaw neoplasm", "as written")]),
        ("Mild beta thalassaemia.", [("anemia", "beta thalassaemia", "letter case or spelling")]),
        ("In type 2 diabetes.", [("type2", "type 2 diabetes", "inflection")]),
        ("An E. coli infection.", [("coli", "E. coli infection", "as written")]),
        (f"We saw {LONG}.", [("long", LONG, "as written")]),
        ("The BORX rose.", [("boron", "BORX", "as written")]),
        (
            "She had renal and hepatic cysts.",
            [
                ("cyst", "renal ... cysts", "coordination; inflection"),
                ("liver", "hepatic cysts", "inflection"),
            ],
        ),
        (
            "He had a basal cell carcinoma.",
            [
                ("basal", "basal cell carcinoma", "as written"),
                ("carcinoma", "carcinoma", "as written"),
            ],
        ),
        (
            "A renal cyst (RC) grew.",
            [("cyst", "renal cyst", "as written"), ("cyst", "RC", "abbreviation: RC = renal cyst")],
        ),
        ("Mild preeclampsia.", [("pre", "preeclampsia", "letter case or spelling")]),
        ("Mild pre\u2011eclampsia.", [("pre", "pre\u2011eclampsia", "letter case or spelling")]),
        ("Some (S)-lactic acid.", [("acid", "(S)-lactic acid", "as written")]),
        ("Some (-)-catechin.", [("minus", "(-)-catechin", "as written")]),
        ("REFLUX INTO URETER", [("in", "REFLUX INTO URETER", "letter case or spelling")]),
        ("A reflux into the ureter.", [("in", "reflux into the ureter", "inflection or article")]),
        ("A neoplasm of the jaw.", [("jaw", "neoplasm of the jaw", "word order")]),
        ("He perspired.", [("sweat", "perspired", "derivation")]),
        ("A ventricle to atrium shunt.", []),
        ("Keywords: renal, cyst\n- hepatic\n- cyst", []),
        ("It was bound in buffer B.", []),
        ("A broad orbital roof x (BORX) is rare. The BORX is wide.", []),
        ("The failure was renal. Cysts were absent.", []),
        ("renal\n\ncyst", []),
        ("An adenocarcinoma, and a withered hand.", []),
    ],
)
def test_matches(tagger, text, expected):
    assert [(m.id[2:], m.text, m.reason.rule) for m in tagger.annotate(text)] == expected


def test_a_mention_names_its_match_and_its_runners_up():
    rivals = Ontology([term("a", "cold"), term("b", "chronic lung disease", related=["cold"])])
    (mention,) = ontoboost.load(ontology=rivals).annotate("She had a cold.")
    (other,) = mention.reason.alternatives
    assert (mention.id, mention.reason.matched, mention.reason.source) == ("X:a", "cold", "label")
    assert (other.id, other.label) == ("X:b", "chronic lung disease")
    assert 0 < other.score < mention.score


PIECES = [
    *"() ,.-/\n",
    "renal",
    "cyst",
    " and ",
    "hepatic ",
    "RC",
    "basal cell",
    "carcinoma",
    " of the ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_is_tagged_at_its_own_characters(tagger, text):
    mentions = tagger.annotate(text)
    assert [m.start for m in mentions] == sorted(m.start for m in mentions)
    for mention in mentions:
        pieces = [text[start:end] for start, end in mention.spans]
        assert mention.text == " ... ".join(piece.strip() for piece in pieces) and all(pieces)
        assert 0.33 <= mention.score <= 1


@pytest.mark.parametrize("unit", ["a basal cell carcinoma grew ", "A basal cell carcinoma grew. "])
def test_no_mention_is_lost_or_doubled_between_blocks(tagger, monkeypatch, unit):
    monkeypatch.setattr(reading, "BLOCK_WORDS", 203)
    starts = [m.start for m in tagger.annotate(unit * 300) if m.id == "X:basal"]
    assert starts == list(range(2, len(unit) * 300, len(unit)))


def test_a_lower_least_score_only_adds_mentions():
    text = "A chill, renal and large hepatic cysts, and a carcinoma of basal cells."
    found = [
        set(ontoboost.load(ontology=SIGNS, min_score=p).annotate(text)) for p in (0.02, 0.33, 1)
    ]
    assert found[0] > found[1] > found[2] == set()
    with pytest.raises(ontoboost.OntoboostError, match="from 0 to 1"):
        ontoboost.load(ontology=SIGNS, min_score=50)


def test_a_branch_limits_the_concepts():
    tagger = ontoboost.load(ontology=SIGNS, branches="X:carcinoma")
    found = tagger.annotate("A renal cyst and a basal cell carcinoma.")
    assert [mention.id for mention in found] == ["X:basal", "X:carcinoma"]
    with pytest.raises(ontoboost.OntoboostError, match="X:gone"):
        ontoboost.load(ontology=SIGNS, branches=["X:gone"])


def test_the_command_explains_itself(cli, obo):
    command, text = ("annotate", "-", "--ontology", obo), b"Two vacuoles."
    (mention,) = json.loads(cli(*command, "--format", "jsonl", stdin=text).out)["mentions"]
    reason = {"matched": "vacuole", "source": "label", "rule": "inflection", "alternatives": []}
    assert mention["reason"] == reason
    assert cli(*command, "--explain", stdin=text).out.endswith('label "vacuole", inflection\n')


def test_an_ontology_with_no_names_is_refused(cli, tmp_path):
    empty = toy.write(tmp_path / "bare.obo", "[Term]\nid: X:1\n")
    assert cli("annotate", "-", "--ontology", empty).refused(empty, "no live term with a name")


@pytest.fixture
def indexes(monkeypatch, tmp_path):
    monkeypatch.setenv("ONTOBOOST_CACHE", str(tmp_path / "cache"))
    return lambda: sorted((tmp_path / "cache").iterdir())


def labels(path):
    return [mention.label for mention in ontoboost.load(ontology=path).annotate("A vacuole.")]


def test_an_index_is_built_once_for_a_files_content(indexes, monkeypatch, tmp_path):
    reads = []
    monkeypatch.setattr(loading, "read_ontology", lambda path: reads.append(path) or read_obo(path))
    path = toy.write(tmp_path / "t.obo", toy.ONTOLOGY)
    assert (labels(path), labels(path), len(reads)) == (["vacuole"], ["vacuole"], 1)
    toy.write(path, toy.ONTOLOGY.replace("name: vacuole", "name: Vacuole"))
    assert (labels(path), len(indexes())) == (["Vacuole"], 2)


def test_a_damaged_index_is_built_again(indexes, obo):
    labels(obo)
    (index,) = indexes()
    whole = index.read_bytes()
    index.write_bytes(whole[:500] + b"damage" * 200 + whole[1700:])
    assert labels(obo) == ["vacuole"] and b"damage" not in index.read_bytes()


def test_the_cache_drops_its_oldest_indexes_and_nothing_else(indexes, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "KEPT_INDEXES", 1)
    old, other = (
        toy.write(tmp_path / f"cache/index-{name}.npz", "") for name in ("0" * 32, "mine")
    )
    os.utime(old, (0, 0))
    labels(toy.write(tmp_path / "t.obo", toy.ONTOLOGY))
    assert (old.exists(), other.exists(), len(indexes())) == (False, True, 2)


def test_tagging_goes_on_where_no_index_can_be_kept(monkeypatch, obo, caplog):
    monkeypatch.setenv("ONTOBOOST_CACHE", str(obo / "below a file"))
    assert labels(obo) == ["vacuole"] and "ONTOBOOST_CACHE" in caplog.text
