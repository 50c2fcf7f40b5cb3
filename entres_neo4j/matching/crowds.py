"""Crowds: entities with so many records that their values look common, and so seem to be no evidence.

A crowd differs from an office, or from all who share a surname, in that one value dominates in every field.
Its members are left out of the counts and of the learning.
"""

from collections.abc import Sequence

import numpy as np

LEAST_SHARE = 0.01  # of the distinct records; the values of a smaller entity keep enough bits
LEAST_MEMBERS = 30
FEWEST_FIELDS = 3
TRIED_VALUES = 10  # the commonest of each field

Prototype = tuple[int, ...]  # the hash of the usual value of each field, or 0 if it is usually missing


def find_crowds(values: np.ndarray) -> tuple[Prototype, ...]:
    """From the value hashes of a sample, with a line for each field and 0 for missing."""
    if len(values) < FEWEST_FIELDS:
        return ()
    values = values[:, np.unique(values.sum(axis=0), return_index=True)[1]]
    least = max(LEAST_MEMBERS, LEAST_SHARE * values.shape[1])
    crowds = set()
    for line in values[:FEWEST_FIELDS]:
        common, counts = np.unique_counts(line[line > 0])
        order = np.argsort(-counts, kind="stable")[:TRIED_VALUES]
        for value in common[order][counts[order] >= least]:
            if prototype := _prototype(values[:, line == value]):
                crowds.add(prototype)
    return tuple(sorted(crowds))


def in_crowds(values: Sequence[np.ndarray], crowds: Sequence[Prototype], records: int) -> np.ndarray:
    """Whether most of each record's values, and two at least, are those of one crowd."""
    members = np.zeros(records, bool)
    for prototype in crowds:
        usual = sum((line == np.uint64(value)) & (line > 0) for line, value in zip(values, prototype, strict=True))
        members |= usual >= np.maximum(sum(line > 0 for line in values) / 2, 2)
    return members


def _prototype(holders: np.ndarray) -> Prototype | None:
    prototype = []
    for line in holders:
        values, counts = np.unique_counts(line[line > 0])
        if counts.sum() < len(line) / 4:
            prototype.append(0)
        elif counts.max() > counts.sum() / 2:
            prototype.append(int(values[counts.argmax()]))
        else:
            return None
    return tuple(prototype) if np.count_nonzero(prototype) >= FEWEST_FIELDS else None
