"""The review page, in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import ontoboost
from ontoboost.data.inputs import read_annotations
from ontoboost.document import Document, Mention
from ontoboost.outputs import write_documents

TEXT = "😀 The nuclear and plasma membranes. Ribosome biogenesis. A nucleus, a nucleus, a kernel."
MARKUP = "</script><img src=x onerror=alert(1)><!--<script>"


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("ONTOBOOST_CHROMIUM") or shutil.which("chromium")
    if not path:
        pytest.skip("chromium is not on PATH, and ONTOBOOST_CHROMIUM is not set")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, bundled, tmp_path):
    page, faults = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))

    def open_page(*documents):
        write_documents(documents, "html", tmp_path / "page.html", lambda: bundled.ontology)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.context.close()
    assert faults == []


def marked(page, kind):
    return page.locator(f"mark.{kind}").all_inner_texts()


def test_it_shows_nested_and_discontinuous_mentions_and_filters_them(show, bundled):
    page = show(bundled.tag(Document("a", TEXT)))
    assert page.inner_text("main") == TEXT
    assert marked(page, "nested") == ["membranes", "Ribosome"]
    page.click("mark:text-is('membranes')")
    assert marked(page, "current") == ["plasma ", "membranes"]
    page.click("mark:text-is('membranes')")
    assert marked(page, "current") == ["nuclear", "membranes"]
    details = page.text_content("#details")
    for part in ("nuclear membrane", "GO:0031965, score 0.", "coordination", "organelle membrane"):
        assert part in details
    page.select_option("#branch", label="biological_process")
    assert marked(page, "shown") == ["Ribosome", " biogenesis"]
    page.select_option("#branch", label="All")
    page.click("#concepts button:has-text('nucleus')")
    assert marked(page, "shown") == ["nucleus"] * 2
    page.fill("#score", "1")
    assert marked(page, "shown") == []


def test_decisions_by_keyboard_are_saved_applied_and_trained_on(show, bundled, cli, tmp_path):
    page = show(bundled.tag(Document("a", TEXT)), bundled.tag(Document("b", "A vacuole.")))
    for key in "jarrkujb":  # accept, reject, reject and undo, block
        page.keyboard.press(key)
    page.evaluate("""() => {
        const node = document.querySelector("main span:last-child").firstChild;
        getSelection().setBaseAndExtent(node, 3, node, 10);
    }""")
    page.once("dialog", lambda dialog: dialog.accept("GO:0005634"))
    page.keyboard.press("n")
    with page.expect_download() as saved:
        page.keyboard.press("s")
    saved.value.save_as(decisions := tmp_path / "decisions.jsonl")

    expected = ["nuclear ... membranes", "Ribosome biogenesis", "nucleus", "nucleus", "kernel"]
    corrected = ontoboost.load(corrections=decisions)
    assert [m.text for m in corrected.annotate(TEXT)] == expected
    assert [m.text for m in corrected.annotate("A ribosome, plasma membranes")] == [
        "plasma membranes"
    ]
    (reviewed,) = read_annotations(decisions)
    assert [m.text for m in reviewed.mentions] == expected
    rows = (f"{m.id}\t{bundled.ontology[m.id].label}\n" for m in reviewed.mentions)
    (tmp_path / "terms.tsv").write_text("".join(rows))
    run = cli("train", decisions, "--ontology", tmp_path / "terms.tsv", "-o", tmp_path / "m")
    assert run.status == 0, run.err
    assert "kernel" in [m.text for m in ontoboost.load(tmp_path / "m").annotate(TEXT)]


def test_an_alternative_takes_the_place_of_a_mention(show, bundled):
    document = bundled.tag(Document("a", "In embryogenesis."))
    page = show(document)
    page.keyboard.press("j")
    page.keyboard.press("1")
    other = document.mentions[0].reason.alternatives[0]
    assert f"{other.id}, score 1.00, accepted" in page.text_content("#details")
    assert page.text_content("#progress") == "2 of 2 shown, 2 decided, not saved"


def test_markup_stays_text(show):
    page = show(Document(MARKUP, MARKUP, (Mention(MARKUP, ((0, 9),), MARKUP, MARKUP, 0.5),)))
    page.keyboard.press("j")
    assert page.inner_text("main") == page.inner_text("#details h2") == MARKUP
    assert page.locator("img").count() == 0
