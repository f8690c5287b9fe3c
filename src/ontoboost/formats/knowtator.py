"""Knowtator XML, the form of CRAFT's concept annotations."""

from pathlib import Path

from lxml import etree

from ontoboost.document import Mention, covered_text, merge_spans
from ontoboost.errors import FileError
from ontoboost.files import read_text


def read_knowtator(path: Path, text: str) -> list[Mention]:
    """Read the mentions of `text`, in order. Offsets decide; `spannedText` is not used."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(read_text(path).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise FileError(path, f"damaged XML ({error.msg}). Restore the file.") from None
    if root.tag != "annotations":
        raise FileError(path, f"not a Knowtator file: its root is <{root.tag}>, not <annotations>.")
    classes = {
        owner.get("id"): concept
        for owner in root.iterfind("classMention")
        for concept in owner.iterfind("mentionClass")
    }
    mentions = []
    for annotation in root.iterfind("annotation"):
        line = annotation.sourceline
        link = annotation.find("mention")
        concept = None if link is None else classes.get(link.get("id"))
        if concept is None or len(id := concept.get("id", "").split()) != 1:
            raise FileError(path, "this annotation has no class. Restore the file.", line)
        try:
            spans = merge_spans(
                (int(span.get("start", "")), int(span.get("end", "")))
                for span in annotation.iterfind("span")
            )
        except ValueError as error:
            raise FileError(path, f"bad offsets: {error}. Restore the file.", line) from None
        if spans[-1][1] > len(text):
            raise FileError(
                path,
                f"offset {spans[-1][1]} is past the end of the text ({len(text)} characters). "
                "Check that the annotations and the text are of the same release.",
                line,
            )
        mentions.append(Mention(id[0], spans, concept.text or "", covered_text(text, spans)))
    return sorted(mentions, key=lambda mention: (mention.spans, mention.id))
