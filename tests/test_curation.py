"""A curator's own ontologies, corpora and corrections, and what they do with the results."""

import csv
import json
import unicodedata

import pytest
import spacy
import toy

import ontoboost
from ontoboost import Mention, OntoboostError, read_ontology
from ontoboost.data.corpora import read_corpus
from ontoboost.data.craft import read_craft
from ontoboost.data.inputs import read_annotations
from ontoboost.document import Document
from ontoboost.metrics.errors import find_errors
from ontoboost.outputs import write_documents
from ontoboost.suites.suite_files import read_suite

OBO = "http://purl.obolibrary.org/obo/"
OWL = f"""<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY obo "{OBO}">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:o="http://x/oboInOwl#"
 xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<owl:Ontology rdf:about=""><owl:imports rdf:resource="absent.owl"/></owl:Ontology>
<owl:Class rdf:about="&obo;X_1"><rdfs:label xml:lang="de">Zelle</rdfs:label>
<rdfs:label xml:lang="en">cell</rdfs:label></owl:Class>
<owl:Class rdf:about="&obo;X_2"><rdfs:label>neuron</rdfs:label>
<rdfs:subClassOf rdf:resource="&obo;X_1"/></owl:Class>
<rdf:Description rdf:about="&obo;X_2">
<o:hasExactSynonym>nerve cell</o:hasExactSynonym></rdf:Description>
<owl:ObjectProperty rdf:about="&obo;R_1"><rdfs:label>part of</rdfs:label></owl:ObjectProperty>
</rdf:RDF>"""
NODES = [
    {"id": f"{OBO}X_1", "lbl": "cell", "type": "CLASS"},
    {
        "id": f"{OBO}X_2",
        "lbl": "neuron",
        "meta": {"synonyms": [{"pred": "hasExactSynonym", "val": "nerve cell"}]},
    },
    {"id": f"{OBO}R_1", "lbl": "part of", "type": "PROPERTY"},
]
EDGES = [{"sub": f"{OBO}X_2", "pred": "is_a", "obj": f"{OBO}X_1"}]
RELEASE = """
[Term]
id: T:cell
name: cell
subset: small

[Term]
id: T:organelle
name: organelle
subset: small
relationship: part_of T:cell

[Term]
id: T:kernel
name: kernel
alt_id: T:nucleus
is_a: T:organelle

[Term]
id: T:membrane
name: cell membrane
relationship: part_of T:cell

[Term]
id: T:vacuole
is_obsolete: true
consider: T:kernel
consider: T:cell

[Term]
id: T:division
is_obsolete: true
replaced_by: T:split

[Term]
id: T:split
name: split
"""


@pytest.mark.parametrize(
    "text",
    [
        OWL,
        "\ufeff" + json.dumps({"graphs": [{"nodes": NODES, "edges": EDGES}]}),
        "Label;ID;Synonyms;Parents\r\ncell;X:1;;\r\nneuron;X:2;nerve cell;X:1\r\n",
    ],
    ids=["owl", "json", "table"],
)
def test_each_format_gives_the_same_ontology(tmp_path, text):
    obo = "[Term]\nid: X:1\nname: cell\n[Term]\nid: X:2\nname: neuron\n"
    obo += 'is_a: X:1\nsynonym: "nerve cell" EXACT []'
    expected = ontoboost.read_obo(toy.write(tmp_path / "o.obo", obo))
    assert dict(read_ontology(toy.write(tmp_path / "o", text))) == dict(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OWL[:-30], "damaged XML"),
        (OWL.replace(">neuron<", ">&obo;<"), "entities are not resolved"),
        ("<Ontology/>", "not RDF/XML"),
        ("@prefix : <x> .", "another syntax"),
        ('{"nodes": []}', "OBO Graphs"),
    ],
    ids=range(5),
)
def test_an_ontology_that_cannot_be_read_is_named(tmp_path, text, cause):
    with pytest.raises(OntoboostError, match=cause):
        read_ontology(toy.write(tmp_path / "o", text))


def test_the_three_real_formats_give_the_same_mentions(data):
    paths = [data / f"samples/go-nucleus.{ending}" for ending in ("obo", "json", "owl")]
    go = [
        {id: t for id, t in read_ontology(p).items() if id.startswith("GO:") and not t.obsolete}
        for p in paths
    ]
    assert go[0].keys() == go[1].keys() == go[2].keys()
    text = ".\n".join(
        f"We saw the {n}" for t in go[0].values() for n in (t.label, *(s.text for s in t.synonyms))
    )
    found = [
        [
            (m.id, m.spans)
            for m in ontoboost.load(ontology=p).annotate(text)
            if m.id.startswith("GO:")
        ]
        for p in paths
    ]
    assert found[0] == found[1] == found[2] and len(found[0]) > 100


@pytest.fixture(scope="module")
def annotated(craft):
    corpus = read_craft(craft, ["PARTS", "PROCESSES"])
    return [Document(id, text, tuple(corpus.mentions_of(id))) for id, text in corpus.texts.items()]


@pytest.mark.parametrize("name", ["brat", "c.xml", "c.json", "c.pubtator", "c.jsonl"])
def test_a_corpus_in_any_format_is_split_trained_and_scored(cli, annotated, obo, tmp_path, name):
    format = {"c.xml": "bioc", "c.json": "bioc-json"}.get(name, name.removeprefix("c."))
    corpus, model, found = tmp_path / name, tmp_path / "m", tmp_path / "found.tsv"
    write_documents(annotated, format, corpus, None)
    assert cli("train", corpus, "-o", model).refused("--ontology")
    assert "4 train, 1 dev and 1 test" in cli("train", corpus, "--ontology", obo, "-o", model).err
    assert cli("annotate", corpus, "--model", model, "-o", found).status == 0
    run = cli("evaluate", found, "--gold", corpus, "--ontology", obo, "--part", "test", "--json")
    assert (json.loads(run.out)["all"]["f1"], json.loads(run.out)["all"]["references"]) == (1, 30)
    assert cli("suite", "generate", corpus, "--ontology", obo, "-o", tmp_path / "s").status == 0
    assert "plasma membrane" in {entry.text for entry in read_suite(tmp_path / "s")}


def test_a_split_follows_the_seed_or_the_corpus_own_names(annotated, obo, tmp_path):
    write_documents(annotated, "jsonl", tmp_path / "test.jsonl", None)
    splits = [read_corpus(tmp_path / "test.jsonl", (), [obo], seed=n).parts for n in (0, 0, 1, 2)]
    assert splits[0] == splits[1] and splits[0] not in splits[2:]
    write_documents(annotated[:4], "pubtator", tmp_path / "c/MYtrainset.txt", None)
    write_documents(annotated[4:], "pubtator", tmp_path / "c/MYtestset.txt", None)
    parts = read_corpus(tmp_path / "c", (), [obo]).parts
    assert sorted(parts.values()) == ["dev", "test", "test", "train", "train", "train"]
    assert parts["5"] == parts["6"] == "test"


@pytest.mark.parametrize(
    "text",
    [
        "add\tcell kernel\tGO:0005634\nblock\tvacuole\n"
        "add\tNUC\tGO:0005634\nblock\tnucleus\tGO:0005773",
        "\ufeffFixes\r\nID;Phrase;Action\r\ngo_0005634;Cell kernel;Add\r\n"
        ";vacuole;BLOCK\r\nGO:0005634;NUC;add\r\n",
    ],
)
def test_corrections_add_and_block(tmp_path, text):
    annotator = ontoboost.load(corrections=toy.write(tmp_path / "c", text))
    found = annotator.annotate("A cell-kernel, a Vacuole, NUC, nuc, cell. Kernel, nucleus.")
    assert [(m.text, m.label) for m in found] == [
        (t, "nucleus") for t in ("cell-kernel", "NUC", "nucleus")
    ]
    assert (found[0].score, found[0].reason.source) == (1, "correction")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("add,kernel,GO:999\n", "line 1: the ontology has no live concept 'GO:999'"),
        ("phrase,action\nkernel,add\n", "line 2: is not a correction"),
        ("kernel\n", "has no column for: phrase"),
        ('{"id": "a", "mentions": []}', "has no decision"),
    ],
)
def test_a_bad_correction_is_named(cli, obo, tmp_path, text, cause):
    options = ("--ontology", obo, "--corrections", toy.write(tmp_path / "c", text))
    assert cli("annotate", "-", *options).refused(cause)


def changes(path):
    with path.open() as stream:
        rows = csv.DictReader(stream, delimiter="\t")
        return [(row["id"], row["new_id"], row["change"], row["suggestions"]) for row in rows]


@pytest.mark.parametrize("name", ["a.jsonl", "a.xml", "a.csv", "brat"])
def test_migrate_moves_flags_and_logs(cli, tmp_path, name):
    ids = ["T:nucleus", "T:division", "T:vacuole", "T:gone", "T:cell", "Other:1"]
    document = Document(
        "a", "words " * 6, tuple(Mention(id, ((6 * n, 6 * n + 5),)) for n, id in enumerate(ids))
    )
    source, out = tmp_path / name, tmp_path / f"new-{name}"
    write_documents([document], {"a.xml": "bioc"}.get(name, name.removeprefix("a.")), source, None)
    command = ("migrate", source, "--ontology", toy.write(tmp_path / "new.obo", RELEASE))
    assert "1 flagged: obsolete" in cli(*command, "-o", out).err
    assert [m.id for m in next(read_annotations(out)).mentions] == ["T:kernel", "T:split", *ids[2:]]
    assert changes(tmp_path / f"new-{name}.changes.tsv") == [
        ("T:nucleus", "T:kernel", "merged", ""),
        ("T:division", "T:split", "replaced", ""),
        ("T:vacuole", "T:vacuole", "flagged: obsolete", "T:kernel T:cell"),
        ("T:gone", "T:gone", "flagged: unknown", ""),
    ]
    assert cli(*command, "-o", source).refused("also an input")


def test_migrate_rolls_up_to_a_slim_and_keeps_other_keys(cli, tmp_path):
    mentions = [
        {"id": id, "spans": [[0, 1]], "note": "mine"}
        for id in ("T:nucleus", "T:membrane", "T:split")
    ]
    source = toy.write_lines(tmp_path / "a.jsonl", [{"id": "a", "mentions": mentions, "year": 1}])
    command = (
        "migrate",
        source,
        "--ontology",
        toy.write(tmp_path / "new.obo", RELEASE),
        "-o",
        tmp_path / "o",
    )
    for slim in ("small", toy.write(tmp_path / "slim.txt", "id\nT:cell\tcell\nT:organelle\n")):
        assert cli(*command, "--slim", slim).status == 0
        (line,) = toy.read_lines(tmp_path / "o")
        assert [(m["id"], m["note"], m.get("flag")) for m in line["mentions"]] == [
            ("T:organelle", "mine", None),
            ("T:cell", "mine", None),
            ("T:split", "mine", "flagged: outside the slim"),
        ]
        assert line["year"] == 1
    assert cli(*command, "--slim", "large").refused("subsets: small")


def test_the_real_obsoletions(cli, data, tmp_path):
    mentions = [{"id": id, "spans": [[0, 1]]} for id in ("CL:1a2", "CL:5", "CL:3")]
    source = toy.write_lines(tmp_path / "a.jsonl", [{"id": "a", "mentions": mentions}])
    options = ("--ontology", data / "samples/obsoletion_test.obo", "--log", tmp_path / "log")
    cli("migrate", source, *options, "-o", tmp_path / "o")
    assert changes(tmp_path / "log") == [
        ("CL:1a2", "CL:1", "merged", ""),
        ("CL:5", "CL:7", "replaced", ""),
        ("CL:3", "CL:3", "flagged: obsolete", "CL:3cons1 CL:3cons2"),
    ]


def test_errors_have_kinds_and_a_page(cli, obo, ontology, tmp_path):
    pairs = {
        "boundary": ("T:nucleus", "T:nucleus"),
        "too general": ("T:nucleus", "T:part"),
        "too specific": ("T:organelle", "T:vacuole"),
        "unrelated": ("T:nucleus", "T:vacuole"),
        "missed": ("T:nucleus", None),
        "spurious": (None, "T:nucleus"),
    }
    gold, found = (
        [
            Mention(ids[side], ((9 * n, 9 * n + 7 + side),))
            for n, ids in enumerate(pairs.values())
            if ids[side]
        ]
        + [Mention("T:part", ((54, 60),))]
        for side in (0, 1)
    )
    errors = sorted(find_errors(gold, found, ontology), key=lambda e: (e.gold or e.predicted).start)
    assert [error.kind for error in errors] == list(pairs)
    for name, mentions in (("gold", gold), ("found", found)):
        write_documents(
            [Document("a", "<script> " * 7, tuple(mentions))], "jsonl", tmp_path / name, None
        )
    options = ("--ontology", obo, "--report", tmp_path / "r.html")
    assert cli("evaluate", tmp_path / "found", "--gold", tmp_path / "gold", *options).status == 0
    page = (tmp_path / "r.html").read_text()
    assert all(f"{kind.capitalize()}: 1<" in page for kind in pairs) and "<script" not in page


def test_the_spacy_component_and_a_notebook(bundled):
    nlp = spacy.blank("en")
    nlp.add_pipe("ontoboost")
    text = "The <b> nuclear and plasma membranes"
    restored = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(text).to_bytes())
    spans = restored.spans["ontoboost"]
    assert [(s.text, s.label_, s.kb_id_) for s in spans] == [
        ("nuclear and plasma membranes", "nuclear membrane", "GO:0031965"),
        ("plasma membranes", "plasma membrane", "GO:0005886"),
    ]
    assert [list(span) for span in spans.attrs["fragments"][0]] == [[8, 15], [27, 36]]
    shown = bundled.annotate(text)._repr_html_()
    assert "&lt;b&gt;" in shown and 'title="nuclear membrane (GO:0031965)"' in shown


@pytest.mark.parametrize(
    "text",
    [
        "Lab terms,2024\nid,term\nX:1,CD4\nX:2,vacuole\nX:1,T4 antigen\n",
        "CD4\tX:1\nvacuole\tX:2\nT4 antigen\tX:1\n",
    ],
)
def test_a_table_in_any_order_keeps_every_name(tmp_path, text):
    terms = read_ontology(toy.write(tmp_path / "t", text))
    assert (list(terms), terms["X:1"].label) == (["X:1", "X:2"], "CD4")
    assert [synonym.text for synonym in terms["X:1"].synonyms] == ["T4 antigen"]


def test_an_owl_class_inside_another_and_with_no_label(tmp_path):
    inner = '<rdfs:subClassOf><owl:Class rdf:about="http://x/o#Type_2Cell"/></rdfs:subClassOf>'
    text = OWL.replace('<rdfs:subClassOf rdf:resource="&obo;X_1"/>', inner)
    terms = read_ontology(toy.write(tmp_path / "o", text))
    assert [terms[id].label for id in terms["X:2"].parents] == ["Type 2Cell"]


@pytest.mark.parametrize(
    "block", ["Phrase,ID,Correction\nvacuole,T:vacuole,block\n", "block\tterm\nblock\tvacuole\n"]
)
def test_a_block_stays_a_block_and_a_phrase_keeps_its_marks(obo, tmp_path, block):
    added = toy.write(tmp_path / "a", "E. coli nucleoid\tT:nucleus\ncell kernel\tT:nucleus\n")
    annotator = ontoboost.load(ontology=obo, corrections=[added, toy.write(tmp_path / "b", block)])
    found = annotator.annotate("The E. coli nucleoid, a vacuole. In each cell, kernel size fell.")
    assert [m.text for m in found] == ["E. coli nucleoid"]


def test_the_last_save_counts_and_a_name_is_no_part_by_chance(annotated, obo, tmp_path):
    write_documents(annotated, "jsonl", tmp_path / "latest_strains.jsonl", None)
    fewer = Document("1", annotated[0].text, annotated[0].mentions[:1])
    write_documents([fewer], "jsonl", tmp_path / "latest_strains (1).jsonl", None)
    corpus = read_corpus(tmp_path, (), [obo])
    assert len(corpus.mentions_of("1")) == 1
    assert sorted(corpus.parts.values()) == ["dev", "test", *["train"] * 4]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.txt",
            "1|t|a b\n1|a|\n1\t0\t1\ta\tPart\tT:nucleus|672\n1\t2\t3\tb\tGene\t-\n1\tCID\tA\tB\n",
        ),
        ("a.tsv", "note\tdocument\tstart\tend\tid\nmine\ta\t0\t1\tT:nucleus\n"),
        ("a.conll", "a\t1\t0\t1\t_\tB-T:nucleus\nb\t1\t2\t3\t_\tO\n\n"),
    ],
)
def test_migrate_changes_the_ids_alone(cli, tmp_path, name, text):
    options = (
        "--ontology",
        toy.write(tmp_path / "new.obo", RELEASE),
        "-o",
        tmp_path / f"new{name}",
    )
    assert cli("migrate", toy.write(tmp_path / name, text), *options).status == 0
    assert (tmp_path / f"new{name}").read_text() == text.replace("T:nucleus", "T:kernel")


@pytest.mark.parametrize("forms", [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_correction_matches_however_its_accents_are_composed(tmp_path, forms):
    typed, written = (unicodedata.normalize(form, "Müller body") for form in forms)
    (tmp_path / "c.tsv").write_text(f"add\t{typed}\tGO:0005634\n", "utf-8")
    found = ontoboost.load(corrections=tmp_path / "c.tsv").annotate(f"A {written}.")
    assert [(m.text, m.id) for m in found] == [(written, "GO:0005634")]


def test_a_term_tables_flags_as_pandas_writes_them(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("id,term,active,obsolete\nA:1,one,1.0,\nA:2,two,0.0,\nA:3,three,,1.0\n")
    terms = ontoboost.read_ontology(path)
    assert {id: term.obsolete for id, term in terms.items()} == {"A:1": False, "A:3": True}
    path.write_text("id,term,active\nA:1,one,perhaps\n")
    with pytest.raises(OntoboostError, match="line 2: has 'perhaps' under 'active'"):
        ontoboost.read_ontology(path)
