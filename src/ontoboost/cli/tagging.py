"""The commands `annotate` and `evaluate`."""

import json
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

from ontoboost.cli.options import Moved, MovedPipeline, Ontologies, Sets, split_commas


def annotate(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Text files, folders of .txt files, or - for a pipe."),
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
    format: Annotated[
        Literal["table", "jsonl"] | None,
        Option(case_sensitive=False, help="Default: jsonl for a .jsonl output, else table."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Default: standard output.")
    ] = None,
) -> None:
    """Tag text with ontology concepts."""
    from ontoboost.annotate import annotate_files, find_texts, load
    from ontoboost.files import atomic_file, check_not_input
    from ontoboost.formats.jsonl import documents_to_jsonl
    from ontoboost.formats.table import documents_to_table
    from ontoboost.models.saved import BUNDLED, model_files
    from ontoboost.progress import track

    texts = find_texts(inputs)
    output = None if output == Path("-") else output
    if output:
        check_not_input(
            output, *texts.values(), *(ontology or ()), params, *model_files(model or BUNDLED)
        )
        format = format or ("jsonl" if output.suffix.lower() == ".jsonl" else "table")
    tagger = load(
        model,
        ontology,
        branches=split_commas(branch),
        min_score=min_score,
        params=params,
        pipeline=pipeline,
        moved=moved or (),
    )
    write = (
        documents_to_jsonl if format == "jsonl" else partial(documents_to_table, explain=explain)
    )
    documents = annotate_files(tagger, texts)
    if len(texts) > 1 and (output or not sys.stdout.isatty()):
        documents = iter(track(documents, "Tagging", len(texts)))
    with atomic_file(output) if output else nullcontext(sys.stdout.buffer) as stream:
        stream.writelines(line.encode() for line in write(documents))
        stream.flush()


def evaluate(
    predictions: Annotated[
        Path, Argument(help="A dump, JSONL from 'annotate', or a folder of BioNLP files.")
    ],
    gold: Annotated[
        Path | None,
        Option(metavar="CORPUS", help="CRAFT or a dataset. Default: the dump's own gold tags."),
    ] = None,
    sets: Sets = None,
    ontology: Ontologies = None,
    part: Annotated[
        Literal["train", "dev", "test", "all"] | None,
        Option(case_sensitive=False, help="Default: the parts of the predicted documents."),
    ] = None,
    by_document: Annotated[bool, Option("--by-document", help="Add a row a document.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, keyed by set.")] = False,
) -> None:
    """Score predictions by mention and by token."""
    from ontoboost.evaluate import evaluate
    from ontoboost.reports.terminal import evaluation_report

    result = evaluate(predictions, gold, split_commas(sets), ontology=ontology or (), part=part)
    if as_json:
        echo(json.dumps(result.to_json(), indent=1))
    else:
        echo(evaluation_report(result, by_document=by_document))
