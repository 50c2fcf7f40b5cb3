import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from entres_neo4j.graph.components import batches, component_labels, cuts
from tests import oracle

edges = st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=30)


def labels_of(pairs):
    return component_labels(30, *np.array(pairs, np.int64).reshape(-1, 2).T)


@given(edges)
def test_labels_are_the_components(pairs):
    assert oracle.partition(dict(enumerate(labels_of(pairs)))) == oracle.components(range(30), pairs)


@given(edges, st.integers(1, 12))
def test_batches_part_no_component(pairs, size):
    batch_of = {
        number: at for at, batch in enumerate(batches(np.arange(30), labels_of(pairs), size)) for number in batch
    }
    assert len(batch_of) == 30
    assert all(batch_of[a] == batch_of[b] for a, b in pairs)


@given(edges, st.integers(1, 12))
def test_pieces_are_bounded_and_know_whether_they_are_whole(pairs, most):
    ordered = np.sort(labels_of(pairs))
    bounds, are_whole = cuts(ordered, most)
    pieces = np.split(ordered, bounds[1:-1])
    assert all(0 < len(piece) <= most for piece in pieces)
    assert are_whole.tolist() == [np.isin(ordered, piece).sum() == len(piece) for piece in pieces]
