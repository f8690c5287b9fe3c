"""Time A1's epochs on the backend that `KERAS_BACKEND` names, on its GPU if it has one.

The first epoch includes compiling. The result is recorded under the backend and the device.

    KERAS_BACKEND=jax python benchmarks/backends.py --precision mixed_bfloat16
"""

import argparse
import tempfile
from pathlib import Path

from common import paper_dataset, record

from ontoboost.data.dataset import read_dataset
from ontoboost.models.config import make_config
from ontoboost.models.fitting.devices import describe_device, has_gpu
from ontoboost.models.fitting.trainer import Trainer


def main(work: Path, epochs: int, precision: str) -> None:
    dataset = read_dataset(paper_dataset(work))
    training = {"epochs": epochs, "precision": precision}
    config = make_config("a1", {"inputs": {"pos": True}, "training": training})
    trainer = Trainer(config, dataset.sentences["train"], dataset.corpus.read_ontology())
    shapes, update = set(), trainer.update

    def noting(batch, *rest):
        shapes.add(tuple(array.shape for array in batch.values()))
        return update(batch, *rest)

    trainer.update = noting
    with tempfile.TemporaryDirectory() as folder:
        history = trainer.fit(dataset.sentences["dev"], Path(folder) / "checkpoint")
    device = describe_device()
    figures = {"device": device, "precision": precision, "batch_shapes": len(shapes)}
    name = f"backend-{device.split()[-1]}-{'gpu' if has_gpu() else 'cpu'}"
    record(name, figures | {"epochs": [epoch.model_dump() for epoch in history]})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--precision", default="float32")
    main(**vars(parser.parse_args()))
