"""Fitting the mixture by expectation-maximisation.

With nothing to hold it, the class of matches drifts to whatever pairs are most alike, even in a table that has no
duplicates. It is held by random pairs, which fix what strangers look like; by bounds on how often matches conflict;
and by its size, which cannot far exceed the number of pairs that agree in nearly everything.
"""

from dataclasses import dataclass, replace

import numpy as np

from entres_neo4j.matching.comparison import Evidence, FieldEvidence
from entres_neo4j.matching.fields.kind import ALIKE
from entres_neo4j.matching.grades import BITS_PER_OVERLAP
from entres_neo4j.matching.mixture import TIERS, Mixture, Ratios, against, cells_of, probability, tilts
from entres_neo4j.matching.rivals import contests_of, context_of
from entres_neo4j.matching.roles import PERSONAL, Role, reliance_on
from entres_neo4j.matching.sampling import Sample

ROUNDS = 16  # more gain nothing
BELIEF_PAIRS = 30  # the beliefs of a scale count as much as this many matches
RELATIVE_CLASSES = 3  # such as neighbours, family and colleagues; more fit no better
SURE_COSINE = 0.65  # records whose words overlap this much are the matches to start from
UNRIVALLED_COSINE = 0.15  # under link, enough to start from if no rival comes near
SURE_SHARE = 0.8  # or those that agree in this share of the bits of a usual record
MATCHES_FOR_A_SURE_ONE = 4  # even in dirty data, a quarter of the matches are nearly clean
MOST_CONFLICT = {True: 0.4, False: 0.6}  # among matches, in a field that is identifying and in one that is not
# How often matches have wholly different titles. Under link, rivals catch the mistakes that a higher rate lets in.
TITLE_CONFLICT = {False: 0.01, True: 0.05}
# A given name is taken to be overwritten this many times as often as a surname or a birth date, once the share of
# those that heavy typing errors explain is set aside. Where those are never overwritten, other names mean other people.
GIVEN_CONFLICT_FACTOR, TYPING_CONFLICT, GIVEN_CONFLICT_RANGE = 10, 0.01, (1e-4, 0.2)
CLOSE_OVERLAP = 0.7  # from here, two names are near copies
LOOSENING = 0.35  # how far the overlap that makes a match falls when every record has a close neighbour


@dataclass(frozen=True)
class Fit:
    """`other_name` is the most that a pair with conflicting personal names can score."""

    mixture: Mixture
    other_name: float | None


class _FieldFit:
    """One field's counts, and its parameters from round to round."""

    def __init__(self, found: FieldEvidence, role: Role, sample: Sample, classes: int) -> None:
        self.scale, self.role, self.cells = found.scale, role, cells_of(found)
        self.conflicts, self.agrees = found.conflicts, found.agrees
        self.totals = np.bincount(found.grades, sample.weights, self.scale.missing + 1)[:-1]
        self.all_pairs, self.records = sample.all_pairs, max(sample.sizes.sum(), 1)
        # A grade that no random pair showed may still be as common as half of one.
        random = found.grades[sample.candidates :] != self.scale.missing
        self.unseen = 0.5 * min(1 / (random.sum() + 20), sample.weights[-1:].sum() / (self.totals.sum() + 1))
        self.usual = np.exp2(-self.scale.rarity[:, None] * role.bits).mean(axis=1)
        self.chance = np.array([0, *[0.5] * (classes - 1)])
        self.own = np.tile(self.scale.belief / 2, (classes, 1))
        self.may_show = np.ones_like(self.own, bool)
        self.fixed_conflict: float | None = None
        self.alone, self.link = 0.0, sample.link

    def pin(self, of_class: int) -> None:
        """Lets a class agree closely in this field by chance only."""
        loose = (self.scale.overlap > 0) & (self.scale.overlap < CLOSE_OVERLAP)
        if self.role.kind not in PERSONAL:  # places and firms are often named alike
            loose |= np.array(self.scale.names) == ALIKE
        self.may_show[of_class] = self.scale.conflict | loose
        self.own[of_class] *= self.may_show[of_class]

    def update(self, members: np.ndarray, matches: float) -> Ratios:
        """`members` holds the weight of each pair in each class."""
        size = (self.scale.missing + 1) * len(TIERS)
        counts = np.stack([np.bincount(self.cells, weights, size) for weights in members])
        counts = counts.reshape(len(members), -1, len(TIERS))[:, :-1]
        self.own[0] = self._shares_of_matches(counts[0].sum(axis=1))
        gain = self._gain(counts[0].sum(axis=1), matches)
        kin = float((1 + 2 * counts[0, self.scale.equal].sum() / (self.records * self.role.filled)) / self.records)
        self._update_relatives(counts[1:], gain[:, None] * tilts(self.scale.rarity, kin))
        own = self.own * gain
        if self.alone:
            # No other field can teach what a similar name is worth, so the scale's beliefs stand in.
            believed = np.exp2(self.scale.ceiling) * self.all_pairs / matches
            own[0] **= 1 - self.alone
            own[0] *= np.where(self.scale.conflict, np.minimum(believed, self.own[0] * gain), believed) ** self.alone
        return Ratios(self.chance.copy(), own, self.scale.rarity * (1 - self.alone), kin, self.role.mean_bits)

    def _shares_of_matches(self, counts: np.ndarray) -> np.ndarray:
        shares = counts + BELIEF_PAIRS * self.scale.belief
        shares /= shares.sum()
        found = shares[self.scale.conflict].sum()
        if self.fixed_conflict and self.link:  # every kind of conflict stays possible, for rivals to judge
            kinds = self.scale.conflict
            shares[kinds] = (shares[kinds] + found / kinds.sum()) / 2
        if self.role.incidental:
            return shares
        wanted = self.fixed_conflict or min(found, MOST_CONFLICT[self.role.identifying])
        return shares * np.where(self.scale.conflict, wanted / found, (1 - wanted) / (1 - found))

    def _gain(self, counts: np.ndarray, matches: float) -> np.ndarray:
        """One over the chance that strangers show each grade, for a value of no bits."""
        scale, shares = self.scale, self.own[0]
        by_chance = (np.maximum(self.totals - counts, 0) + np.where(scale.conflict, 0.5, 0.05)) / (
            self.totals.sum() + 1
        )
        at_ceiling = matches / self.all_pairs * shares * np.exp2(-scale.ceiling)
        by_chance = np.maximum(by_chance, np.minimum(at_ceiling, np.where(scale.conflict, shares, 1)))
        gain = self.usual / np.maximum(by_chance, self.unseen)
        gain[scale.equal] = self.role.filled
        gain[scale.moved] = min(1, (counts.sum() + BELIEF_PAIRS) / (matches + BELIEF_PAIRS))
        return gain

    def _update_relatives(self, counts: np.ndarray, gain: np.ndarray) -> None:
        totals = counts.sum(axis=(1, 2)) + 2.5
        for _ in range(2):
            ratios = self.own[1:, :, None] * gain
            own = (counts * ratios / (self.chance[1:, None, None] + ratios)).sum(axis=2)
            self.own[1:] = (own + 0.5 * self.scale.belief) * self.may_show[1:] / totals[:, None]
            self.chance[1:] = 1 - self.own[1:].sum(axis=1)


def fit_mixture(evidence: Evidence, sample: Sample, roles: list[Role], name: int | None, sources: np.ndarray) -> Fit:
    candidate = np.arange(len(evidence)) < sample.candidates
    sure = _sure(evidence, roles, name) & candidate
    if sample.link:
        sure[candidate] |= _unrivalled(evidence, sample, sources)
    if name is not None:
        evidence = _with_loosened_name(evidence, sample, name)
    shares, pinned = _first_guess(evidence, roles, name, sure, candidate)
    fits = [_FieldFit(found, role, sample, len(shares)) for found, role in zip(evidence.fields, roles, strict=True)]
    for of_class, places in enumerate(pinned, 1):
        for place in places:
            fits[place].pin(of_class)
    if name is not None:
        fits[name].alone = reliance_on(roles, name)

    for _ in range(ROUNDS):
        members = shares * sample.weights
        sizes = members.sum(axis=1)
        sizes[0] = min(sizes[0], MATCHES_FOR_A_SURE_ONE * members[0] @ sure)
        sizes += 0.5
        if name is not None:
            fits[name].fixed_conflict = _name_conflict(fits, name, members[0], sample.link)
        mixture = Mixture(np.log2(sizes / sample.all_pairs), [fit.update(members, sizes[0]) for fit in fits])
        odds = mixture.odds([fit.cells for fit in fits], len(evidence))
        doubt = against(odds)
        shares[0] = probability(odds[0] - doubt) * candidate
        shares[1:] = (1 - shares[0]) * np.exp2(odds[1:] - doubt)

    if name is None or roles[name].kind not in PERSONAL:
        return Fit(mixture, None)
    allowed = (fits[name].fixed_conflict or 0) * sizes[0]
    excess = max((shares[0] * sample.weights) @ fits[name].conflicts - allowed, 0)
    return Fit(mixture, float(np.log2((allowed + 0.05) / (excess + 1))))


def _sure(evidence: Evidence, roles: list[Role], name: int | None) -> np.ndarray:
    """The pairs that agree in nearly everything that lasts."""
    sure = evidence.record[0] > SURE_COSINE
    if name is None:
        return sure
    lasting = [(found, role) for found, role in zip(evidence.fields, roles, strict=True) if not role.incidental]
    # The other fields count when they are merely near: coordinates, for one, are seldom equal.
    same_name = np.append(evidence.fields[name].scale.ceiling > 0, False)[evidence.fields[name].grades]
    agreed = sum(found.agrees * role.mean_bits for found, role in lasting)
    conflicts = np.any([found.conflicts & role.identifying for found, role in lasting], axis=0)
    sure |= same_name & ~conflicts & (agreed > SURE_SHARE * sum(role.mean_bits * role.filled for _, role in lasting))
    return sure


def _unrivalled(evidence: Evidence, sample: Sample, sources: np.ndarray) -> np.ndarray:
    """The candidates that are fairly alike, and far more so than their rivals. Two shops may share few words."""
    count = sample.candidates
    scores = (evidence.record[0][:count] - UNRIVALLED_COSINE) * BITS_PER_OVERLAP
    contests = contests_of(sample.left[:count], sample.right[:count], sources)
    # Where candidates were sampled, a pair may only seem to have no rival.
    return (scores + context_of(scores, contests) > 0) & (sample.weights[:count] == 1)


def _name_conflict(fits: list[_FieldFit], name: int, matches: np.ndarray, link: bool) -> float:
    """How often matches conflict in the name. The data cannot say, since relatives look just the same."""
    if fits[name].role.kind not in PERSONAL:
        return TITLE_CONFLICT[link]
    matches = matches * ~fits[name].conflicts  # or housemates would vouch for each other
    lasting = [fit for fit in fits if fit.role.kind in ("surname", "date") and fit.role.filled > 0.5]
    rates = [matches @ fit.conflicts / (matches @ (fit.conflicts | fit.agrees) + BELIEF_PAIRS) for fit in lasting]
    return float(np.clip(GIVEN_CONFLICT_FACTOR * (max(rates, default=0) - TYPING_CONFLICT), *GIVEN_CONFLICT_RANGE))


def _with_loosened_name(evidence: Evidence, sample: Sample, name: int) -> Evidence:
    """Where most records have a near copy of their name, the table is one of variants, and less overlap is needed."""
    found = evidence.fields[name]
    scale = found.scale
    close = np.append(scale.overlap >= CLOSE_OVERLAP, False)[found.grades]
    close[sample.candidates :] = False
    if not close.any():
        return evidence
    holders = len(np.union1d(sample.left[close], sample.right[close])) * sample.weights[close].mean()
    looser = min(holders / sample.sizes.sum(), 1) * LOOSENING * BITS_PER_OVERLAP
    fields = list(evidence.fields)
    fields[name] = replace(found, scale=replace(scale, ceiling=scale.ceiling + looser * (scale.overlap > 0)))
    return replace(evidence, fields=fields)


def _first_guess(
    evidence: Evidence, roles: list[Role], name: int | None, sure: np.ndarray, candidate: np.ndarray
) -> tuple[np.ndarray, list[list[int]]]:
    """Each pair's share in each class, and for each class of relatives the fields in which it agrees only by chance."""
    conflicts = np.stack([found.conflicts for found in evidence.fields])
    agrees = np.stack([found.agrees for found in evidence.fields])
    shares = [1.0 * sure]
    pinned: list[list[int]] = []
    if name is not None and len(roles) > 1:
        shares[0] *= ~conflicts[name]
        strength = agrees * np.array([role.mean_bits for role in roles])[:, None]
        strength[name] = 0
        related = conflicts[name] & ((strength > 0).sum(axis=0) >= min(2, len(roles) - 1)) & candidate
        strongest = strength.argmax(axis=0)
        counts = np.bincount(strongest[related])
        for place in np.argsort(-counts, kind="stable")[: min(RELATIVE_CLASSES, np.count_nonzero(counts))]:
            shares.append(0.5 * (related & (strongest == place)))
            pinned.append([name])
        # Namesakes: they share the name and what goes with it, such as a gender, and nothing that identifies.
        others = [place for place, role in enumerate(roles) if role.identifying and place != name]
        if 0 < len(others) < len(roles) - 1:
            shares.append(0.3 * (agrees[name] & ~agrees[others].any(axis=0) & conflicts[others].any(axis=0)))
            pinned.append(others)
    return np.stack(shares) * candidate, pinned
