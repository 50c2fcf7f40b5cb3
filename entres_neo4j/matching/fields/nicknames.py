"""Which given names are known, and which are forms of one name."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from entres_neo4j.matching.fields.pairs import Mask, Pairs

Hashes = NDArray[np.uint64]


@cache
def _related() -> list[tuple[str, str]]:
    from nicknames import name_triplets

    return [(name, nickname) for name, _, nickname in name_triplets()]


@cache
def given_names() -> frozenset[str]:
    return frozenset(name for pair in _related() for name in pair)


@cache
def _name_hashes() -> Hashes:
    return np.unique(pl.Series(list(given_names())).hash().to_numpy())


@cache
def _related_sums() -> Hashes:
    """The sum of two hashes stands for a pair of names, in either order."""
    names, nicknames = (pl.Series(side).hash().to_numpy() for side in zip(*_related(), strict=True))
    return np.unique(names + nicknames)


def _found(hashes: Hashes, known: Hashes) -> Mask:
    return known[np.searchsorted(known, hashes) % len(known)] == hashes


def are_nicknames(pairs: Pairs) -> Mask:
    return _found(np.add(*pairs.halves(pairs.both.hash().to_numpy())), _related_sums())


def are_both_known(pairs: Pairs) -> Mask:
    """Whether both are given names in their own right."""
    return np.logical_and(*pairs.halves(_found(pairs.both.hash().to_numpy(), _name_hashes())))
