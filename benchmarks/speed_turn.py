"""One system's turn in `speed.py`, in a process of its own, so that no cache has seen the text.

It is given a JSON file that names the system, its files and the texts, and writes another.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from peers import PEERS

Tagger = Callable[[list[str]], list]
KERAS_BATCH = 32


def ours(task: dict) -> Tagger:
    import ontoboost

    model = ontoboost.load(task.get("model"), task["ontology"], params=task.get("params"))
    if task["together"]:
        return lambda texts: list(model.annotate_many(texts))
    return lambda texts: list(map(model.annotate, texts))


def keras_predict(task: dict) -> Tagger:
    """A2's network alone, with new weights, which cost the same. Tokens are made before the
    clock starts. `padded` is the authors' feed, and the other our own batches by length."""
    import numpy as np
    from epoch_speed import padded_batch

    from ontoboost.data.features import Encoder, batches_by_length
    from ontoboost.data.pipelines import load_pipeline
    from ontoboost.models.fitting.network import build_network
    from ontoboost.models.saved import read_model

    saved = read_model(Path(task["model"]))
    vocabulary, recipe = saved.lexicon.vocabulary, saved.recipe
    network = build_network(recipe.config, vocabulary, len(saved.lexicon.counts), None)
    pipeline, feeds = load_pipeline(None, recipe.origin.pipeline), {}
    for text in (task["first"], *task["texts"]):
        encoded = Encoder(vocabulary).encode(list(pipeline.sentences(text)))
        rows = np.arange(len(encoded.lengths))
        if task["padded"]:
            cuts = range(KERAS_BATCH, len(rows), KERAS_BATCH)
            batches = [padded_batch(encoded, own)[0] for own in np.split(rows, cuts)]
        else:
            groups = batches_by_length(encoded.lengths, rows, 2000, 2000)
            batches = [encoded.batch(*encoded.grid(own)) for own in groups]
        feeds[text] = [{name: batch[name] for name in network.input} for batch in batches]

    def predict(texts: list[str]) -> list:
        for batch in (batch for text in texts for batch in feeds[text]):
            network.predict_on_batch(batch)
        return []

    return predict


def peer(task: dict) -> Tagger:
    recognise = PEERS[task["peer"]](Path(task["terms"]))
    return lambda texts: list(map(recognise, texts))


def main(task: dict) -> dict:
    tag = (peer if "peer" in task else keras_predict if "padded" in task else ours)(task)
    tag([task["first"]])
    began = time.perf_counter()
    found = tag(task["texts"])
    seconds = time.perf_counter() - began
    listed = [
        [(m[0], [m[1:]]) if "peer" in task else (m.id, m.spans) for m in own] for own in found
    ]
    return {"seconds": seconds, "mentions": listed}


if __name__ == "__main__":
    given, result = map(Path, sys.argv[1:])
    result.write_text(json.dumps(main(json.loads(given.read_text()))))
