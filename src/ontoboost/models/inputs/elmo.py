"""ELMo (Peters et al. 2018), from its published `options.json` and `weights.hdf5`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, PositiveInt

from ontoboost.columns.keys import sigmoid
from ontoboost.data.features import batches_by_length
from ontoboost.errors import FileError, require, validating
from ontoboost.files import read_text, reading
from ontoboost.models.inputs.encoder import Vectors, Words

# After the 256 bytes come these marks.
_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)
_WORDS_AT_ONCE, _ROWS, _CELLS = 256, 128, 4096
_REMEDY = "Give the options and the weights of one published model."


class _Embedding(BaseModel):
    dim: PositiveInt


class _Cnn(BaseModel):
    embedding: _Embedding
    filters: list[tuple[PositiveInt, PositiveInt]] = Field(min_length=1)
    n_highway: int = Field(ge=0, le=100)
    max_characters_per_token: int = Field(ge=3, le=1000)
    activation: Literal["relu", "tanh"]


class _Lstm(BaseModel):
    dim: PositiveInt
    projection_dim: PositiveInt
    n_layers: int = Field(ge=1, le=100)
    cell_clip: float
    proj_clip: float
    use_skip_connections: bool


class Options(BaseModel):
    char_cnn: _Cnn
    lstm: _Lstm

    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        cnn, cells, width = self.char_cnn, self.lstm.dim, self.lstm.projection_dim
        filters = sum(count for _, count in cnn.filters)
        shapes: dict[str, tuple[int, ...]] = {
            "char_embed": (_PADDING + 1, cnn.embedding.dim),
            "CNN_proj/W_proj": (filters, width),
            "CNN_proj/b_proj": (width,),
        }
        for n, (size, count) in enumerate(cnn.filters):
            shapes[f"CNN/W_cnn_{n}"] = (1, size, cnn.embedding.dim, count)
            shapes[f"CNN/b_cnn_{n}"] = (count,)
        for n in range(cnn.n_highway):
            for gate in ("carry", "transform"):
                shapes[f"CNN_high_{n}/W_{gate}"] = (filters, filters)
                shapes[f"CNN_high_{n}/b_{gate}"] = (filters,)
        for direction in range(2):
            for layer in range(self.lstm.n_layers):
                cell = _cell(direction, layer)
                shapes[f"{cell}/W_0"] = (2 * width, 4 * cells)
                shapes[f"{cell}/B"] = (4 * cells,)
                shapes[f"{cell}/W_P_0"] = (cells, width)
        return shapes


def _cell(direction: int, layer: int) -> str:
    return f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"


def elmo_files(source: Path) -> list[Path]:
    """The options and the weights: those in a folder, or a weights file and the options by it."""
    folder = source if source.is_dir() else source.parent
    weights = sorted(folder.glob("*weights*.hdf5")) if source.is_dir() else [source]
    options = sorted(folder.glob("*options.json"))
    if len(weights) == 1 and len(options) > 1:
        options = [o for o in options if o.name[: -len("options.json")] in weights[0].name][-1:]
    if len(weights) != 1 or len(options) != 1:
        cause = f"has {len(options)} *options.json and {len(weights)} *weights.hdf5 files"
        raise FileError(source, f"{cause}, and ELMo needs one of each. {_REMEDY}")
    return [*options, *weights]


class Elmo:
    """Layer 0 is the character CNN's, twice over. Each sentence starts from a zero state."""

    def __init__(self, options: Path, weights: Path) -> None:
        require("h5py", "ELMo", "encoders")
        import h5py

        with validating(options, _REMEDY):
            self._options = Options.model_validate_json(read_text(options))
        self._weights: dict[str, Vectors] = {}
        with reading(weights), h5py.File(weights, "r") as stored:
            for name, shape in self._options.weight_shapes().items():
                if (found := getattr(stored.get(name), "shape", None)) != shape:
                    cause = f"its '{name}' has the shape {found}, and {options.name} needs {shape}"
                    raise FileError(weights, f"{cause}. {_REMEDY}")
                self._weights[name] = np.asarray(stored[name], np.float32)
        lstm = self._options.lstm
        self.shape = lstm.n_layers + 1, 2 * lstm.projection_dim

    def encode(self, sentences: Sequence[Words]) -> list[Vectors]:
        places: dict[str, int] = {}
        ids = [[0, *(places.setdefault(w, len(places) + 2) for w in s), 1] for s in sentences]
        table = self._spell([[_SENTENCE_START], [_SENTENCE_END], *map(_bytes_of, places)])
        lengths = np.array([len(row) for row in ids])
        encoded: dict[int, Vectors] = {}
        for rows in batches_by_length(lengths, np.arange(len(ids)), _ROWS, _CELLS):
            both = np.zeros((2, lengths[rows].max(), len(rows)), np.int64)
            for column, row in enumerate(rows):
                both[:, : lengths[row], column] = ids[row], ids[row][::-1]
            forward, backward = (self._read(side, table[both[side]]) for side in range(2))
            for column, row in enumerate(rows):
                words = slice(1, lengths[row] - 1)
                sides = forward[words, column], backward[words, column][::-1]
                encoded[row] = np.concatenate(sides, axis=-1)
        return [encoded[row] for row in range(len(ids))]

    def _spell(self, words: Sequence[Sequence[int]]) -> Vectors:
        """The context-free vector of each word. The published model reads its first 48 bytes."""
        width = self._options.char_cnn.max_characters_per_token
        ids = np.full((len(words), width), _PADDING)
        for row, word in zip(ids, words, strict=True):
            marked = [_WORD_START, *word[: width - 2], _WORD_END]
            row[: len(marked)] = marked
        blocks = np.split(ids, range(_WORDS_AT_ONCE, len(ids), _WORDS_AT_ONCE))
        return np.concatenate([self._convolve(block) for block in blocks])

    def _convolve(self, ids: np.ndarray) -> Vectors:
        cnn, weights = self._options.char_cnn, self._weights
        characters = weights["char_embed"][ids]
        pooled = []
        for n, (size, _) in enumerate(cnn.filters):
            windows = np.lib.stride_tricks.sliding_window_view(characters, size, axis=1)
            filtered = np.tensordot(windows, weights[f"CNN/W_cnn_{n}"][0], ([3, 2], [0, 1]))
            pooled.append(filtered.max(axis=1) + weights[f"CNN/b_cnn_{n}"])
        hidden = np.concatenate(pooled, axis=1)
        hidden = np.maximum(hidden, 0) if cnn.activation == "relu" else np.tanh(hidden)
        for n in range(cnn.n_highway):
            carry, transform = (
                hidden @ weights[f"CNN_high_{n}/W_{gate}"] + weights[f"CNN_high_{n}/b_{gate}"]
                for gate in ("carry", "transform")
            )
            hidden += sigmoid(carry) * (np.maximum(transform, 0) - hidden)
        return np.asarray(hidden @ weights["CNN_proj/W_proj"] + weights["CNN_proj/b_proj"])

    def _read(self, direction: int, inputs: Vectors) -> Vectors:
        """One direction's layers, by step, sentence, layer and dimension."""
        lstm = self._options.lstm
        steps, rows, width = inputs.shape
        layers = [inputs]
        for layer in range(lstm.n_layers):
            kernel, bias, projection = (
                self._weights[f"{_cell(direction, layer)}/{name}"] for name in ("W_0", "B", "W_P_0")
            )
            outputs = np.zeros(inputs.shape, np.float32)
            state, memory = np.zeros_like(inputs[0]), np.zeros((rows, lstm.dim), np.float32)
            projected = (layers[-1].reshape(-1, width) @ kernel[:width]).reshape(steps, rows, -1)
            for step in range(steps):
                gates = projected[step] + state @ kernel[width:] + bias
                take, new, forget, give = np.split(gates, 4, axis=1)
                # TensorFlow, which trained the weights, adds 1 to the forget gate.
                memory = sigmoid(forget + 1) * memory + sigmoid(take) * np.tanh(new)
                memory = memory.clip(-lstm.cell_clip, lstm.cell_clip)
                state = (sigmoid(give) * np.tanh(memory)) @ projection
                outputs[step] = state = state.clip(-lstm.proj_clip, lstm.proj_clip)
            layers.append(outputs + layers[-1] if layer and lstm.use_skip_connections else outputs)
        return np.stack(layers, axis=2)


def _bytes_of(word: str) -> bytes:
    return word.encode(errors="ignore")
