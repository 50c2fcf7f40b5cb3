"""When no source has duplicates, a record's candidates in one source compete: at most one of them is its match."""

import numpy as np

from entres_neo4j.matching.arrays import factorise, pack

ROUNDS = 6  # of belief propagation; each is a sum for each record
MOST_BITS = 400.0  # odds must fit a float


def contests_of(left: np.ndarray, right: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """A number for each record and other source: those of all pairs' left ends, then those of their right ends."""
    return factorise(np.concatenate([pack(left, sources[right]), pack(right, sources[left])]))[1]


def context_of(scores: np.ndarray, contests: np.ndarray) -> np.ndarray:
    """The bits that each pair loses to its rivals, by belief propagation on the one-to-one constraint."""
    size = len(scores)
    odds = np.tile(np.exp2(np.clip(scores, -MOST_BITS, MOST_BITS, dtype=np.float64)), 2)
    free = before = np.ones(2 * size)
    for _ in range(ROUNDS):
        before, free = free, 1 / (1 + _sum_of_others(odds * np.roll(free, size), contests))
    # Among tied pairs the rounds swing from side to side, and the truth lies between the last two.
    lost = (np.log2(free) + np.log2(before)) / 2
    return lost[:size] + lost[size:]


def _sum_of_others(claims: np.ndarray, contests: np.ndarray) -> np.ndarray:
    totals = np.bincount(contests, claims)[contests]
    # Taking a dominant claim from the total would leave only rounding error, so its rivals are added up afresh.
    dominant = claims > 0.75 * totals
    return np.where(dominant, np.bincount(contests, claims * ~dominant)[contests], totals - claims)
