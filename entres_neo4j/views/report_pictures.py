"""A case as a small graph, beside a table of its records."""

from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j.graph import records
from entres_neo4j.graph.project import Project
from entres_neo4j.views.report_findings import Case
from entres_neo4j.views.whole_graph import WholeGraph

SHOWN_RECORDS = 12
TABLE_WIDTH, CELL_WIDTH = 96, 28  # in characters, as the style sheet leaves room for
COLOURS = 4  # the style sheet's; further groups are grey
WIDTH, HEIGHT, MARGIN = 300, 240, 20
LONGEST_EDGE = 90  # keeps a pair from spanning the whole picture
BETWEEN_GROUPS = 1.8  # the length of such an edge, against 1 within a group
LAYOUT_ROUNDS = 150


@dataclass(frozen=True)
class Picture:
    """Its `nodes` are numbered from 1, by group. `starts` are those that the case's text speaks of."""

    size: int
    columns: list[str]
    nodes: list[dict[str, Any]]
    lines: list[dict[str, Any]]
    starts: list[dict[str, Any]]
    facts: dict[str, Any]


def picture(project: Project, graph: WholeGraph, case: Case) -> Picture:
    group_of = dict(zip(case.rows.tolist(), case.groups.tolist(), strict=True))
    near = _nearest(case, group_of, graph.edges_among(case.rows))
    rows = sorted(near, key=lambda row: group_of[row] % len(group_of))  # -1 comes last
    edges, at = graph.edges_among(rows), {row: position for position, row in enumerate(rows)}
    ends = edges.select("left", "right").rows()
    points = _layout(len(rows), [(at[a], at[b], 1 if group_of[a] == group_of[b] else BETWEEN_GROUPS) for a, b in ends])
    stored = records.by_numbers(
        project, graph.records["_number"].gather(rows).to_list(), [*records.all_properties(project), "_centre"]
    )
    columns = _telling_columns(project, stored)
    names = dict(project.reader.run("report/names", ids=stored["_entity"].unique().to_list())["rows"])
    caption = [name for name in map(records.property_of, project.state.caption) if name in stored.columns]
    nodes = [
        {
            "number": position + 1,
            "point": points[position],
            "colour": group_of[row] if 0 <= group_of[row] < COLOURS else "none",
            "name": record["_id"] if len(project.state.sources) == 1 else record["_key"],
            "id": record["_id"],
            "caption": " ".join(filter(None, (record[name] for name in caption))) or record["_id"],
            "entity": record["_entity"],
            "entity_name": names[record["_entity"]],
            "bits": record["_information"],
            "is_centre": record["_centre"] == record["_key"],
            "cells": [record[records.property_of(column)] for column in columns],
        }
        for position, (row, record) in enumerate(zip(rows, stored.iter_rows(named=True), strict=True))
    ]
    lines = [
        {
            "ends": [*points[at[edge["left"]]], *points[at[edge["right"]]]],
            "kind": _kind(edge),
            "score": edge["score"],
            "is_focus": {edge["left"], edge["right"]} == set(case.focus or ()) and edge["score"] is not None,
        }
        for edge in edges.iter_rows(named=True)
    ]
    return Picture(len(case.rows), columns, nodes, lines, [nodes[at[row]] for row in case.starts], case.facts)


def _kind(edge: dict[str, Any]) -> str:
    if edge["type"] != "MATCHES":
        return edge["type"].lower().replace("_", " ")
    return "set aside" if edge["aside"] else "match" if edge["inside"] else "held back"


def _nearest(case: Case, group_of: dict[int, int], edges: pl.DataFrame) -> list[int]:
    """Walks outwards from each of the starts in turn, within its group, so that every side is seen."""
    neighbours = defaultdict(list)
    for a, b in edges.select("left", "right").rows():
        if group_of[a] == group_of[b]:
            neighbours[a].append(b)
            neighbours[b].append(a)
    chosen: dict[int, None] = dict.fromkeys(case.starts)
    walks = deque(deque(neighbours[start]) for start in case.starts)
    while walks and len(chosen) < SHOWN_RECORDS:
        walk = walks.popleft()
        while walk and walk[0] in chosen:
            walk.popleft()
        if walk:
            chosen[walk[0]] = None
            walk += neighbours[walk[0]]
            walks.append(walk)
    return list(chosen | dict.fromkeys(case.rows[:SHOWN_RECORDS].tolist()))[:SHOWN_RECORDS]


def _telling_columns(project: Project, stored: pl.DataFrame) -> list[str]:
    """As many columns as fit: those that these records fill best, unless they only repeat others."""
    state, room, chosen = project.state, TABLE_WIDTH, []
    values = {column: [cell or "" for cell in stored[records.property_of(column)]] for column in state.columns}
    filled = {column: sum(map(bool, cells)) / len(cells) for column, cells in values.items()}
    leading = {column for column in state.caption if filled.get(column, 0) >= 0.5}
    said: list[set[str]] = [set() for _ in range(len(stored))]
    for column in sorted(values, key=lambda column: (column not in leading, -round(filled[column], 1))):
        words = [set(cell[:CELL_WIDTH].split()) for cell in values[column]]
        adds = sum(not new <= old for new, old in zip(words, said, strict=True))
        width = min(max(map(len, [column, *values[column]])), CELL_WIDTH) + 2
        if adds > filled[column] * len(stored) / 4 and width <= room:
            chosen.append(column)
            room -= width
            said = [old | new for new, old in zip(words, said, strict=True)]
    return [column for column in values if column in chosen]


def _layout(count: int, edges: list[tuple[int, int, float]]) -> list[list[float]]:
    """Points whose distances follow those in the graph (stress majorisation), turned to lie along the picture."""
    apart = np.where(np.eye(count), 0, np.inf)
    for a, b, length in edges:
        apart[a, b] = apart[b, a] = length
    for via in range(count):
        apart = np.minimum(apart, apart[:, [via]] + apart[[via]])
    apart[np.isinf(apart)] = max(apart[np.isfinite(apart)].max() * 0.75, 1) + 0.5
    weights = np.where(apart > 0, 1 / np.maximum(apart, 1) ** 2, 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(1)) - weights)
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    for _ in range(LAYOUT_ROUNDS):
        pulls = weights * apart / np.maximum(np.linalg.norm(points[:, None] - points, axis=2), 1e-9)
        points = inverse @ (np.diag(pulls.sum(1)) - pulls) @ points
    points = points @ np.linalg.svd(points)[2].T
    points *= [-1 if points[0, 0] > 0 else 1, 1]  # the first group on the left
    points -= (points.min(0) + points.max(0)) / 2
    room = np.array([WIDTH, HEIGHT])
    scale = np.minimum((room - 2 * MARGIN) / np.maximum(np.ptp(points, axis=0), 1e-9), LONGEST_EDGE)
    return (points * scale + room / 2).round(1).tolist()
