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
def _hashed() -> tuple[Hashes, Hashes]:
    """Sorted hashes of the full forms of names, and of related pairs in either order."""
    names, nicknames = (pl.Series(side).hash().to_numpy() for side in zip(*_related(), strict=True))
    return np.unique(names), np.unique(names + nicknames)


def _found(hashes: Hashes, known: Hashes) -> Mask:
    return known[np.searchsorted(known, hashes) % len(known)] == hashes


def nickname_and_known(pairs: Pairs) -> tuple[Mask, Mask]:
    """Whether one name is a nickname of the other, and whether both are names in their own right."""
    names, related = _hashed()
    left, right = pairs.halves(pairs.both.hash().to_numpy())
    return _found(left + right, related), _found(left, names) & _found(right, names)
