"""Gives each row its source, id and key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from xxhash import xxh3_64_hexdigest

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.tables.column_types import plain_text
from entres_neo4j.tables.formulas import unguarded
from entres_neo4j.tables.limits import MAX_KEY_BYTES
from entres_neo4j.tables.table import Table, free_name, storable

ENTITY_ID = "entity_id"
KEPT_ENTITY_ID = "input_entity_id"
_EARLIER_RESULT = re.compile(r"(input_)?entity_id(_\d+)?")
_ESCAPED_IN_SOURCE = r"[:\\]"
LISTED_COLUMNS = 12  # as many as fit a message


@dataclass(frozen=True)
class Identified:
    """A table's rows as records. Headers here are the table's, except that its `entity_id` is renamed."""

    sources: pl.Series
    ids: pl.Series
    keys: pl.Series
    id_column: str | None
    source_column: str | None
    values: pl.DataFrame  # every column but those two
    not_evidence: list[str]
    columns: list[str]  # every column, in the table's order
    types: dict[str, str]


def record_key(source: str, id: str) -> str:
    """SOURCE:ID, with a backslash before each colon and backslash of the source."""
    return re.sub(_ESCAPED_IN_SOURCE, r"\\\g<0>", source) + ":" + id


def identify(
    table: Table, *, id_column: str | None = None, source_column: str | None = None, source_name: str | None = None
) -> Identified:
    id_header = find_column(table, id_column) if id_column is not None else None
    source_header = find_column(table, source_column) if source_column is not None else None
    id_header = id_header or _column_called(table, "id", besides=source_header)
    source_header = source_header or _column_called(table, "source", besides=id_header)
    if id_header and id_header == source_header:
        raise InputError(f"--id and --source both name the column {id_header!r}. Give each its own column.")

    headers = _result_headers(table.frame.columns)
    others = [column for column in table.frame if column.name not in (id_header, source_header)]
    values = pl.DataFrame([column.alias(headers[column.name]) for column in others] or None, height=table.frame.height)
    not_evidence = [name for name in values.columns if _EARLIER_RESULT.fullmatch(_folded(name))]
    if source_header:
        sources = _naming_column(table, source_header).fill_null("")
    else:
        sources = pl.Series([storable(source_name or table.name)]).new_from_index(0, table.frame.height)
    if id_header:
        ids = _naming_column(table, id_header)
    else:
        ids = _content_ids([column for column in values if column.name not in not_evidence], sources)
    keys = sources.str.replace_all(_ESCAPED_IN_SOURCE, r"\$0") + ":" + ids
    _check_keys(table, sources, ids, keys, id_header)
    return Identified(
        sources=sources.alias("source"),
        ids=ids.alias("id"),
        keys=keys.alias("key"),
        id_column=id_header and headers[id_header],
        source_column=source_header and headers[source_header],
        values=values,
        not_evidence=not_evidence,
        columns=list(headers.values()),
        types={headers[header]: tag for header, tag in table.types.items()},
    )


def find_column(table: Table, wanted: str) -> str:
    """The header that a user means by `wanted`, in any case and spacing."""
    if found := _column_called(table, wanted):
        return found
    headers = table.frame.columns
    listed = ", ".join(map(repr, headers[:LISTED_COLUMNS])) + (", ..." if len(headers) > LISTED_COLUMNS else "")
    raise InputError(f"{table.name} has no column {wanted!r}.{suggestion(wanted, headers) or f' It has {listed}.'}")


def _column_called(table: Table, wanted: str, besides: str | None = None) -> str | None:
    headers = [header for header in table.frame.columns if header != besides]
    if wanted in headers:
        return wanted
    found = [header for header in headers if _folded(header) == _folded(wanted)]
    if len(found) > 1:
        raise InputError(
            f"{table.name} has the columns {found[0]!r} and {found[1]!r}, and either could be {wanted!r}. "
            "Rename one, or give the exact name to --id or --source."
        )
    return found[0] if found else None


def _folded(header: str) -> str:
    return "_".join(header.casefold().split())


def _result_headers(headers: Sequence[str]) -> dict[str, str]:
    """Each header's name in a result. Spreadsheets and SQL ignore case, so `ENTITY_ID` makes way too."""
    taken = {_folded(header) for header in headers}
    names = {header: header for header in headers}
    for header in headers:
        if header.strip().casefold() == ENTITY_ID:
            names[header] = free_name(KEPT_ENTITY_ID, taken)
            taken.add(names[header])
    return names


def _naming_column(table: Table, header: str) -> pl.Series:
    cells = plain_text(table.frame.get_column(header), table.types.get(header)).alias("cell")
    if ENTITY_ID in table.frame.columns:  # an earlier result names the same records as its input did
        return cells.to_frame().select(unguarded(pl.col("cell"))).to_series()
    return cells


def _content_ids(columns: Sequence[pl.Series], sources: pl.Series) -> pl.Series:
    """A hash of each row's filled cells, then -2, -3... for its repeats. Stored ids depend on this staying as it is."""
    ordered = sorted(columns, key=lambda column: (_folded(column.name), column.name))
    cells = pl.DataFrame({"source": sources} | {str(at): column for at, column in enumerate(ordered)})
    parts = [
        # The length keeps a value from running into the next cell.
        pl.concat_str(
            pl.lit(f"{_folded(column.name)}\0"), pl.col(str(at)).str.len_bytes(), pl.lit(":"), pl.col(str(at))
        )
        for at, column in enumerate(ordered)
    ]
    content = pl.concat_str(pl.col("source").str.head(0), *parts, ignore_nulls=True).cast(pl.Binary)
    hashes = pl.Series(list(map(xxh3_64_hexdigest, cells.select(content).to_series().to_list())), dtype=pl.String)
    occurrence = pl.int_range(1, pl.len() + 1).over("source", "hash")
    repeat = pl.when(occurrence > 1).then("-" + occurrence.cast(pl.String)).otherwise(pl.lit(""))
    # The letter keeps spreadsheets from taking an id for a number.
    return pl.DataFrame({"source": sources, "hash": hashes}).select("r" + pl.col("hash") + repeat).to_series()


def _check_keys(table: Table, sources: pl.Series, ids: pl.Series, keys: pl.Series, id_header: str | None) -> None:
    if len(empty := (~ids.str.contains(r"\S").fill_null(False)).arg_true()):
        raise InputError(
            f"{table.where(empty[0])}: the id in column {id_header!r} is empty. "
            "Fill it in, delete the row, or choose another column with --id."
        )
    if len(too_long := (keys.str.len_bytes() > MAX_KEY_BYTES).arg_true()):
        raise InputError(
            f"{table.where(too_long[0])}: the source and id together are over the limit of {MAX_KEY_BYTES:,} bytes. "
            "Choose shorter ones with --id and --source."
        )
    if id_header and keys.n_unique() < len(keys):
        row = (~keys.is_first_distinct()).arg_true()[0]
        first = (keys == keys[row]).arg_true()[0]
        raise InputError(
            f"{table.where(row)}: the id {ids[row]!r} of source {sources[row]!r} is already on {table.place(first)}. "
            "Choose a unique column with --id, or rename this column to have ids made."
        )
