"""Boosting by evidence, the default method. It never sees a gold tag."""

from collections.abc import Mapping, Sequence

import numpy as np

from ontoboost.boosting.beliefs import Beliefs, ConceptNumbers, best_rows
from ontoboost.boosting.choices import Choices
from ontoboost.boosting.leading import LeadingTags
from ontoboost.boosting.matches import Matcher
from ontoboost.boosting.options import Findings, Options, find_options
from ontoboost.boosting.params import Evidence
from ontoboost.boosting.precedents import Precedents
from ontoboost.boosting.weighing import Weights, shares
from ontoboost.columns.keys import Array, Ints
from ontoboost.data.iob import OUTSIDE
from ontoboost.data.sentence import Sentence
from ontoboost.errors import FileError
from ontoboost.ontology import Ontology

_CONTENDER = 0.005


def decide(
    options: Options, chances: Array, numbers: ConceptNumbers, size: int
) -> tuple[Ints, Array, Array]:
    """Each token's option of highest expected similarity (or -1), that similarity, and the
    chance that the token is `O`."""
    rows = np.flatnonzero(chances > _CONTENDER)
    token, concept = options.token[rows], options.concept[rows]
    expected = Beliefs(token, concept, chances[rows]).expected(token, concept, numbers)
    best = best_rows(token, expected)
    chosen, worth = np.full(size, -1), np.zeros(size)
    chosen[token[best]], worth[token[best]] = rows[best], expected[best]
    return chosen, worth, np.maximum(1 - np.bincount(options.token, chances, size), 0)


class EvidenceBooster:
    def __init__(
        self,
        evidence: Evidence,
        counts: Mapping[str, int],
        ontology: Ontology,
        matcher: Matcher | None,
        source: object,
    ) -> None:
        self._evidence, self._counts, self._matcher = evidence, counts, matcher
        self._weights = evidence.read(Weights, source)
        self._precedents = evidence.read(Precedents, source)
        self._numbers, self._source = ConceptNumbers(ontology), source

    def boost(self, sentences: Sequence[Sentence], leading: LeadingTags) -> Choices:
        numbers = self._numbers
        found = find_options(sentences, leading, self._counts, numbers, self._matcher)
        options = found.options
        if found.features != self._evidence.features:
            raise FileError(self._source, "reads other features than this release's. Tune again.")
        features = np.hstack([options.features, self._precedents.features(options.traits)])
        chances = shares(self._weights.log_odds(features) + options.prior, options.token)
        chosen, worth, outside = decide(options, chances, numbers, len(leading))
        tagged = (chosen >= 0) & (worth > self._evidence.outside_weight * outside)
        rows = np.where(tagged, chosen, -1)
        concepts = np.append(options.concept, 0)[rows]
        continues = _continues(found, rows, concepts, leading, numbers).tolist()
        tags = [
            f"{'I' if inside else 'B'}-{numbers.ids[concept]}" if concept else OUTSIDE
            for concept, inside in zip(concepts.tolist(), continues, strict=True)
        ]
        probs = np.where(tagged, np.append(chances, 0)[rows], outside)

        def explain(token: int) -> str:
            before = leading.tags[leading.ids[leading.likeliest[token]]]
            if before[2:] == tags[token][2:] and before != tags[token]:
                return "the same concept, with the prefix that the sequence needs"
            if not tagged[token]:
                return f"O has probability {outside[token]:.2f} once the evidence is weighed"
            return f"{_grounds(found, rows[token])}; expected similarity {worth[token]:.2f}"

        return Choices(tags, probs, explain)


def _continues(
    found: Findings, rows: Ints, concepts: Ints, leading: LeadingTags, numbers: ConceptNumbers
) -> Array:
    """Whether each token goes on with the mention before it. A name that covers both says so;
    else the tagger's `B-` or the start of a name opens a new one."""
    tokens = np.arange(len(rows))
    same = (np.diff(concepts, prepend=0) == 0) & (np.diff(found.sentence, prepend=-1) == 0)
    match = np.append(found.options.match, -1)[rows]
    first = np.append(found.matches.first, -1)[match]
    stop = np.roll(np.append(found.matches.stop, -1)[match], 1)
    opening = Beliefs.of(leading, numbers, "B").at(tokens, concepts)
    opens = (2 * opening > found.beliefs.at(tokens, concepts)) & (opening > _CONTENDER)
    one_name = (match >= 0) & (first < tokens)
    two_names = (first == tokens) & (stop == tokens)
    return np.asarray(same & (one_name | ~(opens | two_names)))


def _grounds(found: Findings, row: int) -> str:
    option = found.options[np.array([row])]
    grounds = [f"the tagger gave it {found.beliefs.at(option.token, option.concept)[0]:.2f}"]
    if (match := option.match[0]) >= 0:
        name, score = found.matches.name[match], found.matches.score[match]
        grounds.append(f'the name "{name}" matches here (score {score:.2f})')
    if option.elsewhere[0] >= 0.1:
        grounds.append("the tagger gives it to this word elsewhere in the document")
    return "; ".join(grounds)
