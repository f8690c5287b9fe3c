"""The page on which a curator reviews mentions, and their display in a notebook."""

import json
from collections.abc import Iterable, Sequence
from itertools import pairwise

from markupsafe import Markup

from ontoboost.document import Document, Mention
from ontoboost.errors import OntoboostError
from ontoboost.formats.jsonl import document_to_record
from ontoboost.ontology import Ontology
from ontoboost.reports.pages import templates

MAX_CHARACTERS = 20_000_000


def review_page(documents: Iterable[Document], ontology: Ontology) -> str:
    """All that the page needs is in it, as data that its script only ever shows as text."""
    records, ids, size = [], set(), 0
    for document in documents:
        if (size := size + len(document.text)) > MAX_CHARACTERS:
            raise OntoboostError(
                f"A page holds at most {MAX_CHARACTERS:,} characters. Tag fewer documents at once."
            )
        records.append(document_to_record(document))
        for m in document.mentions:
            ids |= {m.id, *(other.id for other in (m.reason.alternatives if m.reason else ()))}
    ancestors = {id: list(ontology.subsumers(id))[1:] for id in sorted(ids)}
    known = sorted(ids.union(*ancestors.values()))
    data = {
        "documents": records,
        "ancestors": ancestors,
        "labels": {id: ontology.term_for(id).label for id in known},
        "roots": [id for id in known if not ontology.term_for(id).parents],
    }
    # With no < in it, nothing in the data can end its element.
    content = Markup(json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"))
    title = records[0]["id"] if len(records) == 1 else f"{len(records)} documents"
    return (
        templates(escape=True).get_template("review.html.jinja").render(data=content, title=title)
    )


def notebook_html(text: str, mentions: Sequence[Mention]) -> str:
    starting: dict[int, list[tuple[int, Mention]]] = {}
    for mention in mentions:
        for start, end in mention.spans:
            starting.setdefault(start, []).append((end, mention))
    edges = sorted({0, len(text), *(edge for m in mentions for span in m.spans for edge in span)})
    pieces, covering = [], list[tuple[int, Mention]]()
    for start, end in pairwise(edges):
        covering = [(last, m) for last, m in covering + starting.get(start, []) if last > start]
        pieces.append((text[start:end], [f"{m.label} ({m.id})" for _, m in covering]))
    page = templates(escape=True).get_template("notebook.html.jinja")
    return page.render(pieces=pieces, mentions=mentions)
