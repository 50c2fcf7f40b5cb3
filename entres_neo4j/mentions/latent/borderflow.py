"""BorderFlow clustering (Ngonga Ngomo) of a weighted graph, and the hardening of its overlapping clusters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from entres_neo4j.mentions.latent.settings import Hardening

TIE = 1e-9  # sums of the same weights in another order differ by less


@dataclass
class Cluster:
    members: np.ndarray
    seeds: list[int]


def border_flow(graph: csr_array) -> list[Cluster]:
    """The distinct sets that the nodes grow into, those grown from most seeds first."""
    weights, degrees = graph.sum(axis=1), np.diff(graph.indptr)
    marks = np.random.default_rng(0).integers(1 << 63, size=len(weights))  # their XOR names a set
    grows_into: dict[int, Cluster] = {}
    clusters = []
    for seed in range(len(weights)):
        passed, members, name = [], np.empty(0, int), 0
        for added in _grow(graph, seed, weights, degrees):
            members, name = np.append(members, added), name ^ int(np.bitwise_xor.reduce(marks[added]))
            if name in grows_into:  # another seed has been here, and the rest of the way is the same
                break
            passed.append(name)
        if name not in grows_into:
            grows_into[name] = Cluster(np.sort(members), [])
            clusters.append(grows_into[name])
        grows_into |= dict.fromkeys(passed, grows_into[name])
        grows_into[name].seeds.append(seed)
    return sorted(clusters, key=lambda cluster: -len(cluster.seeds))


def _grow(graph: csr_array, seed: int, weights: np.ndarray, degrees: np.ndarray) -> Iterator[np.ndarray]:
    """The nodes that each step adds to X, for as long as F(X) = Ω(b(X), X) ÷ Ω(b(X), n(X)) does not fall."""
    inward = np.zeros(len(weights))  # Ω(v, X)
    neighbours_in = np.zeros(len(weights), int)
    per_weight = 1 / np.maximum(weights, TIE)  # set to 0 for members, which are no candidates
    members, added, ratio = np.empty(0, int), np.array([seed]), 0.0
    while True:
        members = np.append(members, added)
        per_weight[added] = 0
        for node in added:
            edges = slice(graph.indptr[node], graph.indptr[node + 1])
            inward[graph.indices[edges]] += graph.data[edges]
            neighbours_in[graph.indices[edges]] += 1
        border = members[neighbours_in[members] < degrees[members]]
        if not len(border):
            yield added
            return
        flow_in = inward[border].sum()
        before, ratio = ratio, flow_in / (weights[border].sum() - flow_in)
        if ratio < before - TIE:
            return
        yield added
        share = inward * per_weight  # largest where Ω(v, V∖X) ÷ Ω(v, X) is least
        added = np.flatnonzero(share >= max(share.max() - TIE, TIE))
        if len(added) > 1:
            onward = graph[added] @ (share > 0)
            added = added[onward >= onward.max() - TIE]


def harden(graph: csr_array, clusters: list[Cluster], hardening: Hardening) -> np.ndarray:
    """For each node, the number of its one cluster."""
    homes = np.zeros(graph.shape[0], int)
    if hardening == Hardening.NONE:
        for number, cluster in enumerate(clusters):
            homes[cluster.seeds] = number
        return homes
    best = np.full(graph.shape[0], -1.0)
    for number, cluster in enumerate(clusters):
        members = cluster.members
        if hardening == Hardening.SET and (best[members] >= 0).all():
            continue  # covers nothing new
        pull = graph[members][:, members].sum(axis=1)
        if hardening == Hardening.SILHOUETTE:
            pull = pull / max(len(members) - 1, 1)  # the mean dissimilarity to the others is 1 less this
        won = pull > best[members] + TIE
        homes[members[won]], best[members[won]] = number, pull[won]
    return homes
