import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from entres_neo4j.errors import InputError
from entres_neo4j.mentions import Latent, match_mentions
from entres_neo4j.mentions.latent import Hardening, factors, method
from entres_neo4j.mentions.latent.borderflow import Cluster, border_flow, harden
from entres_neo4j.mentions.latent.labels import Labels
from tests.mentions.texts import documents, pattern

WORKED_EXAMPLE = csr_array(np.array([(2, 2, 2, 0), (1, 0, 0, 1), (0, 0, 0, 1), (1, 0, 0, 0), (0, 1, 1, 0)], float))


@pytest.mark.parametrize("hardening", Hardening)
@pytest.mark.parametrize("factorisation", ["closed-form", "descent"])
def test_the_papers_worked_example(factorisation, hardening):
    chosen = Latent(rank=2, threshold=0.3, factorisation=factorisation)
    graph = method.similarity_graph(method.features(WORKED_EXAMPLE, chosen), ["golf"] * 5, chosen)
    one, two, three, four, five = harden(graph, border_flow(graph), hardening)
    assert one == five != two == three == four


def test_the_worked_example_from_text():
    texts = ["alpha beta gamma [golf] alpha beta gamma", "alpha [golf] delta", "[golf] delta", "alpha [golf]"]
    assert pattern(*texts, "the beta, [golf] and gamma", method=Latent(rank=2, threshold=0.3)) == "a b b b a"


def test_the_window_leaves_out_stop_words_punctuation_and_the_mention():
    matrix = factors.context_matrix(documents("Far, Tee and the tee: [Golf Club] of the putter! Beyond"), window=1)
    assert matrix.toarray().tolist() == [[1, 1]]
    matrix = factors.context_matrix(documents("Distant, Tee and the tee: [Golf Club] of the putter!"), window=2)
    assert matrix.toarray().tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("Golf", "VW Golf", 0.4286), ("Obama", "Obamas", 0.8333), ("Golf", "golf", 0.5417), ("a", "a", 1), ("a", "b", 0)],
)
def test_label_similarity(one, other, expected):
    assert Labels(["unrelated", other, "x"]).similarity_to(one)[1] == pytest.approx(expected, abs=1e-4)
    assert Labels([one]).similarity_to(other)[0] == pytest.approx(expected, abs=1e-4)


def test_the_closed_form_is_the_optimum_that_descent_approaches():
    matrix = csr_array(np.random.default_rng(0).poisson(0.3, (40, 30)).astype(float))
    left, right = factors.closed_form(matrix, 3, 1.0)
    best = factors.error(matrix, left, right, 1.0)
    assert best == pytest.approx(((matrix - left @ right.T) ** 2).sum() + ((left**2).sum() + (right**2).sum()) / 2)
    assert best <= factors.error(matrix, *factors.descend(matrix, 3, 1.0), 1.0) < 1.01 * best


def test_the_automatic_rank_finds_planted_topics():
    planted = np.kron(np.eye(5), np.ones((30, 8))) * np.random.default_rng(0).binomial(1, 0.7, (150, 40))
    assert factors.automatic_rank(csr_array(planted)) == 5


def grown_by_the_definition(weights, seed):
    def flow(a, b):
        return sum(weights[i, j] for i in a for j in b)

    def outside(members):
        return {v for v in everyone - members if flow([v], members)}

    def ratio(members):
        border = {v for v in members if flow([v], everyone - members)}
        return flow(border, members) / flow(border, outside(members)) if border else math.inf

    everyone, members = set(range(len(weights))), {seed}
    while around := outside(members):
        cost = {v: flow([v], everyone - members) / flow([v], members) for v in around}
        best = [v for v in around if cost[v] == min(cost.values())]
        best = {v for v in best if flow([v], around) == max(flow([w], around) for w in best)}
        if ratio(members | best) < ratio(members):
            break
        members |= best
    return members


@settings(max_examples=60)
@given(st.lists(st.sampled_from([0, 0, 0, 0.25, 0.5, 1]), min_size=64, max_size=64))
def test_borderflow_follows_its_definition(cells):
    upper = np.triu(np.array(cells, float).reshape(8, 8), 1)
    found = {seed: set(c.members) for c in border_flow(csr_array(upper + upper.T)) for seed in c.seeds}
    assert found == {seed: grown_by_the_definition(upper + upper.T, seed) for seed in range(8)}


@pytest.mark.parametrize(("hardening", "home"), [("flow", 2), ("set", 0), ("silhouette", 1), ("none", 1)])
def test_each_hardening_places_a_shared_node_by_its_own_measure(hardening, home):
    weights = np.zeros((5, 5))
    weights[0, 1:] = weights[1:, 0] = [0.4, 0.4, 0.4, 0.9]
    sets = [([0, 1, 2, 3], [1, 2]), ([0, 4], [0, 4]), ([0, 3, 4], [3])]
    assert harden(csr_array(weights), [Cluster(np.array(m), seeds) for m, seeds in sets], hardening)[0] == home


@pytest.mark.parametrize(("texts", "expected"), [([], ""), (["[A]"], "a"), (["[A]", "[A]"], "a b"), (["no one"], "")])
def test_collections_with_no_context(texts, expected):
    assert pattern(*texts, method=Latent()) == expected


def test_the_tolerance_is_infinite():
    assert match_mentions(documents("[Golf] putter"), Latent()).tolerance == math.inf


@pytest.mark.parametrize("limit", ["MAX_MENTIONS", "MAX_EDGES"])
def test_too_much_is_refused(limit, monkeypatch):
    monkeypatch.setattr(method, limit, 2)
    with pytest.raises(InputError, match="--method default"):
        match_mentions(documents(*["[Golf] putter"] * 3), Latent())


@pytest.mark.parametrize("wrong", [{"window": 0}, {"rank": 0}, {"threshold": 0}, {"hardening": "soft"}])
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(InputError, match=f"--{next(iter(wrong))} is"):
        Latent(**wrong)
