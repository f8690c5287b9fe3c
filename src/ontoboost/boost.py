"""Tuning Ontology Boosting on a dump, and applying it to another."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_files import is_compact, names_jsonl, read_dump, write_dump
from ontoboost.boosting.dump_jsonl import add_tags_to_jsonl_dump
from ontoboost.boosting.params import Formula, Params, read_counts, read_params, write_params
from ontoboost.boosting.reweighting import Booster
from ontoboost.data.iob import OUTSIDE
from ontoboost.errors import FileError
from ontoboost.files import check_not_input
from ontoboost.ontology import Ontology, read_obo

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
    if "test" in (dump.part, dump.split):
        raise FileError(source, "is a dump of the test part. Tune on one made with --part dev.")
    gold = dump.full_gold()
    if gold is None:
        missing = f"{dump.gold.count(None)} of its {len(dump.gold)} tokens have no gold tag"
        raise FileError(source, f"{missing}. Tuning needs one on every token.")
    if set(gold) == {OUTSIDE}:
        raise FileError(source, "every gold tag is O. Tuning needs some mentions.")
    terms = _read_ontology(ontology, dump, source)
    frequencies = read_counts(counts) if counts else dump.counts
    if not frequencies:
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
    frequencies = dump.counts
    if isinstance(params, Path):
        stored = read_params(params)
        params, frequencies = stored.formula, stored.counts
    frequencies = read_counts(counts) if counts else frequencies
    if not frequencies:
        raise FileError(source, "has no training counts. Give them with --counts.")
    leading = dump.leading
    booster = Booster(leading.tags, frequencies, _read_ontology(ontology, dump, source))
    chosen = booster.choose(leading, params)
    log.info("Changed %d of %d tags.", (chosen != leading.likeliest).sum(), len(leading))
    boosted = replace(dump, boosted=leading.names(chosen))
    if names_jsonl(output) and not is_compact(source):
        add_tags_to_jsonl_dump(source, boosted.predicted, output)
    else:
        write_dump(boosted, output)
    return boosted


def _read_ontology(paths: Sequence[Path], dump: Dump, source: Path) -> Ontology:
    ontology = read_obo(*paths)
    ontology.check_ids(dump.concepts, source)
    return ontology
