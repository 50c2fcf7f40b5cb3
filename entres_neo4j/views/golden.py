"""Golden records: a row for each entity, with the value of each column that survives, and where it came from."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph import records
from entres_neo4j.graph.project import Project
from entres_neo4j.matching.fields import detect_fields, normalise
from entres_neo4j.operations.results import Result
from entres_neo4j.tables import merged_types
from entres_neo4j.tables.table import free_name
from entres_neo4j.views.entity_values import describing_columns, meanings, require_column

RULES = "frequent, longest, newest:COLUMN or source:FIRST,SECOND"


class Rule(NamedTuple):
    name: str
    arguments: tuple[str, ...] = ()


def golden_records(project: Project, keep: str | Mapping[str | None, str] | None) -> Result:
    """`keep` is one rule, or a rule by column with that of the rest under None."""
    given: Mapping[str | None, str] = {None: keep} if isinstance(keep, str) else keep or {}
    rules = dict.fromkeys(describing_columns(project), _rule(project, given.get(None, "frequent")))
    rules |= {require_column(project, name): _rule(project, text) for name, text in given.items() if name is not None}
    return survivors(project, records.everything(project), rules)


def survivors(project: Project, rows: pl.DataFrame, rules: Mapping[str, Rule]) -> Result:
    """Entities come in the order of their first records. A tie goes to the commoner value, then the richer record."""
    order = rows.select(
        row=pl.int_range(pl.len(), dtype=pl.UInt32),
        entity=pl.col("_number").min().over("_entity").rank("dense"),
        information="_information",
        key="_key",
    ).sort("entity", "information", "key", descending=[False, True, True])
    rows, entities = rows[order["row"]], order["entity"]
    heads = entities.is_first_distinct().arg_true()
    preferences = {rule: _preference(project, rows, rule) for rule in set(rules.values())}
    taken = {"entity_id", *rules}
    values, origins = [], []
    for (column, rule), meaning in zip(rules.items(), meanings(project, rows, rules), strict=True):
        cells = rows.get_column(records.property_of(column)).alias("value")
        preference = cells.str.strip_chars().str.len_chars() if rule.name == "longest" else preferences[rule]
        chosen = _choose(entities, cells, meaning, preference, len(heads))
        taken.add(origin := free_name(f"{column}_from", taken))
        values.append(cells.gather(chosen).alias(column))
        origins.append(rows["_key"].gather(chosen).alias(origin))
    ids = rows["_entity"].gather(heads).alias("entity_id")
    sizes = entities.unique_counts().cast(pl.Int64).alias(free_name("records", taken))
    types = merged_types((layout.columns, layout.types) for layout in project.state.layouts)
    return Result(pl.DataFrame([ids, sizes, *values, *origins]), {name: types[name] for name in rules if name in types})


def _choose(
    entities: pl.Series, cells: pl.Series, meaning: pl.Series, preference: pl.Series | None, count: int
) -> pl.Series:
    """For each entity the row whose value survives, or null. Each criterion narrows what the one before it left."""
    frame = pl.DataFrame({"entity": entities, "value": cells, "meaning": meaning, "preference": preference})
    left = frame.lazy().with_row_index().drop_nulls("value")
    left = left.with_columns(
        is_real=pl.col("meaning").is_not_null(),
        agreeing=pl.len().over("entity", "meaning"),
        spelt_alike=pl.len().over("entity", "value"),
    )
    for name in ("is_real", *(() if preference is None else ("preference",)), "agreeing", "spelt_alike"):
        left = left.filter(pl.col(name) == pl.col(name).max().over("entity"))
    winners = left.group_by("entity").agg(pl.col("index").min()).collect()
    return pl.repeat(None, count, dtype=pl.UInt32, eager=True).scatter(winners["entity"] - 1, winners["index"])


def _preference(project: Project, rows: pl.DataFrame, rule: Rule) -> pl.Series | None:
    """How much the rule likes each record, where that does not depend on the column."""
    if rule.name == "source":
        ranks = {source: -at for at, source in enumerate(rule.arguments)}
        return rows["_source"].replace_strict(ranks, default=-len(rule.arguments), return_dtype=pl.Int64)
    if rule.name == "newest":
        return _moments(project, rows, rule.arguments[0]).rank("dense").fill_null(0)
    return None


def _moments(project: Project, rows: pl.DataFrame, column: str) -> pl.Series:
    """The column in a form that sorts by age: as numbers, times with zones, or dates, whichever reads most of it."""
    text = rows.get_column(records.property_of(column)).alias("when").str.strip_chars().replace("", None)
    readings = [
        text.cast(pl.Float64, strict=False).fill_nan(None),
        text.str.replace(" ", "T").str.to_datetime("%+", strict=False, time_zone="UTC"),
        text.str.replace(" ", "T").str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", strict=False),
    ]
    if all(reading.count() < text.count() for reading in readings):
        fields = detect_fields(text.to_frame(), rows["_source"], {"when": "date"})
        readings.append(normalise(fields, text.to_frame(), rows["_source"]).to_series())
    best = max(readings, key=pl.Series.count)
    if len(rows) and not best.count():
        raise InputError(f"The column {column!r} holds no dates or numbers, so it cannot tell what is newest.")
    if unread := text.count() - best.count():
        project.progress.note(f"Values of {column!r} that are no date, and count as oldest: {unread:,}.")
    return best


def _rule(project: Project, text: str) -> Rule:
    name, _, argument = text.partition(":")
    name = name.strip().casefold()
    if name in ("frequent", "longest") and not argument:
        return Rule(name)
    if name == "newest" and argument:
        return Rule(name, (require_column(project, argument),))
    if name == "source" and argument:
        known = project.state.sources
        sources = [argument] if argument in known else [source.strip() for source in argument.split(",")]
        for source in sources:
            if source not in known:
                advice = suggestion(source, known) or " `entres status` lists them."
                raise InputError(f"Project {project.name!r} has no source {source!r}.{advice}")
        return Rule(name, tuple(dict.fromkeys(sources)))
    raise InputError(f"A rule for --keep is {RULES}; not {text!r}.")
