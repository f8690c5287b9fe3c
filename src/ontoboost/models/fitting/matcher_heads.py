"""Fitting boosting's matcher to a tagger's training sentences."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ontoboost.data.iob import tags_to_runs
from ontoboost.data.passages import group_passages, passage_to_text
from ontoboost.data.sentence import Sentence
from ontoboost.document import Mention, Span
from ontoboost.errors import FileError
from ontoboost.formats.arrays import read_arrays, write_arrays
from ontoboost.formats.manifest import Manifest
from ontoboost.models.fitting.heads import Syllabus, fit_head
from ontoboost.models.grounded.cache import index_path
from ontoboost.models.grounded.catalogue import Catalogue, Family
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.grounded.model import head_files
from ontoboost.ontology import Ontology

# Tokens between two fragments of one mention.
_LONGEST_GAP = 8
# A family with a smaller share of the mentions joins the largest.
_OWN_HEAD = 0.1

log = logging.getLogger(__name__)


class _Manifest(Manifest):
    remedy = "It is fitted again."

    format: str = "ontoboost-matcher"
    version: int = 1


def fit_matcher(
    train: Sequence[Sentence], ontology: Ontology, *, by_sentence: bool
) -> dict[str, bytes]:
    """The files of a head for each main branch. They are cached, as they depend on no tagger.

    With `by_sentence`, new sentences will come from these same documents.
    """
    inputs = repr((train, by_sentence, [*ontology.values()])).encode(errors="replace")
    code = [Path(__file__).with_stem(name) for name in ("matcher_heads", "heads", "scorers")]
    path = index_path([inputs], code)
    with suppress(FileError):
        return {name: array.tobytes() for name, array in read_arrays(path, _Manifest)[1].items()}
    log.info("Learning the ontology's names from %d training sentences.", len(train))
    catalogue = Catalogue(ontology)
    texts, mentions, starts = {}, {}, {}
    for number, places in enumerate(group_passages(train)):
        passage, name = [train[place] for place in places], str(number)
        texts[name], spans = passage_to_text(passage)
        firsts = np.cumsum([0, *map(len, passage)])[:-1].tolist()
        starts[name] = [spans[first][0] for first in firsts] if by_sentence else []
        mentions[name] = [
            (catalogue.family(id), mention)
            for sentence, first in zip(passage, firsts, strict=True)
            for mention in _mentions(sentence, spans[first : first + len(sentence)])
            if (id := ontology.resolve(mention.id))
        ]
    sizes = Counter(family for found in mentions.values() for family, _ in found)
    heads: dict[Family, set[Family]] = defaultdict(set)
    for family, size in sizes.most_common():
        own = size >= _OWN_HEAD * sizes.total()
        heads[family if own else sizes.most_common(1)[0][0]].add(family)
    files: dict[str, bytes] = {}
    for place, families in enumerate(heads.values()):
        own_mentions = {n: [m for f, m in found if f in families] for n, found in mentions.items()}
        syllabus = Syllabus(catalogue, texts, own_mentions, unit_starts=starts)
        files |= head_files(fit_head(syllabus, GroundedConfig()), place)
    with suppress(FileError):
        arrays = {name: np.frombuffer(content, np.uint8) for name, content in files.items()}
        write_arrays(path, _Manifest(), arrays, compress=False)
    return files


def _mentions(sentence: Sentence, spans: Sequence[Span]) -> Iterator[Mention]:
    """IOB tags each fragment of a mention on its own. Runs of one concept that lie close and
    share no word stem are taken for such fragments."""
    groups: list[tuple[str, list[range]]] = []
    latest: dict[str, list[range]] = {}

    def stems(runs: list[range]) -> set[str]:
        return {
            sentence.words[token].lower().removesuffix("s")[:5] for run in runs for token in run
        }

    for concept, first, end in tags_to_runs(sentence.tags):
        runs, run = latest.get(concept), range(first, end)
        if runs and 0 < first - runs[-1].stop <= _LONGEST_GAP and not stems(runs) & stems([run]):
            runs.append(run)
        else:
            latest[concept] = [run]
            groups.append((concept, latest[concept]))
    for concept, runs in groups:
        yield Mention(concept, tuple((spans[run[0]][0], spans[run[-1]][1]) for run in runs))
