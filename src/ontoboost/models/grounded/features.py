"""What a scorer sees of a candidate without any label: the match, its neighbours, the document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Floats,
    Keys,
    group_sums,
    groups,
    look_up,
    maxima,
    mix,
    ranges,
    running,
)
from ontoboost.columns.tables import Table
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.candidates import SAME_LEMMAS, SAME_ORDER, SAME_ROOTS, Candidates
from ontoboost.models.grounded.concepts import Concepts
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.morphology import ACTION, ADJECTIVE, BARE, GERUND, PARTICIPLE, PLURAL
from ontoboost.models.grounded.names import REMEMBERED
from ontoboost.models.grounded.search import SHORT_FORM, TAIL
from ontoboost.models.grounded.words import (
    ARTICLE,
    AUXILIARY,
    BREAK,
    CLOSE,
    COMMA,
    CONJUNCTION,
    HYPHEN,
    LINE,
    MIXED,
    OPEN,
    PREPOSITION,
    SIGN,
    SLASH,
    SPACE,
    STOP,
    TITLE,
)

Columns = dict[str, Array]
_NEARBY = 50


@dataclass(frozen=True)
class Frequencies(Table):
    """The share of training documents that have each folded word, sorted by word."""

    word: Keys
    share: Floats


def join_columns(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def gap_kinds(words: Expanded) -> Array:
    """A small number for what precedes each word, and one more for the end of the text."""
    gap = np.append(words.gap, np.uint16(BREAK))
    flags = (BREAK, COMMA, CLOSE, OPEN, STOP | SIGN, SLASH, HYPHEN, SPACE | LINE)
    return np.select([gap & flag > 0 for flag in flags], [8, 7, 6, 5, 3, 2, 1, 4], 0)


def match_features(
    found: Candidates, words: Expanded, index: Index, concepts: Concepts, common: Array
) -> Columns:
    """`common` is how widely used each word of the text is."""
    return (
        _name(found, index, concepts)
        | _derivation(found, words, index)
        | _run(found, words, common)
        | _neighbours(found, words, common)
        | _omitted(found, words, index)
        | _rivals(found, words, index)
        | _fragments(found, words)
    )


def _name(found: Candidates, index: Index, concepts: Concepts) -> Columns:
    names, rewrites, rewritten = index.names[found.name], index.rewrites, found.edit >= 0

    def of_rewrite(values: Array) -> Array:
        column = np.zeros(len(found), np.float32)
        column[rewritten] = values[found.edit[rewritten]]
        return column

    return {
        "kind": names.kind,
        "likeness": found.likeness,
        "edits": found.edits,
        "fewest_edits": found.fewest,
        "routes": found.routes,
        "name_size": names.size,
        "name_shape": names.shape,
        "name_ending": names.ending,
        "name_letters": names.letters,
        "rivals": index.entries.rivals[found.entry],
        "uses": index.entries.uses[found.entry],
        "children": concepts.children[found.concept],
        "rewritten": rewritten,
        "rewrite_support": of_rewrite(rewrites.support),
        "rewrite_share": of_rewrite(rewrites.share),
        "rewrite_whole": of_rewrite(rewrites.whole),
        "rewrite_trained": of_rewrite(rewrites.trained),
        "rewrite_adds": of_rewrite(rewrites.meant == 0),
        "tail": found.edit == TAIL,
        "short_form": found.edit == SHORT_FORM,
    }


def _derivation(found: Candidates, words: Expanded, index: Index) -> Columns:
    """`nuclear` is the nucleus, but `phagocytosis` is no phagocyte, nor a `polymer` its making."""
    derived = (found.likeness == SAME_ROOTS) & (found.edit < 0)
    said, named = words.ending[found.stop - 1], index.names.ending[found.name]
    acts, is_act = np.isin(said, (ACTION, GERUND, PARTICIPLE)), np.isin(named, (ACTION, GERUND))
    return {
        "derived": derived,
        "as_adjective": derived & (said == ADJECTIVE),
        "act_for_act": derived & acts & is_act,
        "act_for_thing": derived & acts & ~is_act,
        "thing_for_act": derived & np.isin(said, (PLURAL, BARE)) & is_act,
    }


def _run(found: Candidates, words: Expanded, common: Array) -> Columns:
    last, gapped = found.stop - 1, found.gap > 0
    size = np.maximum(found.total(words.content), 1)
    thousandths = (np.where(words.content, common, 0) * 1000).astype(np.int64)

    def inner(flags: int) -> Array:
        return found.inner(words.gap & flags > 0)

    def skipped(values: Array) -> Array:
        sums = running(values)
        return np.asarray(sums[found.resume] - sums[found.gap])

    def skipped_marks(flags: int) -> Array:
        has = words.gap & flags > 0
        return np.asarray(skipped(has) + has[found.resume] * gapped)

    kinds = gap_kinds(words)
    return {
        "size": size,
        "written_size": found.total(words.opens),
        "letters": found.total(words.letters) - found.cut,
        "abbreviated": found.total(words.short > 0) / (found.stop - found.first),
        "capitals": found.total(words.shape >= MIXED) / size,
        "titles": found.total((words.shape == TITLE) & (words.gap & BREAK == 0)) / size,
        "first_ending": words.ending[found.first],
        "last_ending": words.ending[last],
        "first_common": common[found.first],
        "last_common": common[last],
        "mean_common": found.total(thousandths) / size / 1000,
        "prepositions": found.total(words.role == PREPOSITION),
        "articles": found.total(words.role == ARTICLE),
        "inner_commas": inner(COMMA),
        "inner_opens": inner(OPEN),
        "inner_closes": inner(CLOSE),
        "inner_hyphens": inner(HYPHEN),
        "inner_signs": inner(SLASH | SIGN | STOP | LINE),
        "skipped": skipped(words.content & words.opens),
        "skipped_conjunctions": skipped(words.role == CONJUNCTION),
        "skipped_prepositions": skipped(words.role == PREPOSITION),
        "skipped_auxiliaries": skipped(words.role == AUXILIARY),
        "skipped_verbs": skipped(words.ending >= GERUND),
        "skipped_commas": skipped_marks(COMMA),
        "skipped_opens": skipped_marks(OPEN),
        "skipped_closes": skipped_marks(CLOSE),
        "pause_role": np.where(gapped, words.role[found.gap] + 1, 0),
        "pause_gap": np.where(gapped, kinds[found.gap] + 1, 0),
        "pause_ending": np.where(gapped, words.ending[found.gap - 1] + 1, 0),
        "resume_role": np.where(gapped, words.role[found.resume - 1] + 1, 0),
        "resume_gap": np.where(gapped, kinds[found.resume] + 1, 0),
        "resume_ending": np.where(gapped, words.ending[found.resume - 1] + 1, 0),
    }


def _neighbours(found: Candidates, words: Expanded, common: Array) -> Columns:
    kinds = gap_kinds(words)
    columns: Columns = {}
    for side, gap, word in (
        ("before", found.first, found.first - 1),
        ("after", found.stop, found.stop % len(words)),
    ):
        near = kinds[gap] < 8
        columns |= {
            f"{side}_gap": kinds[gap],
            f"{side}_role": np.where(near, words.role[word], ARTICLE + 1),
            f"{side}_shape": words.shape[word] * near,
            f"{side}_ending": words.ending[word] * near,
            f"{side}_common": np.where(near, common[word], 1),
        }
    return columns


def _omitted(found: Candidates, words: Expanded, index: Index) -> Columns:
    """A word that the mention leaves out is often the document's subject."""
    entries = index.entries[found.entry]
    entries = replace(entries, omitted=entries.omitted * ~found.established[:, None])
    roots, types, counts = np.unique(words.root, return_inverse=True, return_counts=True)
    names = look_up(index.roots, index.root_counts, entries.omitted.ravel()).reshape(-1, 2)
    second = (entries.omitted[:, 1] > 0) & (names[:, 1] < names[:, 0])
    rarer = entries.omitted[np.arange(len(found)), second.astype(np.int64)]
    number = look_up(roots, np.arange(1, len(roots) + 1), rarer) - 1
    stride = len(words) + 2 * _NEARBY
    uses = np.sort(types * stride + np.arange(len(words)) + _NEARBY)
    here = number * stride + found.first + _NEARBY
    return {
        "omitted": (entries.omitted > 0).sum(axis=1),
        "omitted_place": np.where(found.established, 1, entries.place),
        "established": found.established,
        "omitted_optional": np.where(found.established, 1, entries.optional),
        "omitted_implied": np.where(found.established, 1, entries.implied),
        "omitted_names": np.where(second, names[:, 1], names[:, 0]) / max(len(index.names), 1),
        "omitted_in_document": look_up(roots, counts, rarer) / (len(words) + 1000) * 1000,
        "omitted_nearby": uses.searchsorted(here + _NEARBY) - uses.searchsorted(here - _NEARBY),
    }


def _rivals(found: Candidates, words: Expanded, index: Index) -> Columns:
    size = found.total(words.content)
    whole = (found.edits == 0) & (found.likeness >= SAME_LEMMAS)
    named = whole & (index.names.kind[found.name] != REMEMBERED)
    owners, covered = ranges(found.first[whole], found.stop[whole])
    longest = maxima(covered, size[whole][owners], len(words))
    place, concept = groups(found.place), groups(found.concept)
    wording = groups(mix(found.total(words.root * words.content), found.concept))
    return {
        "longer_at_first": longest[found.first] - size,
        "longer_at_last": longest[found.stop - 1] - size,
        "here": group_sums(place, np.ones(len(found))),
        "whole_here": group_sums(place, whole) - whole,
        "whole_elsewhere": group_sums(concept, whole) - group_sums(wording, whole),
        "named_elsewhere": group_sums(concept, named) - group_sums(wording, named),
        "repeats": group_sums(wording, np.ones(len(found))),
    }


def _fragments(found: Candidates, words: Expanded) -> Columns:
    """Two signs of whether a gap is real.

    In an ellipsis, the skipped words make another name with one side: `inner and outer membrane`.
    A gap is idle if one side names the concept alone: `cell growth and apoptosis`.
    """
    whole = found[(found.edits == 0) & ~found.established]
    gapped, conjunctions = found.gap > 0, running(words.role == CONJUNCTION)
    listed = (conjunctions[found.resume] > conjunctions[found.gap]) & gapped
    earliest = np.full(len(words) + 1, len(words))
    np.minimum.at(earliest, whole.stop, whole.first)
    furthest = maxima(whole.first, whole.stop, len(words))
    shares_end = (earliest[found.stop] < found.resume) & (earliest[found.stop] >= found.gap)
    shares_start = (furthest[found.first] > found.gap) & (furthest[found.first] <= found.resume)
    plain = (found.edits == 1) & (found.likeness >= SAME_ORDER) & (found.resume - found.gap <= 3)
    # In `DNA binding and kinase activity`, both sides of the conjunction are complete.
    complete = (furthest[found.resume] >= found.stop) & (found.stop - found.resume > 1)
    named = mix(whole.first, whole.stop, whole.concept)
    sides = ((found.first, found.gap), (found.resume, found.stop))
    alone = [np.isin(mix(first, stop, found.concept), named) for first, stop in sides]
    return {
        "ellipsis": listed & (shares_end | shares_start & ~complete) & plain,
        "shares_end": gapped & shares_end,
        "shares_start": gapped & shares_start,
        "idle_gap": gapped & (alone[0] | alone[1]),
    }
