"""Stores graphs of chosen scores, so that tests of resolution do not depend on the matcher."""

import polars as pl

from entres_neo4j.graph import changes, records
from entres_neo4j.graph.state import Layout
from tests import oracle


def store(resolver, information, edges, tolerance=5.0, sources=None):
    """Records named by `information`'s keys. An edge is (a, b) or (a, b, score), between these or earlier records.

    `sources` maps names to sources, and turns --link on.
    """
    source_of = {name: (sources or {}).get(name, "s") for name in information}
    with resolver.turn(creating="rows") as project:
        state = project.state
        state.model_tolerance = tolerance
        state.link = state.link or bool(sources)
        state.constrained = state.constrained or state.link
        state.layouts.append(Layout("s", [], ["id"], "id", None, {}, sorted(set(source_of.values())), []))
        number = dict(records.everything(project, ["_id"]).select("_id", "_number").rows())
        rows = [(f"{source_of[name]}:{name}", source_of[name], name, float(bits)) for name, bits in information.items()]
        frame = pl.DataFrame(rows, schema=["_key", "_source", "_id", "_information"], orient="row")
        created = changes.numbered(project, frame)
        number |= dict(created.select("_id", "_number").rows())
        scored = [(number[a], number[b], float(score[0]) if score else 10.0, True) for a, b, *score in edges]
        frame = pl.DataFrame(scored, schema=["left", "right", "score", "match"], orient="row")
        changes.apply(project, changes.Change(created=created, edges=frame))


def ids(resolver):
    """Each record's entity id, by the record's own id."""
    with resolver.turn() as project:
        return dict(records.everything(project, ["_id"]).select("_id", "_entity").rows())


def entities(resolver):
    return oracle.partition(ids(resolver))


def groups(*spelt):
    """groups("ab", "c") is the partition of a with b, and c alone."""
    return {frozenset(names) for names in spelt}
