"""Cuts work into batches of whole components, which share no node and so can be written at the same time."""

import numpy as np

BATCH_RECORDS = 2_000
CREATED_RECORDS = 1_000  # in a transaction; more outlive the server's young heap, and cost a fifth more each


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


def cuts(ordered: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The bounds of pieces of sorted labels, and which are whole: only a run of over `most` equal labels is cut."""
    bounds, at_border = [0], [True]
    while (start := bounds[-1]) < len(ordered):
        last = ordered[min(start + min(CREATED_RECORDS, most), len(ordered)) - 1]
        first, end = (int(np.searchsorted(ordered, last, side)) for side in ("left", "right"))
        bounds.append(end if end - start <= most else first if first > start else start + most)
        at_border.append(bounds[-1] in (first, end))
    return np.array(bounds), np.logical_and(at_border[:-1], at_border[1:])
