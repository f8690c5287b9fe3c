"""The commands `reproduce` and `download`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

from ontoboost.cli.options import Output, Pipeline, Sets, split_commas
from ontoboost.errors import OntoboostError, require


def reproduce(
    output: Output,
    craft: Annotated[
        Path | None, Argument(help="CRAFT's top folder. With none, CRAFT is downloaded.")
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="A few articles, small networks and no word encoder.")
    ] = False,
    only: Annotated[
        list[str] | None,
        Option(metavar="RUNS", help="Of a1, a2, a1-lexicons, a2-official and grounded-official."),
    ] = None,
    config: Annotated[
        Path | None,
        Option(metavar="FILE", help="TOML for A1 and A2, such as ELMo or the licensed lexicons."),
    ] = None,
    sets: Sets = None,
    pipeline: Pipeline = None,
) -> None:
    """Reproduce Devkota et al. (2023), and write a report. Run it again to resume.

    A full run downloads its word encoder from Hugging Face, unless --config names another.
    """
    for module in ("keras", "lightgbm", "matplotlib"):
        require(module, "Reproducing", "train")
    from ontoboost.reproduce import GO_SETS, reproduce
    from ontoboost.reproduction.plans import PLANS

    wanted = [name.lower().replace("_", "-") for name in split_commas(only)]
    if unknown := [name for name in wanted if name not in PLANS]:
        raise OntoboostError(f"There is no run '{unknown[0]}'. Choose from: {', '.join(PLANS)}.")
    reproduce(
        craft,
        output,
        quick=quick,
        only=[name for name in PLANS if name in wanted],
        config=config,
        sets=split_commas(sets) or GO_SETS,
        pipeline=pipeline,
    )
    echo(output / "report.html")


def download(
    what: Annotated[Literal["craft", "go", "elmo"], Argument(case_sensitive=False)],
    url: Annotated[str | None, Option(help="A mirror. For ELMo, that of its options.json.")] = None,
    refresh: Annotated[bool, Option("--refresh", help="Replace a copy in the cache.")] = False,
) -> None:
    """Download CRAFT, the Gene Ontology or ELMo to the cache, and print its path."""
    from ontoboost.download import download

    echo(download(what, url, refresh=refresh))
