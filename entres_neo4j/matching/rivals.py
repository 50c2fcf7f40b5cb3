"""When no source has duplicates, a record's candidates in one source compete: at most one of them is its match."""

import numpy as np

from entres_neo4j.matching.arrays import factorise, pack

ROUNDS = 8  # of belief propagation; each is one sum for each record
MOST_BITS = 45.0  # beyond this, a sum of odds in 64 bits would lose the 1 that stands for "none of them"


class Rivals:
    """The contests that the two ends of each pair take part in. `sources` are small numbers, one for each row."""

    def __init__(self, left: np.ndarray, right: np.ndarray, sources: np.ndarray) -> None:
        ends = np.concatenate([pack(left, sources[right]), pack(right, sources[left])])
        firsts, self.contests = factorise(ends)
        self.count = len(firsts)

    def context(self, scores: np.ndarray) -> np.ndarray:
        """The bits that each pair loses to its rivals, by belief propagation on the one-to-one constraint."""
        size = len(scores)
        # Very high scores are squeezed, not cut off, so that the better of two still wins.
        squeezed = np.where(scores > MOST_BITS / 2, MOST_BITS * scores / (np.abs(scores) + MOST_BITS / 2), scores)
        odds = np.tile(np.exp2(squeezed.astype(np.float64)), 2)
        free = np.ones(2 * size)
        for _ in range(ROUNDS):
            claims = odds * np.roll(free, size)
            free = 1 / (1 + np.maximum(np.bincount(self.contests, claims, self.count)[self.contests] - claims, 0))
        lost = np.log2(free[:size] * free[size:])
        return lost + np.where(lost < -1, squeezed - scores, 0)
