"""Tuning Ontology Boosting on a dump with gold tags."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ontoboost.boosting.dump import Dump, join_dumps
from ontoboost.boosting.dump_files import DumpFiles, read_dump
from ontoboost.boosting.params import NO_BOOSTING, Params, Tuning, check_counts, read_counts
from ontoboost.data.dataset import dataset_files, is_dataset, read_dataset
from ontoboost.data.iob import OUTSIDE, concepts_of
from ontoboost.data.sentence import Sentence
from ontoboost.data.token_files import read_token_file
from ontoboost.errors import FileError, OntoboostError, require
from ontoboost.files import check_not_input
from ontoboost.metrics.tokens import TokenScores, score_tokens
from ontoboost.models.grounded.catalogue import prefix_of
from ontoboost.models.grounded.matcher import NameMatcher
from ontoboost.ontology import Ontology, read_ontology

MethodName = Literal["evidence", "paper"]
# Headings and other short sentences recur in any corpus, and a few long ones do.
_SHORT, _STRAYS = 4, 0.1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Search:
    """`trials` and `probability_trigger` are for the paper's formula."""

    method: MethodName = "evidence"
    trials: int = 200
    seed: int = 0
    probability_trigger: bool = False


def tune(
    source: DumpFiles,
    ontology: Sequence[Path],
    output: Path,
    search: Search,
    *,
    counts: Path | None = None,
    train: Path | None = None,
) -> Params:
    """Write the parameters for the tagger that made `source`, and was trained on `train`."""
    check_not_input(
        output, *source.files(), counts, train, *ontology, *(dataset_files(train) if train else ())
    )
    if dense := source.dense():
        dump = join_dumps([part for part, _ in dense.dumps(tail=search.method == "paper")])
    else:
        dump = read_dump(source.name)
    fitted, others = _read_training(train) if train else ([], [])
    params = tune_dump(
        dump,
        read_ontology(*ontology),
        search,
        source.name,
        counts=(read_counts(counts), counts) if counts else None,
        train=fitted,
        held_out=dump.sentences == [replace(s, pos=(), tags=()) for s in others],
    )
    params.save(output)
    return params


def _read_training(path: Path) -> tuple[list[Sentence], list[Sentence]]:
    """The training sentences, and a dataset's dev ones."""
    if is_dataset(path):
        parts = read_dataset(path).sentences
        return parts["train"], parts["dev"]
    if path.is_dir():
        raise FileError(path, "is no dataset. Make one with 'prepare', or give a CoNLL file.")
    sentences = [sentence for sentence in read_token_file(path) if sentence.words]
    if bare := sum(not sentence.tags for sentence in sentences):
        raise FileError(path, f"{bare} of its {len(sentences)} sentences have no gold tags.")
    return sentences, []


def tune_dump(
    dump: Dump,
    ontology: Ontology,
    search: Search,
    source: Path,
    *,
    counts: tuple[dict[str, int], object] | None = None,
    train: Sequence[Sentence] = (),
    held_out: bool = False,
) -> Params:
    """The counts are `counts` (with their source), else the dump's, `train`'s or the gold tags'.

    `held_out` vouches that the dump has none of `train`, though some may be worded alike.
    """
    gold = _gold_of(dump, source)
    concepts = dump.concepts | concepts_of(gold)
    ontology.check_ids(concepts, source)
    frequencies, counted = counts or (dump.counts, source)
    if frequencies:
        check_counts(frequencies, dump.leading.tags, counted)
    elif train:
        frequencies = dict(Counter(tag for sentence in train for tag in sentence.tags))
    elif search.method == "paper":
        log.warning("%s has no training counts (--counts), so its gold tags are counted.", source)
        frequencies = dict(Counter(gold))
    else:
        # Counts of the gold tags would tell the method its answers here, and nowhere else.
        frequencies = dict.fromkeys([OUTSIDE, *dump.leading.tags], 1)
    if search.method == "paper":
        from ontoboost.boosting.tuning import tune_formula  # Optuna is slow to import

        params = tune_formula(
            dump.leading,
            gold,
            frequencies,
            ontology,
            trials=search.trials,
            seed=search.seed,
            probability_trigger=search.probability_trigger,
        )
        return _against_own_tags(params, dump, gold, ontology)
    from ontoboost.boosting.evidence_tuning import tune_evidence  # and so is SciPy's optimiser

    matcher = None
    if dump.has_words:
        prefixes = {prefix_of(ontology.term_for(id).id) for id in concepts}
        files = _learn_names(train, dump, ontology, source, held_out=held_out) if train else {}
        matcher = NameMatcher(ontology, prefixes, files, source)
    elif train:
        raise FileError(source, "has no words, so training sentences cannot help. Give its words.")
    else:
        log.warning("%s has no words (--tokens), so the ontology's names cannot help.", source)
    params = tune_evidence(dump, gold, frequencies, ontology, matcher, search.seed)
    return _against_own_tags(params, dump, gold, ontology)


def _against_own_tags(params: Params, dump: Dump, gold: list[str], ontology: Ontology) -> Params:
    """A dump may have chosen other tags than its likeliest, and those are the ones to beat."""
    if not (dump.boosted and params.tuning):
        return params
    own, tuning = score_tokens(gold, dump.boosted, ontology), params.tuning
    after = TokenScores(tuning.f1_after, tuning.similarity_after, own.tokens)
    formula = params.formula
    if after.similarity <= own.similarity or formula == NO_BOOSTING:
        formula, after = NO_BOOSTING, own
    tuning = Tuning.of(own, after, tuning.seed, tuning.trials)
    return Params(formula=formula, tuning=tuning, counts=params.counts)


def _gold_of(dump: Dump, source: Path) -> list[str]:
    if dump.part == "test":
        raise FileError(source, "is a dump of the test part. Tune on one made with --part dev.")
    if dump.part == "train":
        log.warning(
            "%s is a dump of the train part. Parameters from dev carry over better.", source
        )
    gold = dump.full_gold()
    if gold is None:
        missing = f"{dump.gold.count(None)} of its {len(dump.gold)} tokens have no gold tag"
        raise FileError(source, f"{missing}. Tuning needs one on every token.")
    if set(gold) == {OUTSIDE}:
        raise FileError(source, "every gold tag is O. Tuning needs some mentions.")
    return gold


def _learn_names(
    train: Sequence[Sentence], dump: Dump, ontology: Ontology, source: Path, *, held_out: bool
) -> dict[str, bytes]:
    for module in ("lightgbm", "onnx"):
        require(module, "Learning from training sentences", "train")
    from ontoboost.models.fitting.matcher_heads import fit_matcher

    concepts = concepts_of(tag for sentence in train for tag in sentence.tags)
    if not any(map(ontology.resolve, concepts)):
        raise OntoboostError("The training sentences have no mention of a concept of the ontology.")
    shared = {s.document for s in train} & {s.document for s in dump.sentences}
    texts = {s.words for s in train}
    repeated = sum(s.words in texts and len(s) > _SHORT for s in dump.sentences)
    if repeated > _STRAYS * len(dump.sentences) and not held_out:
        cause = f"{repeated} of its {len(dump.sentences)} sentences are among the training ones"
        raise FileError(source, f"{cause}. Tune on sentences that the tagger was not trained on.")
    return fit_matcher(train, ontology, by_sentence=dump.split == "paper" and bool(shared))
