"""From keys to the pairs that are worth scoring. Records go by their rank here, so the richest is 0."""

from typing import NamedTuple

import numpy as np

from entres_neo4j.matching.arrays import factorise, in_parallel, pack, places_in_runs, run_heads, runs, spans, unpack
from entres_neo4j.matching.keys import find_keys
from entres_neo4j.matching.profiles import Profiles

WINDOW = 12  # each holder of a key is paired with at most this many before it, so a crowded key costs linear time
HUBS = 2  # and with this many at the head of the key, which keeps the paths in a large entity short
AT_ONCE = 500_000  # postings


class Candidates(NamedTuple):
    """Distinct pairs of ranks, in order, and how many keys each pair shares."""

    poorer: np.ndarray
    richer: np.ndarray
    shared: np.ndarray


def postings_of(profiles: Profiles) -> np.ndarray:
    """Each key packed with the rank of a record that holds it, sorted."""
    postings = find_keys(profiles, profiles.ranks)
    postings.sort()
    return postings[run_heads(postings)]


def find_candidates(profiles: Profiles, postings: np.ndarray, link: bool) -> Candidates:
    """Without `link`, a copy of an earlier record is paired with that record's hubs alone, which stand in for it."""
    sources = profiles.sources[profiles.order]
    copies = np.zeros(len(profiles), bool) if link else profiles.copies[profiles.order] > 0

    def pairs_in(part: np.ndarray) -> np.ndarray:
        pairs = pairs_of_keys(part[~copies[unpack(part)[1]]])
        if link:
            poorer, richer = unpack(pairs)
            pairs = pairs[sources[poorer] != sources[richer]]
        pairs.sort()
        return pairs

    cuts = np.searchsorted(postings, postings[AT_ONCE::AT_ONCE] >> np.uint64(32) << np.uint64(32))
    found = in_parallel(pairs_in, np.split(postings, cuts))
    if copies.any():
        twins = pack(factorise(profiles.table.content)[1], profiles.ranks)[profiles.informative]
        found.append(np.sort(pairs_of_keys(np.sort(twins), window=0)))
    return _merged(found, len(profiles))


def pairs_of_keys(postings: np.ndarray, window: int = WINDOW) -> np.ndarray:
    """Packed pairs (poorer, richer) from sorted postings that hold all of each of their keys. Pairs may repeat."""
    keys, ranks = unpack(postings)
    place = places_in_runs(keys)
    later = np.flatnonzero(place)
    place = place[later]
    near, hubs = np.minimum(place, window), np.clip(place - window, 0, HUBS)
    return np.concatenate(
        [
            pack(np.repeat(ranks[later], counts), ranks[spans(firsts, counts)])
            for firsts, counts in ((later - near, near), (later - place, hubs))
        ]
    )


def _merged(found: list[np.ndarray], records: int) -> Candidates:
    """Merges sorted lists of pairs, one range of records at a time."""
    bounds = pack(np.linspace(0, records, len(found) + 1)[1:-1].astype(np.uint32), np.zeros(1, np.uint32))
    pieces = [np.split(pairs, np.searchsorted(pairs, bounds)) for pairs in found]

    def merge(of_range: tuple[np.ndarray, ...]) -> tuple[np.ndarray, ...]:
        pairs = np.concatenate(of_range)
        pairs.sort()
        starts, shared = runs(pairs)
        poorer, richer = unpack(pairs[starts])
        return poorer.view(np.int32), richer.view(np.int32), np.minimum(shared, 255).astype(np.uint8)

    return Candidates(*map(np.concatenate, zip(*in_parallel(merge, zip(*pieces, strict=True)), strict=True)))
