"""Training a tagger of any architecture."""

from collections.abc import Sequence
from pathlib import Path

from ontoboost.models.config import Arch, Config
from ontoboost.models.grounded.config import GroundedConfig
from ontoboost.models.saved import check_model_output
from ontoboost.train_grounded import train_grounded
from ontoboost.train_sequence import train_sequence


def train(
    source: Path,
    output: Path,
    arch: Arch,
    config: Config | GroundedConfig,
    *,
    sets: Sequence[str] = (),
    ontology: Sequence[Path] = (),
    pipeline: str | None = None,
) -> None:
    """Fit on a corpus or a dataset, never on its test part, and save the model to `output`."""
    check_model_output(output)
    if isinstance(config, GroundedConfig):
        train_grounded(source, output, config, sets, ontology, pipeline)
    else:
        assert arch != "grounded"
        train_sequence(source, output, arch, config, sets, ontology, pipeline)
