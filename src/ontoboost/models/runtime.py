"""Running a saved network on ONNX Runtime."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontoboost.boosting.leading import LEADING_TAGS, LeadingTags, largest
from ontoboost.data.features import Batch, Encoder, Outside, batches_by_length
from ontoboost.data.sentence import Sentence
from ontoboost.models.saved import SavedModel
from ontoboost.models.session import start_session, windows

# A longer sentence runs as overlapping windows, so that memory stays bounded.
WINDOW, MARGIN = 2000, 100


class Runtime:
    def __init__(self, model: SavedModel, source: object, outside: Outside | None = None) -> None:
        self.tags = list(model.lexicon.counts)
        self.encoder = Encoder(model.lexicon.vocabulary, outside)
        self._session = start_session(model.network, source)
        self._inputs = [node.name for node in self._session.get_inputs()]

    def probabilities(self, batch: Batch) -> NDArray[np.float32]:
        """By sentence, token and tag."""
        return np.asarray(self._session.run(None, {name: batch[name] for name in self._inputs})[0])

    def predict(self, sentences: Sequence[Sentence], top: int = LEADING_TAGS) -> LeadingTags:
        """The `top` likeliest tags of each token, with the sentences laid end to end."""
        pieces = [(s, *window) for s in sentences for window in windows(len(s), WINDOW, MARGIN)]
        encoded = self.encoder.encode(
            [Sentence("", s.words[cut], (), s.pos[cut]) for s, cut, _ in pieces]
        )
        top = min(top, len(self.tags))
        ids = np.zeros((len(encoded.forms), top), np.int32)
        probs = np.zeros(ids.shape, np.float32)
        for rows in batches_by_length(encoded.lengths, np.arange(len(pieces)), WINDOW, WINDOW):
            tokens, mask = encoded.grid(rows)
            dense = self.probabilities(encoded.batch(tokens, mask))[mask]
            ids[tokens[mask]], probs[tokens[mask]] = largest(dense, top)
        kept = np.zeros(len(ids), bool)
        for start, (_, _, keep) in zip(encoded.bounds[:-1], pieces, strict=True):
            kept[start + keep.start : start + keep.stop] = True
        return LeadingTags(
            self.tags, np.arange(kept.sum() + 1) * top, ids[kept].ravel(), probs[kept].ravel()
        )
