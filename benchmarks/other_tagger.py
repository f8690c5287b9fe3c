"""Boost a tagger of another kind, through the files that anyone's tagger would save.

It has no recurrent layer and no learned embedding: one hidden layer classifies each token from
frozen MiniLM vectors of it and its two neighbours. It is trained on the paper's split.

    python benchmarks/other_tagger.py
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import ontoboost, ontology_options, paper_dataset, record

from ontoboost.boosting.dump_files import read_dump
from ontoboost.boosting.params import read_params
from ontoboost.data.dataset import read_dataset
from ontoboost.models.config import make_config
from ontoboost.models.inputs.outside import OutsideInputs
from ontoboost.reproduction.plans import ENCODER
from ontoboost.reproduction.protocols import Trial

EPOCHS, BATCH, OUTSIDE_SHARE = 12, 512, 0.25
METHODS = {"paper": ("--method", "paper"), "evidence_dev_only": (), "evidence": None}


class Windows:
    """The mean of each token's layers, between those of its neighbours."""

    def __init__(self, inputs: OutsideInputs, sentences: list) -> None:
        vectors = inputs.vectors([sentence.words for sentence in sentences])
        means = [np.pad(v.mean(1, dtype="f4"), ((1, 0), (0, 0))).astype("f2") for v in vectors]
        self.table = np.concatenate([*means, means[0][:1]])
        self.places = np.flatnonzero(np.concatenate([np.arange(len(m)) for m in means]))

    def __getitem__(self, tokens: np.ndarray | slice) -> np.ndarray:
        rows = self.places[tokens, None] + [-1, 0, 1]
        return self.table[rows].reshape(len(rows), -1).astype("f4")


def train_and_save(folder: Path, work: Path) -> None:
    import keras

    parts = read_dataset(folder).sentences
    config = make_config("a1", {"encoder": {"kind": "bert", "source": ENCODER}})
    inputs = OutsideInputs(config, keep=True)
    names = [tag for sentence in parts["train"] for tag in sentence.tags]
    tags, gold, counts = np.unique(names, return_inverse=True, return_counts=True)
    features, outside = Windows(inputs, parts["train"]), tags[gold] == "O"
    keras.utils.set_random_seed(0)
    layers = keras.layers
    hidden = (layers.Dropout(0.1), layers.Dense(384, "relu"), layers.Dropout(0.2))
    network = keras.Sequential([*hidden, layers.Dense(len(tags), "softmax")])
    network.compile(keras.optimizers.AdamW(), "sparse_categorical_crossentropy")
    random = np.random.default_rng(0)
    for epoch in range(EPOCHS):
        network.optimizer.learning_rate = 3e-3 * (1 - epoch / EPOCHS)
        drawn = np.flatnonzero(~outside | (random.random(len(gold)) < OUTSIDE_SHARE))
        for rows in random.permutation(drawn)[: len(drawn) // BATCH * BATCH].reshape(-1, BATCH):
            weights = np.where(outside[rows], 1 / OUTSIDE_SHARE, 1).astype("f4")
            network.train_on_batch(features[rows], gold[rows], weights)
    for part in ("dev", "test"):
        features = Windows(inputs, parts[part])
        blocks = (features[n : n + 8192] for n in range(0, len(features.places), 8192))
        np.save(work / f"{part}.npy", np.concatenate([*map(network.predict_on_batch, blocks)]))
    (work / "counts.tsv").write_text("".join(map("{}\t{}\n".format, tags, counts)))
    (work / "tags.txt").write_text("\n".join(tags))


def main(work: Path) -> None:
    folder, work = paper_dataset(work), work / "other"
    if not (work / "tags.txt").exists():
        work.mkdir(exist_ok=True)
        train_and_save(folder, work)
    ontology = read_dataset(folder).corpus.read_ontology()
    shared = (*ontology_options(folder), "--tags", work / "tags.txt")
    dev, test = ((work / f"{p}.npy", "--tokens", folder / f"{p}.iob") for p in ("dev", "test"))
    figures = {}
    for name, options in METHODS.items():
        params, boosted = work / f"{name}.json", work / f"{name}.npz"
        options = ("--train", folder) if options is None else options
        ontoboost("tune", *dev, *shared, *options, "--counts", work / "counts.tsv", "-o", params)
        ontoboost("boost", *test, *shared, "--params", params, "-o", boosted)
        dump = read_dump(boosted)
        trial = Trial(replace(dump, boosted=None), ontology)
        figures["base"] = trial.scores(trial.base).model_dump(exclude={"mention_f1"})
        result = trial.compare(dump.predicted, read_params(params).formula)
        figures[name] = result.model_dump(include={"similarity", "f1", "intervals"})
    record("other-tagger", figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    main(**vars(parser.parse_args()))
