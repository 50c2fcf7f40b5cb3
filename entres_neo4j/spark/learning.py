"""The schema, the frequencies and the model. Each is made by one task, from a bounded share of every part."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from entres_neo4j.matching import Model, Records, Settings
from entres_neo4j.matching.frequencies import MOST_ENTRIES, Frequencies, count_tokens
from entres_neo4j.matching.learning import learn
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.sampling import RANDOM_RECORDS, Census, count_shared, draw_candidates
from entres_neo4j.matching.schema import Schema, choose_schema, sample_records
from entres_neo4j.matching.table import encode
from entres_neo4j.spark.candidates import neighbourhood
from entres_neo4j.spark.outlines import Outline, records_of
from entres_neo4j.spark.parts import Parcel, Part, Parts, spread

MERGED_SAMPLES = 8  # at once, by one task
SPARE = 20  # standard deviations by which a share is larger than the sample that is then taken from it


def schema_of(records: Parts, columns: Sequence[str], settings: Settings) -> Schema:
    def sample(part: Part) -> Records:
        return sample_records(records_of(part["records"].sort("_number"), columns))

    def merged(part: Part) -> Iterator[Parcel]:
        rows = part["records"].filter(pl.col("_key").is_in(sample(part).keys.implode()))
        yield Parcel("records", rows, part.index // MERGED_SAMPLES)

    while records.count > 1:
        records = records.send(merged, -(-records.count // MERGED_SAMPLES))
    return records.ask(lambda part: choose_schema(sample(part), settings))[0]


def frequencies_of(homes: Parts, schema: Schema, columns: Sequence[str]) -> Frequencies:
    count = homes.count

    def counted(part: Part) -> Iterator[Parcel]:
        tokens, distinct = count_tokens(encode(schema, records_of(part["records"], columns)))
        yield Parcel("tokens", tokens, spread(tokens["token"].to_numpy(), count))
        yield Parcel("distinct", pl.DataFrame({"records": [distinct]}), part.index)

    def commonest(part: Part) -> Iterator[Parcel]:
        totals = part["tokens"].group_by("token").sum()
        yield Parcel("tokens", totals.top_k(_with_spare(MOST_ENTRIES / count), by=["count", "token"]), 0)
        yield Parcel("distinct", part["distinct"], 0)

    tops = homes.send(counted).send(commonest, 1)
    return tops.ask(lambda part: Frequencies.from_counts(part["tokens"], int(part["distinct"]["records"].sum())))[0]


def model_of(
    neighbourhoods: Parts,
    schema: Schema,
    profiles_of: Callable[[pl.DataFrame], Profiles],
    link: bool,
    settings: Settings,
    labels: pl.DataFrame | None,
) -> Model:
    """`labels` has left and right, which are keys, and match."""
    sizes, shared, distinct = _census(neighbourhoods, link)
    labelled = pl.Series([], dtype=pl.String) if labels is None else pl.concat([labels["left"], labels["right"]])

    def drawn(part: Part) -> tuple[Outline, pl.DataFrame, np.ndarray]:
        outline, found = neighbourhood(part)
        chosen = draw_candidates(outline["_name"], found, outline["_eligible"], shared)[0]
        return outline, outline.pairs(found.poorer, found.richer, shared=found.shared), chosen

    def ends_drawn(part: Part) -> pl.Series:
        _, pairs, chosen = drawn(part)
        return _ends(pairs[chosen])

    # Under link, a sampled pair is learned from together with its rivals.
    contested = pl.concat(neighbourhoods.ask(ends_drawn)) if link else pl.Series([], dtype=pl.UInt64)

    def sampled(part: Part) -> Iterator[Parcel]:
        outline, pairs, chosen = drawn(part)
        is_random = _may_be_lowest(outline["_name"], RANDOM_RECORDS, distinct) & outline["_own"]
        random, ends = outline.rows["_address"].filter(is_random), pl.col("left", "right")
        needed = pl.all_horizontal(ends.is_in(random.implode())) | pl.any_horizontal(ends.is_in(contested.implode()))
        pairs = pl.concat([pairs[chosen], pairs.filter(needed)]).unique()
        named = pl.col("_address").is_in(pl.concat([random, _ends(pairs)]).implode())
        yield Parcel("pairs", pairs, 0)
        yield Parcel("records", outline.rows.filter(named | pl.col("_key").is_in(labelled.implode())), 0)

    def learned(part: Part) -> Model:
        outline = Outline(part["records"])
        # The matcher numbers the sources that it sees in the order of their hashes.
        seen = set(outline["_origin"].tolist())
        in_order = [sizes[origin] for origin in sorted(sizes, key=lambda origin: (origin not in seen, origin))]
        census = Census(np.array(in_order if link else [sum(in_order)]), shared)
        rows = labels
        if labels is not None:
            rows = labels.with_columns(pl.col("left", "right").replace_strict(outline.rows["_key"], outline.order))
        profiles = outline.placed(profiles_of(outline.rows))
        return learn(schema, profiles, outline.candidates(part["pairs"]), link, settings, rows, census)

    return neighbourhoods.send(sampled, 1).ask(learned)[0]


def _census(neighbourhoods: Parts, link: bool) -> tuple[dict[int, int], np.ndarray, int]:
    """The records that count, by their source's hash; the pairs, by their shared keys; and the distinct records."""

    def counted(part: Part) -> tuple[pl.DataFrame, np.ndarray, int]:
        (outline, found), rows = neighbourhood(part), part["records"]
        distinct = rows["_name"].filter(rows["_own"]).n_unique()
        sources = rows.select("_own", origin="_origin" if link else pl.lit(0))
        return sources.group_by("origin").sum(), count_shared(found, outline["_eligible"]), distinct

    sizes, shared, distinct = zip(*neighbourhoods.ask(counted), strict=True)
    return dict(pl.concat(sizes).group_by("origin").sum().rows()), np.sum(shared, axis=0), sum(distinct)


def _ends(pairs: pl.DataFrame) -> pl.Series:
    return pl.concat([pairs["left"], pairs["right"]]).unique()


def _with_spare(expected: float) -> int:
    return int(expected + SPARE * (np.sqrt(expected) + 1))


def _may_be_lowest(hashes: np.ndarray, wanted: int, total: int) -> np.ndarray:
    """Marks a few more than the `wanted` lowest of all `total` hashes, with no need to see the others."""
    return hashes / 2.0**64 <= _with_spare(wanted) / max(total, 1)
