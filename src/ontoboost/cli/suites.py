"""The commands `suite generate`, `suite run` and `suite texts`."""

import importlib
import logging
import runpy
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option, echo

from ontoboost.cli.options import Moved, Ontologies, Output, Sets, split_commas
from ontoboost.errors import FileError, OntoboostError

app = typer.Typer(no_args_is_help=True, help="Generate a test suite, and score recognisers on it.")

SuiteFile = Annotated[Path, Argument(help="A suite, in any of its formats.")]
Names = list[str] | None

log = logging.getLogger(__name__)


@app.command()
def generate(
    source: Annotated[Path, Argument(help="An ontology, a table of ids and terms, or a corpus.")],
    output: Output,
    definition: Annotated[
        Path | None, Option(metavar="FILE", help="The test cases, as TOML or .tsdef. Default: all.")
    ] = None,
    seed: int = 0,
    spec: Annotated[
        Path | None, Option(metavar="JSON", help="The paper's specification of the source.")
    ] = None,
    scopes: Annotated[
        Names, Option(metavar="NAMES", help="Synonym scopes or types, or NONE. Default: EXACT.")
    ] = None,
    include: Annotated[Names, Option(metavar="IDS", help="Only these, such as 'GO:00*'.")] = None,
    exclude: Annotated[Names, Option(metavar="IDS", help="Not these.")] = None,
    branch: Annotated[Names, Option(metavar="ID", help="Only at or below this id.")] = None,
    corpus: Annotated[
        Path | None, Option(metavar="PATH", help="A corpus, for real sentences.")
    ] = None,
    sets: Sets = None,
    ontology: Ontologies = None,
    cases: Annotated[
        Path | None, Option(metavar="FILE.py", help="Run this file, and add the cases it defines.")
    ] = None,
    format: Annotated[
        Literal["jsonl", "bioc", "text"] | None,
        Option(case_sensitive=False, help="Default: text for .txt, bioc for .xml, else jsonl."),
    ] = None,
) -> None:
    """Generate a test suite."""
    from ontoboost.files import check_not_input
    from ontoboost.suite_generation import generate_suite
    from ontoboost.suites.case import Case

    check_not_input(output, cases)
    own = [item for item in _run_file(cases).values() if isinstance(item, Case)] if cases else []
    if cases and not own:
        raise FileError(cases, "gives no name to an ontoboost.Case.")
    suite = generate_suite(
        source,
        output,
        definition=definition,
        cases=own,
        seed=seed,
        specification=spec,
        scopes=split_commas(scopes),
        include=split_commas(include),
        exclude=split_commas(exclude),
        branches=split_commas(branch),
        corpus=corpus,
        sets=split_commas(sets),
        ontology=ontology or (),
        format=format,
    )
    log.info("Wrote %d entries in %d categories.", len(suite), len({e.category for e in suite}))


@app.command()
def run(
    suite: SuiteFile,
    model: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A trained model, or 'bundled', which is the default system."),
    ] = None,
    function: Annotated[
        Names, Option("--callable", metavar="MODULE:NAME", help="A Python function of a text.")
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        Option(
            metavar="PATH", help="A tool's output for 'suite texts': annotations in any format."
        ),
    ] = None,
    ontology: Ontologies = None,
    moved: Moved = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with the failures.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write a page.")] = None,
    fail_under: Annotated[
        Names, Option(metavar="[NAME=]SCORE", help="Exit with 1 under this F1.")
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="JSON", help="Exit with 1 if a category fell since this run.")
    ] = None,
    tolerance: Annotated[float, Option(min=0, max=1, help="How far it may fall.")] = 0,
) -> None:
    """Score recognisers on a suite. Repeat the options that name one, to compare several."""
    from ontoboost.annotate import load
    from ontoboost.files import check_not_input, read_text
    from ontoboost.models.saved import BUNDLED, Recipe, read_folder
    from ontoboost.ontology import read_ontology
    from ontoboost.reports.suite import suite_report, write_page
    from ontoboost.suite_running import check_knows, find_ontology, run_suite
    from ontoboost.suites import checks
    from ontoboost.suites.scoring import Results
    from ontoboost.suites.suite_files import read_suite

    if html:
        check_not_input(html, suite, baseline, *(ontology or ()), *(predictions or ()))
    entries = read_suite(suite)
    floors = checks.read_floors(fail_under or (), entries)
    given = model or ([] if function or predictions else [Path("bundled")])
    models = {str(p): BUNDLED if str(p) == "bundled" and not p.exists() else p for p in given}
    systems: dict[str, Any] = {}
    for name, path in models.items():
        if not ontology:
            check_knows(path, entries)
        places = moved if moved and isinstance(read_folder(path).recipe, Recipe) else ()
        systems[name] = load(path, ontology, moved=places).annotate
    systems |= {name: _find_function(name) for name in function or ()}
    systems |= {str(path): path for path in predictions or ()}
    earlier = Results.parse(read_text(baseline), baseline) if baseline else None
    if earlier:
        checks.check_baseline(earlier, entries, list(systems), baseline)
    terms = read_ontology(*ontology) if ontology else find_ontology(entries, list(models.values()))
    if ontology:
        terms.check_ids((entry.concept for entry in entries), suite)
    results = run_suite(entries, systems, terms)
    if html:
        write_page(results, suite.name, html)
    echo(results.model_dump_json(indent=1) if as_json else suite_report(results))
    faults = [*checks.under_floors(results, floors)]
    faults += checks.regressions(results, earlier, tolerance) if earlier else ()
    for fault in faults:
        log.error("Failed: %s", fault)
    if faults:
        raise typer.Exit(1)


@app.command()
def texts(suite: SuiteFile, output: Output) -> None:
    """Write a text file for each entry, for another tool to tag."""
    from ontoboost.suite_running import write_texts
    from ontoboost.suites.suite_files import read_suite

    write_texts(read_suite(suite), output)


def _run_file(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise FileError(path, "does not exist. Give a Python file.")
    return runpy.run_path(str(path))


def _find_function(given: str) -> Any:
    """From `module:name` or `file.py:name`. The working folder is searched for the module."""
    place, _, name = given.rpartition(":")
    if not place:
        raise OntoboostError(f"--callable takes MODULE:NAME or FILE.py:NAME, not '{given}'.")
    if place.endswith(".py"):
        names = _run_file(Path(place))
    else:
        sys.path.append(str(Path.cwd()))
        try:
            names = vars(importlib.import_module(place))
        except ImportError as error:
            raise OntoboostError(f"--callable: '{place}' cannot be imported ({error}).") from None
    if not callable(names.get(name)):
        raise OntoboostError(f"--callable: '{place}' has no function '{name}'.")
    return names[name]
