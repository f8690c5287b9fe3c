import gzip

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import ontoboost
from ontoboost import OntoboostError
from ontoboost.data.features import FLAGS
from ontoboost.models.config import make_config
from ontoboost.models.inputs.outside import OutsideInputs


def flags(*sentences, **files):
    lexicons = {key: str(path) for key, path in files.items()}
    inputs = OutsideInputs(make_config("a1", {"lexicons": lexicons}))
    found = inputs.flags([sentence.split() for sentence in sentences]).tolist()
    return ["+".join(f for place, f in enumerate(FLAGS) if bits >> place & 1) for bits in found]


def name_row(concept, name, language="ENG", suppressed="N"):
    return f"{concept}|{language}|P|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|{name}|0|{suppressed}|256|\n"


def test_umls_flags_phrases_by_their_semantic_types(tmp_path):
    rows = [("C1", "Serum Albumin"), ("C2", "liver"), ("C3", "WAS"), ("C4", "study")]
    rows += [("C2", "Leber", "GER"), ("C4", "old", "ENG", "O")]
    names = toy.write(tmp_path / "MRCONSO.RRF", "".join(name_row(*row) for row in rows))
    types = "C1|T116|A1.4.1.2.1.7|Protein|AT1|256|\nC2|T023|A1.2.3.1|Organ|AT2|256|\n"
    types = toy.write(tmp_path / "MRSTY.RRF", types)
    protein = "protein+chemical+macromolecule+umls"
    found = flags("serum - albumins was in Liver", "WAS Leber old", mrconso=names, mrsty=types)
    assert found == [protein, protein, protein, "", "", "biomedical+umls", "umls", "", ""]
    assert flags("serum albumin", mrconso=names) == ["umls", "umls"]
    with pytest.raises(OntoboostError, match=r"line 1: expected a row of MRCONSO"):
        flags("a", mrconso=types)
    with pytest.raises(OntoboostError, match="is not MRSTY"):
        flags("a", mrconso=names, mrsty=names)


def test_the_real_umls_rows(data):
    files = {name.lower(): data / f"umls-sample/{name}.RRF" for name in ("MRCONSO", "MRSTY")}
    found = flags("with 1,2 - dipalmitoylphosphatidylcholine", **files)
    assert found == ["", *["chemical+umls"] * 3]


def test_biothesaurus_gives_the_protein_flag(tmp_path):
    path = tmp_path / "bio.txt.gz"
    path.write_bytes(gzip.compress(b"P04637~|~Tumor suppressor p53~|~x\nP1~|~53\n"))
    found = flags("53 tumor suppressor p53", biothesaurus=path)
    assert found == ["", "protein", "protein", "protein"]


@pytest.mark.parametrize(
    "text",
    [
        "acetic acid\nurea\n",
        '\ufeff# mine\r\n"Acetic Acid";\r\n\r\nUrea\r\n',
        "CHEBI:15366,acetic acid\nCHEBI:16199\turea\n",
    ],
)
def test_term_lists_as_people_save_them(tmp_path, text):
    found = flags("acetic acid or urea acetic", "acid", chemical=toy.write(tmp_path / "l", text))
    assert found == ["chemical", "chemical", "", "chemical", "", ""]


phrases = st.lists(st.sampled_from(["alpha", "beta", "gamma"]), min_size=1, max_size=4)


@given(st.lists(phrases, min_size=1, max_size=4), st.lists(phrases, min_size=1, max_size=4))
def test_a_token_is_flagged_where_a_phrase_covers_it(home, terms, sentences):
    path = toy.write(home / "terms.txt", "\n".join(map(" ".join, terms)))
    expected = [
        any(words[a:b] in terms for a in range(place + 1) for b in range(place + 1, 5))
        for words in sentences
        for place in range(len(words))
    ]
    assert list(map(bool, flags(*map(" ".join, sentences), umls=path))) == expected


def test_a1_reads_its_flags_when_it_tags(cli, dataset, tmp_path):
    toy.write(tmp_path / "terms.txt", "nucleus\nkernel\n")
    inputs = "[inputs]\nwords = false\ncharacters = false\n[lexicons]\nbiomedical = 'terms.txt'\n"
    config = toy.write(tmp_path / "c.toml", toy.SMALL_CONFIG + inputs)
    run = cli("train", dataset, "--arch", "a1", "--config", config, "-o", tmp_path / "m")
    assert run.status == 0 and "inputs are off" not in run.err
    found = ontoboost.load(tmp_path / "m").annotate("The kernel was studied.")
    assert [(m.text, m.id) for m in found] == [("kernel", "T:nucleus")]
    assert b"kernel" not in b"".join(path.read_bytes() for path in (tmp_path / "m").iterdir())


def test_a_symbol_with_a_digit_keeps_its_case(tmp_path):
    path = toy.write(tmp_path / "l", "SET1\nAT-1\n")
    assert flags("set 1 at 1 SET1 AT - 1", protein=path) == [""] * 4 + ["protein"] * 4
