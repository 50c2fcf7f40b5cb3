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


def cuts(ordered: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The bounds of pieces of at most `size` sorted labels, and which pieces hold all of each of their labels."""
    bounds, at_border = [0], [True]
    while (end := bounds[-1] + size) < len(ordered):
        border = int(np.searchsorted(ordered, ordered[end]))
        at_border.append(border > bounds[-1])
        bounds.append(border if at_border[-1] else end)
    if len(ordered):
        bounds.append(len(ordered))
        at_border.append(True)
    return np.array(bounds), np.logical_and(at_border[:-1], at_border[1:])
