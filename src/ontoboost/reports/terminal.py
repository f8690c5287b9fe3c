"""What `prepare`, `tune` and `evaluate` print."""

from collections.abc import Sequence

from ontoboost.boosting.params import NO_BOOSTING, Evidence, Params
from ontoboost.data.dataset import Dataset
from ontoboost.data.iob import FATES, OUTSIDE
from ontoboost.formats.table import as_text
from ontoboost.metrics.evaluation import Evaluation
from ontoboost.metrics.mentions import MentionCounts

_MENTION_COLUMNS = {
    "references": "gold",
    "predictions": "predicted",
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "ser": "SER",
    "exact_precision": "exact P",
    "exact_recall": "exact R",
    "exact_f1": "exact F1",
}

Row = Sequence[str | float]


def dataset_report(dataset: Dataset) -> str:
    origin, losses = dataset.origin, dataset.losses
    parts: list[Row] = [("part", "documents", "sentences", "tokens", "tagged tokens")]
    for part, sentences in dataset.sentences.items():
        tagged = sum(tag != OUTSIDE for sentence in sentences for tag in sentence.tags)
        documents = len({sentence.document for sentence in sentences})
        parts.append((part, documents, len(sentences), sum(map(len, sentences)), tagged))
    fates: list[Row] = [("mentions in IOB", sum(losses.mentions.values()))]
    fates += [(FATES[fate], count) for fate, count in losses.mentions.items()]
    title = f"{','.join(origin.sets)}: {origin.split} split, pipeline {origin.pipeline.name}"
    blocks = [title, aligned(parts), aligned(fates)]
    if losses.short_sentences:
        blocks.append(
            f"The split leaves out {losses.short_sentences:,} sentences of under 3 tokens, "
            f"with {losses.mentions_in_short_sentences:,} mentions."
        )
    return "\n\n".join(blocks)


def tuning_report(params: Params) -> str:
    formula, scored = params.formula, "on this dump"
    if isinstance(formula, Evidence):
        blocks = [f"method evidence, weight of O {formula.outside_weight:g}"]
        scored = "cross-validated on this dump"
    elif formula == NO_BOOSTING:
        blocks = ["Nothing beat the unboosted tags, so the parameters change nothing."]
    else:
        values = formula.model_dump(exclude={"method"})
        blocks = [", ".join(f"{name} {value:.4g}" for name, value in values.items())]
    if tuning := params.tuning:
        before = "unboosted", tuning.similarity_before, tuning.f1_before
        after = "boosted", tuning.similarity_after, tuning.f1_after
        blocks.append(aligned([(scored, "similarity", "F1"), before, after]))
    return "\n\n".join(blocks)


def evaluation_report(evaluation: Evaluation, *, by_document: bool) -> str:
    def row(name: str, counts: MentionCounts) -> Row:
        scores = counts.scores()
        return (name, *(scores[key] for key in _MENTION_COLUMNS))

    mentions: list[Row] = [("mentions", *_MENTION_COLUMNS.values())]
    for name, scores in evaluation.sets.items():
        if by_document:
            mentions += [row(f"{name} {id}", counts) for id, counts in scores.documents.items()]
        mentions.append(row(name, scores.total))
    by_set = {name: scores.tokens for name, scores in evaluation.sets.items()}
    if list(by_set.values()) != [evaluation.tokens]:
        by_set["all tags"] = evaluation.tokens
    tokens: list[Row] = [("tokens", "scored", "modified F1", "similarity")]
    tokens += [(name, s.tokens, s.f1, s.similarity) for name, s in by_set.items()]
    blocks = [aligned(mentions), aligned(tokens)]
    if left := [f"{s.left_out:,} for {name}" for name, s in evaluation.sets.items() if s.left_out]:
        blocks.append(f"Predictions of another ontology or branch, left out: {'; '.join(left)}.")
    return "\n\n".join(blocks)


def aligned(rows: Sequence[Row]) -> str:
    """The first column is set left, and the others right."""
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells
    )


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return as_text(value)
    return f"{value:,}" if isinstance(value, int) else f"{value:.4f}"
