import numpy as np
from entres_neo4j.matching.arrays import factorise, mix
from entres_neo4j.matching.comparison import compare
from entres_neo4j.matching.features import features_of
from entres_neo4j.matching.mixture import fit_mixture


def learn_weights(schema, profiles, left, right, link, labels):
    step = max(1, len(left) // 100_000)
    bits = profiles.frequencies.most_bits
    features = features_of(schema, compare(profiles, left[::step], right[::step]), bits)
    n = len(profiles)
    a, b = (profiles.order[mix(np.arange(30_000) + k * 30_000) % np.uint64(n)] if n else left for k in (0, 1))
    chance = features_of(schema, compare(profiles, a[a != b], b[a != b]), bits)
    return fit_mixture(features, chance, max(n * n / 2 / step, 1))
