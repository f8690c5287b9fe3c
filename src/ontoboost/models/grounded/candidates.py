"""Candidates: each concept that a run of words may name, with its best match."""

from dataclasses import dataclass

import numpy as np

from ontoboost.columns.keys import (
    Array,
    Flags,
    Ints,
    Keys,
    firsts,
    holds,
    matching,
    mix,
    ranges,
    running,
)
from ontoboost.models.grounded.abbreviations import Expanded
from ontoboost.models.grounded.config import Sources
from ontoboost.models.grounded.index import Entries, Index
from ontoboost.models.grounded.names import (
    EXACT,
    LABEL,
    REMEMBERED,
    agents,
    destinations,
    order_keys,
)
from ontoboost.models.grounded.search import PLAIN, SHORT_FORM, TAIL, Runs, find_runs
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
MAX_EDITS = 2


@dataclass(frozen=True)
class Candidates(Runs):
    """Sorted by first word. `place` is the same for runs with the same content words.

    `edits` counts a rewrite, omitted words and a gap. `routes` counts the ontology's names that
    lead to the concept, and `fewest` is the least edits on any of them. A short form that the
    document has `established` counts as the whole name.
    """

    entry: Ints
    name: Ints
    concept: Ints
    place: Keys
    likeness: Array
    edits: Array
    routes: Array
    fewest: Array
    established: Flags


def place_keys(words: Expanded) -> Keys:
    # From 2, since the key of 1 is 0 and would leave the second word out.
    return mix(np.arange(len(words)) + 2) * words.content


def find_candidates(
    text: str,
    words: Expanded,
    index: Index,
    sources: Sources,
    units: Array | None = None,
) -> Candidates:
    """`units` gives each word's unit of training text, whose own names and rewrites are unused."""
    runs = find_runs(text, words, index, units)
    owners, entry = matching(index.entries.bag, runs.bag)
    modest = _modest(runs, owners, index.entries[entry])
    owners, entry = owners[modest], entry[modest]
    runs, name = runs[owners], index.entries.name[entry].astype(np.int64)
    shortened = index.entries.omitted[entry, 0] > 0
    likeness = _likeness(runs, words, index, entry)
    edits = (runs.edit != PLAIN).astype(np.int8) + shortened + (runs.gap > 0)
    kind, concept = index.names.kind[name], index.names.concept[name].astype(np.int64)
    established = _established(runs, index, entry, edits, likeness)
    edits -= established

    kept = _plausible(runs, words, index, name, likeness)
    likeness += established & (likeness == SAME_LEMMAS)
    rewritten = runs.edit >= 0
    if units is not None:
        kept &= index.names.unit[name] != units[runs.first]
        kept[rewritten] &= index.rewrites.unit[runs.edit[rewritten]] != units[runs.first[rewritten]]
    for wanted, theirs in (
        (sources.training, (kind == REMEMBERED) | (runs.edit == TAIL)),
        (sources.variants, (likeness < SAME_FOLDED) & ~(shortened | rewritten)),
        (sources.wording, rewritten),
        (sources.shortened, shortened),
        (sources.gaps, runs.gap > 0),
    ):
        kept &= wanted | ~theirs

    place = runs.total(place_keys(words)) + mix(runs.cut, runs.first * (runs.cut > 0))
    same = mix(place, concept)
    weakness = -index.entries.optional[entry]
    weakness[rewritten] *= index.rewrites.share[runs.edit[rewritten]] + 1e-3
    rows = np.flatnonzero(kept)
    remembered = kind == REMEMBERED
    order = (
        kind,
        weakness,
        -likeness,
        remembered,
        likeness == SAME_ROOTS,
        edits,
        concept,
        place,
        runs.first,
    )
    rows = rows[np.lexsort([key[rows] for key in order])]
    starts = np.flatnonzero(firsts(same[rows]))
    best = rows[starts]
    ontology_edits = np.where(remembered, MAX_EDITS + 1, edits)[rows]
    return Candidates(
        **vars(runs[best]),
        entry=entry[best],
        name=name[best],
        concept=concept[best],
        place=place[best],
        likeness=likeness[best],
        edits=edits[best],
        routes=np.diff(running(~remembered[rows])[np.append(starts, len(rows))]),
        established=established[best],
        fewest=np.minimum.reduceat(ontology_edits, starts),
    )


def _modest(runs: Runs, owners: Ints, entries: Entries) -> Flags:
    """The combinations of edits that are ever right. The others would be most of the matches."""
    single, edit = (runs.stop - runs.first == 1)[owners], runs.edit[owners]
    gapped, twice = runs.gap[owners] > 0, entries.omitted[:, 1] > 0
    may_omit = (edit == PLAIN) & ~(twice & (single | gapped)) & (entries.likely | ~gapped)
    return np.asarray(((entries.omitted[:, 0] == 0) | may_omit) & ~(single & (edit >= 0)))


def _established(runs: Runs, index: Index, entry: Ints, edits: Array, likeness: Array) -> Flags:
    """The head of a name that the text gives in full, where the ontology seldom has that head
    without the rest: `fork` in a text on the `replication fork`."""
    entries = index.entries[entry]
    spelled = entries.name[(edits == 0) & (likeness >= SAME_ORDER)]
    plain = (index.names.kind[entries.name] <= EXACT) & index.names.compound[entries.name]
    headed = (entries.place == 0) & (entries.omitted[:, 0] > 0) & (entries.omitted[:, 1] == 0)
    taken = np.isin(runs.bag, runs.bag[(edits == 0) & (index.names.kind[entries.name] <= EXACT)])
    usual = entries.implied >= 0.7
    return np.asarray(
        plain & headed & usual & (edits == 1) & ~taken & np.isin(entries.name, spelled)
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
    acronym = np.isin(names.shape[name], (MIXED, UPPER)) & (names.letters[name] <= 4)
    kept &= ~acronym | (runs.total(words.shape >= MIXED) > 0) | (runs.stop - runs.first > 1)
    own_letter = (likeness == SAME_FORM) & np.isin(names.kind[name], (LABEL, REMEMBERED))
    kept &= (runs.total(words.letters) > 1) | own_letter
    # The document's definition of an abbreviation overrules the abbreviation as a name, unless
    # the long form has a word of that concept's names.
    short = np.flatnonzero(runs.edit == SHORT_FORM)
    owners, places = ranges(runs.edited[short], runs.stop[short])
    said = mix(names.concept[name[short]][owners], words.root[places])
    agrees = holds(index.vocabulary, said) & (words.short[places] > 0) & words.content[places]
    kept[short] &= np.bincount(owners, agrees, len(short)) > 0
    return np.asarray(kept)
