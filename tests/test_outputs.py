"""Annotations out, and back in."""

import csv
import json
import shutil
from dataclasses import replace

import bioc
import pytest
import toy
from bioc import biocjson, brat, pubtator
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoboost.data.inputs import read_annotations
from ontoboost.document import Alternative, Document, Mention, Reason, Section, covered_text
from ontoboost.outputs import write_documents

TEXT = "Results\r\n“β” nuclear and plasma membranes. =The plasma\nmembrane and nucleus, nucleus."
REASON = Reason("name", "label", "as written", (Alternative("X:2", "other", 0.125),))
# What each format keeps of a mention, beside its id and spans, and whether it keeps the text.
KEPT = {
    "jsonl": (("label", "text", "score", "reason", "sentence", "section"), True),
    "tsv": (("label", "text", "score", "sentence", "section"), False),
    "csv": (("label", "text", "score", "sentence", "section"), False),
    "bioc": (("label", "text", "score", "reason"), True),
    "bioc-json": (("label", "text", "score", "reason"), True),
    "brat": (("text", "score"), True),
    "bionlp": ((), False),
    "pubtator": ((), False),
}
NAMES = {"bioc": "o.xml", "bioc-json": "o.json", "brat": "o", "bionlp": "o"}

letters = st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from("=+'\"<&|;")
words = st.text(letters, min_size=1, max_size=5)


@st.composite
def documents(draw):
    tokens = draw(st.lists(words, min_size=1, max_size=8))
    text, spans = "", []
    for token in tokens:
        spans.append((len(text), len(text) + len(token)))
        text += token + draw(st.sampled_from([" ", "\n", "\r\n", "\t", " , "]))
    mentions = []
    for first in sorted(draw(st.sets(st.sampled_from(range(len(spans))), min_size=1))):
        last = draw(st.integers(first, len(spans) - 1))
        gapped = last > first + 1 and draw(st.booleans())
        own = (spans[first], spans[last]) if gapped else ((spans[first][0], spans[last][1]),)
        context = draw(words), draw(words)
        mentions.append(
            Mention(f"X:{first}", own, draw(words), covered_text(text, own), 0.25, REASON, *context)
        )
    return Document(draw(st.sampled_from(["a", "=b", "../c d", "10.1/é"])), text, tuple(mentions))


@pytest.mark.parametrize("format", KEPT)
@settings(max_examples=40)
@given(documents())
def test_what_is_written_reads_back(home, format, document):
    shutil.rmtree(home / "written", ignore_errors=True)
    path = home / "written" / NAMES.get(format, f"o.{format}")
    write_documents([document], format, path, None)
    (read,) = read_annotations(path)
    fields, has_text = KEPT[format]
    assert read.id == document.id and (read.text == document.text or not has_text)
    for field in ("id", "spans", *fields):
        assert [getattr(m, field) for m in read.mentions] == [
            getattr(m, field) for m in document.mentions
        ]


@pytest.mark.parametrize("format", ["jsonl", "bioc", "bioc-json", "pubtator"])
def test_sections_and_empty_documents_read_back(tmp_path, format):
    sections = (Section("title", 0, 2), Section("abstract", 3, 5))
    given = [Document("1", "ab\ncd", (), sections), Document("2", "")]
    write_documents(given, format, tmp_path / NAMES.get(format, "o"), None)
    assert list(read_annotations(tmp_path / NAMES.get(format, "o"))) == given


@pytest.fixture(scope="module")
def tagged(bundled):
    return bundled.tag(Document("a", TEXT))


def test_the_bioc_package_reads_our_files(tagged, tmp_path):
    for format, name in {"bioc": "x", "bioc-json": "j", "brat": "b", "pubtator": "p"}.items():
        write_documents([tagged], format, tmp_path / name, None)
    expected = [(m.id, list(m.spans)) for m in tagged.mentions]
    assert ("GO:0031965", [(13, 20), (32, 41)]) in expected
    for load, name in ((bioc.load, "x"), (biocjson.load, "j")):
        with (tmp_path / name).open("rb") as stream:
            collection = load(stream)
        (passage,) = collection.documents[0].passages
        found = [
            (a.infons["identifier"], [(at.offset, at.end) for at in a.locations])
            for a in passage.annotations
        ]
        assert (passage.text, found) == (TEXT, expected)
    entities = brat.loads_ann((tmp_path / "b/a.ann").read_text("utf-8")).entities
    assert [e.total_span for e in entities] == [(m.start, m.end) for m in tagged.mentions]
    assert "plasma membrane" in [entity.text for entity in entities]
    (theirs,) = pubtator.loads((tmp_path / "p").read_text("utf-8"))
    assert [a.id for a in theirs.annotations] == [m.id for m in tagged.mentions]


def test_conll_keeps_the_longer_of_two_mentions(tagged, tmp_path):
    write_documents([tagged], "conll", tmp_path / "o.conll", None)
    (read,) = read_annotations(tmp_path / "o.conll")
    assert [(m.id, m.spans) for m in read.mentions] == [
        (m.id, m.spans) for m in tagged.mentions[1:]
    ]


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl"])
def test_a_summary_has_counts_and_evidence_and_stays_text(cli, tmp_path, format):
    out = cli("annotate", toy.write(tmp_path / "a.txt", TEXT), "--summary", "--format", format).out
    lines = out.splitlines(keepends=True)
    separator = "\t" if format == "tsv" else ","
    rows = (
        map(json.loads, lines) if format == "jsonl" else csv.DictReader(lines, delimiter=separator)
    )
    rows = {row["id"]: row for row in rows}
    assert {id: int(row["count"]) for id, row in rows.items()} == {
        "GO:0005634": 2,
        "GO:0005886": 2,
        "GO:0031965": 1,
    }
    assert rows["GO:0005634"]["sentence"].startswith("=The" if format == "jsonl" else "'=The")


def test_a_folder_gets_a_file_for_each_document_and_loses_nothing(cli, tagged, tmp_path):
    write_documents([tagged, replace(tagged, id="A")], "brat", tmp_path / "out", None)
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == [
        "A-2.ann",
        "A-2.txt",
        "a.ann",
        "a.txt",
    ]
    command = ("annotate", tmp_path / "out", "--format")
    assert cli(*command, "brat", "-o", tmp_path / "out").refused("would be lost")
    assert cli(*command, "bionlp").refused("Name a folder")
    assert cli(*command, "brat", "--summary").refused("--summary")
    for _ in range(2):
        assert cli(*command, "bionlp", "-o", tmp_path / "nlp").status == 0
    assert (
        "T1\tGO:0031965 13 20;32 41\tnuclear ... membranes\n"
        in (tmp_path / "nlp/a.bionlp").read_text()
    )
