"""The grounded tagger's mentions as a tag for each token, as a dump holds them."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from ontoboost.boosting.leading import LeadingTags
from ontoboost.columns.keys import running
from ontoboost.data.iob import OUTSIDE, mentions_to_tags
from ontoboost.data.sentence import Sentence
from ontoboost.document import Mention
from ontoboost.models.grounded.tagger import MIN_SCORE, GroundedTagger

LEAST_IN_DUMP = 0.05


def tag_tokens(
    tagger: GroundedTagger, texts: Mapping[str, str], sentences: Sequence[Sentence], top: int
) -> tuple[LeadingTags, list[str]]:
    """Each token's leading tags, and the tag that it has among the reported mentions.

    The two differ where a mention is reported with a score under a half.
    """
    chosen: list[str] = []
    rows: list[list[tuple[str, float]]] = []
    for document, group in groupby(sentences, key=lambda sentence: sentence.document):
        own, mentions = list(group), tagger.annotate(texts[document])
        tagged, _ = mentions_to_tags(own, [m for m in mentions if (m.score or 0) >= MIN_SCORE])
        chosen += [tag for sentence in tagged for tag in sentence.tags]
        for scores in _scores_by_token(own, mentions):
            total = sum(scores.values())
            shares = {tag: score / max(total, 1) for tag, score in scores.items()}
            shares[OUTSIDE] = max(1 - total, 0)
            rows.append(sorted(shares.items(), key=lambda pair: -pair[1])[:top])
    numbers: dict[str, int] = {}
    ids = [numbers.setdefault(tag, len(numbers)) for row in rows for tag, _ in row]
    probs = np.array([share for row in rows for _, share in row], np.float32)
    bounds = running(np.array([len(row) for row in rows]))
    return LeadingTags(list(numbers), bounds, np.array(ids, np.int32), probs), chosen


def _scores_by_token(sentences: list[Sentence], mentions: list[Mention]) -> list[dict[str, float]]:
    starts = [start for sentence in sentences for start, _ in sentence.spans]
    ends = [end for sentence in sentences for _, end in sentence.spans]
    scores: list[dict[str, float]] = [{} for _ in starts]
    for mention in mentions:
        others = mention.reason.alternatives if mention.reason else ()
        options = [(mention.id, mention.score or 0), *((a.id, a.score) for a in others)]
        for start, end in mention.spans:
            tokens = range(bisect_right(ends, start), bisect_left(starts, end))
            for token in tokens:
                for id, score in options:
                    tag = f"{'B' if token == tokens.start else 'I'}-{id}"
                    scores[token][tag] = max(scores[token].get(tag, 0), score)
    return scores
