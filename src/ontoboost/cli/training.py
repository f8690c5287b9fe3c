"""The commands `prepare`, `config`, `train` and `predict`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

from ontoboost.boosting.leading import LEADING_TAGS
from ontoboost.cli.options import (
    Moved,
    MovedPipeline,
    Ontologies,
    Output,
    Pipeline,
    Sets,
    split_commas,
)
from ontoboost.models.config import Arch, config_to_toml, make_config, read_config

ArchOption = Annotated[Arch, Option(case_sensitive=False, help="The architecture.")]
Source = Annotated[
    Path, Argument(metavar="CORPUS_OR_DATASET", help="CRAFT, your own corpus, or a dataset.")
]


def prepare(
    corpus: Annotated[Path, Argument(help="CRAFT's top folder, or brat, BioC, PubTator or JSONL.")],
    output: Output,
    sets: Sets = None,
    split: Annotated[
        Literal["official", "paper"],
        Option(case_sensitive=False, help="Whole documents, or shuffled sentences."),
    ] = "official",
    seed: Annotated[int, Option(help="Of a split that is drawn.")] = 0,
    pipeline: Pipeline = None,
    ontology: Ontologies = None,
) -> None:
    """Turn a corpus into an IOB dataset."""
    from ontoboost.prepare import prepare
    from ontoboost.reports.terminal import dataset_report

    dataset = prepare(
        corpus,
        output,
        split_commas(sets),
        split=split,
        seed=seed,
        pipeline=pipeline,
        ontology=ontology or (),
    )
    echo(dataset_report(dataset))


def config(
    arch: ArchOption = "grounded",
    preset: Annotated[
        Literal["cpu", "paper"],
        Option(case_sensitive=False, help="Whose optimiser settings, for A1 and A2."),
    ] = "cpu",
) -> None:
    """Print a training config with every default."""
    defaults = (
        read_config(arch, None) if arch == "grounded" else make_config(arch, {"preset": preset})
    )
    echo(config_to_toml(defaults), nl=False)


def train(
    source: Source,
    output: Output,
    arch: ArchOption = "grounded",
    config: Annotated[
        Path | None, Option(metavar="FILE", help="TOML that overrides the defaults.")
    ] = None,
    sets: Sets = None,
    ontology: Ontologies = None,
    pipeline: Pipeline = None,
) -> None:
    """Train a tagger. For A1 and A2, run it again to resume after a kill."""
    from ontoboost.train import train

    settings = read_config(arch, config)
    train(
        source,
        output,
        arch,
        settings,
        sets=split_commas(sets),
        ontology=ontology or (),
        pipeline=pipeline,
    )


def predict(
    model: Annotated[Path, Argument(help="A trained model's folder.")],
    source: Source,
    part: Annotated[Literal["train", "dev", "test"], Option(case_sensitive=False)],
    output: Output,
    top: Annotated[int, Option(min=1, help="How many tags to keep for a token.")] = LEADING_TAGS,
    pipeline: MovedPipeline = None,
    moved: Moved = None,
) -> None:
    """Save a model's predictions as a dump (compact, or .jsonl)."""
    from ontoboost.predict import predict

    predict(model, source, part, output, top=top, pipeline=pipeline, moved=moved or ())
