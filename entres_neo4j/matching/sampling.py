"""The bounded sample of pairs that a model is learned from. Hashes of the records' content choose it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from entres_neo4j.matching.arrays import batches, lowest, mix, pack, places_in_runs, shorten
from entres_neo4j.matching.candidates import Candidates
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.rivals import contests_of

CANDIDATES = 40000
RANDOM_PAIRS = 15_000
RANDOM_RECORDS = 10_000
MOST_SHIFTS = 200  # each record of the random ones is paired with at most this many after it
RIVALS = 3  # under link, each sampled pair brings this many of the likeliest rivals at each of its ends
AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Sample:
    """Pairs of rows, with how many pairs of the table each stands for.

    The first `candidates` pairs are candidates. The rest are random
    pairs, which stand for all that are not candidates. `rows` are random records. `sizes` are the records in each
    source under link, and otherwise the one number of distinct records.
    """

    left: np.ndarray
    right: np.ndarray
    weights: np.ndarray
    candidates: int
    rows: np.ndarray
    sizes: np.ndarray
    link: bool

    @property
    def all_pairs(self) -> float:
        return count_pairs(self.sizes, self.link)

    def only(self, candidates: np.ndarray) -> "Sample":
        left, right, weights = self.left[candidates], self.right[candidates], self.weights[candidates]
        return replace(self, left=left, right=right, weights=weights, candidates=len(candidates))


class Census(NamedTuple):
    """All that sampling needs to know of a table as a whole: the `sizes` of `Sample`, and `count_shared`."""

    sizes: np.ndarray
    shared: np.ndarray


def count_pairs(sizes: np.ndarray, link: bool) -> float:
    """How many pairs could be matches."""
    total = float(sizes.sum())
    return max((total**2 - (np.square(sizes, dtype=float).sum() if link else total)) / 2, 1)


def teachers(profiles: Profiles, link: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each row, whether it counts as a record of its own, and whether its pairs with richer ones may be sampled."""
    usual = ~profiles.table.crowded
    # Of many copies of a record, one is enough to learn from.
    return (usual, usual) if link else (usual & (profiles.copies == 0), usual & (profiles.copies <= 1))


def count_shared(found: Candidates, eligible: np.ndarray) -> np.ndarray:
    """How many pairs share each number of keys. `eligible` goes by rank."""
    parts = batches(len(found.shared), AT_ONCE)
    return np.sum([np.bincount(found.shared[part][eligible[found.poorer[part]]], minlength=256) for part in parts], 0)


def sample_pairs(profiles: Profiles, found: Candidates, link: bool, census: Census | None = None) -> Sample:
    """With the `census` of a whole table, any part of it that holds the sample will do."""
    order = profiles.order
    own, eligible = teachers(profiles, link)
    originals, eligible = order[own[order]], eligible[order]
    sizes, shared = census or Census(
        np.bincount(profiles.sources, own) if link else np.array([len(originals)]), count_shared(found, eligible)
    )
    chosen, weights = draw_candidates(profiles.table.names[order], found, eligible, shared)
    usual = ~profiles.table.crowded[order[found.richer[chosen]]]
    chosen, weights = chosen[usual], weights[usual]

    rows = originals[lowest(profiles.table.names[originals], RANDOM_RECORDS)]
    poorer, richer = _random_pairs(profiles, rows, found, link)
    each = max(count_pairs(sizes, link) - weights.sum(), 0) / max(len(poorer), 1)
    left, right = (order[np.append(*ends)] for ends in ((found.poorer[chosen], poorer), (found.richer[chosen], richer)))
    return Sample(left, right, np.append(weights, np.full(len(poorer), each)), len(chosen), rows, sizes, link)


def sampling_rates(counts: np.ndarray) -> np.ndarray:
    """The chance that a pair is sampled, by its number of shared keys, from how many pairs share each number.

    Pairs that share more are likelier matches, and are favoured, so that a table with few duplicates still shows some.
    """
    favour = np.minimum(np.arange(len(counts)), 4) ** 2.0
    scales = np.exp2(np.arange(-160, 1) / 4)
    sampled = np.minimum(scales[:, None] * favour, 1) @ counts
    return np.minimum(scales[np.flatnonzero(sampled <= CANDIDATES)[-1]] * favour, 1)


def draw_candidates(
    names: np.ndarray, found: Candidates, eligible: np.ndarray, shared: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the sampled candidates, and their weights. `shared` is `count_shared` of the whole table."""
    rates, chosen = sampling_rates(shared), []
    for part in batches(len(found.shared), AT_ONCE):
        draws = shorten(mix(names[found.poorer[part]] + names[found.richer[part]]))
        chosen.append(
            part.start + np.flatnonzero((draws < (rates * 2**32)[found.shared[part]]) & eligible[found.poorer[part]])
        )
    positions = np.concatenate(chosen)
    return positions, 1 / rates[found.shared[positions]]


def with_rivals(
    sample: Sample, profiles: Profiles, found: Candidates, score: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> Sample:
    """Adds, with a weight of 0, the pairs that score best in each contest that a sampled pair is in."""
    if not (sample.weights > 1).any():
        return sample
    involved = np.zeros(len(profiles), bool)
    involved[profiles.ranks[sample.left]] = involved[profiles.ranks[sample.right]] = True
    near = np.flatnonzero(involved[found.poorer] | involved[found.richer])
    left, right = profiles.order[found.poorer[near]], profiles.order[found.richer[near]]
    sampled = np.isin(pack(left, right), pack(sample.left, sample.right))
    contests = contests_of(left, right, profiles.sources)
    entered = (np.bincount(contests, np.tile(sampled, 2)) > 0)[contests]
    best_first = np.lexsort((np.tile(-score(left, right), 2), contests))
    rivals = np.unique(best_first[(places_in_runs(contests[best_first]) < RIVALS) & entered[best_first]] % len(near))
    rivals = rivals[~sampled[rivals]]
    weights = np.append(sample.weights, np.zeros(len(rivals)))
    left, right = np.append(sample.left, left[rivals]), np.append(sample.right, right[rivals])
    return replace(sample, left=left, right=right, weights=weights, candidates=len(weights))


def _random_pairs(profiles: Profiles, rows: np.ndarray, found: Candidates, link: bool) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of ranks that are no candidates."""
    ranks, sources = profiles.ranks[rows], profiles.sources[rows]
    ends = [np.empty((2, 0), np.int32)]
    for shift in range(1, min(len(rows), MOST_SHIFTS)):
        pairs = np.stack([ranks[shift:], ranks[:-shift]])
        ends.append(pairs[:, sources[shift:] != sources[:-shift]] if link else pairs)
        if sum(each.shape[1] for each in ends) >= RANDOM_PAIRS:
            break
    richer, poorer = np.sort(np.hstack(ends)[:, :RANDOM_PAIRS], axis=0)
    involved = np.zeros(len(profiles), bool)
    involved[ranks] = True
    near = involved[found.poorer] & involved[found.richer]
    other = ~np.isin(pack(poorer, richer), pack(found.poorer[near], found.richer[near]))
    return poorer[other], richer[other]
