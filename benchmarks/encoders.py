"""Check the word encoders against references, and run ELMo at its published size.

The full ELMo weights are not used: random ones of their shapes are. The BERT check downloads
MiniLM twice, as weights and as ONNX.

    python benchmarks/encoders.py
"""

import argparse
import json
import resource
import runpy
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
from common import craft, paper_dataset, record

from ontoboost.data.dataset import read_dataset
from ontoboost.models.inputs.bert import Bert
from ontoboost.models.inputs.bert_files import bert_files, download_from_hub
from ontoboost.models.inputs.elmo import Elmo, elmo_files
from ontoboost.reproduction.plans import ENCODER

TESTS = Path(__file__).parents[1] / "tests"
# Peters et al. 2018: 93.6 million weights.
PUBLISHED = {
    "lstm": {
        "dim": 4096,
        "projection_dim": 512,
        "n_layers": 2,
        "cell_clip": 3,
        "proj_clip": 3,
        "use_skip_connections": True,
    },
    "char_cnn": {
        "embedding": {"dim": 16},
        "filters": [[1, 32], [2, 32], [3, 64], [4, 128], [5, 256], [6, 512], [7, 1024]],
        "n_highway": 2,
        "max_characters_per_token": 50,
        "activation": "relu",
    },
}


def fixture_difference() -> float:
    folder = craft().parent / "elmo-fixture"
    batch = [texts[0].split() for texts in json.loads((folder / "sentences.json").read_text())]
    differences = []
    for number, found in enumerate(Elmo(*elmo_files(folder)).encode(batch)):
        with h5py.File(folder / f"lm_embeddings_{number}.hdf5") as stored:
            differences.append(np.abs(found[:, -1] - np.hstack(stored["0"][...])).max())
    return float(max(differences))


def timed(encoder: Elmo | Bert, sentences: list) -> tuple[list, float]:
    """The vectors, and tokens for each second of processor time."""
    began = time.process_time()
    vectors = encoder.encode(sentences)
    return vectors, sum(map(len, sentences)) / (time.process_time() - began)


def main(work: Path) -> None:
    sentences = [s.words for s in read_dataset(paper_dataset(work)).sentences["dev"][:400]]
    sys.path.insert(0, str(TESTS))
    write_elmo = runpy.run_path(TESTS / "tiny_encoders.py")["write_elmo"]
    with tempfile.TemporaryDirectory() as folder:
        elmo = Elmo(*elmo_files(write_elmo(Path(folder), PUBLISHED, 0.02)))
    vectors, elmo_speed = timed(elmo, sentences)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    ours, theirs = (
        Bert(*bert_files(download_from_hub(name))) for name in (ENCODER, "Xenova/all-MiniLM-L6-v2")
    )
    states, bert_speed = timed(ours, sentences)
    pairs = zip(states, theirs.encode(sentences), strict=True)
    figures = {
        "elmo_fixture_difference": f"{fixture_difference():.1e}",
        "elmo_published_size": {
            "shape": elmo.shape,
            "finite": all(np.isfinite(found).all() for found in vectors),
            "tokens_a_core_second": elmo_speed,
            "times_slower_than_minilm": bert_speed / elmo_speed,
            "peak_gb": peak,
        },
        "minilm_onnx_difference": f"{max(np.abs(a[:, -1] - b[:, 0]).max() for a, b in pairs):.1e}",
    }
    record("encoders", figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    main(**vars(parser.parse_args()))
