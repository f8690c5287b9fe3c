"""The commands `tune` and `boost`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

from ontoboost.cli.options import Counts, NeededOntologies, Output
from ontoboost.errors import OntoboostError, validating

Dump = Annotated[
    list[Path],
    Argument(
        metavar="DUMP...",
        help="A dump from 'predict', the .jsonl form, or softmax arrays: .npy files or a folder.",
    ),
]
Tags = Annotated[
    Path | None, Option(metavar="FILE", help="For arrays: the tag of each column, one a line.")
]
Tokens = Annotated[
    Path | None,
    Option(metavar="FILE", help="For arrays: the words, and any gold tags, as CoNLL or JSONL."),
]
Lengths = Annotated[
    list[Path] | None,
    Option(metavar="NPY", help="For arrays: each sentence's length, or a mask of the tokens."),
]
Method = Annotated[
    Literal["evidence", "paper"] | None,
    Option(
        case_sensitive=False, help="Default: evidence, unless an option of the paper's is given."
    ),
]


def tune(
    dump: Dump,
    ontology: NeededOntologies,
    output: Output,
    method: Method = None,
    train: Annotated[
        Path | None,
        Option(
            metavar="PATH",
            help="The tagger's training sentences: a dataset, CoNLL or JSONL. They add most gain.",
        ),
    ] = None,
    counts: Counts = None,
    tags: Tags = None,
    tokens: Tokens = None,
    lengths: Lengths = None,
    gold: Annotated[
        list[Path] | None,
        Option(
            metavar="NPY", help="For arrays: each token's place in the tags, or -100 if padding."
        ),
    ] = None,
    trials: Annotated[int, Option(min=1, help="Of the search for the paper's formula.")] = 200,
    seed: Annotated[int, Option(min=0, max=2**32 - 1)] = 0,
    probability_trigger: Annotated[
        bool,
        Option("--probability-trigger", help="Also tune the paper's bound on the top probability."),
    ] = False,
) -> None:
    """Find boosting parameters on a dev dump."""
    from ontoboost.boosting.dump_files import DumpFiles
    from ontoboost.reports.terminal import tuning_report
    from ontoboost.tune import Search, tune

    if probability_trigger and method == "evidence":
        raise OntoboostError("--probability-trigger is for --method paper. Leave one of them out.")
    search = Search(
        method or ("paper" if probability_trigger else "evidence"),
        trials,
        seed,
        probability_trigger,
    )
    source = DumpFiles(dump, tags, tokens, lengths or (), gold or ())
    echo(tuning_report(tune(source, ontology, output, search, counts=counts, train=train)))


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
    method: Annotated[
        Literal["evidence", "paper"] | None,
        Option(case_sensitive=False, help="Refuse parameters of the other method."),
    ] = None,
    counts: Counts = None,
    tags: Tags = None,
    tokens: Tokens = None,
    lengths: Lengths = None,
    audit: Annotated[
        Path | None, Option(metavar="TSV", help="Also list each changed token, and why.")
    ] = None,
) -> None:
    """Apply Ontology Boosting to a dump."""
    from ontoboost.boost import boost
    from ontoboost.boosting.dump_files import DumpFiles
    from ontoboost.boosting.params import NO_BOOSTING, Formula, read_params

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
    if method:
        own = read_params(formula).formula if isinstance(formula, Path) else formula
        if own.method != method and own != NO_BOOSTING:
            raise OntoboostError(
                f"These parameters are for --method {own.method}. For --method {method}, give "
                f"those from 'ontoboost tune --method {method}'."
            )
    source = DumpFiles(dump, tags, tokens, lengths or ())
    boost(source, ontology, formula, output, counts=counts, audit=audit)
