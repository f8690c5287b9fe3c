"""A BERT-family model from Hugging Face, as a word encoder."""

from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from ontoboost.errors import FileError, require, validating
from ontoboost.files import read_text, reading
from ontoboost.models.inputs.bert_files import BertConfig
from ontoboost.models.inputs.encoder import Vectors, Words
from ontoboost.models.session import start_session, windows

_MAX_PIECES, _PIECES_AT_ONCE = 512, 1024
_REMEDY = "Give a BERT-family model."


class _Case(BaseModel):
    do_lower_case: bool = True


class Bert:
    """A word's vector is the mean of its pieces'. A long sentence runs as overlapping windows.

    Weights give three layers: the embeddings, the middle and the last. An ONNX file gives the last.
    """

    def __init__(self, config: Path, weights: Path, *tokeniser: Path) -> None:
        for module in ("tokenizers", "safetensors", "onnx"):
            require(module, "A BERT-family encoder", "encoders")
        with validating(config, _REMEDY):
            settings = BertConfig.model_validate_json(read_text(config))
        self._tokeniser = _read_tokeniser(*tokeniser)
        self._marks = self._tokeniser.encode("").ids
        if len(self._marks) != 2:
            raise FileError(tokeniser[0], f"puts no [CLS] and [SEP] round a text. {_REMEDY}")
        # RoBERTa and MPNet keep two positions for themselves.
        self._window = min(settings.max_position_embeddings - 2, _MAX_PIECES) - len(self._marks)
        self._session = start_session(_read_graph(settings, weights), weights, gpu=True)
        self._inputs = [node.name for node in self._session.get_inputs()]
        try:
            sample = self._run([self._marks])
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise FileError(weights, f"does not run as an encoder ({error}). {_REMEDY}") from None
        if sample.shape[1::2] != (2, settings.hidden_size):
            raise FileError(weights, "gives no hidden states. Export it for feature extraction.")
        self.shape = sample.shape[2], settings.hidden_size

    def encode(self, sentences: Sequence[Words]) -> list[Vectors]:
        words = list(dict.fromkeys(chain(*sentences)))
        # The space is part of a word to some tokenisers, and nothing to the others.
        spaced = [" " + word.encode(errors="replace").decode() for word in words]
        found = self._tokeniser.encode_batch(spaced, add_special_tokens=False)
        # An invisible word has no piece, and stands as the closing mark.
        pieces = {word: f.ids or self._marks[1:] for word, f in zip(words, found, strict=True)}
        rows = [[id for word in sentence for id in pieces[word]] for sentence in sentences]
        owners = [np.repeat(np.arange(len(s)), [len(pieces[w]) for w in s]) for s in sentences]
        encoded = [np.zeros((len(sentence), *self.shape), np.float32) for sentence in sentences]

        # Windows of one length run together, so there is no padding to mask.
        by_length = defaultdict(list)
        for place, row in enumerate(rows):
            for cut, keep in windows(len(row), self._window, self._window // 8):
                by_length[len(row[cut])].append((place, cut, keep))
        for length, group in by_length.items():
            size = max(_PIECES_AT_ONCE // length, 1)
            for batch in (group[start : start + size] for start in range(0, len(group), size)):
                ids = [[self._marks[0], *rows[at][cut], self._marks[1]] for at, cut, _ in batch]
                for (place, cut, keep), states in zip(batch, self._run(ids), strict=True):
                    own, starts = np.unique(owners[place][cut][keep], return_index=True)
                    encoded[place][own] += np.add.reduceat(states[1:-1][keep], starts)
        for vectors, owner in zip(encoded, owners, strict=True):
            vectors /= np.bincount(owner)[:, None, None]
        return encoded

    def _run(self, rows: list[list[int]]) -> Vectors:
        """By row, piece, layer and dimension."""
        ids = np.array(rows, np.int64)
        given = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return np.asarray(states if states.ndim == 4 else states[:, :, None], np.float32)


def _read_tokeniser(path: Path, case: Path | None = None) -> Any:
    from tokenizers import BertWordPieceTokenizer, Tokenizer

    with validating(case, _REMEDY):
        lower = _Case.model_validate_json(read_text(case) if case else "{}").do_lower_case
    try:
        if path.suffix == ".json":
            tokeniser = Tokenizer.from_file(str(path))
        else:
            tokeniser = Tokenizer.from_str(
                BertWordPieceTokenizer(str(path), lowercase=lower).to_str()
            )
    except Exception as error:  # the library raises Exception itself
        raise FileError(path, f"is no tokeniser ({error}). {_REMEDY}") from None
    tokeniser.no_truncation()
    tokeniser.no_padding()
    tokeniser.encode_special_tokens = True  # "[SEP]" in a text is text
    return tokeniser


def _read_graph(config: BertConfig, path: Path) -> bytes:
    if path.suffix == ".onnx":
        with reading(path):
            return path.read_bytes()
    if not config.is_plain:
        cause = f"is a '{config.model_type}' model, whose layers are not BERT's"
        raise FileError(path, f"{cause}. Export it to ONNX, and give that folder.")
    # Before 2.6, a file could get round PyTorch's safe reader.
    if path.suffix == ".bin" and not (
        find_spec("torch") and [*map(int, version("torch").split(".")[:2])] >= [2, 6]
    ):
        raise FileError(path, "only PyTorch reads this format. Run: pip install 'torch>=2.6'")
    from ontoboost.models.inputs.bert_graph import bert_to_onnx, read_weights

    try:
        return bert_to_onnx(config, read_weights(path))
    except KeyError as error:
        raise FileError(path, f"has no weights named {error}. {_REMEDY}") from None
