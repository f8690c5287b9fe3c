"""The concepts that each token might be, and the evidence for each. No gold tag is read.

A concept is an option if the tagger gives it some probability, here or to this word elsewhere in
the document, or if one of its names in the ontology covers the token.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoboost.boosting.beliefs import Beliefs, ConceptNumbers, best_rows
from ontoboost.boosting.leading import LeadingTags
from ontoboost.boosting.matches import MATCH_FEATURES, MATCH_TRAITS, Matcher, Matches, no_matches
from ontoboost.columns.keys import (
    Array,
    Floats,
    Ints,
    Keys,
    groups,
    keys_of,
    matching,
    maxima,
    mix,
    ranges,
    running,
)
from ontoboost.columns.tables import Table
from ontoboost.data.iob import concept_of
from ontoboost.data.passages import group_passages
from ontoboost.data.sentence import Sentence

TRAITS = ("word_concept", "word", "tag_concept", "word_in_match", *MATCH_TRAITS)

# The least probability of an option, and of a concept's word elsewhere in the document.
_POSSIBLE, _USUAL = 0.004, 0.2
_TINY = 1e-4
# What a match is worth beside the tagger's probability, until tuning says otherwise.
_MATCH_PRIOR = 0.1

Columns = dict[str, Array]


@dataclass(frozen=True)
class Options(Table):
    """Sorted by token. `match` is a row of the matches, or -1. `prior` is the log odds against
    `O` before tuning, `elsewhere` the concept's share of this word in the document, and a trait
    is 0 where it does not apply."""

    token: Ints
    concept: Ints
    match: Ints
    prior: Floats
    elsewhere: Floats
    features: Floats
    traits: Keys


@dataclass(frozen=True)
class Findings:
    """`sentence` and `passage` have a number for each token."""

    options: Options
    features: list[str]
    matches: Matches
    beliefs: Beliefs
    sentence: Ints
    passage: Ints


def find_options(
    sentences: Sequence[Sentence],
    leading: LeadingTags,
    counts: Mapping[str, int],
    numbers: ConceptNumbers,
    matcher: Matcher | None,
) -> Findings:
    """With no `matcher`, the words are not read either."""
    beliefs, size = Beliefs.of(leading, numbers), len(leading)
    sentence = np.repeat(np.arange(len(sentences)), [len(s) for s in sentences])
    passage, matches = _match(sentences, matcher)
    passage = passage[sentence]
    words = [word.lower() for s in sentences for word in s.words] if matcher else []
    distinct = {word: place for place, word in enumerate(dict.fromkeys(words))}
    forms = np.fromiter(map(distinct.get, words), np.int64) if words else np.zeros(size, np.int64)
    word = keys_of(distinct or [""])[forms]

    # The tagger's view of each word of a passage, over all its uses.
    use = groups(mix(passage, word)) if matcher else np.arange(size)
    uses = np.bincount(use)
    likely = beliefs.contenders(_POSSIBLE)
    said, concept, p = beliefs.token[likely], beliefs.concept[likely], beliefs.p[likely]
    by_word = Beliefs(use[said], concept, p / uses[use[said]])
    usual = np.flatnonzero(by_word.p > _USUAL)
    echoed, rows = matching(by_word.token[usual].astype(np.uint64), use.astype(np.uint64))

    named, covered = _covered(matches)
    matched = numbers.of(matches.concept)
    cells = np.concatenate(
        [
            covered << 32 | matched[named],
            said << 32 | concept,
            echoed << 32 | by_word.concept[usual[rows]],
        ]
    )
    match = np.concatenate([named, np.full(len(cells) - len(named), -1)])
    best = best_rows(cells, np.append(matches.score, -1)[match])
    token, concept, match = cells[best] >> 32, cells[best] & 0xFFFFFFFF, match[best]

    p, outside = beliefs.at(token, concept), beliefs.at(token, 0)
    elsewhere = np.maximum(by_word.at(use[token], concept) - p / uses[use[token]], 0)
    in_passage = groups(mix(passage[token], concept))
    trained = np.bincount(numbers.of(map(concept_of, counts)), list(counts.values()), 1)
    trained = np.pad(trained, (0, len(numbers.ids) - len(trained)))[concept]
    columns = _of_tagger(beliefs, token, concept, sentence, numbers) | {
        "trained": trained > 0,
        "training_count": np.log1p(trained) / 4,
        "same_word": elsewhere,
        "same_concept": np.log1p(np.maximum(np.bincount(in_passage, p)[in_passage] - p, 0)) / 2,
        "is_word": np.array([form.isalnum() for form in distinct or [""]])[forms[token]],
    }
    columns |= _of_match(matches, matched, match, token, beliefs, numbers)
    columns["untrained_match"] = columns["match_score"] * (trained == 0)

    has, ids = match >= 0, keys_of(numbers.ontology.term_for(id).id for id in numbers.ids)
    own = (mix(word[token], ids[concept]), word[token] + has, ids[concept] + (p > 0.5))
    traits = np.zeros((len(token), len(TRAITS)), np.uint64)
    traits[:, :4] = np.stack([*own, mix(word[token], columns["match_edge"]) * has], axis=1)
    traits[has, 4:] = matches.traits[match[has]]
    prior = np.log((p + _MATCH_PRIOR * columns["match_score"] + _TINY) / (outside + _TINY))
    features = np.array(list(columns.values()), np.float32).T
    options = Options(token, concept, match, prior.astype(np.float32), elsewhere, features, traits)
    return Findings(options, list(columns), matches, beliefs, sentence, passage)


def _match(sentences: Sequence[Sentence], matcher: Matcher | None) -> tuple[Ints, Matches]:
    """Each sentence's passage, and the matches with their tokens counted through all sentences."""
    bounds = running(np.array([len(sentence) for sentence in sentences]))
    passages = np.zeros(len(sentences), np.int64)
    parts = [no_matches()]
    for number, places in enumerate(map(np.array, group_passages(sentences))):
        passages[places] = number
        if matcher:
            found = matcher.match([sentences[place] for place in places])
            shift = ranges(bounds[places], bounds[places + 1])[1][found.first] - found.first
            ends = {name: vars(found)[name] + shift for name in ("first", "stop", "gap", "resume")}
            parts.append(replace(found, **ends))
    return passages, Matches.join(parts)


def _covered(matches: Matches) -> tuple[Ints, Ints]:
    """Pairs of a match and a token of it."""
    rows, tokens = ranges(matches.first, matches.stop)
    kept = (tokens < matches.gap[rows]) | (tokens >= matches.resume[rows])
    return rows[kept], tokens[kept]


def _log_odds(p: Array) -> Array:
    return np.asarray(np.log((p + _TINY) / (1 - np.minimum(p, 1) + _TINY)) / 4)


def _of_tagger(
    beliefs: Beliefs, token: Ints, concept: Ints, sentence: Ints, numbers: ConceptNumbers
) -> Columns:
    p, outside = beliefs.at(token, concept), beliefs.at(token, 0)
    named = np.flatnonzero(beliefs.concept > 0)
    named = named[best_rows(beliefs.token[named], beliefs.p[named])]
    first = np.zeros(len(sentence), np.int64)
    first[beliefs.token[named]] = beliefs.concept[named]
    columns = {
        "probability": p,
        "odds": _log_odds(p),
        "outside": outside,
        "outside_odds": _log_odds(outside),
        "first_concept": concept == first[token],
        "like_first_concept": numbers.similarities(concept, first[token]),
        "expected_similarity": beliefs.expected(token, concept, numbers),
    }
    for side, other in (("before", token - 1), ("after", token + 1)):
        near = np.append(sentence, -1)[other] == sentence[token]
        columns[f"probability_{side}"] = beliefs.at(other, concept) * near
        columns[f"outside_{side}"] = np.where(near, beliefs.at(other, 0), 1)
    return columns


def _of_match(
    matches: Matches,
    concepts: Ints,
    match: Ints,
    token: Ints,
    beliefs: Beliefs,
    numbers: ConceptNumbers,
) -> Columns:
    """The option's own match, what the tagger makes of all that match's tokens, and its rivals."""
    rows, tokens = _covered(matches)
    count, own = len(matches), concepts[rows]
    by_match: Columns = {
        "matched": np.ones(count),
        "match_score": matches.score,
        "match_odds": _log_odds(matches.score),
        "match_gapped": matches.resume > matches.gap,
        "match_probability": maxima(rows, beliefs.at(tokens, own), count),
        "match_tagged": _log_odds(maxima(rows, 1 - beliefs.at(tokens, 0), count)),
        "match_similarity": maxima(rows, beliefs.expected(tokens, own, numbers), count),
        **{f"match_{name}": matches.features[:, n] for n, name in enumerate(MATCH_FEATURES)},
    }
    columns = {name: np.append(column, 0.0)[match] for name, column in by_match.items()}
    first, stop = (np.append(ends, 0)[match] for ends in (matches.first, matches.stop))
    columns["match_edge"] = (match >= 0) & ((token == first) | (token == stop - 1))

    # Each option against the other matched options of its token.
    rivals = np.flatnonzero(match >= 0)
    at = token[rivals]
    one, other = ranges(at.searchsorted(token), at.searchsorted(token, "right"))
    other = rivals[other]
    threat = columns["match_score"][other] * (one != other)
    longer = (stop - first)[other] > (stop - first)[one]
    columns["rival"] = maxima(one, threat, len(token))
    columns["longer_rival"] = maxima(one, threat * longer, len(token))
    return columns
