"""Word encoders with random weights, in the published formats."""

import json

import h5py
import numpy as np
import toy
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

from ontoboost.models.inputs.elmo import Options

WORDS = sorted({w.strip(".").lower() for t in [*toy.PHRASES, *toy.FRAMES] for w in t.split()})
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *WORDS]
ELMO = {
    "lstm": {
        "dim": 6,
        "projection_dim": 4,
        "n_layers": 2,
        "cell_clip": 3,
        "proj_clip": 3,
        "use_skip_connections": True,
    },
    "char_cnn": {
        "embedding": {"dim": 4},
        "filters": [[1, 4], [3, 8]],
        "n_highway": 1,
        "max_characters_per_token": 12,
        "activation": "relu",
    },
}


def write_elmo(folder, options=ELMO, scale=0.5):
    toy.write(folder / "options.json", json.dumps(options))
    random = np.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as stored:
        for name, shape in Options.model_validate(options).weight_shapes().items():
            stored[name] = random.standard_normal(shape, np.float32) * scale
    return folder


def write_vectors(path):
    rows = np.random.default_rng(0).normal(size=(len(WORDS), 8))
    lines = (f"{w} {' '.join(map(str, row))}\n" for w, row in zip(WORDS, rows, strict=True))
    return toy.write(path, "".join(lines))


def write_bert(folder):
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    toy.write(folder / "config.json", json.dumps(sizes | {"max_position_embeddings": 32}))
    toy.write(folder / "vocab.txt", "\n".join(PIECES))
    rows = {"word": len(PIECES), "position": 32, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (size, 8) for name, size in rows.items()}
    layers = {"embeddings.LayerNorm": (8,)}
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            layers[f"{layer}.attention.{name}"] = (8, 8)
        layers |= {f"{layer}.intermediate.dense": (12, 8), f"{layer}.output.dense": (8, 12)}
        layers |= {f"{layer}.{name}.LayerNorm": (8,) for name in ("attention.output", "output")}
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    random = np.random.default_rng(0)
    weights = {f"bert.{n}": random.standard_normal(s, np.float32) for n, s in shapes.items()}
    weights["bert.embeddings.position_embeddings.weight"] *= 0.1
    save_file(weights, folder / "model.safetensors")
    return folder


def run_bert(folder, pieces):
    """Devlin et al.'s encoder, plainly: by piece, layer and dimension."""
    stored = {name[5:]: array for name, array in load_file(folder / "model.safetensors").items()}

    def dense(name, x):
        return x @ stored[f"{name}.weight"].T + stored[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * stored[f"{name}.LayerNorm.weight"] + stored[f"{name}.LayerNorm.bias"]

    word, place, kind = (
        stored[f"embeddings.{name}_embeddings.weight"]
        for name in ("word", "position", "token_type")
    )
    ids = [PIECES.index(piece) for piece in pieces]
    layers = [norm("embeddings", word[ids] + place[: len(ids)] + kind[0])]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        x = layers[-1]
        q, k, v = (dense(f"{layer}.attention.self.{n}", x) for n in ("query", "key", "value"))
        heads = [softmax(q[:, h] @ k[:, h].T / 2, 1) @ v[:, h] for h in (slice(4), slice(4, 8))]
        attended = dense(f"{layer}.attention.output.dense", np.hstack(heads))
        x = norm(f"{layer}.attention.output", x + attended)
        wide = dense(f"{layer}.intermediate.dense", x)
        wide = wide * (1 + erf(wide / 2**0.5)) / 2
        layers.append(norm(f"{layer}.output", x + dense(f"{layer}.output.dense", wide)))
    return np.stack(layers, axis=1)
