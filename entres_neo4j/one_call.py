"""Resolves a frame in a project that lasts for the call."""

import uuid
from typing import Any, TypeVar, Unpack

import polars as pl

from entres_neo4j.options import LoadOptions
from entres_neo4j.resolver import Resolver

Frame = TypeVar("Frame")


def resolve(frame: Frame, **options: Unpack[LoadOptions]) -> Frame:
    """The pandas or Polars frame with a column `entity_id`. Nothing is kept: use a `Resolver` for ids that last."""
    data: Any = frame
    with Resolver(f"frame-{uuid.uuid4().hex}") as resolver:
        try:
            result = resolver.run(data, polars=True, **options)
        finally:
            if resolver.is_connected:
                with resolver.bare_turn() as project:
                    project.drop()
    renamed = {
        old: new
        for old, new in zip(data.columns, result.columns, strict=False)
        if str(old).strip().casefold() == "entity_id"
    }
    if isinstance(data, pl.DataFrame):
        return data.rename(renamed).with_columns(result["entity_id"])  # type: ignore[return-value]
    return data.rename(columns=renamed).assign(entity_id=result["entity_id"].to_list())
