"""Records away from their table: where each lives, and the few facts about it that decide what it is paired with.

A record's home is the part that holds all records of the same content. Its `_address` packs that with its number.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import polars as pl

from entres_neo4j.graph.records import values_of
from entres_neo4j.matching import Records
from entres_neo4j.matching.arrays import factorise, pack, unpack
from entres_neo4j.matching.candidates import Candidates
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.sampling import teachers

FACTS = ("_address", "_precedence", "_origin", "_copies", "_content", "_informative", "_name", "_own", "_eligible")
MOST_SHARED = np.iinfo(np.uint8).max


def records_of(rows: pl.DataFrame, columns: Sequence[str]) -> Records:
    return Records(rows["_key"], rows["_source"], values_of(rows, columns))


def facts_of(profiles: Profiles, numbers: np.ndarray, home: int, link: bool) -> pl.DataFrame:
    table, addresses = profiles.table, pack(np.full(len(numbers), home), numbers)
    facts = (addresses, profiles.precedence, table.sources, profiles.copies, table.content, profiles.informative)
    return pl.DataFrame(dict(zip(FACTS, (*facts, table.names, *teachers(profiles, link)), strict=True)))


def home_of(addresses: pl.Series) -> np.ndarray:
    return unpack(addresses.to_numpy())[0]


class Outline:
    """Some records from the richest to the poorest, so that here a record's row is its rank.

    It stands in for `Profiles` in the stages that read no values.
    """

    identical = Profiles.identical

    def __init__(self, rows: pl.DataFrame) -> None:
        addresses = rows["_address"].to_numpy()
        self._distinct, firsts = np.unique(addresses, return_index=True)
        order = np.argsort(rows["_precedence"].to_numpy()[firsts], kind="stable")
        self.rows = rows[firsts[order]]
        self.order = self.ranks = np.arange(len(order), dtype=np.int32)
        self._ranks = np.empty_like(self.order)
        self._ranks[order] = self.order
        self.table = self
        self.sources, self.copies = factorise(self["_origin"])[1], self["_copies"]
        self.content, self.informative = self["_content"], self["_informative"]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, fact: str) -> np.ndarray:
        return self.rows[fact].to_numpy()

    @property
    def as_profiles(self) -> Profiles:
        return cast(Profiles, self)

    def placed(self, profiles: Profiles) -> Profiles:
        """The profiles of these rows, told what they cannot know from a part of the table."""
        vars(profiles).update(order=self.order, ranks=self.ranks, copies=self.copies)
        return profiles

    def ranks_of(self, addresses: pl.Series) -> np.ndarray:
        return self._ranks[np.searchsorted(self._distinct, addresses.to_numpy())]

    def pairs(self, poorer: np.ndarray, richer: np.ndarray, **more: Any) -> pl.DataFrame:
        """Pairs of ranks as pairs of addresses, which mean the same in every part."""
        return pl.DataFrame({"left": self["_address"][poorer], "right": self["_address"][richer], **more})

    def ranked(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The reverse, in the order in which the matcher keeps pairs."""
        ends = {end: self.ranks_of(pairs[end]) for end in ("left", "right")}
        return pairs.with_columns(**ends).sort("left", "right")

    def candidates(self, pairs: pl.DataFrame) -> Candidates:
        """Adds up what several parts found of each pair."""
        shared = pl.col("shared").cast(pl.Int64).sum().clip(upper_bound=MOST_SHARED).cast(pl.UInt8)
        return Candidates(*(column.to_numpy() for column in self.ranked(pairs.group_by("left", "right").agg(shared))))
