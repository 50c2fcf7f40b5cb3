"""Polars frames spread over executors, and moved between them as Arrow batches.

Every stage ends in a shuffle. Its files are the only cache, and Spark renews those that a dead executor held. Stages
give the same rows whenever they run, though not in the same order.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl
from pyspark import RDD

from entres_neo4j.matching.arrays import mix

T = TypeVar("T")


class Parcel(NamedTuple):
    """Rows to send under a name: all to one part, or each to its own."""

    name: str
    rows: pl.DataFrame
    to: np.ndarray | int


class Part:
    """What one task was sent, by name."""

    def __init__(self, index: int, received: Iterable[tuple[int, tuple[str, bytes]]]) -> None:
        self.index = index
        self._batches: dict[str, list[bytes]] = defaultdict(list)
        for _, (name, batch) in received:
            self._batches[name].append(batch)

    def __getitem__(self, name: str) -> pl.DataFrame:
        return pl.concat(map(unpacked, self._batches[name]), rechunk=True)


@dataclass(frozen=True)
class Parts:
    rdd: RDD
    count: int

    @classmethod
    def dealt(cls, rdd: RDD, deal: Callable[[int, Iterable[Any]], Iterable[Parcel]], count: int) -> "Parts":
        """The first sender must yield every name, if only with no rows: all parts learn the columns from it."""

        def send(index: int, items: Iterable[Any]) -> Iterator[tuple[int, tuple[str, bytes]]]:
            for name, rows, to in deal(index, items):
                places = np.broadcast_to(to, len(rows)).astype(np.int32)
                order = np.argsort(places, kind="stable")
                bounds = np.searchsorted(places[order], np.arange(count + 1))
                for place in range(count) if index == 0 else np.flatnonzero(np.diff(bounds)).tolist():
                    yield place, (name, packed(rows[order[bounds[place] : bounds[place + 1]]]))

        return cls(rdd.mapPartitionsWithIndex(send).partitionBy(count, int), count)

    def send(self, stage: Callable[[Part], Iterable[Parcel]], count: int | None = None) -> "Parts":
        return Parts.dealt(self.rdd, lambda index, received: stage(Part(index, received)), count or self.count)

    def ask(self, question: Callable[[Part], T]) -> list[T]:
        """Each part's answer. Answers come to the driver, so they must not grow with the table."""
        return self.rdd.mapPartitionsWithIndex(lambda index, received: [question(Part(index, received))]).collect()

    def __add__(self, other: "Parts") -> "Parts":
        """Each part with what both hold. Spark unites datasets of one partitioner part by part, without a shuffle."""
        both = self.rdd.union(other.rdd)
        assert both.getNumPartitions() == self.count
        return Parts(both, self.count)


def spread(numbers: np.ndarray, count: int) -> np.ndarray:
    """A part for each number, evenly."""
    return mix(numbers) % np.uint64(count)


def packed(rows: pl.DataFrame) -> bytes:
    return rows.write_ipc_stream(None, compression="zstd").getvalue()


def unpacked(batch: bytes) -> pl.DataFrame:
    return pl.read_ipc_stream(batch)
