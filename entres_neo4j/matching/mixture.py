"""A Fellegi-Sunter mixture, fitted by expectation-maximisation."""

import numpy as np

from entres_neo4j.matching.features import Features, Weights, probability

ROUNDS = 10


def fit_mixture(features: Features, chance: Features, pairs: float, rivals=None) -> Weights:
    views = np.bincount([g.owner for g in features.grades])
    u = []
    for g in chance.grades:
        counts = np.bincount(g.values, minlength=g.count + 1)[:-1] + 0.5
        u.append(counts / counts.sum())
    measures = np.array([{"equal bits": 1.0, "moved": 0.5}.get(m.name, 0) for m in features.measures])
    p = (features.measures[-4].values > 0.6).astype(float)
    for _ in range(ROUNDS):
        tables = []
        for g, own in zip(features.grades, u, strict=True):
            counts = np.bincount(g.values, p, g.count + 1)[:-1] + own + 0.2
            counts[-1] += 5
            m = counts / counts.sum()
            table = np.log2(m / own) / views[g.owner]
            if g.name == "level":
                table[-1] = np.log2(m[-1])
            else:
                table[-1] = table[-2]
            tables.append(table)
        weights = Weights(float(np.log2((p.sum() + 1) / pairs)), tables, measures)
        scores = weights.score(features)
        p = probability(scores + (rivals.context(scores) if rivals else 0))
    return weights
