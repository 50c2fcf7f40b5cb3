"""Stored records that fit a partial, misspelt description."""

from collections.abc import Mapping

import polars as pl

from entres_neo4j.matching.model import Model
from entres_neo4j.matching.pipeline import candidate_keys
from entres_neo4j.matching.records import Records, Stored


def search(model: Model, query: Mapping[str, str], store: Stored) -> pl.DataFrame:
    """Rows of number and score, best first."""
    keys = candidate_keys(model, Records(pl.Series([""]), pl.Series([""]), pl.DataFrame([dict(query)])))
    counts = store.holders(keys["key"].to_numpy()).group_by("number").agg(score=pl.len().cast(pl.Float64))
    return counts.sort("score", "number", descending=True)
