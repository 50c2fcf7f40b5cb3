"""Which scored pairs are stored. Every choice is among the pairs of one record with the records richer than it."""

import numpy as np

from entres_neo4j.matching.arrays import places_in_runs, run_heads

SURE = 5.0  # bits above the threshold from which a match counts as certain
NEAR = 4.0  # bits under the threshold down to which a miss is worth a steward's look
RECORDS_FOR_A_NEAR_MISS = 8
RIVALS_KEPT = 3


def choose_matches(poorer: np.ndarray, richer: np.ndarray, margins: np.ndarray, link: bool) -> np.ndarray:
    """The positions of the matches to keep, among pairs of ranks in order. `margins` are scores less the threshold.

    Each record keeps its best match, and its richest certain one, which makes short paths to an entity's centre.
    """
    passing = np.flatnonzero(margins >= 0)
    by_score = passing[np.lexsort((-margins[passing], poorer[passing]))]
    place = places_in_runs(poorer[by_score])
    if link:
        return np.sort(by_score[place < RIVALS_KEPT])
    others = np.sort(by_score[(place > 0) & (margins[by_score] >= SURE)])
    return np.sort(np.concatenate([by_score[place == 0], others[run_heads(poorer[others])]]))


def choose_near_misses(poorer: np.ndarray, margins: np.ndarray, records: int) -> np.ndarray:
    """The best pair of each record whose best just fails; of those, the best few in the table."""
    close = np.flatnonzero(margins >= -NEAR)
    by_score = close[np.lexsort((-margins[close], poorer[close]))]
    best = by_score[run_heads(poorer[by_score])]
    missed = best[margins[best] < 0]
    return missed[np.argsort(-margins[missed], kind="stable")[: -(-records // RECORDS_FOR_A_NEAR_MISS)]]
