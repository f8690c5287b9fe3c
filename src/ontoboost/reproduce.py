"""Reproducing Devkota et al. (2023) from CRAFT, in one folder that a later call resumes."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ontoboost.data.craft import read_craft
from ontoboost.data.dataset import is_dataset, read_dataset, write_dataset
from ontoboost.data.pipelines import load_pipeline
from ontoboost.data.splits import Split
from ontoboost.download import download
from ontoboost.errors import FileError, validating
from ontoboost.files import atomic_file, check_replaceable, read_text
from ontoboost.models.config import Config, config_remedy, read_toml
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.saved import model_files, read_folder
from ontoboost.prepare import corpus_to_dataset, open_dataset
from ontoboost.reports.paper import FIGURES, write_report
from ontoboost.reports.paper_numbers import Numbers
from ontoboost.reproduction.plans import (
    PLANS,
    QUICK_ARTICLES,
    QUICK_TRIALS,
    TRIALS,
    RunName,
    run_config,
)
from ontoboost.reproduction.runs import Bench
from ontoboost.reproduction.term_lists import write_term_lists
from ontoboost.train import train

NUMBERS = "paper.json"
GO_SETS = ("GO_BP", "GO_CC", "GO_MF")

log = logging.getLogger(__name__)


def reproduce(
    craft: Path | None,
    output: Path,
    *,
    quick: bool = False,
    only: Sequence[RunName] = (),
    config: Path | None = None,
    sets: Sequence[str] = GO_SETS,
    pipeline: str | None = None,
) -> Numbers:
    """Make the runs that `output` lacks, and write the report of all that it then has.

    `config` overrides the settings of A1 and A2. With no `craft`, it is downloaded.
    """
    overrides = read_toml(config) if config else {}
    with validating(config, config_remedy("a1")):
        configs = {
            arch: run_config(arch, overrides, quick=quick).located((config or output).parent)
            for arch in ("a1", "a2")
        }
    _check_folder(output, sets, quick=quick)
    craft = craft or download("craft")
    for name in only or PLANS:
        plan, folder = PLANS[name], output / name
        source = _dataset(craft, output, plan.split, sets, pipeline, quick=quick)
        settings = GroundedConfig() if plan.arch == "grounded" else configs[plan.arch]
        if name == "a1-lexicons":
            lexicons = write_term_lists(craft, output / "term-lists")
            if not any(lexicons.sources()):
                log.warning("%s has no ontology to make term lists from.", craft)
                continue
            settings = settings.model_copy(update={"lexicons": lexicons})
        log.info("== %s ==", name)
        if model_files(folder / "model"):
            _check_model(folder, settings)
        elif any(folder.glob("*.npz")):
            raise FileError(folder, "has lost its model. Delete it, to make the run again.")
        else:
            train(source, folder / "model", plan.arch, settings)
        key = name.replace("-", "_")
        if getattr(_read_numbers(output), key) and (folder / "test.npz").exists():
            continue
        _write_numbers(_read_numbers(output).model_copy(update={key: None}), output)
        dataset = read_dataset(source)
        bench = Bench(folder, source, dataset, dataset.corpus.read_ontology())
        if plan.arch == "grounded":
            run = bench.score_grounded()
        else:
            figures = output if name in FIGURES else None
            run = bench.score_sequence(QUICK_TRIALS if quick else TRIALS, figures)
        # Read anew, since another call may be making another run.
        _write_numbers(numbers := _read_numbers(output).model_copy(update={key: run}), output)
        write_report(numbers, output)
    numbers = _read_numbers(output)
    if any(getattr(numbers, name.replace("-", "_")) for name in PLANS):
        write_report(numbers, output)
    return numbers


def _check_folder(output: Path, sets: Sequence[str], *, quick: bool) -> None:
    if not (output / NUMBERS).exists():
        check_replaceable(output, ())
        return
    found = _read_numbers(output)
    if (found.quick, set(map(str.casefold, found.sets))) != (quick, set(map(str.casefold, sets))):
        cause = f"holds a {'quick' if found.quick else 'full'} run on {','.join(found.sets)}"
        raise FileError(output, f"{cause}. Choose another output.")


def _check_model(folder: Path, wanted: Config | GroundedConfig) -> None:
    """Whether POS is read is settled by the dataset, unless the config says."""
    unsettled = isinstance(wanted, Config) and wanted.inputs.pos is None
    ignored = {"inputs": {"pos"}} if unsettled else None
    found = read_folder(folder / "model").recipe.config
    if found.model_dump(exclude=ignored) != wanted.model_dump(exclude=ignored):
        cause = "holds a model with other settings. Give the same --config, or delete this folder."
        raise FileError(folder, cause)


def _dataset(
    craft: Path,
    output: Path,
    split: Split,
    sets: Sequence[str],
    pipeline: str | None,
    *,
    quick: bool,
) -> Path:
    folder = output / f"{split}-split"
    if is_dataset(folder):
        if pipeline:
            open_dataset(folder, pipeline=pipeline)  # it refuses another pipeline
        return folder
    corpus = read_craft(craft, sets)
    if quick:
        kept = {
            id
            for part, count in QUICK_ARTICLES.items()
            for id in islice((id for id in corpus.texts if corpus.parts[id] == part), count)
        }
        corpus = replace(corpus, texts={i: text for i, text in corpus.texts.items() if i in kept})
    log.info("Preparing the %s split of %d articles.", split, len(corpus.texts))
    dataset = corpus_to_dataset(corpus, load_pipeline(pipeline), split, 0)
    if not (output / NUMBERS).exists():
        _write_numbers(Numbers(quick=quick, sets=corpus.sets), output)
    write_dataset(dataset, folder)
    return folder


def _read_numbers(output: Path) -> Numbers:
    return Numbers.parse(read_text(output / NUMBERS), output / NUMBERS)


def _write_numbers(numbers: Numbers, output: Path) -> None:
    with atomic_file(output / NUMBERS) as stream:
        stream.write(numbers.to_bytes())
