"""Users' tables as records of a project."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.graph.records import as_properties
from entres_neo4j.graph.state import Layout, State
from entres_neo4j.tables import Table, identify

UNRELATED_OVERLAP = 0.25  # of their words: two people still share a town or a gender, an edited row keeps far more
COMPARED_ROWS = 1_000


@dataclass(frozen=True)
class Naming:
    """Where ids and sources come from."""

    id_column: str | None = None
    source_column: str | None = None
    source_name: str | None = None


@dataclass(frozen=True)
class Input:
    layout: Layout
    records: pl.DataFrame  # properties, in the table's order
    path: str | None
    named_by_default: bool  # its source is the file's name, which an unrelated file may share


def prepare(tables: Sequence[Table], naming: Naming, state: State) -> list[Input]:
    inputs = [_prepare(table, name, naming) for table, name in zip(tables, source_names(tables, state), strict=True)]
    if len(inputs) > 1:
        _refuse_repeated_keys(tables, inputs)
    return inputs


def together(inputs: Sequence[Input]) -> pl.DataFrame:
    return pl.concat([each.records for each in inputs], how="diagonal")


def remember_layouts(state: State, inputs: Sequence[Input], *, replacing: bool) -> None:
    if replacing:
        renewed = {source for each in inputs for source in each.layout.sources}
        for layout in state.layouts:
            layout.sources = [source for source in layout.sources if source not in renewed]
    for new in (each.layout for each in inputs):
        same = [old for old in state.layouts if replace(old, paths=new.paths, sources=new.sources) == new]
        if same:
            same[0].paths = list(dict.fromkeys(same[0].paths + new.paths))
            same[0].sources = list(dict.fromkeys(same[0].sources + new.sources))
        else:
            state.layouts.append(replace(new))
    state.layouts = [layout for layout in state.layouts if layout.sources]


def refuse_unrelated(each: Input, stored: pl.DataFrame, state: State) -> None:
    """Stops a file from overwriting the records of another that happens to have its name and its ids."""
    name = each.layout.name
    if not each.named_by_default or any(each.path in layout.paths for layout in state.layouts if layout.name == name):
        return
    old = stored.filter(stored["_key"].is_in(each.records["_key"].implode())).sort("_key")
    shared = len(old)
    old = old.gather_every(shared // COMPARED_ROWS + 1)
    new = each.records.filter(each.records["_key"].is_in(old["_key"].implode())).sort("_key")
    pairs = zip(_words(old), _words(new), strict=True)
    if sum(len(a & b) < UNRELATED_OVERLAP * min(len(a), len(b)) for a, b in pairs) > len(old) / 2:
        raise InputError(
            f"{each.path or name} shares {shared:,} ids with the source {name!r} that is already loaded, but its rows "
            f"are unrelated. Give it a source of its own with --source-name, or --source-name {name!r} to overwrite."
        )


def _words(records: pl.DataFrame) -> list[set[str]]:
    values = [column for column in records if not re.match("_[^_]", column.name)]
    return [set(re.findall(r"\w+", " ".join(filter(None, row)).casefold())) for row in zip(*values, strict=True)] or [
        set() for _ in range(len(records))
    ]


def _prepare(table: Table, name: str, naming: Naming) -> Input:
    found = identify(
        table, id_column=naming.id_column, source_column=naming.source_column, source_name=naming.source_name or name
    )
    path = str(table.path) if table.path else None
    layout = Layout(
        name=name,
        paths=[path] if path else [],
        columns=found.columns,
        id_column=found.id_column,
        source_column=found.source_column,
        types=found.types,
        sources=found.sources.unique(maintain_order=True).to_list()
        if found.source_column
        else [naming.source_name or name],
        not_evidence=found.not_evidence,
    )
    names = [found.keys.alias("_key"), found.sources.alias("_source"), found.ids.alias("_id")]
    records = pl.DataFrame([*names, *as_properties(found.values)])
    return Input(layout, records, path, not (found.source_column or naming.source_name))


def source_names(tables: Sequence[Table], state: State) -> list[str]:
    """Each table's name; for files of the same name, with the folders that tell them apart."""
    earlier = {path: layout.name for layout in state.layouts for path in layout.paths}
    paths = [table.path for table in tables if table.path]
    if len(set(paths)) < len(paths):
        raise InputError(f"{Counter(paths).most_common(1)[0][0]} is given twice. Name each file once.")
    names: list[str] = []
    for number, table in enumerate(tables, 1):
        namesakes = [other for other in tables if other.name == table.name]
        name = table.name
        if len(namesakes) > 1 and table.path:
            top = os.path.commonpath([other.path or Path.cwd() for other in namesakes])
            name = table.path.relative_to(top).as_posix()
        elif len(namesakes) > 1:
            name = f"{name} {number}"
        known = earlier.get(str(table.path))
        names.append(known if known and known not in names else name)
    return names


def _refuse_repeated_keys(tables: Sequence[Table], inputs: Sequence[Input]) -> None:
    keys = pl.concat(
        each.records.select("_key", table=pl.lit(at), row=pl.int_range(pl.len())) for at, each in enumerate(inputs)
    )
    repeated = keys.filter(pl.col("_key").is_duplicated())
    if len(repeated):
        key, *_ = repeated.row(0)
        first, second = (tables[at].where(row) for _, at, row in repeated.filter(_key=key).head(2).rows())
        raise InputError(
            f"{second}: the record {key!r} is already in {first}. "
            "Give the files different sources, or load them one after the other to update it."
        )
