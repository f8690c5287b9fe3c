"""Documents in, from each format."""

import gzip
import json

import pytest
import toy

from ontoboost.data.inputs import Reading, read_annotations, read_documents
from ontoboost.document import Document
from ontoboost.errors import FileError

NUCLEUS, VACUOLE = "GO:0005634", "GO:0005773"


def citation(id, title, rest=""):
    article = f"<Article><ArticleTitle>{title}</ArticleTitle>{rest}</Article>"
    inner = f"<MedlineCitation><PMID>{id}</PMID>{article}</MedlineCitation>"
    return f"<PubmedArticle>{inner}</PubmedArticle>"


def pubmed(*records, doctype=""):
    return f'<?xml version="1.0"?>{doctype}<PubmedArticleSet>{"".join(records)}</PubmedArticleSet>'


def bioc_xml(offset, text, inside=""):
    passage = f'<infon key="type">abstract</infon><offset>{offset}</offset><text>{text}</text>'
    document = f"<document><id>7</id><passage>{passage}{inside}</passage></document>"
    return f"<collection>{document}</collection>"


def bioc_document(id, text):
    return {"id": id, "passages": [{"offset": 0, "infons": {"type": "title"}, "text": text}]}


JATS = """<!DOCTYPE article SYSTEM "absent.dtd">
<article><front><article-meta><article-id pub-id-type="pmc">12</article-id>
<title-group><article-title>On <italic>&alpha;</italic>
  cells</article-title></title-group><contrib-group><surname>Golgi</surname></contrib-group>
<abstract><sec><title>Aim</title><p>Short.</p></sec></abstract></article-meta></front>
<body><sec><title>Results</title><sec><title>First</title><p>Before<fig><label>Figure 1.</label>
<caption><p>A caption.</p></caption></fig>after <mml:math><mml:mi>x</mml:mi></mml:math>.</p></sec>
<table-wrap><table><tr><td>plasma</td><td>membrane<break/>two</td></tr></table></table-wrap></sec></body>
<back><ref-list><ref><citation><name><surname>A</surname></name><source>Cell</source></citation></ref>
</ref-list></back></article>"""


def read(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        str(r) if isinstance(r, FileError) else r for r in read_documents(path, Reading(**options))
    ]


def parts(document):
    return [(s.name, document.text[s.start : s.end]) for s in document.sections]


def test_pubmed_has_structured_abstracts_inline_tags_and_books(tmp_path, bundled):
    abstract = '<AbstractText Label="AIM">In <i>yeast</i> the\n\t vacuole grew</AbstractText>'
    book = "<BookDocument><PMID>2</PMID><Book><BookTitle>A book</BookTitle></Book></BookDocument>"
    content = pubmed(citation(1, "A title", f"<Abstract>{abstract}</Abstract>"), book)
    first, second = read(tmp_path / "a.xml.gz", gzip.compress(content.encode()))
    assert parts(first) == [("title", "A title"), ("AIM", "In yeast the vacuole grew")]
    assert (second.id, second.text) == ("2", "A book")
    found = bundled.tag(first).mentions[0]
    assert (found.id, found.section, found.sentence) == (VACUOLE, "AIM", parts(first)[1][1])


def test_jats_has_sections_captions_and_tables_and_no_references(tmp_path):
    (article,) = read(tmp_path / "a.nxml", JATS)
    assert article.id == "PMC12"
    assert parts(article) == [
        ("title", "On \u03b1 cells"),
        ("abstract", "Aim"),
        ("abstract", "Short."),
        ("Results", "Results"),
        ("Results", "First"),
        ("Results", "Before after x."),
        ("Figure 1", "A caption."),
        ("table", "plasma\tmembrane two"),
    ]
    both = f"<pmc-articleset>{JATS.partition('>')[2] * 2}</pmc-articleset>"
    assert [parts(a)[-1] for a in read(tmp_path / "a", both, references=True)] == [
        ("references", "A Cell")
    ] * 2


def test_a_bioc_passage_keeps_its_offset(cli, tmp_path):
    path = toy.write(tmp_path / "a.xml", bioc_xml(100, "The nucleus grew."))
    out = cli("annotate", path, "--format", "bioc").out
    assert "<offset>100</offset>" in out and '<location offset="104" length="7"/>' in out


def test_overlapping_passages_lose_no_text_and_keep_their_offsets(cli, tmp_path):
    passages = [{"offset": 0, "text": "A long title"}, {"offset": 9, "text": "The nucleus"}]
    path = toy.write(tmp_path / "a.json", json.dumps({"id": "1", "passages": passages}))
    assert cli("annotate", path, "-o", tmp_path / "out.json").status == 0
    written = json.loads((tmp_path / "out.json").read_text())["documents"][0]["passages"][1]
    assert (written["offset"], written["annotations"][0]["locations"][0]["offset"]) == (9, 13)
    (document,) = read_annotations(tmp_path / "out.json")
    assert (document.text, document.mentions[0].text) == ("A long title\nThe nucleus", "nucleus")


def test_no_mention_joins_a_title_to_its_abstract(tmp_path, bundled):
    (document,) = read(tmp_path / "a.txt", "1|t|Blood plasma\r\n1|a|Membrane damage\r\n")
    assert [(m.text, m.section) for m in bundled.tag(document).mentions] == [
        ("Membrane", "abstract")
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps({"documents": [bioc_document(1, "a, b"), bioc_document("2", "c")]})),
        (
            "a.json",
            "\ufeff" + json.dumps({"PubTator3": [bioc_document(1, "a, b"), bioc_document(2, "c")]}),
        ),
        ("a.jsonl", "\n".join(json.dumps(bioc_document(*d)) for d in ((1, "a, b"), (2, "c")))),
        ("a.jsonl", '\ufeff{"id": 1, "text": "a, b"}\r\n\r\n{"pmid": "2", "title": "c"}'),
        ("a.csv", 'id,text\n1,"a, b"\n2,c\n'),
        ("a.csv", "\ufeffMy papers;\r\n\r\nPMID;Year;Abstract\r\n1;2;a, b\r\n;;\r\n2;3;c\r\n"),
        ("a.tsv", "Text\tID\na, b\t1\nc\t2"),
        ("a.txt", "1|t|a, b\n1|a|\n1\tCID\tD1\tD2\n\n2|t|c\n"),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_the_same_documents_as_people_save_them(tmp_path, name, content, packed):
    content = gzip.compress(content.encode()) if packed else content
    found = read(tmp_path / (name + ".gz" * packed), content)
    assert [(d.id, d.text) for d in found] == [("1", "a, b"), ("2", "c")]


def test_cells_keep_their_quotes_and_line_ends(tmp_path):
    content = 'notes\tn\n"Wnt" is 5" long\t1\n"two\r\nlines, ""quoted"""\t2\n"open\t3\nlast\t4\n'
    found = read(tmp_path / "t.tsv", content, text_column="Notes")
    assert [d.text for d in found] == [
        '"Wnt" is 5" long',
        'two\r\nlines, "quoted"',
        '"open',
        "last",
    ]
    assert found[0].id == "t-1"
    assert "--text-column" in read(tmp_path / "t.tsv", content)[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", pubmed(citation(1, "a"), citation(2, "<i>b"), citation(3, "c")), "document 2"),
        (
            "a.xml",
            pubmed(
                *(citation(n, title) for n, title in ((1, "a"), (2, "&x;"), (3, "c"))),
                doctype='<!DOCTYPE a [<!ENTITY x "secret">]>',
            ),
            "&x;, and entities are not resolved",
        ),
        ("a.jsonl", '{"id": 1, "text": "a"}\n{"id": 2,\n{"id": 3, "text": "c"}', "line 2"),
        ("a.csv", "id,text\n1,a\n2,b, and more\n3,c", "document 2 has more than 2 columns"),
        ("a.csv", b"id,text\n1,a\n2,caf\xe9\n3,c", "document 2 is not UTF-8"),
        ("a.pubtator", "1|t|a\n\n2|a|b\n\n3|t|c\n", "document 2 has no title"),
        (
            "a.json",
            json.dumps([bioc_document(1, "a"), {"id": 2, "passages": 5}, bioc_document(3, "c")]),
            "document 2",
        ),
    ],
)
def test_a_damaged_document_costs_no_other(tmp_path, name, content, cause):
    first, fault, last = read(tmp_path / name, content)
    assert (first.id, last.id) == ("1", "3") and cause in fault and name in fault


def test_records_are_found_across_blocks_and_a_cut_file_is_reported(tmp_path, monkeypatch):
    content = pubmed(*(citation(n, "t" * n) for n in range(1, 60)))
    monkeypatch.setattr("ontoboost.formats.xml_records._BLOCK", 7)
    assert [len(d.text) for d in read(tmp_path / "a.xml", content)] == list(range(1, 60))
    *found, fault = read(tmp_path / "a.xml", content.removesuffix("</PubmedArticleSet>"))
    assert len(found) == 59 and "cut short" in fault


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", pubmed(citation(1, "<i>" * 300 + "</i>" * 300)), "depth"),
        ("a.json", '{"documents": ' + "[" * 300, "nested more than 200"),
        ("a.xml", bioc_xml(10**12, "a"), "offset"),
        ("a.xml", "<html/>", "its root is <html>"),
        ("a.csv", "id,text\n1,a".encode("utf-16"), "UTF-16"),
        ("a.json", '{"documents": [{"id": ', "not valid JSON"),
        ("a.gz", gzip.compress(b"nucleus " * 999)[:-20], "damaged archive"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 2**21), "blank lines"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, cause):
    (fault,) = read(tmp_path / name, content)
    assert cause in fault


@pytest.mark.parametrize(
    "start", [b"", b"<PubmedArticleSet><MedlineCitation>", b'{"documents": ["']
)
def test_a_compressed_giant_is_refused(tmp_path, start):
    giant = gzip.compress(start) + gzip.compress(b"a" * 2**20) * 200
    (fault,) = read(tmp_path / "a.gz", giant)
    assert "larger than 100 MB" in fault


def test_a_normalised_mention_loads_with_its_offsets(tmp_path):
    path = toy.write(
        tmp_path / "a.txt", "1|t|IL\u20112β rose\n1|a|x\n1\t0\t5\tIL-2b\tGene\tA:1|A:2\n"
    )
    (document,) = read_annotations(path)
    assert [(m.id, m.spans, m.text) for m in document.mentions] == [
        (id, ((0, 5),), "IL\u20112β") for id in ("A:1", "A:2")
    ]


def test_bioc_offsets_in_bytes_are_put_right(tmp_path):
    mention = (
        '<infon key="identifier">A:1</infon><location offset="13" length="7"/><text>nucleus</text>'
    )
    path = toy.write(
        tmp_path / "a.xml", bioc_xml(10, "β nucleus", f"<annotation>{mention}</annotation>")
    )
    assert [m.spans for m in next(read_annotations(path)).mentions] == [((12, 19),)]


def test_a_sentence_is_bounded(bundled):
    (found,) = bundled.annotate("so " * 999 + "nucleus" + " so" * 999)
    assert len(found.sentence) < 1010 and "nucleus" in found.sentence


def test_every_real_article_is_read_and_its_paragraphs_kept(data):
    paths = sorted((data / "craft/articles/nxml").iterdir())
    articles = [record for path in paths for record in read_documents(path, Reading())]
    assert len(articles) == 97 and all(isinstance(article, Document) for article in articles)
    texts = {path.stem: path for path in (data / "craft/articles/txt").glob("*.txt")}
    named = [article for article in articles if article.id in texts]  # the others have no PMID
    assert len(named) > 60
    for article in named:
        plain = texts[article.id].read_text("utf-8")
        ours = "".join(article.text.split())
        paragraphs = ["".join(line.split()) for line in plain.splitlines() if len(line) > 300]
        assert sum(paragraph in ours for paragraph in paragraphs) >= 0.9 * len(paragraphs)


@pytest.mark.parametrize(
    ("name", "documents", "mentions"),
    [
        ("NCBItestset.pubtator.txt", 100, 979),
        ("bioc-discontinuous.xml", 1, 9),
        ("bioc-fulltext-14557244.xml", 1, None),
        ("bioc-sentence-level.json", 1, None),
        ("elliptic.txt", 1, None),
        ("medline-sample.xml.gz", 100, None),
        ("pone.0046493.nxml", 1, None),
        ("pubmed-29768149.xml", 1, None),
        ("pubtator3-export.json", 1, 40),
    ],
)
def test_every_sample(data, cli, tmp_path, name, documents, mentions):
    path, out = data / "samples" / name, tmp_path / "out.jsonl"
    assert cli("annotate", path, "-o", out).status == 0
    found = list(read_annotations(out))
    assert len(found) == documents and all(document.text for document in found)
    for document in found:
        for m in document.mentions:
            assert document.text[slice(*m.spans[0])] in m.sentence
    if mentions:
        assert sum(len(document.mentions) for document in read_annotations(path)) == mentions


def test_the_brat_sample_agrees_with_its_bioc(data):
    brat, bioc = (
        next(read_annotations(data / "samples" / n))
        for n in ("elliptic.ann", "bioc-discontinuous.xml")
    )
    assert [(m.id, m.spans) for m in brat.mentions] == [(m.id, m.spans) for m in bioc.mentions]


def test_a_citation_or_a_touching_passage_does_not_join_a_word(tmp_path):
    text = "nucleus<sup><xref>1</xref></sup> vacuole<xref>a</xref> [<xref>2</xref>] Ca<sup>2+</sup>"
    (article,) = read(tmp_path / "a.nxml", f"<article><body><p>{text}</p></body></article>")
    assert article.text == "nucleus 1 vacuole a [2] Ca2+"
    passages = [{"offset": 0, "text": "A nucleus"}, {"offset": 9, "text": "Vacuoles"}]
    (document,) = read(tmp_path / "a.json", json.dumps({"id": "1", "passages": passages}))
    assert document.text == "A nucleus\nVacuoles"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            '{"PMID": 7, "Title": "a", "abstractText": "b", "version": "2", "sections": [1]}',
        ),
        ("a.csv", "Abstract,,\nPMID,Title,Abstract\n7,a,b\n"),
    ],
)
def test_a_title_goes_before_its_text(tmp_path, name, content):
    assert [(d.id, d.text) for d in read(tmp_path / name, content)] == [("7", "a\n\nb")]


def test_stray_quotes_do_not_join_rows(tmp_path):
    found = read(tmp_path / "a.tsv", 'id\ttext\n1\t"a\n2\tb\n3\t5"\n')
    assert [d.text for d in found] == ['"a', "b", '5"']


def test_shifted_brat_offsets_are_refused(tmp_path):
    toy.write(tmp_path / "a.txt", "Results\r\nThe nucleus")
    with pytest.raises(FileError, match="'nucleus' is at 13 in its text, not 12"):
        list(read_annotations(toy.write(tmp_path / "a.ann", "T1\tX:1 12 19\tnucleus\n")))


def test_earlier_results_in_a_folder_are_not_tagged(cli, obo, tmp_path):
    toy.write(tmp_path / "a.txt", "The nucleus")
    for name in ("m.tsv", "m.jsonl", "last.csv"):
        assert cli("annotate", tmp_path, "--ontology", obo, "-o", tmp_path / name).status == 0
    assert len((tmp_path / "last.csv").read_text().splitlines()) == 2
