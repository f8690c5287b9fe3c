"""Time an epoch as we feed the network, and as the paper's authors fed it.

The authors padded every sentence to 71 tokens of 15 characters. All sides here use one network,
loss and optimiser, and take turns over random samples of their own batches. An epoch is every
training sentence: the preset's sampling of untagged sentences is off. The padded feed is timed
under our TensorFlow settings and under TensorFlow's defaults, and the ratio is to the quicker.

    python benchmarks/epoch_speed.py
"""

import argparse
import itertools
import math
import multiprocessing
import os
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from common import paper_dataset, record

from ontoboost.data.dataset import read_dataset
from ontoboost.data.features import PADDING, SPELLING_GROUPS, UNKNOWN, Encoded
from ontoboost.models.config import make_config

if TYPE_CHECKING:
    from ontoboost.models.fitting.trainer import Trainer

TOKENS, CHARACTERS = 71, 15
STEPS_A_ROUND = {"bucketed": 8, "padded": 1, "padded_default_settings": 1}


def bucketed_step(trainer: "Trainer", rows: np.ndarray) -> None:
    tokens, mask = trainer.encoded.grid(rows)
    trainer.update(trainer.encoded.batch(tokens, mask), trainer.gold[tokens], mask / mask.sum())


def padded_step(trainer: "Trainer", rows: np.ndarray) -> None:
    batch, tokens = padded_batch(trainer.encoded, rows)
    trainer.update(batch, trainer.gold[tokens], batch["mask"] / batch["mask"].sum())


def padded_batch(encoded: Encoded, rows: np.ndarray) -> tuple[dict, np.ndarray]:
    """Every cell of the grid, padding too, is spelled out on its own. Longer sentences are cut."""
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
    return batch | dict(zip(SPELLING_GROUPS, groups, strict=True)), tokens


class Feed:
    """One side of the comparison. TensorFlow's settings are a process's, so each has its own."""

    current: "Feed"

    def __init__(self, dataset: Path, arch: str, name: str) -> None:
        if name == "padded_default_settings":
            os.environ.update(TF_ENABLE_ONEDNN_OPTS="1", TF_NUM_INTRAOP_THREADS="0")
        from ontoboost.models.fitting.trainer import Trainer

        data = read_dataset(dataset)
        config = make_config(arch, {"inputs": {"pos": True}, "training": {"untagged_share": 1}})
        self.trainer = Trainer(config, data.sentences["train"], data.corpus.read_ontology())
        random = np.random.default_rng(0)
        if name == "bucketed":
            self.step, self.batches = bucketed_step, self.trainer.draw_batches(random)
        else:
            order = random.permutation(len(data.sentences["train"]))
            count = math.ceil(len(order) / config.training.batch_size)
            self.step, self.batches = padded_step, np.array_split(order, count)
        self.stream = itertools.cycle(self.batches)
        Feed.current = self


def epoch_seconds(steps: int) -> float:
    """Estimated from the next few batches of this process's feed."""
    feed = Feed.current
    began = time.perf_counter()
    for rows in itertools.islice(feed.stream, steps):
        feed.step(feed.trainer, rows)
    return (time.perf_counter() - began) / steps * len(feed.batches)


def compare(dataset: Path, arch: str, rounds: int) -> dict[str, float]:
    context = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pools = {
            name: stack.enter_context(context.Pool(1, Feed, (dataset, arch, name)))
            for name in STEPS_A_ROUND
        }
        # Not timed: TensorFlow traces the step anew for the first few shapes.
        for name, steps in STEPS_A_ROUND.items():
            pools[name].apply(epoch_seconds, (3 * steps,))
        turns = [
            [pools[name].apply(epoch_seconds, (steps,)) for name, steps in STEPS_A_ROUND.items()]
            for _ in range(rounds)
        ]
    seconds = np.mean(turns, axis=0).tolist()
    return {
        **dict(zip(STEPS_A_ROUND, seconds, strict=True)),
        "ratio": min(seconds[1:]) / seconds[0],
    }


def main(work: Path, rounds: int) -> None:
    figures = {arch: compare(paper_dataset(work), arch, rounds) for arch in ("a1", "a2")}
    batches = {name: steps * rounds for name, steps in STEPS_A_ROUND.items()}
    record("epoch-speed", {"timed_batches": batches, "epoch_seconds": figures})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--rounds", type=int, default=20)
    main(**vars(parser.parse_args()))
