"""Tuning Ontology Boosting on a dump, and applying it to another."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import is_compact, read_dump, write_dump
from ontoboost.boosting.dump_jsonl import add_tags_to_jsonl_dump
from ontoboost.boosting.params import (
    Formula,
    Params,
    check_counts,
    read_counts,
    read_params,
    write_params,
)
from ontoboost.boosting.reweighting import Booster
from ontoboost.data.iob import OUTSIDE, concepts_of
from ontoboost.errors import FileError
from ontoboost.files import check_not_input
from ontoboost.ontology import read_obo

log = logging.getLogger(__name__)


def tune(
    source: Path,
    ontology: Sequence[Path],
    output: Path,
    *,
    counts: Path | None = None,
    trials: int = 200,
    seed: int = 0,
    probability_trigger: bool = False,
) -> Params:
    """Write the parameters that give the dump at `source` its highest mean similarity."""
    from ontoboost.boosting.tuning import tune_formula  # Optuna is slow to import

    check_not_input(output, source, counts, *ontology)
    dump = read_dump(source)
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
    terms = read_obo(*ontology)
    terms.check_ids(dump.concepts | concepts_of(gold), source)
    frequencies = read_counts(counts) if counts else dump.counts
    if frequencies:
        check_counts(frequencies, dump.leading.tags, counts or source)
    else:
        log.warning("%s has no training counts (--counts), so its gold tags are counted.", source)
        frequencies = dict(Counter(gold))
    params = tune_formula(
        dump.leading,
        gold,
        frequencies,
        terms,
        trials=trials,
        seed=seed,
        probability_trigger=probability_trigger,
    )
    write_params(params, output)
    return params


def boost(
    source: Path,
    ontology: Sequence[Path],
    params: Path | Formula,
    output: Path,
    *,
    counts: Path | None = None,
) -> Dump:
    """Write the dump at `source` again, with a boosted tag for each token.

    The counts are those in `counts`, else in the parameter file, else in the dump.
    """
    check_not_input(output, counts, params if isinstance(params, Path) else None, *ontology)
    dump = read_dump(source)
    frequencies, counted = dump.counts, source
    if isinstance(params, Path):
        stored = read_params(params)
        frequencies, counted, params = stored.counts, params, stored.formula
    if counts:
        frequencies, counted = read_counts(counts), counts
    if not frequencies:
        raise FileError(source, "has no training counts. Give them with --counts.")
    leading, terms = dump.leading, read_obo(*ontology)
    terms.check_ids(dump.concepts, source)
    check_counts(frequencies, leading.tags, counted)
    booster = Booster(leading.tags, frequencies, terms)
    chosen = booster.choose(leading, params)
    log.info("Changed %d of %d tags.", (chosen != leading.likeliest).sum(), len(leading))
    boosted = replace(dump, boosted=leading.names(chosen))
    if not is_compact(source) and output.suffix.lower() != ".npz":
        add_tags_to_jsonl_dump(source, boosted.predicted, output)
    else:
        write_dump(boosted, output)
    return boosted
