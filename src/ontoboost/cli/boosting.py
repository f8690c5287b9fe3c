"""The commands `tune` and `boost`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ontoboost.boosting.params import Formula
from ontoboost.cli.options import Counts, NeededOntologies, Output
from ontoboost.errors import OntoboostError, validating

Dump = Annotated[Path, Argument(help="A dump from 'predict', or the .jsonl form.")]


def tune(
    dump: Dump,
    ontology: NeededOntologies,
    output: Output,
    counts: Counts = None,
    trials: Annotated[int, Option(min=1)] = 200,
    seed: Annotated[int, Option(min=0, max=2**32 - 1)] = 0,
    probability_trigger: Annotated[
        bool, Option("--probability-trigger", help="Also tune a bound on the top probability.")
    ] = False,
) -> None:
    """Find boosting parameters on a dev dump."""
    from ontoboost.boost import tune
    from ontoboost.reports.terminal import tuning_report

    params = tune(
        dump,
        ontology,
        output,
        counts=counts,
        trials=trials,
        seed=seed,
        probability_trigger=probability_trigger,
    )
    echo(tuning_report(params))


def boost(
    dump: Dump,
    ontology: NeededOntologies,
    output: Output,
    params: Annotated[Path | None, Option(metavar="FILE", help="From 'tune'.")] = None,
    alpha: Annotated[float | None, Option(help="The weight of the ancestors.")] = None,
    beta: Annotated[float | None, Option(help="The weight of the tag itself.")] = None,
    k: Annotated[int | None, Option("-k", help="How many leading tags compete.")] = None,
    threshold: Annotated[float | None, Option(help="Boost where the entropy is higher.")] = None,
    probability_bound: Annotated[
        float | None, Option(help="Also boost where the top probability is lower.")
    ] = None,
    counts: Counts = None,
) -> None:
    """Apply Ontology Boosting to a dump."""
    from ontoboost.boost import boost

    options = {
        "alpha": alpha,
        "beta": beta,
        "k": k,
        "threshold": threshold,
        "probability_bound": probability_bound,
    }
    given = {name: value for name, value in options.items() if value is not None}
    remedy = "Give either --params, or all of --alpha, --beta, -k and --threshold."
    if bool(params) == bool(given):
        raise OntoboostError(remedy)
    with validating("The options", remedy):
        formula = params or Formula.model_validate(given)
    boost(dump, ontology, formula, output, counts=counts)
