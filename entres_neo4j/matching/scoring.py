"""The score of a pair: a sum of named terms."""

import numpy as np

from entres_neo4j.matching.arrays import batches, in_parallel
from entres_neo4j.matching.comparison import Evidence, compare
from entres_neo4j.matching.fields import NUMBER_DIFFERS
from entres_neo4j.matching.mixture import against, cells_of
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.refinement import measures_of
from entres_neo4j.matching.roles import PERSONAL, surname_field
from entres_neo4j.matching.selection import SURE
from entres_neo4j.progress import Advance

PAIRS_AT_ONCE = 100_000
CERTAIN = 20.0  # bits beyond the threshold, for what a rule decides
OTHER_NUMBER = -4.0  # the most that two names which differ in a number can score
# What follows a person from one address to the next, and how much of it, with the name, makes a match.
PERSONAL_DETAILS, ENOUGH_DETAILS = {"email": 2, "phone": 1, "date": 1, "code": 1}, 2
SHARED_BITS = 3  # a detail that more than eight records hold may be an office's
MOVER = 6.0  # bits: sure enough to be kept beside a better match
# Two full records that conflict this often and still just pass are a fluke, and would join two entities.
MANY_CONFLICTS, UNDER_EVEN = 3, -0.1
PRIOR, RELATIVES, MOVED, CONFLICTS = "prior", "relatives", "same person", "conflicts"
NAME, IDENTICAL, IDENTIFIER, NOTHING_SHARED = "another name", "identical", "identifier", "nothing shared"

Terms = dict[int | str, np.ndarray]


def score_pairs(
    model: Model, profiles: Profiles, left: np.ndarray, right: np.ndarray, advance: Advance = lambda amount: None
) -> np.ndarray:
    """Log2 odds that the rows of each pair match, whatever other records there are. Left is the poorer row."""

    def score(batch: slice) -> np.ndarray:
        ends = left[batch], right[batch]
        scores = total(terms_of(model, profiles, compare(profiles, *ends), *ends))
        advance(len(scores))
        return scores

    return np.concatenate(in_parallel(score, batches(len(left), PAIRS_AT_ONCE)))


def total(terms: Terms) -> np.ndarray:
    scores = np.zeros(len(terms[PRIOR]))
    for bits in terms.values():
        scores += bits
    return scores


def terms_of(model: Model, profiles: Profiles, evidence: Evidence, left: np.ndarray, right: np.ndarray) -> Terms:
    """The bits of each field, under its place in the schema, and of each further term, under its name."""
    terms = _learned_terms(model, evidence)
    scores = total(terms)

    def rule(name: str, ruled: np.ndarray) -> None:
        terms[name] = ruled - scores
        scores[:] = ruled

    agrees = evidence.record[0] > 0
    for found in evidence.fields:
        agrees |= found.agrees
    rule(NOTHING_SHARED, np.where(agrees, scores, np.minimum(scores, model.threshold - CERTAIN)))
    lasting = [place for place, factor in enumerate(model.factors) if factor and not model.schema.incidental(place)]
    conflicts = sum(evidence.fields[place].conflicts.astype(np.int8) for place in lasting)
    doubtful = (scores < SURE) & (conflicts >= MANY_CONFLICTS)
    rule(CONFLICTS, np.where(doubtful, np.minimum(scores, UNDER_EVEN), scores))
    if model.schema.name is not None and model.factors[model.schema.name]:
        found = evidence.fields[model.schema.name]
        ceilings = np.where(found.scale.conflict & (model.other_name is not None), model.other_name or 0, np.inf)
        ceilings[np.array(found.scale.names) == NUMBER_DIFFERS] = OTHER_NUMBER
        rule(MOVED, np.where(_same_person(model, evidence, model.schema.name), np.maximum(scores, MOVER), scores))
        rule(NAME, np.minimum(scores, np.append(ceilings, np.inf)[found.grades]))
    certain = np.maximum(scores, model.threshold + CERTAIN)
    rule(IDENTICAL, np.where(profiles.identical(left, right), certain, scores))
    if profiles.table.identifiers:
        ones, others = (np.stack([hashes[rows] for hashes in profiles.table.identifiers]) for rows in (left, right))
        both = (ones > 0) & (others > 0)
        ruled = np.where(both.any(axis=0), certain + CERTAIN, scores)
        rule(
            IDENTIFIER,
            np.where((both & (ones != others)).any(axis=0), np.minimum(scores, model.threshold - CERTAIN), ruled),
        )
    return terms


def _same_person(model: Model, evidence: Evidence, name: int) -> np.ndarray:
    """Name and personal details agree. A table with few movers would count a new street, town and postcode as three."""
    fields, found = model.schema.fields, evidence.fields[name]
    if fields[name].kind not in PERSONAL:
        return np.zeros(len(evidence), bool)
    same, details = np.append(found.scale.ceiling > 0, False)[found.grades], np.zeros(len(evidence), np.int8)
    rare, surname = np.log2(model.records) - SHARED_BITS, surname_field(fields, name)
    for place, (field, found) in enumerate(zip(fields, evidence.fields, strict=True)):
        if place == surname or field.kind in ("date", "code"):
            same &= ~found.conflicts
        if field.kind in PERSONAL_DETAILS and model.factors[place] >= 1:
            details += PERSONAL_DETAILS[field.kind] * ((found.grades == found.scale.equal) & (found.bits >= rare))
    return same & (details >= ENOUGH_DETAILS)


def _learned_terms(model: Model, evidence: Evidence) -> Terms:
    mixture, cells = model.mixture, [cells_of(found) for found in evidence.fields]
    odds = mixture.odds(cells, len(evidence), model.factors)
    terms: Terms = {PRIOR: np.full(len(evidence), mixture.priors[0])}
    for place, ratios in enumerate(mixture.fields):
        terms[place] = ratios.bits[0][cells[place]] * np.float32(model.factors[place])
    terms[RELATIVES] = -against(odds)
    if model.correction.any():
        measures = measures_of(evidence, odds[0] + terms[RELATIVES])
        for (owner, values), coefficient in zip(measures, model.correction, strict=True):
            factor = model.factors[owner] if isinstance(owner, int) else 1
            terms[owner] = terms.get(owner, 0) + np.float32(coefficient * factor) * values
    return terms
