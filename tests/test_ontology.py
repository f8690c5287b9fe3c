import gzip
import zipfile

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from ontoboost import OntoboostError, Ontology, read_obo
from ontoboost.ontology import Synonym, Term

RICH = r"""
default-namespace: things
[Term]
id: X:1
name: 2-{[amino]methyl} acid\! {source="x"} ! a comment
synonym: "a \"quoted\" name ! kept" EXACT ABBREVIATION [PMID:1] {note="y"}
synonym: "no scope" []
narrow_synonym: "old style" []
creation_date: soon
xref: My DB:1
is_a: X:0 {inferred="true"} ! root
intersection_of: X:9 ! genus
intersection_of: part_of X:8 ! whole
relationship: part_of X:8
[Typedef]
id: part_of
"""


def test_reads_what_a_term_holds(tmp_path):
    assert dict(read_obo(toy.write(tmp_path / "x.obo", RICH))) == {
        "X:1": Term(
            "X:1",
            "2-{[amino]methyl} acid!",
            "things",
            (
                Synonym('a "quoted" name ! kept', "EXACT", "ABBREVIATION"),
                Synonym("no scope", "RELATED"),
                Synonym("old style", "NARROW"),
            ),
            parents=("X:0",),
            genera=("X:9",),
            wholes=("X:8",),
        )
    }


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + toy.ONTOLOGY.replace("\n", "\r\n"),
        toy.ONTOLOGY.replace("\n", "\r"),
        toy.ONTOLOGY.replace("\n\n", "\n"),
        toy.ONTOLOGY.replace("\n", "  \n\n"),
        "My ontology\n" + toy.ONTOLOGY.replace("[Term]", "[term]").replace("name:", "Name:"),
    ],
)
def test_typed_forms_read_alike(tmp_path, ontology, text):
    assert read_obo(toy.write(tmp_path / "x.obo", text)) == ontology


def test_reads_archives(tmp_path, ontology):
    (tmp_path / "x.obo.gz").write_bytes(gzip.compress(toy.ONTOLOGY.encode()))
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        archive.writestr("__MACOSX/._x.obo", b"\0\xff")
        archive.writestr("x.obo", toy.ONTOLOGY)
    assert read_obo(tmp_path / "x.obo.gz") == read_obo(tmp_path / "x.zip") == ontology


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.obo", b"<rdf/>", r"no \[Term\]"),
        ("x.obo", b"\n[Term]\nname: x\n", "line 2: .* one id"),
        ("x.obo", b"[Term]\nid: a\nsynonym: bare\n", "line 3: .* quotes"),
        ("x.obo", b"[Term]\nid: a\nstray words\n", "line 3: expected"),
        ("x.obo", "[Term]".encode("utf-16"), "UTF-8"),
        ("x.obo.gz", gzip.compress(toy.ONTOLOGY.encode(), mtime=0)[:-20], "damaged archive"),
        ("x.obo.gz", gzip.compress(b"x" * 11 * 2**20, mtime=0), "longer than 10 MB"),
        ("x.zip", b"PK", "damaged archive"),
    ],
    ids=range(8),
)
def test_bad_files_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(OntoboostError, match=f"{name}.*{message}"):
        read_obo(tmp_path / name)


def test_merging_keeps_the_hierarchy_under_a_stub(tmp_path, obo):
    stub = toy.write(tmp_path / "s.obo", "[Term]\nid: T:nucleus\n[Term]\nid: T:new\nname: new\n")
    merged = read_obo(stub, obo)
    assert (merged["T:nucleus"].label, merged["T:new"].label) == ("nucleus", "new")
    assert merged.subsumers("T:nucleus") == {"T:nucleus": 0, "T:organelle": 1, "T:part": 2}


def test_resolves_old_ids():
    terms = Ontology(
        [
            Term("live", alt_ids=("alt", "merged")),
            Term("merged", obsolete=True),
            Term("old", obsolete=True, replaced_by=("older",)),
            Term("older", obsolete=True, replaced_by=("alt",)),
            Term("split", obsolete=True, replaced_by=("live", "old")),
            Term("loop", obsolete=True, replaced_by=("loop",)),
        ]
    )
    assert {terms.resolve(id) for id in ("live", "alt", "merged", "old")} == {"live"}
    assert {terms.resolve(id) for id in ("split", "loop", "unknown")} == {None}
    assert terms.subset(["old"]).resolve("old") == "live"


def test_depth_and_similarities(ontology):
    assert [ontology.depth(id) for id in ("T:part", "T:membrane", "T:karyon")] == [0, 1, 2]
    assert ontology.jaccard("T:nucleus", "T:vacuole") == 2 / 4
    shared = 0.65 + 0.65**2
    assert ontology.wang("T:nucleus", "T:vacuole") == pytest.approx(shared / (1 + shared))
    assert ontology.wang("T:nucleus", "T:division") == 0


def test_only_wang_follows_a_genus():
    terms = Ontology([Term("a"), Term("b", genera=("a",))])
    assert (terms.jaccard("a", "b"), terms.wang("a", "b")) == (0, pytest.approx(1.65 / 2.65))


nodes = st.sampled_from("abcdef")


@given(st.dictionaries(nodes, st.lists(nodes, max_size=3)), nodes, nodes)
def test_similarity_on_any_graph_even_with_cycles(graph, first, second):
    terms = Ontology(Term(id, parents=tuple(parents)) for id, parents in graph.items())
    for similarity in (terms.jaccard, terms.wang):
        assert similarity(first, first) == 1
        assert 0 <= similarity(first, second) <= 1
        assert similarity(first, second) == pytest.approx(similarity(second, first))
    assert terms.depth(first) < 6
    assert terms.subset([first]).subsumers(first) == terms.subsumers(first)
