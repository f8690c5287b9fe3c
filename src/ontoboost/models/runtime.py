"""Running a saved network on ONNX Runtime."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ontoboost.boosting.leading import LeadingTags
from ontoboost.data.features import Batch, Encoder, batches_by_length
from ontoboost.data.sentence import Sentence
from ontoboost.models.saved import SavedModel
from ontoboost.models.session import start_session

LEADING_TAGS = 16
# A longer sentence runs as overlapping windows, so that memory stays bounded. Each token is read
# from a window that gives it at least the margin on both sides.
WINDOW, MARGIN = 2000, 100


class Runtime:
    def __init__(self, model: SavedModel, source: object) -> None:
        self.tags = list(model.lexicon.counts)
        self.encoder = Encoder(model.lexicon.vocabulary)
        self._session = start_session(model.network, source)
        self._inputs = [node.name for node in self._session.get_inputs()]

    def probabilities(self, batch: Batch) -> NDArray[np.float32]:
        """By sentence, token and tag."""
        return np.asarray(self._session.run(None, {name: batch[name] for name in self._inputs})[0])

    def predict(self, sentences: Sequence[Sentence], top: int = LEADING_TAGS) -> LeadingTags:
        """The `top` likeliest tags of each token, with the sentences laid end to end."""
        windows = [(s, *window) for s in sentences for window in _windows(len(s))]
        encoded = self.encoder.encode(
            [Sentence("", s.words[cut], (), s.pos[cut]) for s, cut, _ in windows]
        )
        top = min(top, len(self.tags))
        ids = np.zeros((len(encoded.forms), top), np.int32)
        probs = np.zeros(ids.shape, np.float32)
        for rows in batches_by_length(encoded.lengths, np.arange(len(windows)), WINDOW, WINDOW):
            tokens, mask = encoded.grid(rows)
            dense = self.probabilities(encoded.batch(tokens, mask))[mask]
            ids[tokens[mask]], probs[tokens[mask]] = _largest(dense, top)
        kept = np.zeros(len(ids), bool)
        for start, (_, _, keep) in zip(encoded.bounds[:-1], windows, strict=True):
            kept[start + keep.start : start + keep.stop] = True
        return LeadingTags(
            self.tags, np.arange(kept.sum() + 1) * top, ids[kept].ravel(), probs[kept].ravel()
        )


def _windows(length: int) -> Iterator[tuple[slice, slice]]:
    """Yield the tokens to run, and which of those to keep."""
    stride = WINDOW if length <= WINDOW else WINDOW - 2 * MARGIN
    for start in range(0, length, stride):
        first, end = max(start - MARGIN, 0), min(start + stride, length)
        yield slice(first, end + MARGIN), slice(start - first, end - first)


def _largest(dense: NDArray[np.float32], top: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Each row's `top` columns and their values, largest first."""
    if top == 1:
        ids = dense.argmax(axis=1, keepdims=True)
    else:
        ids = np.sort(np.argpartition(dense, -top, axis=1)[:, -top:], axis=1)
        order = np.argsort(-np.take_along_axis(dense, ids, 1), axis=1, kind="stable")
        ids = np.take_along_axis(ids, order, 1)
    return ids, np.take_along_axis(dense, ids, 1)
