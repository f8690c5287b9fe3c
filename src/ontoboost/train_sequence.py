"""Training A1 or A2, and saving it."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import softmax

from ontoboost.data.dataset import Dataset
from ontoboost.data.features import Encoded
from ontoboost.data.iob import OUTSIDE, concepts_of
from ontoboost.data.sentence import Sentence
from ontoboost.errors import FileError, OntoboostError, require
from ontoboost.models.config import Config, SequenceArch
from ontoboost.models.history import best_epoch
from ontoboost.models.inputs.outside import OutsideInputs
from ontoboost.models.runtime import Runtime
from ontoboost.models.saved import Lexicon, Recipe, SavedModel, write_model
from ontoboost.prepare import open_dataset

if TYPE_CHECKING:
    from ontoboost.models.fitting.trainer import Trainer

# In probability. A GPU multiplies with a 10-bit mantissa, and a wrong graph is off by tenths.
EXPORT_TOLERANCE = 5e-3
# Each with the extra that installs it.
BACKENDS = {"tensorflow": "train", "jax": "jax", "torch": "torch"}

log = logging.getLogger(__name__)


def train_sequence(
    source: Path,
    output: Path,
    arch: SequenceArch,
    config: Config,
    sets: Sequence[str],
    ontology: Sequence[Path],
    pipeline: str | None,
) -> None:
    """Fit on the train part of a corpus or dataset, stop early on dev, and save to `output`.

    Progress is kept in `<output>.checkpoint` until the model is saved; the same call resumes it.
    """
    for module in ("keras", "onnx"):
        require(module, "Training", "train")
    if backend := os.environ.get("KERAS_BACKEND"):
        require_backend(backend)
    dataset = open_dataset(source, sets, ontology=ontology, pipeline=pipeline)
    config = _settle_pos(config, dataset, source)
    fitted, dev = dataset.sentences["train"], dataset.sentences["dev"]
    for part, sentences in (("train", fitted), ("dev", dev)):
        if all(tag == OUTSIDE for sentence in sentences for tag in sentence.tags):
            raise FileError(source, f"its {part} part has no mention, and training needs some.")
    terms = dataset.corpus.read_ontology(ontology)
    concepts = concepts_of(tag for sentence in fitted for tag in sentence.tags)
    terms.check_ids(concepts, source)

    outside = OutsideInputs(config, keep=True)
    if arch == "a1" and not any(config.lexicons.sources()):
        log.info("The config names no lexicon, so A1's BioThesaurus and UMLS inputs are off.")

    from ontoboost.models.fitting.devices import describe_device
    from ontoboost.models.fitting.export import network_to_onnx
    from ontoboost.models.fitting.trainer import Trainer

    device = describe_device()
    log.info("Device: %s, in %s", device, config.training.precision)
    trainer = Trainer(config, fitted, terms, outside)
    _report_coverage(trainer.encoded)
    log.info("Training %s on %d sentences, with %d tags", arch, len(fitted), len(trainer.tags))
    checkpoint = Path(f"{output.resolve()}.checkpoint")
    history = trainer.fit(dev, checkpoint)
    model = SavedModel(
        Recipe(
            arch=arch,
            origin=dataset.origin,
            config=config,
            documents=sorted({sentence.document for sentence in fitted}),
            history=history,
            sha256=outside.sha256,
            device=device,
        ),
        Lexicon(
            vocabulary=trainer.vocabulary,
            counts=trainer.counts,
            terms=list(terms.subset(concepts).values()),
        ),
        network_to_onnx(trainer.network),
    )
    difference = check_export(trainer, Runtime(model, output, outside), dev)
    write_model(model, output)
    checkpoint.unlink()
    log.info(
        "Saved epoch %d to %s. ONNX Runtime and Keras differ by at most %.0e.",
        *(best_epoch(history), output, difference),
    )


def _report_coverage(encoded: Encoded) -> None:
    """A file that covers no token is the wrong file."""
    shares: dict[str, int] = {}
    if encoded.flags is not None:
        shares["lexicons"] = int(np.count_nonzero(encoded.flags))
    if encoded.vectors and encoded.vectors[0].shape[1] == 1:
        shares["word vectors"] = sum(own.any(axis=(1, 2)).sum() for own in encoded.vectors)
    for name, count in shares.items():
        if not count:
            raise OntoboostError(f"The {name} cover no training token. Check the config's files.")
        log.info("The %s cover %.1f%% of the tokens.", name, 100 * count / len(encoded.forms))


def require_backend(backend: str) -> None:
    if backend not in BACKENDS:
        raise OntoboostError(f"KERAS_BACKEND is '{backend}'. Choose from: {', '.join(BACKENDS)}.")
    require(backend, f"KERAS_BACKEND={backend}", BACKENDS[backend])


def check_export(trainer: "Trainer", runtime: Runtime, sentences: Sequence[Sentence]) -> float:
    """Compare the probabilities for a batch of mixed lengths, and return the largest difference."""
    tagged = [sentence for sentence in sentences if set(sentence.tags) != {OUTSIDE}]
    sample = sorted(tagged[:: max(len(tagged) // 64, 1)], key=len)[:60]
    encoded = runtime.encoder.encode(sample)
    tokens, mask = encoded.grid(np.arange(len(sample)))
    batch = encoded.batch(tokens, mask)
    expected = softmax(trainer.logits(batch)[mask], axis=-1)
    difference = float(np.abs(runtime.probabilities(batch)[mask] - expected).max())
    if not difference <= EXPORT_TOLERANCE:
        raise OntoboostError(
            f"The exported network differs from Keras by {difference:.2g}, more than "
            f"{EXPORT_TOLERANCE}. The model was not saved; its checkpoint is kept."
        )
    return difference


def _settle_pos(config: Config, dataset: Dataset, source: Path) -> Config:
    pipeline = dataset.origin.pipeline
    if config.inputs.pos and not pipeline.has_pos:
        raise FileError(
            source,
            f"the pipeline '{pipeline.name}' gave it no POS, and the config sets inputs.pos. "
            "Set that to false, or prepare with --pipeline en_core_web_sm.",
        )
    if config.inputs.pos is not None:
        return config
    inputs = config.inputs.model_copy(update={"pos": pipeline.has_pos})
    return config.model_copy(update={"inputs": inputs})
