"""A store in memory, and ways to read the matcher's results."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from entres_neo4j.matching import Records, match_all


class MemoryStore:
    """A record's number is its row."""

    def __init__(self, records, postings):
        self.records = records
        self.postings = postings.select("key", number=pl.col("row").cast(pl.Int64)).sort("key")
        self.keys = self.postings["key"].to_numpy()

    def holders(self, keys):
        assert keys.dtype == np.uint32
        spans = zip(np.searchsorted(self.keys, keys), np.searchsorted(self.keys, keys, "right"), strict=True)
        return self.postings[np.concatenate([np.arange(0), *(np.arange(*span) for span in spans)])]

    def fetch(self, numbers):
        return self.records.take(numbers)


def records_of(rows, sources=None):
    values = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows, infer_schema_length=None)
    keys = pl.Series([f"r{row}" for row in range(len(rows))], dtype=pl.String)
    return Records(keys, pl.Series(sources or ["a"] * len(rows), dtype=pl.String), values.cast(pl.String))


def components(count, pairs):
    edges = pairs.filter("match")
    ends = edges["left"].to_numpy(), edges["right"].to_numpy()
    return connected_components(coo_array((np.ones(len(edges)), ends), shape=(count, count)), directed=False)[1]


def groups_of(rows, sources=None, **options):
    """A group number for each row."""
    return components(len(rows), match_all(records_of(rows, sources), **options)[1].pairs)


def pairwise_f1(truth, groups):
    def pairs(*labels):
        sizes = np.unique(np.stack(labels), axis=1, return_counts=True)[1]
        return (sizes * (sizes - 1) // 2).sum()

    return 2 * pairs(truth, groups) / (pairs(truth) + pairs(groups))
