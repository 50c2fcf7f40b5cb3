"""Which scored pairs are stored. Each choice is among the pairs of one record with the records richer than it.

Every record but an entity's richest then has a match that leads towards the richest, which is the way that the
self-information rule propagates. Pairs come in order of their ranks; `margins` are their scores less the threshold.
"""

import numpy as np

from entres_neo4j.matching.arrays import pack, places_in_runs, run_heads

SURE = 8.0  # bits above the threshold from which a match counts as certain
AS_GOOD = 3.0  # bits under a record's best match down to which another is as good
NEAR = 4.0  # bits under the threshold down to which a miss is worth a steward's look
RECORDS_FOR_A_NEAR_MISS = 8
LINKS = 3  # matches kept under link, where the best may yet be set aside


def choose_matches(poorer: np.ndarray, margins: np.ndarray, link: bool) -> np.ndarray:
    """The positions of each record's best match, and of the richest other that is certain or as good.

    The second shortens paths, and holds an entity together when a record leaves it. A weak one would join entities.
    """
    ranked = _best_first(poorer, margins, 0)
    place = places_in_runs(poorer[ranked])
    if link:
        return np.sort(ranked[place < LINKS])
    best = margins[ranked[np.arange(len(ranked)) - place]]
    others = np.sort(ranked[(place > 0) & (margins[ranked] >= np.minimum(SURE, best - AS_GOOD))])
    return np.sort(np.concatenate([ranked[place == 0], others[run_heads(poorer[others])]]))


def choose_near_misses(poorer: np.ndarray, margins: np.ndarray, records: int) -> np.ndarray:
    """The best pair of each record whose best just fails; of those, the best few in the table."""
    ranked = _best_first(poorer, margins, -NEAR)
    best = ranked[run_heads(poorer[ranked])]
    missed = best[margins[best] < 0]
    return missed[np.argsort(-margins[missed], kind="stable")[: most_near_misses(records)]]


def most_near_misses(records: int) -> int:
    return -(-records // RECORDS_FOR_A_NEAR_MISS)


def _best_first(poorer: np.ndarray, margins: np.ndarray, least: float) -> np.ndarray:
    """The positions of the pairs with this margin or more, record by record. Of equal pairs the richer comes first."""
    kept = np.flatnonzero(margins >= least)
    descending = ~(margins[kept] - least).astype(np.float32).view(np.uint32)
    return kept[np.argsort(pack(poorer[kept], descending), kind="stable")]
