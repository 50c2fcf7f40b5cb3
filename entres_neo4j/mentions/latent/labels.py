"""Kondrak's positional 3-gram similarity, of one label to many at once."""

from collections.abc import Sequence

import numpy as np

PAD = -1
WHOLE = 6  # the cost of an insertion; sixths make halves and thirds exact


class Labels:
    """The labels' edit-distance tables lie side by side, so one array operation fills a row of them all."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._lengths = np.array([len(label) for label in labels])
        self._grams = np.concatenate([_trigrams(label) for label in labels]).T.copy()
        self._column = np.concatenate([np.arange(length + 1) for length in self._lengths])
        self._ends = np.cumsum(self._lengths + 1) - 1
        self._padding = np.maximum(3 - self._column, 0)
        # Subtracting this turns a run of insertions into a running minimum, which then cannot cross tables.
        table = np.repeat(np.arange(len(labels)), self._lengths + 1)
        self._ramp = WHOLE * self._column + (table << 32)

    def similarity_to(self, label: str) -> np.ndarray:
        row = WHOLE * self._column
        for at, gram in enumerate(_trigrams(label)[1:], start=1):
            mismatched = (self._grams != gram[:, None]).sum(axis=0)
            substitution = WHOLE * mismatched // (3 - np.minimum(self._padding, max(3 - at, 0)))
            row = np.where(self._column == 0, WHOLE * at, np.minimum(row + WHOLE, np.roll(row, 1) + substitution))
            row = np.minimum.accumulate(row - self._ramp) + self._ramp
        return 1 - row[self._ends] / WHOLE / np.maximum(self._lengths, len(label))


def _trigrams(label: str) -> np.ndarray:
    """One row for each character, after one that stands for the empty prefix."""
    return np.lib.stride_tricks.sliding_window_view(np.array([PAD] * 3 + [ord(c) for c in label], np.int32), 3)
