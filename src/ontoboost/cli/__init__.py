"""The command line. Each command imports its workflow when it runs, to start quickly."""

import logging
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from ontoboost.cli import boosting, reproducing, suites, tagging, training
from ontoboost.errors import OntoboostError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    tagging.annotate,
    training.prepare,
    training.config,
    training.train,
    training.predict,
    boosting.tune,
    boosting.boost,
    tagging.evaluate,
    tagging.migrate,
    reproducing.reproduce,
    reproducing.download,
):
    app.command()(command)
app.add_typer(suites.app, name="suite")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ontoboost {version('ontoboost')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find ontology concepts in scientific text."""


def main() -> None:
    """Results go to standard output; progress, notices and errors go to standard error."""
    log = logging.getLogger("ontoboost")
    log.handlers, log.propagate = [logging.StreamHandler(sys.stderr)], False
    log.setLevel(logging.INFO)
    # As an exception, a polite kill clears half-written output on its way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="ontoboost")
    except (OntoboostError, OSError) as error:
        log.error("Error: %s", error)
        sys.exit(1)
