"""The stages joined: a whole table at once, or new records against a store."""

import numpy as np
import polars as pl

from entres_neo4j.matching.arrays import batches, places_in_runs, run_heads, unpack
from entres_neo4j.matching.candidates import Candidates, find_candidates, postings_of
from entres_neo4j.matching.frequencies import Frequencies, count_tokens
from entres_neo4j.matching.learning import learn
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.records import Matches, Records, Stored
from entres_neo4j.matching.rivals import contests_of, context_of
from entres_neo4j.matching.schema import choose_schema, sample_records
from entres_neo4j.matching.scoring import score_pairs
from entres_neo4j.matching.searching import word_postings
from entres_neo4j.matching.selection import NEAR, choose_matches, choose_near_misses
from entres_neo4j.matching.settings import Settings
from entres_neo4j.matching.table import encode
from entres_neo4j.progress import QUIET, Progress

MOST_HOLDERS = 256  # postings kept for one key; more would only slow every look-up of it
FETCHED_HOLDERS = 32  # stored holders of one key that new records are compared with
FETCHED = 80  # stored records fetched for each new one
RIVAL_MARGIN = 8.0  # bits under the threshold below which a pair is too weak to matter as a rival
PAIRS_AT_ONCE = 4_000_000


def match_all(
    records: Records,
    *,
    link: bool = False,
    settings: Settings | None = None,
    labels: pl.DataFrame | None = None,
    model: Model | None = None,
    progress: Progress = QUIET,
) -> tuple[Model, Matches]:
    """Learns a model, unless one is given, and matches the records with each other.

    `link` says that no source has duplicates of its own. `labels` has left, right (both rows) and match.
    """
    settings = settings or Settings()
    with progress.task("Finding candidates"):
        if model is None:
            settings.check_columns(records.values.columns)
            schema = choose_schema(sample_records(records), settings)
            table = encode(schema, records)
            profiles = Profiles.of(table, Frequencies.from_counts(*count_tokens(table)))
        else:
            settings.check_columns([*records.values.columns, *model.schema.columns, *model.settings.ignore])
            model = model.with_settings(settings)
            profiles = model.profiles(records)
        postings = postings_of(profiles)
        found = find_candidates(profiles, postings, link)
        stored_postings = _postings_frame(profiles, postings)
        del postings
    if model is None:
        with progress.task("Learning"):
            model = learn(schema, profiles, found, link, settings, labels)
    pairs = choose_pairs(model, profiles, found, link, progress)
    return model, Matches(profiles.information, pairs, stored_postings, identifiers_of(model, records))


def match_new(model: Model, new: Records, store: Stored, *, link: bool = False) -> Matches:
    """Matches new records with each other and with stored ones, as `match_all` would their whole neighbourhood."""
    profiles = model.profiles(new)
    postings = postings_of(profiles)
    stored_postings = _postings_frame(profiles, postings)
    numbers = neighbours(store, np.unique(unpack(postings)[0]), FETCHED * len(new))
    if len(numbers):
        profiles = model.profiles(new.followed_by(store.fetch(numbers)))
        postings = postings_of(profiles)
    pairs = choose_pairs(model, profiles, find_candidates(profiles, postings, link), link)
    low, high = np.sort([pairs["left"].to_numpy(), pairs["right"].to_numpy()], axis=0)
    names = np.concatenate([np.arange(len(new)), numbers])
    pairs = pairs.with_columns(left=low, right=names[high], stored=high >= len(new)).filter(low < len(new))
    return Matches(profiles.information[: len(new)], pairs, stored_postings, identifiers_of(model, new))


def candidate_keys(model: Model, records: Records) -> pl.DataFrame:
    """Rows of row and key: the keys under which later records find these."""
    profiles = model.profiles(records)
    return _postings_frame(profiles, postings_of(profiles))


def choose_pairs(
    model: Model, profiles: Profiles, found: Candidates, link: bool, progress: Progress = QUIET
) -> pl.DataFrame:
    """Scores the candidates, and keeps a few matches for each record and the nearest misses."""
    return select_pairs(model, profiles, *plausible_pairs(model, profiles, found, link, progress), link, len(profiles))


def plausible_pairs(
    model: Model, profiles: Profiles, found: Candidates, link: bool, progress: Progress = QUIET
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The poorer rank, richer rank and score of each candidate that could be stored, or be a rival."""
    order, least = profiles.order, model.threshold - (RIVAL_MARGIN if link else NEAR)
    plausible = []
    with progress.task("Scoring pairs", len(found.poorer)) as advance:
        for part in batches(len(found.poorer), PAIRS_AT_ONCE):
            scores = score_pairs(model, profiles, order[found.poorer[part]], order[found.richer[part]], advance)
            plausible.append([values[scores >= least] for values in (found.poorer[part], found.richer[part], scores)])
    poorer, richer, scores = map(np.concatenate, zip(*plausible, strict=True))
    return poorer, richer, scores


def select_pairs(
    model: Model,
    profiles: Profiles,
    poorer: np.ndarray,
    richer: np.ndarray,
    scores: np.ndarray,
    link: bool,
    records: int,
) -> pl.DataFrame:
    """The pairs to store, out of all that some records have with richer ones; under link, out of whole components."""
    left, right = profiles.order[poorer], profiles.order[richer]
    context = np.zeros(len(scores))
    if link:
        context = context_of(scores, contests_of(left, right, profiles.sources))
        # However many identical rows compete, some of them belong together.
        tied = profiles.identical(left, right)
        context[tied] = np.maximum(context, np.minimum(model.threshold + 0.01 - scores, 0))[tied]
    scores += context
    margins = scores - model.threshold
    kept = np.append(choose_matches(poorer, margins, link), choose_near_misses(poorer, margins, records))
    ends = {"left": left[kept].astype(np.int64), "right": right[kept].astype(np.int64)}
    return pl.DataFrame({**ends, "score": scores[kept], "context": context[kept], "match": margins[kept] >= 0})


def neighbours(store: Stored, keys: np.ndarray, most: int) -> np.ndarray:
    """The numbers of the stored records that hold most of these keys. A crowded key counts for less."""
    holders = store.holders(keys)
    held, numbers = holders["key"].to_numpy(), holders["number"].to_numpy()
    order = np.lexsort((numbers, held))
    place = places_in_runs(held[order])
    kept = place < FETCHED_HOLDERS
    numbers, codes = np.unique(numbers[order][kept], return_inverse=True)
    crowds = np.unique_counts(held).counts
    weights = np.bincount(codes, np.repeat(1 / crowds, crowds)[kept])
    return numbers[np.argsort(-weights, kind="stable")[:most]].astype(np.int64)


def filed_postings(postings: np.ndarray, words: np.ndarray) -> np.ndarray:
    """What the index keeps of sorted postings that hold all of each of their keys, and of the postings of words."""
    keys = unpack(postings)[0]
    crowded = np.flatnonzero(keys[MOST_HOLDERS:] == keys[:-MOST_HOLDERS]) + MOST_HOLDERS
    postings = np.append(np.delete(postings, crowded), words)
    postings.sort()
    return postings[run_heads(postings)]


def _postings_frame(profiles: Profiles, postings: np.ndarray) -> pl.DataFrame:
    keys, ranks = unpack(filed_postings(postings, word_postings(profiles)))
    return pl.DataFrame({"row": profiles.order[ranks], "key": keys})


def identifiers_of(model: Model, records: Records) -> pl.DataFrame | None:
    return pl.DataFrame(model.schema.identifier_values(records)) if model.schema.identifiers else None
