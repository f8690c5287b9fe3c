"""The commands `annotate`, `migrate` and `evaluate`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option, echo

from ontoboost.cli.options import (
    Moved,
    MovedPipeline,
    NeededOntologies,
    Ontologies,
    Output,
    Sets,
    split_commas,
)
from ontoboost.data.inputs import InputFormat
from ontoboost.errors import OntoboostError
from ontoboost.outputs import OutputFormat

Format = Annotated[
    OutputFormat | None, Option(case_sensitive=False, help="Default: by the output's ending.")
]


def annotate(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Documents, folders of them, or - for a pipe."),
    ],
    model: Annotated[
        Path | None, Option(metavar="DIR", help="A trained model. Default: the bundled GO model.")
    ] = None,
    ontology: Ontologies = None,
    branch: Annotated[
        list[str] | None, Option(metavar="ID", help="Keep the concepts at or below this id.")
    ] = None,
    min_score: Annotated[
        float | None,
        Option(
            metavar="P",
            help="Higher for precision, lower for recall. Default: 0.33, or 0 for A1 and A2.",
        ),
    ] = None,
    explain: Annotated[
        bool,
        Option("--explain", help="Add each mention's reason to the table. JSONL always has it."),
    ] = False,
    params: Annotated[
        Path | None,
        Option(metavar="FILE", help="Boost A1 or A2 with these parameters, from 'tune'."),
    ] = None,
    pipeline: MovedPipeline = None,
    moved: Moved = None,
    corrections: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Phrases to add or block, or the review page's decisions."),
    ] = None,
    input_format: Annotated[
        InputFormat | None, Option(case_sensitive=False, help="Default: by ending and content.")
    ] = None,
    text_column: Annotated[
        str | None, Option(metavar="NAME", help="The column or key of texts in CSV, TSV or JSONL.")
    ] = None,
    references: Annotated[bool, Option("--references", help="Tag JATS reference lists.")] = False,
    summary: Annotated[
        bool, Option("--summary", help="A row for each document and concept, not each mention.")
    ] = False,
    format: Format = None,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, or FOLDER/ for shards. Default: standard output.",
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        Option(
            "--jobs",
            "-j",
            min=1,
            metavar="N",
            help="Processes. Default: a core each, on large input.",
        ),
    ] = None,
    ray: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Run on this Ray cluster, over the network: HOST:PORT, auto or local.",
        ),
    ] = None,
    shard_size: Annotated[
        int, Option(min=1, metavar="N", help="The most documents in a shard.")
    ] = 10_000,
) -> None:
    """Tag documents with ontology concepts. The exit status is 3 if some were damaged."""
    from ontoboost.bulk.job import Job, Loading
    from ontoboost.bulk.run import annotate_files
    from ontoboost.data.inputs import Reading, find_inputs
    from ontoboost.files import check_not_input
    from ontoboost.outputs import choose_format

    target = Path(output) if output and output != "-" else None
    sharded = bool(
        output
        and target
        and (output.endswith(("/", os.sep)) or target.is_dir() or (ray and not target.suffix))
    )
    format = choose_format(
        format, target, summarised=summary, default="jsonl" if sharded else "table"
    )
    if format in ("brat", "bionlp"):  # their folders have a file a document
        sharded = False
    reading = Reading(input_format, text_column, references)
    paths = find_inputs(inputs, reading, target)
    loading = Loading(
        model,
        ontology or (),
        split_commas(branch),
        min_score,
        params,
        pipeline,
        moved or (),
        corrections or (),
    )
    if target:
        check_not_input(target, *paths, *loading.files())
    if jobs == 1:
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    tally = annotate_files(
        Job(loading, reading, format, summary),
        paths,
        target,
        sharded=sharded or bool(ray and format == "parquet"),
        jobs=jobs,
        ray=ray,
        shard_size=shard_size,
        explain=explain,
        progress=bool(target) or not sys.stdout.isatty(),
    )
    if tally.faults:
        echo(
            f"Tagged {tally.documents} documents, and passed over {tally.faults} faults.", err=True
        )
        raise Exit(3)


def migrate(
    annotations: Annotated[Path, Argument(help="Saved annotations, in any format.")],
    ontology: NeededOntologies,
    output: Output,
    log: Annotated[
        Path | None, Option(metavar="TSV", help="Each change. Default: OUTPUT.changes.tsv.")
    ] = None,
    slim: Annotated[
        str | None, Option(metavar="FILE|NAME", help="Roll up to these terms, or to this subset.")
    ] = None,
    format: Format = None,
) -> None:
    """Move annotations to a newer release of their ontology, or up to a slim."""
    from ontoboost.migrate import migrate

    migrate(annotations, ontology, output, changes=log, slim=slim, format=format)


def evaluate(
    predictions: Annotated[Path, Argument(help="A dump, or annotations in any format.")],
    gold: Annotated[
        Path | None,
        Option(metavar="CORPUS", help="A corpus or a dataset. Default: the dump's own gold tags."),
    ] = None,
    sets: Sets = None,
    ontology: Ontologies = None,
    part: Annotated[
        Literal["train", "dev", "test", "all"] | None,
        Option(case_sensitive=False, help="Default: the parts of the predicted documents."),
    ] = None,
    by_document: Annotated[bool, Option("--by-document", help="Add a row a document.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, keyed by set.")] = False,
    report: Annotated[
        Path | None, Option(metavar="HTML", help="Also write a page of the errors, by kind.")
    ] = None,
) -> None:
    """Score predictions by mention and by token."""
    from ontoboost.evaluate import evaluate
    from ontoboost.files import check_not_input
    from ontoboost.reports.terminal import evaluation_report

    if report:
        if not gold:
            raise OntoboostError("--report shows errors in their text, so it needs --gold.")
        check_not_input(report, predictions, gold, *(ontology or ()))
    result = evaluate(predictions, gold, split_commas(sets), ontology=ontology or (), part=part)
    if report:
        from ontoboost.reports.errors import write_error_page

        write_error_page(result, predictions.name, report)
    if as_json:
        echo(json.dumps(result.to_json(), indent=1))
    else:
        echo(evaluation_report(result, by_document=by_document))
