"""Ontology Boosting as a plain loop over the published formula."""

from math import log, log2


def boost_plainly(tokens, counts, ontology, formula):
    """`tokens` holds a dict of tag probabilities for each token. Return a tag for each."""
    total = sum(counts.values())

    def information(tag):
        return -log(max(counts.get(tag, 0), 1) / total)

    def score(tag, probs):
        support = 0.0
        if tag != "O":
            for ancestor, distance in ontology.subsumers(tag[2:]).items():
                if distance:
                    relative = tag[:2] + ancestor
                    support += probs.get(relative, 0) * information(relative) / distance
        return formula.beta * probs[tag] * information(tag) + formula.alpha * support

    tags = []
    for probs in tokens:
        top = sorted(probs, key=probs.get, reverse=True)[: formula.k]
        entropy = -sum(probs[tag] * log2(probs[tag]) for tag in top if probs[tag])
        if entropy > formula.threshold or probs[top[0]] < formula.probability_bound:
            tags.append(max(top, key=lambda tag: score(tag, probs)))
        else:
            tags.append(top[0])
    return tags
