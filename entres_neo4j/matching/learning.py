"""From a sample of pairs to a model."""

from dataclasses import replace

import numpy as np
import polars as pl

from entres_neo4j.matching.comparison import Evidence, compare
from entres_neo4j.matching.estimation import Fit, fit_mixture
from entres_neo4j.matching.mixture import Mixture, against, cells_of
from entres_neo4j.matching.model import Model
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.refinement import Contest, measures_of, refine_by_labels, refine_by_rivals
from entres_neo4j.matching.roles import name_field, roles_of
from entres_neo4j.matching.sampling import Sample
from entres_neo4j.matching.schema import Schema
from entres_neo4j.matching.settings import Settings

# F1 is highest when pairs are taken from half of the F1 that can be reached, which is a little under even odds.
THRESHOLD = float(np.log2(0.4 / 0.6))
TOLERANCE_SHARE = 0.25  # of the median record's information
MOST_LABELS = 50_000


def learn(
    schema: Schema, profiles: Profiles, sample: Sample, settings: Settings, labels: pl.DataFrame | None = None
) -> Model:
    """`profiles` need hold only the records that the sample and the labels name."""
    evidence = compare(profiles, sample.left, sample.right)
    roles = roles_of(profiles, sample.rows)
    name = name_field(schema, roles)
    contest = Contest(sample, profiles.sources, np.arange(sample.candidates)) if sample.link else None
    fit = fit_mixture(evidence, sample, roles, name, contest) if roles else Fit(Mixture(np.array([-20.0]), []), None)
    scores = _scores(fit.mixture, evidence)
    if sample.link:
        correction = refine_by_rivals(evidence, scores, sample, profiles.sources)
    else:
        correction = np.zeros(len(measures_of(evidence, scores)))
    information = float(np.median(profiles.information[sample.rows])) if len(sample.rows) else 0.0
    model = Model(
        schema=schema,
        frequencies=profiles.frequencies,
        mixture=fit.mixture,
        correction=correction,
        name=name,
        other_name=fit.other_name,
        threshold=THRESHOLD,
        tolerance=round(TOLERANCE_SHARE * information, 1),
        settings=Settings(),
    )
    if labels is not None and len(labels):
        model = _taught(model, profiles, labels)
    return model.with_settings(settings)


def _scores(mixture: Mixture, evidence: Evidence) -> np.ndarray:
    odds = mixture.odds([cells_of(found) for found in evidence.fields], len(evidence))
    return odds[0] - against(odds)


def _taught(model: Model, profiles: Profiles, labels: pl.DataFrame) -> Model:
    richer, poorer = np.sort(profiles.ranks[labels.select("left", "right").to_numpy()], axis=1).T
    order = np.lexsort((richer, poorer))[:: -(-len(labels) // MOST_LABELS)]
    matches = labels["match"].to_numpy()[order].astype(np.float64)
    evidence = compare(profiles, profiles.order[poorer[order]], profiles.order[richer[order]])
    correction = refine_by_labels(evidence, _scores(model.mixture, evidence), matches, model.correction)
    other_name = model.other_name
    if model.name is not None and other_name is not None:
        found = evidence.fields[model.name]
        renamed = matches[np.append(found.scale.conflict, False)[found.grades]]
        if len(renamed):  # the estimate counts as two labels
            believed = 2 / (1 + 2**-other_name)
            other_name = float(np.log2((renamed.sum() + believed) / ((1 - renamed).sum() + 2 - believed + 1e-9)))
    return replace(model, correction=correction, other_name=other_name)
