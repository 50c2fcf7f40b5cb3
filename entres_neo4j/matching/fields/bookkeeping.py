"""Columns that describe the file and not the things in it: constants, row numbers and load times."""

import polars as pl

from entres_neo4j.matching.fields.columns import Column
from entres_neo4j.matching.fields.dates import clean_date
from entres_neo4j.matching.fields.recognition import share

# In fewer rows, one value or a run of numbers can be chance.
_FEWEST_ROWS = 5
# A row number survives the deletion of some rows.
_MOST_GAPS = 1.25


def _by_source(column: Column) -> list[pl.Series]:
    return [column.raw.gather(column.table.rows_of[source]).drop_nulls() for source in column.sources]


def is_constant(column: Column) -> bool:
    """Whether each source that has the column gives most of its records one value."""
    if len(set(column.sample)) > len(column.sources):
        return False
    rows = sum(len(column.table.rows_of[source]) for source in column.sources)
    if column.filled < max(rows / 2, _FEWEST_ROWS * len(column.sources)):
        return False
    return all((values == values[0]).all() for values in _by_source(column))


def _counts_rows(values: pl.Series, named: bool) -> bool:
    numbers = values.str.extract(r"^\D{0,12}(\d{1,18})(?:\.0)?$").cast(pl.Int64)
    if numbers.has_nulls():
        return False
    first, last = numbers.to_numpy().min(), numbers.to_numpy().max()
    dense = last - first < _MOST_GAPS * len(numbers) and (len(numbers) >= _FEWEST_ROWS or first <= 1)
    return bool(named or dense) and numbers.n_unique() == len(numbers)


def is_row_number(column: Column) -> bool:
    """Whether the column numbers the rows, of the whole table or of each source."""
    if column.kind not in ("integer", "code", "amount", "year", "model_number"):
        return False
    if column.concept in ("year", "birth_year", "house_number") or len(set(column.sample)) < len(column.sample) / 2:
        return False
    rows = sum(len(column.table.rows_of[source]) for source in column.sources)
    named = column.concept == "row"
    # Spares most columns the full pass: a sample already spans more numbers than there are rows.
    sampled = pl.Series(column.sample).str.extract(r"(\d{1,18})(?:\.0)?$").cast(pl.Int64).drop_nulls().to_numpy()
    too_wide = len(column.sources) == 1 and len(sampled) and sampled.max() - sampled.min() > _MOST_GAPS * rows
    if column.filled < rows or (too_wide and not named):
        return False
    return _counts_rows(column.raw.drop_nulls(), named) or all(_counts_rows(part, named) for part in _by_source(column))


def is_load_time(column: Column) -> bool:
    """Whether the column says when a row was written: by its header, or as instants that no two rows share."""
    if column.concept == "audit":
        return column.kind in ("date", "event_date", "code")
    if column.kind not in ("date", "event_date") or column.concept == "birth_date":
        return False
    instants = sorted(filter(None, map(clean_date, column.sample)))
    if len(instants) < _FEWEST_ROWS or share(instants, lambda instant: "T" in instant) < 0.9:
        return False
    # Two sources may time one event a little differently, so there only a load of a day or two each is left out.
    brief = len({instant[:10] for instant in instants}) <= 2 * len(column.sources)
    return brief or (len(column.sources) == len(column.table.rows_of) == 1 and column.raw.n_unique() >= column.filled)
