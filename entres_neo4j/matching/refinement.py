"""A linear correction to the mixture's score, learned where something outside the mixture knows better.

That is a steward's label or, under link, the one-to-one constraint: a record's runners-up are known not to match it.
The correction can use finer measures than grades, and does not need them to be independent.
"""

import numpy as np

from entres_neo4j.matching.arrays import factorise, pack
from entres_neo4j.matching.comparison import Evidence
from entres_neo4j.matching.grades import OTHER_CODE_GRADE
from entres_neo4j.matching.mixture import probability
from entres_neo4j.matching.rivals import contests_of, context_of
from entres_neo4j.matching.sampling import Sample

CALIBRATION, WORDS = "calibration", "shared words"
MOST_ROUNDS = 30  # sources that overlap by half need about this many
SETTLED = 0.0003  # the share of matches that may still change in a round
STRIDE = 1.7  # each round moves only part of the way to the fixed point, so it is safe to overshoot
RIDGE = 0.02  # only enough to keep the coefficients finite
LABEL_RIDGE = 4.0  # stewards label the exceptions, so one label must move little
# Bits withheld while learning. Without them, unrivalled namesakes neither gain nor lose in a round, and may creep in.
# They act in every round, so more would also wear away the true matches of sources that overlap little.
CAUTION = 0.1
PLAIN_OVERLAP = 0.05  # matches for each record, beyond what namesakes explain
FEWEST_UNMATCHED = 0.05  # the share of a source that is taken to lack a match, however complete the overlap seems


def measures_of(evidence: Evidence, scores: np.ndarray) -> list[tuple[int | str, np.ndarray]]:
    """The variables of the correction, all of about unit size, each with the field or the term that it belongs to."""
    measures: list[tuple[int | str, np.ndarray]] = [(CALIBRATION, np.ones(len(scores), np.float32))]
    measures.append((CALIBRATION, np.clip(scores, -30, 30) / 10))
    measures += [(WORDS, line) for line in evidence.record]
    for place, found in enumerate(evidence.fields):
        measures.append((place, found.conflicts))
        if found.text is not None:
            measures += [(place, line) for line in (*found.text, found.grades != found.scale.missing)]
            measures.append((place, found.grades == OTHER_CODE_GRADE))
    return measures


class Contest:
    """Sampled candidates under link, and with a weight of 0 their rivals.

    A pair's odds are first those among all pairs. But its real competitors are only the pairs of two records that both
    lack a match, and `bonus` is the bits that this is worth.
    """

    def __init__(self, sample: Sample, sources: np.ndarray) -> None:
        left, right = sample.left, sample.right
        self.weights = sample.weights
        self.contests = contests_of(left, right, sources)
        ends = np.sort([sources[left], sources[right]], axis=0)
        firsts, self.source_pairs = factorise(pack(*ends))
        self.sizes = sample.sizes[ends[:, firsts]]
        self.bonus = 0.0

    def settle(self, scores: np.ndarray) -> np.ndarray:
        """The probability of each pair, given its rivals. Also brings `bonus` up to date."""
        scores = scores + self.bonus - CAUTION
        chances = probability(scores + context_of(scores, self.contests))
        matches = np.bincount(self.source_pairs, chances * self.weights)
        both_unmatched = np.maximum(1 - matches / (self.sizes + 1), FEWEST_UNMATCHED).prod(axis=0)
        self.bonus = -float(np.log2((matches @ both_unmatched + 1) / (matches.sum() + 1)))
        return chances


def refine_by_rivals(evidence: Evidence, scores: np.ndarray, sample: Sample, sources: np.ndarray) -> np.ndarray:
    """The correction's coefficients, by expectation-maximisation with a logistic regression as its model."""
    contest, design = Contest(sample, sources), _design(evidence, scores)
    taught = contest.weights > 0
    lessons, offsets = design[taught], scores[taught]
    weights = contest.weights[taught] / contest.weights[taught].min(initial=np.inf)
    coefficients, before = np.zeros(design.shape[1]), np.zeros(len(scores))
    counts = []
    for _ in range(MOST_ROUNDS):
        chances = contest.settle(scores + design @ coefficients)
        counts.append(chances @ contest.weights)
        if np.abs(chances - before)[taught] @ weights <= SETTLED * chances[taught] @ weights:
            break
        coefficients += _step(lessons, offsets, chances[taught], weights, coefficients, RIDGE, STRIDE)
        before = chances
    if counts[0] > max(2 * counts[-1], PLAIN_OVERLAP * sample.sizes.sum()):
        return 0 * coefficients  # a source has duplicates after all, so runners-up taught that matches do not match
    coefficients[0] += contest.bonus
    return coefficients


def refine_by_labels(evidence: Evidence, scores: np.ndarray, labels: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The coefficients, moved from `start` as far as labelled pairs bear out."""
    design = _design(evidence, scores)
    change = np.zeros(len(start))
    for _ in range(MOST_ROUNDS):
        change += _step(design, scores + design @ start, labels, np.ones(len(labels)), change, LABEL_RIDGE, 1)
    return start + change


def _design(evidence: Evidence, scores: np.ndarray) -> np.ndarray:
    return np.stack([line for _, line in measures_of(evidence, scores)], axis=1, dtype=np.float64)


def _step(
    design: np.ndarray,
    offsets: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    coefficients: np.ndarray,
    ridge: float,
    stride: float,
) -> np.ndarray:
    """One Newton step of a ridge logistic regression in bits, halved until it does no harm."""
    nat = np.log(2)
    scores = offsets + design @ coefficients

    def loss(step: np.ndarray) -> float:
        moved = (scores + design @ step) * nat
        return weights @ (np.logaddexp(0, moved) - targets * moved) + ridge * np.square(coefficients + step).sum() / 2

    chances = probability(scores)
    curvature = (design.T * (weights * chances * (1 - chances))) @ design * nat**2 + ridge * np.eye(len(coefficients))
    step = stride * np.linalg.solve(curvature, design.T @ (weights * (targets - chances)) * nat - ridge * coefficients)
    limit = loss(0 * step)
    for _ in range(12):
        if loss(step) <= limit:
            return step
        step /= 2
    return 0 * step
