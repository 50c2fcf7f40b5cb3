"""The stages joined: a whole table at once, or new records against a store."""

import numpy as np
import polars as pl

from entres_neo4j.matching.arrays import factorise, pack, places_in_runs, run_heads, unpack
from entres_neo4j.matching.candidates import candidate_pairs
from entres_neo4j.matching.frequencies import Frequencies, count_tokens
from entres_neo4j.matching.keys import find_keys
from entres_neo4j.matching.learning import learn_weights
from entres_neo4j.matching.model import Model, caption_columns
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.records import Matches, Records, Stored
from entres_neo4j.matching.rivals import Rivals
from entres_neo4j.matching.schema import choose_schema, sample_records
from entres_neo4j.matching.scoring import score_pairs
from entres_neo4j.matching.selection import choose_matches, choose_near_misses
from entres_neo4j.matching.settings import Settings
from entres_neo4j.matching.table import encode
from entres_neo4j.progress import QUIET, Progress

MOST_HOLDERS = 64
MOST_FETCHED = 60


def match_all(
    records: Records,
    *,
    link: bool = False,
    settings: Settings = Settings(),
    labels: pl.DataFrame | None = None,
    model: Model | None = None,
    progress: Progress = QUIET,
) -> tuple[Model, Matches]:
    settings.check_columns(records.values.columns)
    if model is None:
        schema = choose_schema(sample_records(records), settings)
        table = encode(schema, records)
        profiles = Profiles.of(table, Frequencies.from_counts(*count_tokens(table)))
    else:
        model = model.with_settings(settings)
        profiles = model.profiles(records)
    postings, poorer, richer = _candidates(profiles, link)
    if model is None:
        weights = learn_weights(schema, profiles, profiles.order[poorer], profiles.order[richer], link, labels)
        captions = caption_columns(schema, records.values.columns)
        model = Model(schema, profiles.frequencies, weights, 0.0, 10.0, captions, settings).with_settings(settings)
    pairs = _edges(model, profiles, poorer, richer, link)
    return model, Matches(
        profiles.information, pairs, _postings_frame(profiles, postings), _identifiers(model, records)
    )


def match_new(model: Model, new: Records, store: Stored, *, link: bool = False) -> Matches:
    postings = candidate_keys(model, new)
    holders = store.holders(postings["key"].unique().to_numpy()).sort("key", "number")
    holders = holders.filter(pl.int_range(pl.len()).over("key") < MOST_HOLDERS)
    counts = holders.group_by("number").len().sort("len", "number", descending=True)
    numbers = counts["number"].head(MOST_FETCHED * len(new)).to_numpy()
    profiles = model.profiles(new.followed_by(store.fetch(numbers)) if len(numbers) else new)
    pairs = _edges(model, profiles, *_candidates(profiles, link)[1:], link)
    low, high = np.sort(pairs.select("left", "right").to_numpy(), axis=1).T
    names = np.concatenate([np.arange(len(new)), numbers])
    pairs = pairs.with_columns(left=low, right=names[high], stored=high >= len(new)).filter(low < len(new))
    return Matches(profiles.information[: len(new)], pairs, postings, _identifiers(model, new))


def candidate_keys(model: Model, records: Records) -> pl.DataFrame:
    profiles = model.profiles(records)
    return _postings_frame(profiles, _postings(profiles))


def _postings(profiles: Profiles) -> np.ndarray:
    keys, rows = unpack(find_keys(profiles))
    postings = pack(keys, profiles.ranks[rows])
    postings.sort()
    return postings[run_heads(postings)]


def _postings_frame(profiles: Profiles, postings: np.ndarray) -> pl.DataFrame:
    keys, ranks = unpack(postings)
    return pl.DataFrame({"row": profiles.order[ranks], "key": keys})


def _candidates(profiles: Profiles, link: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    postings = _postings(profiles)
    poorer, richer, _ = candidate_pairs(postings)
    if link:
        sources = profiles.table.sources[profiles.order]
        across = sources[poorer] != sources[richer]
        poorer, richer = poorer[across], richer[across]
    return postings, poorer, richer


def _edges(model: Model, profiles: Profiles, poorer: np.ndarray, richer: np.ndarray, link: bool) -> pl.DataFrame:
    left, right = profiles.order[poorer], profiles.order[richer]
    scores = score_pairs(model, profiles, left, right)
    context = Rivals(left, right, factorise(profiles.table.sources)[1]).context(scores) if link else np.zeros(len(left))
    margins = scores + context - model.threshold
    kept = np.concatenate(
        [choose_matches(poorer, richer, margins, link), choose_near_misses(poorer, margins, len(profiles))]
    )
    return pl.DataFrame(
        {
            "left": left[kept].astype(np.int64),
            "right": right[kept].astype(np.int64),
            "score": scores[kept] + context[kept],
            "context": context[kept],
            "match": margins[kept] >= 0,
        }
    )


def _identifiers(model: Model, records: Records) -> pl.DataFrame | None:
    return pl.DataFrame(model.schema.identifier_values(records)) if model.schema.identifiers else None
