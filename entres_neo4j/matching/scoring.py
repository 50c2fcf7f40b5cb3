"""The score of a pair: a sum of named terms."""

import numpy as np

from entres_neo4j.matching.arrays import batches, in_parallel
from entres_neo4j.matching.comparison import compare
from entres_neo4j.matching.features import RECORD, features_of
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.progress import Advance

PAIRS_AT_ONCE = 100_000


def terms(model: Model, profiles: Profiles, left: np.ndarray, right: np.ndarray) -> dict[int | str, np.ndarray]:
    """The bits of each field, under its place in the schema, and of each further term, under its name."""
    evidence = compare(profiles, left, right)
    found = model.weights.by_owner(features_of(model.schema, evidence, model.frequencies.most_bits))
    named: dict[int | str, np.ndarray] = {"prior": np.full(len(left), model.weights.prior), "words": found.pop(RECORD)}
    named |= found
    named["identical"] = np.where(evidence.identical, np.maximum(10 - sum(named.values()), 0), 0)
    return named


def score_pairs(
    model: Model, profiles: Profiles, left: np.ndarray, right: np.ndarray, advance: Advance = lambda amount: None
) -> np.ndarray:
    """Log2 odds that the rows of each pair match, whatever other records there are."""

    def score(batch: slice) -> np.ndarray:
        scores = sum(terms(model, profiles, left[batch], right[batch]).values())
        advance(batch.stop - batch.start)
        return scores

    return np.concatenate(in_parallel(score, batches(len(left), PAIRS_AT_ONCE)))
