"""Cuts work into batches of whole components, which share no node and so can be written at the same time."""

import numpy as np

BATCH_RECORDS = 5_000


def component_labels(size: int, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """For each of `size` vertices, the lowest vertex of its component."""
    labels = np.arange(size)
    while len(left):
        np.minimum.at(labels, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(jumped := labels[labels], labels):
            labels = jumped
        left, right = labels[left], labels[right]
        differ = left != right
        left, right = left[differ], right[differ]
    return labels


def batches(numbers: np.ndarray, labels: np.ndarray, size: int = BATCH_RECORDS) -> list[list[int]]:
    """The numbers in batches of about `size`, never parting two with the same label."""
    if not len(numbers):
        return []
    order = np.argsort(labels, kind="stable")
    ordered = labels[order]
    cuts = np.unique(np.searchsorted(ordered, ordered[size::size]))
    return [batch.tolist() for batch in np.split(numbers[order], cuts[cuts > 0])]
