"""From keys to the pairs that are worth scoring."""

import numpy as np

from entres_neo4j.matching.arrays import batches, in_parallel, pack, places, run_heads, runs, spans, unpack

WINDOW = 12  # each holder of a key is paired with at most this many before it, so a crowded key costs linear time
HUBS = 2  # and with this many at the head of the key, which keeps a large entity's diameter small
POSTINGS_AT_ONCE = 500_000


def pairs_of_keys(postings: np.ndarray, window: int = WINDOW) -> np.ndarray:
    """Packed pairs (later, earlier) from sorted postings, packed as (key, rank), that hold each of their keys whole.

    A pair comes once for each key that it shares.
    """
    keys, ranks = unpack(postings)
    place = places(runs(keys)[1])
    later = np.flatnonzero(place)
    place = place[later]
    near, hubs = np.minimum(place, window), np.clip(place - window, 0, HUBS)
    return np.concatenate(
        [
            pack(np.repeat(ranks[later], counts), ranks[spans(firsts, counts)])
            for firsts, counts in ((later - near, near), (later - place, hubs))
        ]
    )


def candidate_pairs(postings: np.ndarray, window: int = WINDOW) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct pairs of ranks (later, earlier) in order, and how many keys each shares."""
    pairs = np.concatenate(
        in_parallel(lambda part: pairs_of_keys(part, window), whole_runs(postings, POSTINGS_AT_ONCE))
    )
    pairs.sort()
    starts, shared = runs(pairs)
    later, earlier = unpack(pairs[starts])
    distinct = later != earlier
    return later[distinct].view(np.int32), earlier[distinct].view(np.int32), shared[distinct]


def whole_runs(postings: np.ndarray, size: int) -> list[np.ndarray]:
    """Parts of about this size that cut through no key."""
    cuts = np.searchsorted(postings, postings[size::size] >> np.uint64(32) << np.uint64(32))
    return np.split(postings, cuts)
