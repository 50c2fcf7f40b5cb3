"""Projects whose scores the test chooses, so that nothing depends on what the matcher learns."""

import polars as pl

from entres_neo4j.graph import changes, records
from entres_neo4j.graph.state import Layout


def build(resolver, bits, edges=(), *, values=None, tolerance=5.0, link=False, identifiers=None):
    """`bits` gives each record's self-information by ID or SOURCE:ID. An edge is (a, b, score); under 0 it is a near
    miss. There is no model, as in a project of mentions."""
    names = list(bits)
    sources, ids = zip(*(name.split(":", 1) if ":" in name else ("t", name) for name in names), strict=True)
    values = values or {"name": [f"record {name}" for name in names]}
    frame = pl.DataFrame(
        {
            "_key": [f"{source}:{id}" for source, id in zip(sources, ids, strict=True)],
            "_source": sources,
            "_id": ids,
            "_information": [float(value) for value in bits.values()],
        }
    ).hstack([pl.Series(records.property_of(name), cells, pl.String) for name, cells in values.items()])
    if identifiers:
        frame = frame.with_columns(_identifiers=pl.Series([[identifiers.get(name, "")] for name in names]))
    with resolver.turn(creating="rows") as project:
        state = project.state
        state.layouts = [Layout("t", [], ["id", *values], "id", None, {}, list(dict.fromkeys(sources)), [])]
        state.model_tolerance, state.caption = tolerance, list(values)[:1]
        state.link, state.has_identifiers = link, bool(identifiers)
        state.constrained = link or bool(identifiers)
        created = changes.numbered(project, frame)
        number = dict(zip(names, created["_number"], strict=True))
        rows = [(number[a], number[b], float(score), None, f"{a} is like {b}", score >= 0) for a, b, score in edges]
        changes.apply(project, changes.Change(created, edges=pl.DataFrame(rows, records.EDGE_SCHEMA, orient="row")))
    resolver.resolve()
    return resolver
