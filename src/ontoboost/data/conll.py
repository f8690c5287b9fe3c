"""CoNLL: a row a token with its IOB tag, as a dataset's `.iob` files have it."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ontoboost.data.builtin_pipeline import BuiltinPipeline
from ontoboost.data.dataset import iob_rows
from ontoboost.data.iob import mentions_to_tags, tags_to_runs
from ontoboost.data.token_files import read_token_file
from ontoboost.document import Document, Mention


def write_conll(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        sentences = BuiltinPipeline().sentences(document.text, " ".join(document.id.split()))
        yield from map(iob_rows, mentions_to_tags(list(sentences), document.mentions)[0])


def read_conll(path: Path) -> Iterator[Document]:
    for id, sentences in groupby(read_token_file(path), key=lambda sentence: sentence.document):
        mentions = (
            Mention(concept, ((s.spans[first][0], s.spans[end - 1][1]),))
            for s in sentences
            for concept, first, end in tags_to_runs(s.tags)
        )
        yield Document(id, mentions=tuple(mentions))
