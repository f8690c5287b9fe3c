"""Padding batches to a few shapes, since JAX compiles the network anew for each.

The filler repeats real sentences and words, because cuDNN refuses a row that is all padding.
"""

from itertools import count

import numpy as np

from ontoboost.data.features import PADDING, SPELLING_GROUPS, Batch

_LEAST_WIDTH = 16
# Each group's share of the distinct words, and of the characters that a word may have.
_GROUPS = ((0.45, 0.35), (0.35, 0.5), (0.2, 1.0))


def padded_shape(length: int, sentences: int, tokens: int) -> tuple[int, int]:
    """Rows and a width that hold any batch of `batches_by_length` whose longest has `length`.

    >>> [padded_shape(length, 64, 9600) for length in (3, 17, 33, 300)]
    [(64, 16), (64, 32), (64, 64), (37, 512)]
    """
    width = max(1 << (int(length) - 1).bit_length(), _LEAST_WIDTH)
    shortest = width // 2 + 1 if width > _LEAST_WIDTH else 1
    return max(min(sentences, tokens // shortest), 1), width


def pad_spellings(batch: Batch, characters: int) -> Batch:
    """The batch with groups of spellings whose shapes follow from its grid's, nearly always."""
    groups = [batch[name] for name in SPELLING_GROUPS]
    words = np.concatenate([np.pad(g, ((0, 0), (0, characters - g.shape[1]))) for g in groups])
    lengths = (words != PADDING).sum(axis=1)
    widths = [max(round(share * characters), 1) for _, share in _GROUPS]
    # Distinct words grow more slowly than tokens. A batch that has too many gets twice the room.
    for doublings in count():
        room = 3.5 * batch["mask"].size ** 0.7 * 2**doublings
        sizes = [int(share * room) + 1 for share, _ in _GROUPS]
        cuts = [0]
        for size, width in zip(sizes, widths, strict=True):
            cuts.append(min(cuts[-1] + size, int(lengths.searchsorted(width, "right"))))
        if cuts[-1] == len(words):
            break
    padded, places = {}, []
    for n, name in enumerate(SPELLING_GROUPS):
        rows = np.arange(cuts[n], cuts[n + 1])
        padded[name] = words[np.pad(rows, (0, sizes[n] - len(rows))), : widths[n]]
        places.append(sum(sizes[:n]) + np.arange(len(rows), dtype=np.int32))
    return batch | padded | {"spelling_places": np.concatenate(places)[batch["spelling_places"]]}
