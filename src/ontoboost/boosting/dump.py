"""A dump: a tagger's saved predictions for some sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoboost.boosting.leading import LeadingTags, decode_mentions
from ontoboost.data.corpus import Part
from ontoboost.data.iob import concepts_of
from ontoboost.data.sentence import Sentence
from ontoboost.document import Document, Mention


@dataclass(frozen=True)
class Dump:
    """The per-token fields follow the sentences laid end to end.

    `gold` is None for a token whose true tag is not known. `boosted` holds the tags that `boost`
    chose, if it has run. `counts` are the tags' counts among the training tokens.
    """

    sentences: list[Sentence]
    leading: LeadingTags
    gold: list[str | None]
    boosted: list[str] | None = None
    counts: dict[str, int] | None = None
    split: str | None = None
    part: Part | None = None

    @property
    def predicted(self) -> list[str]:
        return self.boosted or self.leading.names(self.leading.likeliest)

    @property
    def concepts(self) -> set[str]:
        """All that the tagger proposed."""
        return concepts_of([*self.leading.tags, *set(self.boosted or ())])

    @property
    def has_words(self) -> bool:
        return any(any(sentence.words) for sentence in self.sentences)

    def full_gold(self) -> list[str] | None:
        """The true tags, if every token has one."""
        known = [tag for tag in self.gold if tag]
        return known if len(known) == len(self.gold) else None

    def to_documents(self, tags: list[str]) -> list[Document]:
        found: dict[str, list[Mention]] = {sentence.document: [] for sentence in self.sentences}
        for document, mention in decode_mentions(self.sentences, tags):
            found[document].append(mention)
        return [Document(id, mentions=tuple(mentions)) for id, mentions in found.items()]


def join_dumps(parts: Sequence[Dump]) -> Dump:
    """The parts of one dense dump, which share a list of tags."""
    tables = [part.leading for part in parts]
    sizes = np.concatenate([[0], *(np.diff(table.bounds) for table in tables)])
    return Dump(
        [sentence for part in parts for sentence in part.sentences],
        LeadingTags(
            tables[0].tags,
            sizes.cumsum(),
            np.concatenate([table.ids for table in tables]),
            np.concatenate([table.probs for table in tables]),
        ),
        [tag for part in parts for tag in part.gold],
        [tag for part in parts for tag in part.boosted or ()] or None,
    )
