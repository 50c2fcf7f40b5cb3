"""From samples of pairs to a model."""

from dataclasses import replace

import numpy as np
import polars as pl

from entres_neo4j.matching.candidates import Candidates
from entres_neo4j.matching.comparison import compare
from entres_neo4j.matching.estimation import Fit, fit_mixture
from entres_neo4j.matching.mixture import Mixture
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.refinement import measures_of, refine_by_labels, refine_by_rivals
from entres_neo4j.matching.roles import Role, reliance_on, surname_field
from entres_neo4j.matching.sampling import Census, Sample, sample_pairs, with_rivals
from entres_neo4j.matching.schema import Schema
from entres_neo4j.matching.scoring import score_pairs
from entres_neo4j.matching.settings import Settings

# F1 is highest when pairs are taken from half of the F1 that can be reached, which is a little under even odds.
# Without link a wrong match can join two whole entities, which costs more than a missed one.
THRESHOLDS = {True: float(np.log2(0.4 / 0.6)), False: 0.0}
TOLERANCE_SHARE = 0.3  # of the median record's information
LEAST_TOLERANCE = 15.0  # bits: one rare word more does not make a record the richer kind
HOPELESS = -25.0  # pairs under this score teach nothing about rivals
MOST_LABELS = 50_000


def learn(
    schema: Schema,
    profiles: Profiles,
    found: Candidates,
    link: bool,
    settings: Settings,
    labels: pl.DataFrame | None,
    census: Census | None = None,
) -> Model:
    model, hopeful = learn_mixture(schema, profiles, sample_pairs(profiles, found, link, census))
    if link:
        sample = with_rivals(hopeful, profiles, found, lambda *ends: score_pairs(model, profiles, *ends))
        model = learn_from_rivals(model, profiles, sample)
    if labels is not None and len(labels):
        model = learn_from_labels(model, profiles, labels)
    return model.with_settings(settings)


def learn_mixture(schema: Schema, profiles: Profiles, sample: Sample) -> tuple[Model, Sample]:
    """A first model, and the sampled candidates that it does not rule out.

    Here and below, `profiles` need hold only the records that the sample names.
    """
    evidence = compare(profiles, sample.left, sample.right)
    roles = _roles(schema, profiles, sample)
    fit = (
        fit_mixture(evidence, sample, roles, schema.name, profiles.sources)
        if roles
        else Fit(Mixture(np.array([HOPELESS]), []), None)
    )
    scores = fit.mixture.scores(evidence)
    model = Model(
        schema=schema,
        frequencies=profiles.frequencies,
        mixture=fit.mixture,
        correction=np.zeros(len(measures_of(evidence, scores))),
        other_name=fit.other_name,
        threshold=THRESHOLDS[sample.link],
        tolerance=_tolerance(profiles, sample.rows, roles, schema.name),
        settings=Settings(),
    )
    return model, sample.only(np.flatnonzero(scores[: sample.candidates] > HOPELESS))


def _tolerance(profiles: Profiles, rows: np.ndarray, roles: list[Role], name: int | None) -> float:
    if not len(rows):
        return LEAST_TOLERANCE
    usual = max(TOLERANCE_SHARE * np.median(profiles.information[rows]), LEAST_TOLERANCE)
    # A long note on one payment makes no better record of a company, so the rule must overlook such bits.
    incidental = [weighed for weighed, role in zip(profiles.columns, roles, strict=True) if role.incidental]
    overlooked = sum(weighed.words.totals[weighed.column.codes[rows]] for weighed in incidental)
    return float(round(usual + np.quantile(overlooked, 0.9) * (0 if name is None else reliance_on(roles, name))))


def _roles(schema: Schema, profiles: Profiles, sample: Sample) -> list[Role]:
    roles = []
    for place, weighed in enumerate(profiles.columns):
        codes = weighed.column.codes[sample.rows]
        bits = weighed.bits[codes[codes != weighed.column.missing]].astype(np.float64)
        bits = bits if len(bits) else np.array([profiles.frequencies.most_bits])
        filled = len(bits) / max(len(codes), 1)
        kind = "surname" if place == surname_field(schema.fields, schema.name) else weighed.column.field.kind
        incidental = schema.incidental(place) and not sample.link  # under link, a row is the thing
        roles.append(Role.of(kind, bits, filled, profiles.frequencies.records, incidental))
    return roles


def learn_from_rivals(model: Model, profiles: Profiles, sample: Sample) -> Model:
    evidence = compare(profiles, sample.left, sample.right)
    correction = refine_by_rivals(evidence, model.mixture.scores(evidence), sample, profiles.sources)
    return replace(model, correction=correction)


def learn_from_labels(model: Model, profiles: Profiles, labels: pl.DataFrame) -> Model:
    """`labels` has left and right, which are rows, and match."""
    richer, poorer = np.sort(profiles.ranks[labels.select("left", "right").to_numpy()], axis=1).T
    order = np.lexsort((richer, poorer))[:: -(-len(labels) // MOST_LABELS)]
    matches = labels["match"].to_numpy()[order].astype(np.float64)
    evidence = compare(profiles, profiles.order[poorer[order]], profiles.order[richer[order]])
    correction = refine_by_labels(evidence, model.mixture.scores(evidence), matches, model.correction)
    other_name = model.other_name
    if model.schema.name is not None and other_name is not None:
        # Labelled pairs that agree in all but the name say whether such pairs are twins. The estimate counts as two.
        renamed = matches[evidence.fields[model.schema.name].conflicts & (evidence.record[1] > 0.5)]
        believed = 2 * float(model.probability(other_name))
        other_name = float(np.log2((renamed.sum() + believed) / ((1 - renamed).sum() + 2 - believed + 1e-9)))
    return replace(model, correction=correction, other_name=other_name)
