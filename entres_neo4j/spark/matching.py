"""The stages of `matching.match_all`, each over parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from entres_neo4j.matching import Model, Records, Settings
from entres_neo4j.matching.pipeline import plausible_pairs, select_pairs
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.selection import most_near_misses
from entres_neo4j.matching.table import encode
from entres_neo4j.progress import Progress
from entres_neo4j.spark import candidates, learning
from entres_neo4j.spark.components import by_component
from entres_neo4j.spark.outlines import FACTS, Outline, home_of, records_of
from entres_neo4j.spark.parts import Parcel, Part, Parts, spread


@dataclass(frozen=True)
class Matched:
    model: Model
    homes: Parts  # as in `candidates.Found`
    edges: Parts  # "edges" between addresses, at the homes of their left ends


def match_all(
    records: Parts,
    total: int,
    columns: Sequence[str],
    *,
    link: bool,
    settings: Settings,
    labels: pl.DataFrame | None,
    model: Model | None,
    progress: Progress,
) -> Matched:
    count = records.count
    settings.check_columns([*columns, *model.schema.columns, *model.settings.ignore] if model else columns)
    given = model.with_settings(settings) if model else None
    with progress.task("Counting values"):
        schema = given.schema if given else learning.schema_of(records, columns, settings)
        ignored = given.settings.ignore if given else ()

        def housed(part: Part) -> Iterator[Parcel]:
            rows = part["records"].drop("_made_in")
            content = encode(schema, records_of(rows, columns).without(ignored)).content
            yield Parcel("records", rows, spread(content, count))

        homes = records.send(housed)
        frequencies = given.frequencies if given else learning.frequencies_of(homes, schema, columns)

    def profiles_of(some: Records) -> Profiles:
        return Profiles.of(encode(schema, some.without(ignored)), frequencies)

    found = candidates.find(homes, profiles_of, columns, link)
    with progress.task("Finding candidates and learning"):
        model = given or learning.model_of(
            found.neighbourhoods, schema, lambda rows: profiles_of(records_of(rows, columns)), link, settings, labels
        )
    with progress.task("Scoring pairs"):
        return Matched(model, found.homes, _within_quota(_edges(found, model, columns, link, total), total))


def _edges(found: candidates.Found, model: Model, columns: Sequence[str], link: bool, total: int) -> Parts:
    def selected(outline: Outline, ranked: pl.DataFrame) -> Iterator[Parcel]:
        poorer, richer, scores = (column.to_numpy(writable=True) for column in ranked)
        pairs = select_pairs(model, outline.as_profiles, poorer, richer, scores, link, total)
        left, right = pairs["left"].to_numpy(), pairs["right"].to_numpy()
        edges = outline.pairs(left, right, precedence=outline["_precedence"][left]).hstack(pairs.drop("left", "right"))
        yield Parcel("edges", edges, home_of(edges["left"]))

    def scored(part: Part) -> Iterator[Parcel]:
        outline, pairs = candidates.neighbourhood(part)
        profiles = outline.placed(model.profiles(records_of(outline.rows, columns)))
        poorer, richer, scores = plausible_pairs(model, profiles, pairs, link)
        if link:
            yield Parcel("edges", outline.pairs(poorer, richer, score=scores), part.index)
        else:
            yield from selected(outline, pl.DataFrame({"left": poorer, "right": richer, "score": scores}))

    def contested(part: Part) -> Iterator[Parcel]:
        outline = Outline(part["records"])
        return selected(outline, outline.ranked(part["edges"]))

    edges = found.neighbourhoods.send(scored)
    # Rivals weigh on each other along chains of plausible pairs, so each such component is settled in one task.
    return by_component(found.homes, edges, lambda rows: rows.select(FACTS)).send(contested) if link else edges


def _within_quota(edges: Parts, total: int) -> Parts:
    """Each part kept its own best near misses; this keeps the table's."""
    quota = most_near_misses(total)
    if sum(edges.ask(lambda part: (~part["edges"]["match"]).sum())) <= quota:
        return edges

    def misses(part: Part) -> Iterator[Parcel]:
        yield Parcel("misses", part["edges"].filter(~pl.col("match")).select("score", "precedence"), 0)

    def last_kept(part: Part) -> tuple[float, int]:
        return part["misses"].sort("score", "precedence", descending=[True, False]).row(quota - 1)

    score, precedence = edges.send(misses, 1).ask(last_kept)[0]
    is_tied = (pl.col("score") == score) & (pl.col("precedence") <= pl.lit(precedence, pl.UInt64))
    kept = pl.col("match") | (pl.col("score") > score) | is_tied
    return edges.send(lambda part: [Parcel("edges", part["edges"].filter(kept), part.index)])
