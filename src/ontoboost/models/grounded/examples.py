"""The candidates of annotated text, each with its features and whether it is right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import Flags, Ints, Keys, groups, look_up, mix
from ontoboost.models.grounded.candidates import Candidates, find_candidates, place_keys
from ontoboost.models.grounded.catalogue import Catalogue
from ontoboost.models.grounded.concepts import Concepts
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.features import (
    Columns,
    Frequencies,
    Usage,
    join_columns,
    match_features,
)
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.lessons import Lesson, count_words, covered
from ontoboost.models.grounded.tallies import Tallies, count_tallies, tally_features, trait_keys


@dataclass(frozen=True)
class Examples:
    """`found` has each lesson's candidates, and the arrays follow those laid end to end.

    A `shadowed` candidate is wrong, and lies inside a true mention. `wordings` has a key for the
    words with the concept.
    """

    lessons: Sequence[Lesson]
    concepts: Concepts
    found: list[Candidates]
    columns: Columns
    right: Flags
    shadowed: Flags
    wordings: Keys
    documents: Ints
    tallies: Tallies
    frequencies: Frequencies

    def __len__(self) -> int:
        return len(self.right)


def make_examples(
    lessons: Sequence[Lesson],
    catalogue: Catalogue,
    index: Index,
    reported: Flags,
    sources: Sources,
    *,
    tally: bool,
) -> Examples:
    """Each lesson is seen as a new text would be: without its own part in what was learned."""
    concepts = catalogue.concepts
    frequencies, documents = count_words(lessons)
    found, features, rows = [], [], []
    for lesson in lessons:
        words = lesson.block.words
        own = find_candidates(lesson.block.text, words, index, sources, lesson.units)
        common = look_up(frequencies.word, frequencies.share, words.folded) - 1 / documents
        shares = (common * (common > 1.5 / documents))[:, None]
        columns = match_features(own, words, index, concepts, Usage(np.arange(len(words)), shares))
        kept = reported[own.concept]
        own = own[kept]
        found.append(own)
        features.append({name: column[kept].astype(np.float32) for name, column in columns.items()})
        rows.append(
            (
                *_label(lesson, own, catalogue.numbers),
                mix(own.total(words.lemma), concepts.keys[own.concept]),
                lesson.units[own.first],
                trait_keys(own, words, index, concepts),
            )
        )
    right, shadowed, wordings, units, traits = map(np.concatenate, zip(*rows, strict=True))
    columns = join_columns(features)
    tallies = Tallies.empty()
    if tally:
        keys = concepts.keys[np.concatenate([own.concept for own in found])]
        tallies, others = count_tallies(traits, keys, units, right)
        columns |= tally_features(others)
    owners = groups(np.array([lesson.document for lesson in lessons]))
    owners = np.repeat(owners, [len(own) for own in found])
    return Examples(
        lessons, concepts, found, columns, right, shadowed, wordings, owners, tallies, frequencies
    )


def _label(lesson: Lesson, found: Candidates, numbers: Mapping[str, int]) -> tuple[Flags, Flags]:
    """Which candidates have a true mention's words and concept, and which others lie inside one."""
    words = lesson.block.words
    keys = place_keys(words)
    truth = np.zeros((len(lesson.mentions), 3), np.uint64)
    sizes = np.zeros(len(words), np.int64)
    for row, mention in enumerate(lesson.mentions):
        if len(places := covered(words, mention)):
            cut = max(mention.start - words.start[places[0]], 0)
            truth[row] = keys[places].sum(), cut, numbers[mention.id]
            sizes[places] = np.maximum(sizes[places], words.content[places].sum())
    place = mix(truth[:, 0], truth[:, 1], np.zeros(len(truth), np.uint64))  # a lesson is one lane
    right = np.isin(mix(found.place, found.concept), mix(place, truth[:, 2]))
    longer = np.minimum(sizes[found.first], sizes[found.stop - 1]) > found.total(words.content)
    return right, longer & ~right
