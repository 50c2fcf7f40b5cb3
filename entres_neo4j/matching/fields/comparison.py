"""Pairs of clean values to levels of similarity."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from entres_neo4j.matching.fields.field import Field
from entres_neo4j.matching.fields.kinds import kind_named
from entres_neo4j.matching.fields.pairs import Pairs

# Pairs compared at once: their Python strings and measures then stay in the processor's cache.
_BATCH = 20_000


def level_names(field: Field) -> list[str]:
    """What each level of `similarity` means, from "different" to "equal"."""
    return list(kind_named(field.kind).levels)


def similarity(field: Field, left: pl.Series, right: pl.Series) -> NDArray[np.int8]:
    """The level of each aligned pair of normalised values, none of them null."""
    kind = kind_named(field.kind)
    levels = np.zeros(len(left), dtype=np.int8)
    for start in range(0, len(left), _BATCH):
        pairs = Pairs.of(left.slice(start, _BATCH), right.slice(start, _BATCH))
        batch = levels[start : start + _BATCH]
        for level, met in reversed(kind.compare(pairs).items()):
            batch[met] = kind.levels.index(level)
        batch[pairs.equal] = len(kind.levels) - 1
    return levels
