import bioc
import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoboost
from ontoboost import Case, OntoboostError, Ontology, generate_suite
from ontoboost.ontology import Synonym, Term
from ontoboost.suites.case import Name, Neighbours, Wording
from ontoboost.suites.contexts import FRAMES, corpus_frames
from ontoboost.suites.definition import CASES, read_definition
from ontoboost.suites.suite_files import read_suite, write_suite

LABELS = [
    "cell cycle",
    "cell cycle arrest",
    "regulation of cell cycle",
    "protein methylation",
    "methylation",
    "demethylation",
    "nuclear membrane",
    "plasma membrane",
    "exit from mitosis",
    "complex I",
    "CD antigen binding",
    "RNA cap 4 binding",
    "21U-RNA binding",
]
TERMS = [Term(f"X:{n}", label, parents=("X:0",) * bool(n)) for n, label in enumerate(LABELS)]
TERMS[0] = Term(
    "X:0", "cell cycle", synonyms=(Synonym("cell-division cycle", "EXACT"), Synonym("cycling"))
)
ONTOLOGY = Ontology([*TERMS, Term("X:old", "obsolete thing", obsolete=True)])
TSDEF = """\
testcase[0].id=Contains-Roman
testcase[0].property[NO_ENTRIES]=8
testcase[1].id=Contains-STOP
testcase[1].set[FROM].property[STOP_WORD]=from
testcase[1].set[FROM].property[NO_ENTRIES]=3
testcase[2].id=Length
testcase[2].set[ALL].property[LENGTH]=ALL
"""
TOML = """\
[[case]]
id = "contains-roman"
entries = 8

[[case]]
id = "Contains-STOP"
words = ["from"]
entries = 3

[[case]]
id = "Length"
lengths = "ALL"
"""


def by_category(suite):
    found = {}
    for entry in suite:
        found.setdefault(entry.category, []).append(entry.text)
    return {category: sorted(texts) for category, texts in found.items()}


def define(tmp_path, id, more=""):
    return toy.write(tmp_path / "d.toml", f'[[case]]\nid = "{id}"\n{more}')


@pytest.mark.parametrize(
    ("case", "text", "expected"),
    [
        ("Contains-Arabic", "T-helper 1 cell differentiation", True),
        ("Contains-Arabic", "21U-RNA binding", False),
        ("Contains-Roman", "complex I", True),
        ("Contains-Roman", "transcription from RNA polymerase III type 2 promoter", True),
        ("Contains-Roman", "CD antigen", False),
        ("Contains-Roman", "I band", False),
        ("Contains-Punctuation", "21U-RNA binding", True),
        ("Plural", "motile cilium", "motile cilia"),
        ("Plural", "response to cortisone", "responses to cortisone"),
        ("Plural", "ER to Golgi transport vesicle", None),
        ("Plural", "protein binding", None),
        ("Singular", "nuclear bodies", "nuclear body"),
        ("Singular", "mitosis", None),
        ("Title-Case", "exit from RNA editing", "Exit from RNA Editing"),
        ("Upper-Case", "cell cycle", "CELL CYCLE"),
        ("Lower-Case", "Golgi stack", "golgi stack"),
        ("Lower-Case", "vitamin A binding", None),
        ("Hyphen-To-Space", "clathrin-coated pit", "clathrin coated pit"),
        ("Hyphen-To-Space", "trans-synaptic signaling", None),
        ("Space-To-Hyphen", "cell cycle arrest", "cell-cycle arrest"),
        ("Space-To-Hyphen", "outer plasma membrane", None),
        ("Greek-Letter", "beta-tubulin and betaine", "β-tubulin and betaine"),
        ("Greek-Name", "β-tubulin", "beta-tubulin"),
        ("Roman-To-Arabic", "type II cell", "type 2 cell"),
        ("Arabic-To-Roman", "type 4 pilus", "type IV pilus"),
        ("Arabic-To-Roman", "interleukin 4 binding", None),
        ("Of-To-Compound", "regulation of cell cycle", "cell cycle regulation"),
        ("Of-To-Compound", "regulation of exit from mitosis", None),
        ("Compound-To-Of", "eye development", "development of the eye"),
        ("Compound-To-Of", "glucose transport", "transport of glucose"),
        ("Compound-To-Of", "embryonic development", None),
        ("Adjective", "mitochondrion organization", "mitochondrial organization"),
        ("Verb", "negative regulation of growth", "negatively regulating growth"),
        ("Embedded-Synonym", "regulation of cell cycle", "regulation of cell-division cycle"),
        ("Inserted-Word", "regulation of bone growth", "regulation of normal bone growth"),
        ("Coordination", "nuclear membrane", "nuclear and plasma membrane"),
        ("Abbreviation", "nuclear membrane", "NM"),
        ("Not-Inside-Word", "demethylation", "demethylation"),
        ("Not-Shuffled", "ER to Golgi transport", "Golgi to ER transport"),
        ("Not-Shuffled", "growth involved in repair", "repair involved in growth"),
        ("Not-Other-Number", "type I interferon", "type II interferon"),
        ("Not-Opposite", "positive regulation of growth", "negative regulation of growth"),
    ],
)
def test_each_case(case, text, expected):
    term = next((t for t in TERMS if t.label == text), Term("X:new", text))
    made = next(c for c in CASES if c.id == case).make(Name(text, term, Neighbours(TERMS), 1))
    made = made.text if isinstance(made, Wording) else None if made == text else made
    assert made == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("d.tsdef", TSDEF),
        ("d.toml", TOML),
        ("d", "\ufeff# mine\r\n" + TSDEF.lower().replace("\n", " \r\n")),
    ],
)
def test_both_forms_of_definition(tmp_path, caplog, name, text):
    found = by_category(generate_suite(ONTOLOGY, definition=toy.write(tmp_path / name, text)))
    assert list(found) == [
        "Contains-Roman",
        "Contains-STOP-FROM",
        *(f"Length-{n}" for n in (1, 2, 3, 4)),
    ]
    assert (found["Contains-Roman"], found["Contains-STOP-FROM"]) == (["complex I"], [LABELS[8]])
    assert found["Length-1"] == ["demethylation", "methylation"]
    assert "Contains-Roman (1 of 8), Contains-STOP-FROM (1 of 3)" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("d.tsdef", TSDEF.replace("Length", "Size"), ["line 6", "'Size'", "Contains-Arabic"]),
        ("d.tsdef", TSDEF.replace("NO_ENTRIES]=8", "COUNT]=8"), ["line 2", "COUNT", "NO_ENTRIES"]),
        ("d.tsdef", TSDEF.replace("=ALL", "=some"), ["line 7", "whole number"]),
        ("d.tsdef", TSDEF + "testcase[0].id=Plural", ["line 8", "second"]),
        ("d.tsdef", "testcase[0].property[NO_ENTRIES]=1", ["line 1", "no id"]),
        ("d.tsdef", TSDEF + "other", ["line 8", "expected testcase[N]"]),
        ("d.toml", TOML.replace('"Length"', '"Size"'), ["line 11", "'Size'", "Plural"]),
        ("d.toml", TOML.replace("entries = 3", "lengths = 3"), ["line 8", "lengths", "words"]),
        ("d.toml", TOML + 'contexts = ["top"]', ["line 13", "'top'", "brackets"]),
        ("d.toml", TOML.replace("= 8", "= 0"), ["line 3", "whole number"]),
        ("d.toml", "[source]\nscope = 1", ["line 2", "scopes"]),
        ("d.toml", "", ["no test case"]),
    ],
)
def test_a_bad_definition_gets_its_line_and_the_choices(cli, obo, tmp_path, name, text, words):
    path = toy.write(tmp_path / name, text)
    assert cli("suite", "generate", obo, "--definition", path, "-o", tmp_path / "s").refused(*words)


def test_sampling_is_seeded_with_no_repeats_however_the_source_is_cut(tmp_path, monkeypatch):
    many = Ontology(Term(f"X:{n}", f"term {n % 300}") for n in range(600))
    options = {"definition": define(tmp_path, "Any-Term", "entries = 40")}
    first = generate_suite(many, **options)
    assert len({entry.text for entry in first}) == 40 and all(e.accepted for e in first)
    assert generate_suite(many, seed=1, **options) != first
    monkeypatch.setattr("ontoboost.suites.sampling.TERMS_AT_ONCE", 7)
    assert generate_suite(many, **options) == first


def test_a_variant_that_is_another_concepts_name_is_left_out(tmp_path):
    terms = [Term("A:1", "cilium"), Term("A:2", "Cilia"), Term("A:3", "nucleus")]
    (entry,) = generate_suite(
        Ontology(terms), definition=define(tmp_path, "Plural"), exclude=["A:2"]
    )
    assert (entry.text, entry.label, entry.concept) == ("nuclei", "nucleus", "A:3")


def test_a_negative_that_is_the_concepts_own_name_is_left_out(tmp_path):
    own = Term("A:1", "left turn", synonyms=(Synonym("right turn"),))
    definition = define(tmp_path, "Not-Opposite")
    suite = generate_suite(Ontology([own, Term("A:2", "left side")]), definition=definition)
    assert [(e.text, e.concept) for e in suite] == [("right side", "A:2")]


def test_filters(tmp_path):
    def texts(**options):
        suite = generate_suite(ONTOLOGY, definition=define(tmp_path, "Any-Term"), **options)
        return {entry.text for entry in suite}

    assert texts() == {*LABELS, "cell-division cycle"}
    assert texts(include=["x_0"], scopes=["related"]) == {"cell cycle", "cycling"}
    assert texts(include=["X:1*"], exclude=["X:1?"]) == texts(branches=["X:1"]) == {LABELS[1]}
    printed = """
    "conceptTypes": ["CLASS"],
    "labelProperties": {"http://www.w3.org/2000/01/rdf-schema#label": {},},
    "synonymProperties": {"http://x/obo/synonym": {"http://x/obo/synonymtype": ["RELATED"]}},
    "uriPatterns": {"http://purl.obolibrary.org/obo": ["*", "^X_1"]}
    """
    found = texts(specification=toy.write(tmp_path / "s.json", printed))
    assert found == {*LABELS, "cycling"} - {LABELS[1]}
    for options, cause in (({"scopes": ["exat"]}, "Choose from"), ({"include": ["Y*"]}, "No term")):
        with pytest.raises(OntoboostError, match=cause):
            texts(**options)


@pytest.mark.parametrize(
    "text",
    [
        'A:1\tcell, big\nA:1\tmacrocyte\nA:2\t5" cap\n',
        '\ufeffMine\r\n\r\nName;ID;Synonyms\r\ncell, big;A:1;macrocyte\r\n;;\r\n"5"" cap";A:2;\r\n',
        'id,active,conceptId,term\n7,1,A:1,"cell, big"\n8,0,A:1,old\n'
        '9,1,A:1,macrocyte\n6,1,A:2,5" cap',
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    suite = generate_suite(toy.write(tmp_path / "t", text), definition=define(tmp_path, "Any-Term"))
    found = sorted((entry.concept, entry.label, entry.text) for entry in suite)
    big = ("A:1", "cell, big")
    assert found == [(*big, "cell, big"), (*big, "macrocyte"), ("A:2", '5" cap', '5" cap')]


@pytest.mark.parametrize(
    ("text", "cause"), [("id,term\nA:1,cell, big", "line 2.*quotes"), ("a cell\n", "no column for")]
)
def test_a_doubtful_table_is_refused(tmp_path, text, cause):
    with pytest.raises(OntoboostError, match=cause):
        generate_suite(toy.write(tmp_path / "t", text))


def test_a_corpus_gives_its_wordings_but_not_those_of_its_test_part(own_craft, tmp_path):
    toy.write(toy.annotation_file(own_craft, "PARTS", "5"), toy.knowtator([("T:part", [(0, 7)])]))
    toy.write(toy.annotation_file(own_craft, "PARTS", "4"), toy.knowtator([("T:karyon", [(0, 6)])]))
    suite = generate_suite(
        own_craft, sets=["PARTS"], definition=define(tmp_path, "Length", "lengths = 1")
    )
    assert {e.text: e.label for e in suite if e.concept in ("T:nucleus", "T:part")} == {
        "nucleus": "nucleus",
        "Result": "nucleus",
    }


def test_real_sentences_are_whole_and_lose_a_whole_phrase():
    text = "Title\n\nIt rose 1.5-fold during mitosis, as before. We looked for mitosis genes."
    mentions = [ontoboost.Mention("x", ((start, start + 7),)) for start in (31, 65)]
    assert [text[m.start : m.end] for m in mentions] == ["mitosis"] * 2
    assert corpus_frames({"a": text}, {"a": mentions}) == [
        ("It rose 1.5-fold during ", ", as before.")
    ]


words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)


@settings(max_examples=30)
@given(st.lists(st.lists(words, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=4))
def test_offsets_are_exact_in_every_context_and_suites_read_back(home, labels):
    terms = Ontology(Term(f"A:{n}", label) for n, label in enumerate(labels))
    suite = generate_suite(terms, definition=define(home, "Any-Term", f"contexts = {[*FRAMES]}"))
    for entry in suite:
        ((start, end),) = entry.spans
        assert entry.text[start:end].lower() == entry.name.lower()
    for name in ("s.jsonl", "s.xml"):
        write_suite(suite, home / name)
        assert read_suite(home / name) == suite
    write_suite(suite, home / "s.txt")
    assert [(e.text, e.concept) for e in read_suite(home / "s.txt")] == [
        (e.text, e.concept) for e in suite
    ]


def test_the_three_formats(tmp_path):
    suite = generate_suite(ONTOLOGY, tmp_path / "s.txt")
    assert (
        (tmp_path / "s.txt").read_text().startswith("#Contains-Arabic\nRNA cap 4 binding | X:11\n")
    )
    assert [(e.category, e.kind) for e in read_suite(tmp_path / "s.txt")] == [
        (e.category, e.kind) for e in suite
    ]
    write_suite(suite, tmp_path / "s.xml")
    with (tmp_path / "s.xml").open() as stream:
        collection = bioc.load(stream)
    for entry, document in zip(suite, collection.documents, strict=True):
        spans = [
            (at.offset, at.end) for a in document.passages[0].annotations for at in a.locations
        ]
        assert spans == entry.spans * (entry.kind != "negative")
    (both,) = (e for e in suite if e.category == "Coordination" and e.concept == "X:6")
    assert ([both.text[a:b] for a, b in both.spans], both.others) == (
        ["nuclear", "membrane"],
        ["X:7"],
    )


def test_a_users_own_case(cli, obo, tmp_path):
    code = 'import ontoboost\nshout = ontoboost.Case("Shout", lambda name: name.text + "!")\n'
    options = ("--cases", toy.write(tmp_path / "mine.py", code), "-o", tmp_path / "s")
    assert cli("suite", "generate", obo, *options).status == 0
    assert (
        "We looked at nucleus! again last year." in by_category(read_suite(tmp_path / "s"))["Shout"]
    )
    definition = define(tmp_path, "shout")
    assert read_definition(definition, [Case("Shout", str)]).requests[0].case.id == "Shout"
    with pytest.raises(OntoboostError, match="kind='term'"):
        generate_suite(ONTOLOGY, cases=[Case("Odd", lambda _: True)])


def test_the_papers_examples_fall_in_its_groups(data, tmp_path):
    shown = {
        "Contains-Arabic": "0045063 0000342",
        "Contains-Roman": "0001009 0034551",
        "Contains-Punctuation": "0034583 0061595",
        "Contains-STOP-OF": "0045200 0070170",
        "Contains-STOP-TO": "0051413 0036241",
        "Contains-STOP-FROM": "0036378 0031536",
        "Length-1": "0043034 0009488 0009506",
        "Length-2": "0015848 0098537",
        "Length-3": "0031992 0003185",
    }
    go = ontoboost.read_obo(data / "go/go-2022-07-01.obo.gz")
    wanted = {(name, f"GO:{n}") for name, ids in shown.items() for n in ids.split()}
    live = {(name, id) for name, id in wanted if go.resolve(id) == id}
    suite = generate_suite(go, include=[id for _, id in wanted])
    assert len(live) > 15 and live <= {(entry.category, entry.concept) for entry in suite}
    assert "GO:0009488" not in {entry.concept for entry in suite}
