"""Candidates: each concept that a run of words may name, with its best match."""

from dataclasses import dataclass, replace

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Flags,
    Ints,
    Keys,
    among,
    firsts,
    holds,
    mix,
    ranges,
    running,
)
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.index import Index
from ontoboost.models.grounded.names import (
    LABEL,
    REMEMBERED,
    agents,
    destinations,
    order_keys,
)
from ontoboost.models.grounded.rewrites import ANY_PART
from ontoboost.models.grounded.search import Runs, find_runs
from ontoboost.models.grounded.word_readings import PLAIN, SHORT_FORM, TAIL
from ontoboost.models.grounded.words import (
    ARTICLE,
    AUXILIARY,
    BREAK,
    COMMA,
    CONTENT,
    MIXED,
    NUMBER,
    PREFIX,
    UPPER,
)

# How closely a run is its name, from loosest to closest.
SAME_ROOTS, SAME_LEMMAS, SAME_ORDER, SAME_FOLDED, SAME_FORM = range(5)
_NO_ROUTE = 3
_SHORT_GAP = 2


@dataclass(frozen=True)
class Candidates(Runs):
    """Sorted by part and first word. `lane` numbers the pairs of a part and a scope, outside which
    a candidate has no rival and no support. `place` is the same for a lane's runs with the same
    content words. A word's place plus `line` is different in each part.

    `edits` counts a rewrite, omitted words and a gap. `routes` counts the ontology's names that
    lead to the concept, and `fewest` is the least edits on any of them. A short form that the
    document has `established` counts as the whole name.
    """

    lane: Ints
    line: Ints
    entry: Ints
    name: Ints
    concept: Ints
    place: Keys
    likeness: Array
    edits: Array
    routes: Array
    fewest: Array
    established: Flags

    def extent(self, words: Expanded) -> int:
        """The size of an array with a row for each word of each part."""
        return int(self.line.max(initial=0)) + len(words) + 1


def place_keys(words: Expanded) -> Keys:
    """A key of each content word's place in its scope."""
    places = np.arange(len(words))
    places -= np.maximum.accumulate(places * firsts(words.scope))
    # Mixed once, the keys of 1 and 4 would add up to nearly those of 2 and 3.
    return mix(places + 2, places, places) * words.content


def find_candidates(
    text: str,
    words: Expanded,
    index: Index,
    sources: Sources,
    units: Array | None = None,
) -> Candidates:
    """`units` gives each word's unit of training text, whose own names and rewrites are unused."""
    runs, entries = find_runs(text, words, index, units), index.entries
    owners, entry = index.bags.matching(runs.bag)
    name = entries.name[entry].astype(np.int64)
    part, shortened = index.names.part[name].astype(np.int64), entries.omitted[entry, 0] > 0
    changed, own = ((runs.edit != PLAIN) | (runs.gap > 0))[owners], runs.part[owners]
    # A shortened name takes no other edit, and only a short gap: `rod and cone photoreceptors`.
    modest = ((runs.edit == PLAIN) & (runs.resume - runs.gap <= _SHORT_GAP))[owners]
    rows = np.flatnonzero((modest | ~shortened) & ((own == ANY_PART) | (own == part)))
    runs, entry, name, shortened = runs[owners[rows]], entry[rows], name[rows], shortened[rows]
    runs, edits = replace(runs, part=part[rows]), changed[rows].astype(np.int8) + shortened

    likeness = _likeness(runs, words, index, entry)
    kind, concept = index.names.kind[name], index.names.concept[name].astype(np.int64)
    named = mix(name, words.scope[runs.first])
    established = entries.head[entry] & (edits == 1)
    spelled = np.sort(named[(edits == 0) & (likeness >= SAME_ORDER)])
    established[established] = holds(spelled, named[established])
    edits -= established

    kept = (entries.likely[entry] | established) & _plausible(runs, words, index, name, likeness)
    likeness += established & (likeness == SAME_LEMMAS)
    rewritten, remembered = runs.edit >= 0, kind == REMEMBERED
    if units is not None:
        kept &= index.names.unit[name] != units[runs.first]
        kept[rewritten] &= index.rewrites.unit[runs.edit[rewritten]] != units[runs.first[rewritten]]
    for wanted, theirs in (
        (sources.training, remembered | (runs.edit == TAIL)),
        (sources.variants, (likeness < SAME_FOLDED) & ~(shortened | rewritten)),
        (sources.wording, rewritten),
        (sources.shortened, shortened),
        (sources.gaps, runs.gap > 0),
    ):
        kept &= wanted | ~theirs

    strength = entries.optional[entry]
    strength[rewritten] *= index.rewrites.share[runs.edit[rewritten]] + 1e-3
    # Of a concept's matches with the same words, the first in this order is kept.
    rank = concept
    for bits, value in (
        (2, edits),
        (1, likeness == SAME_ROOTS),
        (1, remembered),
        (3, SAME_FORM - likeness),
        (20, (2**19 * (1.5 - np.minimum(strength, 1.5))).astype(np.int64)),
        (3, kind),
    ):
        rank = rank << bits | value
    content = runs.total(place_keys(words))
    line = runs.part * (len(words) + 1)
    site = (line + runs.first) << 32 | (mix(content, runs.cut) >> 32).view(np.int64)
    rows = np.flatnonzero(kept)
    rows = rows[np.lexsort((rank[rows], site[rows]))]
    starts = np.flatnonzero(firsts(site[rows]) | firsts(concept[rows]))
    best = rows[starts]
    runs = runs[best]
    lane = runs.part * (words.scope.max(initial=0) + 1) + words.scope[runs.first]
    return Candidates(
        **vars(runs),
        lane=lane,
        line=line[best],
        entry=entry[best],
        name=name[best],
        concept=concept[best],
        place=mix(content[best], runs.cut, lane),
        likeness=likeness[best],
        edits=edits[best],
        routes=np.diff(running(~remembered[rows])[np.append(starts, len(rows))]),
        established=established[best],
        fewest=np.minimum.reduceat(np.where(remembered, _NO_ROUTE, edits)[rows], starts),
    )


def _likeness(runs: Runs, words: Expanded, index: Index, entry: Ints) -> Array:
    name, names = index.entries.name[entry], index.names
    pairs, onward = order_keys(words)
    order = (
        runs.total(words.lemma * (words.role != ARTICLE) + pairs[:-1]) - pairs[onward[runs.first]]
    )
    bridge = mix(words.lemma[runs.gap - 1], words.lemma[runs.resume]) - pairs[runs.resume]
    ordered = order + bridge * (runs.gap > 0) == names.order[name]
    lemmas = runs.total(words.lemma * words.content) == index.entries.lemmas[entry]
    likeness = np.where(ordered, SAME_ORDER, lemmas).astype(np.int8)
    likeness += ordered & (runs.total(words.folded) == names.folded[name])
    likeness += ordered & (runs.total(words.form) == names.form[name])
    return likeness


def _plausible(runs: Runs, words: Expanded, index: Index, name: Ints, likeness: Array) -> Flags:
    """Leave out what no evidence could make right."""
    names, last = index.names, runs.stop - 1
    verbatim = likeness >= SAME_ORDER
    breaks = runs.total(words.gap & BREAK > 0) - (words.gap[runs.first] & BREAK > 0)
    kept = (breaks == 0) | (verbatim & names.breaks[name])
    # Words with a comma between are items of a list, unless the name has one too.
    kept &= (runs.inner(words.gap & COMMA > 0) == 0) | names.commas[name]
    # Word order is free, but not direction: transport to the Golgi is not transport to the ER.
    ours = runs.inner(destinations(words))
    theirs, reordered = names.destination[name], ~verbatim & (runs.edit == PLAIN)
    kept &= ~(reordered & (ours > 0) & (theirs > 0) & (ours != theirs))
    # Nor who acts: regulation of A by B is not regulation of B by A, nor A involved in B the same.
    acting = agents(words)
    ours, theirs = runs.inner(acting), names.agent[name]
    reworded = (runs.edit != PLAIN) & (acting[runs.edited] > 0)
    kept &= verbatim | reworded | (ours == 0) | (theirs == 0) | (ours == theirs)
    # A function word starts or ends a mention only if it does so in the name.
    kept &= verbatim | ((words.role[runs.first] <= PREFIX) & (words.role[last] <= PREFIX))
    kept &= verbatim | (runs.total(words.role == AUXILIARY) == 0)
    meaningful = runs.total((words.role == CONTENT) & (words.shape != NUMBER))
    kept &= (meaningful > 0) | ((likeness == SAME_FORM) & (names.shape[name] == UPPER))
    # A short acronym is its capitals: IN is not "in".
    acronym = among(names.shape[name], (MIXED, UPPER)) & (names.letters[name] <= 4)
    kept &= ~acronym | (runs.total(words.shape >= MIXED) > 0) | (runs.stop - runs.first > 1)
    own_letter = (likeness == SAME_FORM) & among(names.kind[name], (LABEL, REMEMBERED))
    kept &= (runs.total(words.letters) > 1) | own_letter
    # The document's definition of an abbreviation overrules the abbreviation as a name, unless
    # the long form has a word of that concept's names.
    short = np.flatnonzero(runs.edit == SHORT_FORM)
    owners, places = ranges(runs.edited[short], runs.stop[short])
    said = mix(names.concept[name[short]][owners], words.root[places])
    agrees = holds(index.vocabulary, said) & (words.short[places] > 0) & words.content[places]
    kept[short] &= np.bincount(owners, agrees, len(short)) > 0
    return np.asarray(kept)
