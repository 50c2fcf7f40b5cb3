"""The user's own nodes, read as the columns of a table."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from entres_neo4j.graph.project import Project
from entres_neo4j.tables.objects import as_text
from entres_neo4j.tables.table import free_name

LONGEST_LIST = 15  # of numbers: the smallest embeddings have 16 dimensions
NAMES = ["name", "title"]  # what a neighbour is called; one with neither is called by all its short texts
LONGEST_NAME = 200  # a longer text describes a node and does not name it
MOST_NEIGHBOURS = 20  # for each relationship type, so that a hub costs no more than any node
MOST_RELATIONSHIPS = 20  # extracted graphs have hundreds of types, most too rare to learn a weight for
TYPE_COLUMN = "node_type"
SEPARATOR = "; "

Cells = dict[int, str]  # a column's filled cells, by the node's position


@dataclass(frozen=True)
class Choice:
    """What is read of the nodes of one label. It is stored with the project."""

    id_property: str | None = None
    properties: list[str] = field(default_factory=list)  # empty for all
    neighbours: bool = False
    via: list[str] = field(default_factory=list)  # relationship types; empty for all
    types: bool = False  # nodes whose other labels differ are different things


class Node(NamedTuple):
    node: str  # Neo4j's own id, which it reuses
    labels: list[str]
    width: int
    neighbours: list[Any]
    records: list[Any]  # number, source and id of those that it has in this project
    values: list[Any]


def read_nodes(project: Project, label: str, choice: Choice) -> list[Node]:
    rows = project.reader.rows(
        "adopt/nodes",
        label=label,
        id=choice.id_property or "",
        properties=choice.properties,
        neighbours=choice.neighbours,
        via=choice.via,
        names=NAMES,
        longest_list=LONGEST_LIST,
        longest_name=LONGEST_NAME,
        most_neighbours=MOST_NEIGHBOURS,
    )
    return [Node(**row) for row in rows]


def property_columns(nodes: list[Node]) -> dict[str, Cells]:
    columns: dict[str, Cells] = defaultdict(dict)
    for at, node in enumerate(nodes):
        for name, value in node.values:
            if text := value if isinstance(value, str) else _text(value):
                columns[name][at] = text
    return dict(columns)


def neighbour_columns(nodes: list[Node], taken: set[str]) -> dict[str, Cells]:
    """A column for each relationship type and direction, with the names of the nodes at the other end."""
    columns: dict[str, Cells] = defaultdict(dict)
    for at, node in enumerate(nodes):
        for kind, outgoing, called in node.neighbours:
            columns[kind if outgoing else f"{kind} (incoming)"][at] = SEPARATOR.join(map(" ".join, called))
    commonest = sorted(columns, key=lambda name: (-len(columns[name]), name))[:MOST_RELATIONSHIPS]
    return {free_name(name, taken): columns[name] for name in sorted(commonest)}


def type_column(nodes: list[Node], label: str) -> Cells:
    """All of each node's other labels: one that two nodes share may be a tag, and no sign of their type."""
    others = (sorted(name for name in node.labels if name != label and not name.startswith("__")) for node in nodes)
    return {at: SEPARATOR.join(names) for at, names in enumerate(others) if names}


def _text(value: float | list[str | None] | None) -> str | None:
    if isinstance(value, list):
        return SEPARATOR.join(filter(None, value))
    return as_text(value) if value is not None and math.isfinite(value) else None
