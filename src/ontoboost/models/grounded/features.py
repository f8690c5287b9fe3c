"""What a scorer sees of a candidate without any label: the match, its neighbours, the document."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Floats,
    Ints,
    Keys,
    among,
    group_sums,
    groups,
    holds,
    matching,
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
from ontoboost.models.grounded.word_readings import SHORT_FORM, TAIL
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
    PARAGRAPH,
    PREPOSITION,
    SIGN,
    SLASH,
    SPACE,
    STOP,
    TITLE,
)

Columns = dict[str, Array]
_NEARBY = 50
_GAP_KINDS = np.select(
    [
        np.arange(2 * PARAGRAPH) & flag > 0
        for flag in (BREAK, COMMA, CLOSE, OPEN, STOP | SIGN, SLASH, HYPHEN, SPACE | LINE)
    ],
    np.array([8, 7, 6, 5, 3, 2, 1, 4], np.uint8),
)


@dataclass(frozen=True)
class Frequencies(Table):
    """The share of training documents that have each folded word, sorted by word."""

    word: Keys
    share: Floats


@dataclass(frozen=True)
class Usage:
    """How widely used each word of a text is: its row of `shares`, which has a column a part."""

    rows: Ints
    shares: Array

    def at(self, places: Ints, parts: Ints) -> Array:
        return np.asarray(self.shares.take(self.rows.take(places) * self.shares.shape[1] + parts))


def join_columns(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def gap_kinds(words: Expanded) -> Array:
    """A small number for what precedes each word, and one more for the end of the text."""
    return np.asarray(_GAP_KINDS.take(np.append(words.gap, np.uint16(BREAK))))


def match_features(
    found: Candidates, words: Expanded, index: Index, concepts: Concepts, common: Usage
) -> Columns:
    kinds = gap_kinds(words)
    return (
        _name(found, index, concepts)
        | _derivation(found, words, index)
        | _run(found, words, kinds, common)
        | _neighbours(found, words, kinds, common)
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
        "tail": found.edit == TAIL,
        "short_form": found.edit == SHORT_FORM,
    }


def _derivation(found: Candidates, words: Expanded, index: Index) -> Columns:
    """`nuclear` is the nucleus, but `phagocytosis` is no phagocyte, nor a `polymer` its making."""
    derived = (found.likeness == SAME_ROOTS) & (found.edit < 0)
    said, named = words.ending[found.stop - 1], index.names.ending[found.name]
    acts, is_act = among(said, (ACTION, GERUND, PARTICIPLE)), among(named, (ACTION, GERUND))
    return {
        "derived": derived,
        "as_adjective": derived & (said == ADJECTIVE),
        "act_for_act": derived & acts & is_act,
        "act_for_thing": derived & acts & ~is_act,
        "thing_for_act": derived & among(said, (PLURAL, BARE)) & is_act,
    }


def _run(found: Candidates, words: Expanded, kinds: Array, common: Usage) -> Columns:
    last, gapped = found.stop - 1, found.gap > 0
    size = np.maximum(found.total(words.content), 1)
    owners, places = found.words()
    thousandths = np.floor(common.at(places, found.part[owners]) * 1000) * words.content[places]

    def inner(flags: int) -> Array:
        return found.inner(words.gap & flags > 0)

    def skipped(values: Array) -> Array:
        sums = running(values)
        return np.asarray(sums[found.resume] - sums[found.gap])

    def skipped_marks(flags: int) -> Array:
        has = words.gap & flags > 0
        return np.asarray(skipped(has) + has[found.resume] * gapped)

    return {
        "size": size,
        "written_size": found.total(words.opens),
        "letters": found.total(words.letters) - found.cut,
        "abbreviated": found.total(words.short > 0) / (found.stop - found.first),
        "capitals": found.total(words.shape >= MIXED) / size,
        "titles": found.total((words.shape == TITLE) & (words.gap & BREAK == 0)) / size,
        "first_ending": words.ending[found.first],
        "last_ending": words.ending[last],
        "first_common": common.at(found.first, found.part),
        "last_common": common.at(last, found.part),
        "mean_common": np.bincount(owners, thousandths, len(found)) / size / 1000,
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


def _neighbours(found: Candidates, words: Expanded, kinds: Array, common: Usage) -> Columns:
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
            f"{side}_common": np.where(near, common.at(word, found.part), 1),
        }
    return columns


def _omitted(found: Candidates, words: Expanded, index: Index) -> Columns:
    """A word that the mention leaves out is often the document's subject."""
    entries = index.entries[found.entry]
    rows = np.flatnonzero((entries.omitted[:, 0] > 0) & ~found.established)
    roots, number = np.unique(entries.omitted[rows, 0], return_inverse=True)
    places, kinds = matching(roots, words.root)
    uses, first = np.sort(kinds * len(words) + places), found.first[rows]
    start, stop = (words.scope.searchsorted(words.scope[first], side) for side in ("left", "right"))

    def between(start: Ints, stop: Ints) -> Ints:
        line = number * len(words)
        return uses.searchsorted(line + stop) - uses.searchsorted(line + start)

    count, breadth, in_document, nearby = np.zeros((4, len(found)), np.float32)
    count[rows], breadth[rows] = 1 + (entries.omitted[rows, 1] > 0), entries.breadth[rows]
    in_document[rows] = between(start, stop) / (stop - start + 1000) * 1000
    nearby[rows] = between(np.maximum(first - _NEARBY, start), np.minimum(first + _NEARBY, stop))
    return {
        "omitted": count,
        "omitted_place": np.where(found.established, 1, entries.place),
        "established": found.established,
        "omitted_optional": np.where(found.established, 1, entries.optional),
        "omitted_implied": np.where(found.established, 1, entries.implied),
        "omitted_names": breadth,
        "omitted_in_document": in_document,
        "omitted_nearby": nearby,
    }


def repeat_groups(found: Candidates, words: Expanded) -> tuple[Ints, Ints]:
    """Numbers for a lane's candidates with one concept, and for those with one wording of it."""
    concept = found.lane << 32 | found.concept
    return groups(concept), groups(mix(found.total(words.root * words.content), concept))


def _rivals(found: Candidates, words: Expanded, index: Index) -> Columns:
    size = found.total(words.content)
    whole = (found.edits == 0) & (found.likeness >= SAME_LEMMAS)
    named = whole & (index.names.kind[found.name] != REMEMBERED)
    first, stop = found.line + found.first, found.line + found.stop
    owners, covered = ranges(first[whole], stop[whole])
    longest = maxima(covered, size[whole][owners], found.extent(words))
    place, (concept, wording) = groups(found.place), repeat_groups(found, words)
    return {
        "longer_at_first": longest[first] - size,
        "longer_at_last": longest[stop - 1] - size,
        "here": np.bincount(place)[place],
        "whole_here": group_sums(place, whole) - whole,
        "whole_elsewhere": group_sums(concept, whole) - group_sums(wording, whole),
        "named_elsewhere": group_sums(concept, named) - group_sums(wording, named),
        "repeats": np.bincount(wording)[wording],
    }


def _fragments(found: Candidates, words: Expanded) -> Columns:
    """Two signs of whether a gap is real.

    In an ellipsis, the skipped words make another name with one side: `inner and outer membrane`.
    A gap is idle if one side names the concept alone: `cell growth and apoptosis`.
    """
    whole, rows = np.flatnonzero((found.edits == 0) & ~found.established), np.flatnonzero(found.gap)
    own, line = found[rows], found.line[whole]
    first, stop = found.first[whole], found.stop[whole]
    conjunctions, size = running(words.role == CONJUNCTION), found.extent(words)
    listed = conjunctions[own.resume] > conjunctions[own.gap]
    earliest = own.stop - maxima(line + stop, stop - first, size)[own.line + own.stop]
    furthest = maxima(line + first, stop, size)
    shares_end = (earliest < own.resume) & (earliest >= own.gap)
    reach = furthest[own.line + own.first]
    shares_start = (reach > own.gap) & (reach <= own.resume)
    plain = (own.edits == 1) & (own.likeness >= SAME_ORDER) & (own.resume - own.gap <= 3)
    # In `DNA binding and kinase activity`, both sides of the conjunction are complete.
    complete = (furthest[own.line + own.resume] >= own.stop) & (own.stop - own.resume > 1)
    named = np.sort(mix(line + first, stop, found.concept[whole]))
    sides = ((own.first, own.gap), (own.resume, own.stop))
    alone = [holds(named, mix(own.line + a, b, own.concept)) for a, b in sides]
    columns = np.zeros((4, len(found)), bool)
    ellipsis = listed & (shares_end | shares_start & ~complete) & plain
    columns[:, rows] = ellipsis, shares_end, shares_start, alone[0] | alone[1]
    return dict(zip(("ellipsis", "shares_end", "shares_start", "idle_gap"), columns, strict=True))
