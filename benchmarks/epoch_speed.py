"""Time an epoch as we feed the network, and as the paper's authors fed it.

The authors padded every sentence to 71 tokens of 15 characters. Both sides here use one network
and its loss and optimiser, and take turns over random samples of their own batches. An epoch is
every training sentence on both sides: the preset's sampling of untagged sentences is off.

    python benchmarks/epoch_speed.py
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np
from common import paper_dataset, record

from ontoboost.data.dataset import read_dataset
from ontoboost.data.features import PADDING, SPELLING_GROUPS, UNKNOWN
from ontoboost.models.config import make_config
from ontoboost.models.fitting.trainer import Trainer

TOKENS, CHARACTERS = 71, 15


def bucketed_step(trainer: Trainer, rows: np.ndarray) -> None:
    tokens, mask = trainer.encoded.grid(rows)
    trainer.update(trainer.encoded.batch(tokens, mask), trainer.gold[tokens], mask / mask.sum())


def padded_step(trainer: Trainer, rows: np.ndarray) -> None:
    """Every cell of the grid, padding too, is spelled out on its own. Longer sentences are cut."""
    encoded = trainer.encoded
    tokens, mask = (array[:, :TOKENS] for array in encoded.grid(rows, TOKENS))
    forms = encoded.forms[tokens]
    spellings = encoded.form_spellings[forms, :CHARACTERS]
    spellings[~mask] = [UNKNOWN] + [PADDING] * (CHARACTERS - 1)
    batch = {
        "mask": mask,
        "words": encoded.form_words[forms],
        "shapes": encoded.form_shapes[forms],
        "pos": encoded.pos[tokens],
        "spelling_places": np.arange(mask.size, dtype=np.int32).reshape(mask.shape),
    }
    groups = np.array_split(spellings.reshape(-1, CHARACTERS), len(SPELLING_GROUPS))
    batch |= zip(SPELLING_GROUPS, groups, strict=True)
    trainer.update(batch, trainer.gold[tokens], mask / mask.sum())


def compare(trainer: Trainer, rounds: int) -> dict[str, float]:
    random = np.random.default_rng(0)
    size, sentences = trainer.config.training.batch_size, len(trainer.encoded.lengths)
    ours = trainer.draw_batches(random)
    theirs = np.array_split(random.permutation(sentences), math.ceil(sentences / size))
    seconds = {"bucketed": [], "padded": []}
    warm_up = 4  # rounds that are not timed, in which TensorFlow traces the step
    for turn in range(warm_up + rounds):
        for name, step, batches in (
            ("bucketed", bucketed_step, ours[5 * turn : 5 * turn + 5]),
            ("padded", padded_step, theirs[turn : turn + 1]),
        ):
            for rows in batches:
                began = time.perf_counter()
                step(trainer, rows)
                if turn >= warm_up:
                    seconds[name].append(time.perf_counter() - began)
    bucketed = float(np.mean(seconds["bucketed"])) * len(ours)
    padded = float(np.mean(seconds["padded"])) * len(theirs)
    return {"epoch_seconds": bucketed, "padded_epoch_seconds": padded, "ratio": padded / bucketed}


def main(work: Path, rounds: int) -> None:
    dataset = read_dataset(paper_dataset(work))
    ontology = dataset.corpus.read_ontology()
    figures = {"batches": {"bucketed": 5 * rounds, "padded": rounds}}
    for arch in ("a1", "a2"):
        config = make_config(arch, {"inputs": {"pos": True}, "training": {"untagged_share": 1}})
        figures[arch] = compare(Trainer(config, dataset.sentences["train"], ontology), rounds)
    record("epoch-speed", figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--rounds", type=int, default=40, choices=range(1, 101), metavar="1..100")
    main(**vars(parser.parse_args()))
