"""Rebuild the two bundled models from CRAFT's 67 train and dev articles.

python benchmarks/build_bundled.py
"""

import argparse
import tempfile
from pathlib import Path

from common import SETS as GO_SETS
from common import craft, ontoboost
from grounded_common import SETS, AnnotationSet

from ontoboost.data.builtin_pipeline import BuiltinPipeline
from ontoboost.data.dataset import Origin
from ontoboost.models.fitting.heads import neutral_examples
from ontoboost.models.fitting.scorers import fit_neutral
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.grounded.matcher import BOOSTING_SCORER
from ontoboost.models.grounded.model import NEUTRAL, scorer_files
from ontoboost.models.saved import BUNDLED, GroundedRecipe, ModelFolder, write_folder


def neutral() -> None:
    sets = [AnnotationSet(name) for name in SETS]
    examples = {s.name: neutral_examples(s.syllabus(s.training)) for s in sets}
    files = scorer_files(fit_neutral(list(examples.values())), "neutral")
    without_go = [found for name, found in examples.items() if name not in GO_SETS.split(",")]
    files |= scorer_files(fit_neutral(without_go), BOOSTING_SCORER)
    origin = Origin(sets=list(SETS), split="official", seed=0, pipeline=BuiltinPipeline.info)
    recipe = GroundedRecipe(origin=origin, config=GroundedConfig(), documents=sets[0].training)
    write_folder(ModelFolder(NEUTRAL, files, recipe))


def go() -> None:
    release = craft().parent / "go/go-2022-07-01.obo.gz"
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "whole.toml"
        config.write_text("[concepts]\nwhole_ontology = true\n")
        options = ("--sets", GO_SETS, "--ontology", release, "--config", config)
        ontoboost("train", craft(), *options, "-o", BUNDLED)


if __name__ == "__main__":
    builders = {"neutral": neutral, "go": go}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=builders)
    only = parser.parse_args().only
    for name, build in builders.items():
        if only in (None, name):
            build()
