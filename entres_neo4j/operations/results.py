"""Records and their entity ids as a table with the inputs' own columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from entres_neo4j.graph.records import property_of
from entres_neo4j.graph.resolution import Resolved
from entres_neo4j.graph.state import Layout
from entres_neo4j.tables import merged_types, to_pandas, to_polars, write_table


class Result(NamedTuple):
    frame: pl.DataFrame
    types: dict[str, str]


def result(layouts: Sequence[Layout], records: pl.DataFrame) -> Result:
    """`records` holds properties and `_entity`."""
    columns: dict[str, pl.Series] = {}
    blank = pl.Series([], dtype=pl.String).extend_constant(None, len(records))
    ordinary = {
        name for layout in layouts for name in layout.columns if name not in (layout.id_column, layout.source_column)
    }
    for name in dict.fromkeys(name for layout in layouts for name in layout.columns):
        columns[name] = records[property_of(name)] if name in ordinary else blank
    columns["entity_id"] = records["_entity"]
    for role in ("source", "id"):
        headers = [getattr(layout, f"{role}_column") for layout in layouts]
        added = next((name for name in headers if name and name.strip().casefold() == role), role)
        while added in ordinary:
            added = f"record_{added}"
        for header in dict.fromkeys(headers):
            sources = [
                source
                for layout, own in zip(layouts, headers, strict=True)
                if own == header
                for source in layout.sources
            ]
            theirs = records[f"_{role}"].zip_with(records["_source"].is_in(sources), blank)
            columns[header or added] = columns.get(header or added, blank).fill_null(theirs)
    types = merged_types((layout.columns, layout.types) for layout in layouts)
    return Result(pl.DataFrame([column.alias(name) for name, column in columns.items()]), types)


def deliver(result: Result, out: object, *, raw: bool = False, polars: bool = False, format: str | None = None) -> Any:
    """The result as a frame; or with `out`, written there."""
    if out is None:
        return (to_polars if polars else to_pandas)(*result)
    write_table(result.frame, str(out), types=result.types, format=format, raw=raw)
    return {"rows": len(result.frame)}


def with_entities(records: pl.DataFrame, resolved: Resolved) -> pl.DataFrame:
    """The records with the ids that a resolve has just written, which saves reading them back."""
    if not resolved.derived:
        return records
    derived = pl.concat(resolved.derived)
    ids = records.select("_number", "_entity").join(derived, on="_number", how="left", maintain_order="left")
    return records.with_columns(_entity=ids["entity"].fill_null(ids["_entity"]))
