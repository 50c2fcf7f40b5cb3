"""Gives each of the user's own nodes a record, and keeps the two in step.

A node is tied to its record by one ADOPTED_AS relationship, and is known by nothing else: its record keeps the name
that it was first given, whatever becomes of the node's properties.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import polars as pl
from xxhash import xxh3_64_hexdigest

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph.journal import Step, steps
from entres_neo4j.graph.project import Project
from entres_neo4j.operations import inputs, loading, nodes
from entres_neo4j.operations.inputs import Input
from entres_neo4j.operations.nodes import Cells, Choice, Node
from entres_neo4j.tables.limits import check_width
from entres_neo4j.tables.table import free_name, make_table, storable

GRAPHRAG_LABEL = "__Entity__"  # such nodes are things of every type, and their other label says which
ATTACH = "adopt/attach"
_OWN_LABEL = re.compile("Entres[A-Z]")


def check_labels(labels: Sequence[str]) -> None:
    for label in labels:
        if not label.strip() or storable(label) != label:
            raise InputError(f"{label!r} cannot be a label. Give --label that of your nodes, such as Person.")
        if _OWN_LABEL.match(label):
            raise InputError(f"{label} is one of entres's own labels. Give --label that of your nodes.")


def adopt(
    project: Project,
    labels: Sequence[str],
    wishes: Mapping[str, Any],
    learning: Callable[[list[Input]], loading.Learning],
) -> dict[str, Any]:
    """Follows the nodes with these labels, or with all that were adopted. `wishes` change their stored `Choice`."""
    options = project.state.options
    before = json.dumps(options)
    adopted = options.setdefault("labels", {})
    if not labels and not adopted:
        raise InputError(f"Project {project.name!r} has adopted no nodes yet. Name them with --label.")
    given, ties, seen = [], [], set[str]()
    for label in dict.fromkeys(labels or adopted):
        choice = _chosen(Choice(**adopted.get(label, {"types": label == GRAPHRAG_LABEL})), wishes)
        if label in adopted and choice.id_property != adopted[label]["id_property"]:
            raise InputError(f"The {label} records have their names. To change --id, drop the project and adopt again.")
        with project.progress.task("Reading nodes"):
            found = nodes.read_nodes(project, label, choice)
        if not found and label not in adopted:
            known = [name for name in project.reader.run("adopt/labels")["labels"] if not _OWN_LABEL.match(name)]
            raise NoNodes(f"No node has the label {label!r}.{suggestion(label, known) or ' Check NEO4J_URI.'}")
        # A node with two adopted labels has one record.
        found = [node for node in found if node.node not in seen and _is_free_for(node, label)]
        seen.update(node.node for node in found)
        each, untied = _as_input(project, label, choice, found, is_new=adopted.get(label) != asdict(choice))
        adopted[label] = asdict(choice)
        given.append(each)
        ties.append(untied)
    tying = pl.concat(ties)
    # An empty step still commits the state, and with it a changed choice.
    after = steps(ATTACH, tying) or [Step(ATTACH, tying)] * (json.dumps(options) != before)
    return loading.load(project, given, learning(given), replace=True, after=after).summary


class NoNodes(InputError):
    """No node has a label that was to be adopted for the first time."""


def _chosen(stored: Choice, wishes: Mapping[str, Any]) -> Choice:
    given = {name: value for name, value in wishes.items() if value is not None}
    for name in given.keys() & {"properties", "via"}:
        given[name] = [given[name]] if isinstance(given[name], str) else list(given[name])
    if "neighbours" in given or "via" in given:
        given = {"neighbours": True, "via": []} | given
    return replace(stored, **given)


def _is_free_for(node: Node, label: str) -> bool:
    sources = [source for _, source, _ in node.records]
    return label in sources or set(node.labels).isdisjoint(sources)


def _as_input(
    project: Project, label: str, choice: Choice, found: list[Node], *, is_new: bool
) -> tuple[Input, pl.DataFrame]:
    """The nodes as a table's rows, and the rows of attach.cypher for those that are not tied to their record."""
    columns = nodes.property_columns(found)
    ids = _given_ids(label, choice.id_property, columns, len(found)) if choice.id_property else None
    around = nodes.neighbour_columns(found, {*columns, choice.id_property or ""})
    if is_new and found:
        _refuse_unusable(label, choice, columns, around, found)
    columns = _in_order(columns, [*project.state.columns, *choice.properties]) | around
    if choice.types:
        column = project.state.options.setdefault(loading.APART_BY, free_name(nodes.TYPE_COLUMN, set(columns)))
        columns[column] = nodes.type_column(found, label)
    check_width(len(columns), f"The label {label}")
    held = _held_names(found, label)
    names = _record_names(held, lambda at: ids[at] if ids else _content_id(columns, at))
    if ids and (renamed := [name for at, name in enumerate(names) if name != ids[at]]):
        project.progress.note(
            f"Records keep their first names: {len(renamed):,}, such as {renamed[0]!r}, are not named by their node's "
            f"present {choice.id_property}."
        )

    id_header = choice.id_property or free_name("record id", set(columns))
    source_header = free_name("record source", {*columns, id_header})
    cells: list[Sequence[str | None]] = [names, [label] * len(found)]
    cells += [[*map(column.get, range(len(found)))] for column in columns.values()]
    table = make_table(
        label,
        [id_header, source_header, *columns],
        [pl.Series(column, dtype=pl.String) for column in cells],
        place=lambda row: f"node {found[row].node}",
    )
    [each] = inputs.prepare([table], inputs.Naming(id_header, source_header), project.state)
    own_id, _, *headers = each.layout.columns
    layout = replace(
        each.layout,
        columns=[own_id, *headers] if choice.id_property else headers,
        id_column=own_id if choice.id_property else None,
        source_column=None,
        sources=[label],
    )
    untied = [
        (node.node, key, label, node.width)
        for node, key, name in zip(found, each.records["_key"], held, strict=True)
        if name is None or len(node.records) > 1
    ]
    schema = pl.Schema({"node": pl.String, "key": pl.String, "label": pl.String, "width": pl.Int64})
    return replace(each, layout=layout), pl.DataFrame(untied, schema, orient="row")


def _in_order(columns: dict[str, Cells], earlier: list[str]) -> dict[str, Cells]:
    return {name: columns[name] for name in [*earlier, *columns] if name in columns}


def _given_ids(label: str, name: str, columns: dict[str, Cells], count: int) -> Cells:
    """Takes the ids out of the columns, as they are no evidence."""
    ids = columns.pop(name, {})
    if lacking := count - len(ids):
        advice = (not ids and suggestion(name, columns)) or " Give --id a property that all have, or leave it out."
        raise InputError(f"{lacking:,} of the {count:,} {label} nodes have no property {name!r}.{advice}")
    for value, times in Counter(ids.values()).most_common(1):
        if times > 1:
            raise InputError(
                f"{times:,} {label} nodes have the {name} {value[:80]!r}. Give --id a unique property, or leave it out."
            )
    return ids


def _refuse_unusable(
    label: str, choice: Choice, columns: dict[str, Cells], around: dict[str, Cells], found: list[Node]
) -> None:
    for name in choice.properties:
        if name not in columns and name != choice.id_property:
            raise InputError(f"No {label} node has a property {name!r} that can be compared. Check --property.")
    for kind in set(choice.via) - {kind for node in found for kind, *_ in node.neighbours}:
        raise InputError(f"No {label} node has a relationship {kind!r} to a node with a name. Check --via.")
    if not columns and not around:
        raise InputError(f"The {label} nodes have no property to compare. Try --neighbours, or another --label.")


def _held_names(found: list[Node], label: str) -> list[str | None]:
    """The name of each node's record. Nodes that were merged keep the oldest; of a node's copies, one keeps it."""
    names: list[str | None] = []
    taken = set[str | None]()
    for node in found:
        names.append(next((id for _, source, id in sorted(node.records) if source == label and id not in taken), None))
        taken.add(names[-1])
    return names


def _record_names(held: list[str | None], proposal: Callable[[int], str]) -> list[str]:
    """A new node may get the name of a record that has lost its node, and so its entity and decisions."""
    taken, uses, names = set(held), Counter[str](), []
    for at, name in enumerate(held):
        if name is None:
            name = stem = proposal(at)
            while name in taken:
                uses[stem] += 1
                name = f"{stem}-{uses[stem] + 1}"
            taken.add(name)
        names.append(name)
    return names


def _content_id(columns: dict[str, Cells], at: int) -> str:
    content = sorted((name, cells[at]) for name, cells in columns.items() if at in cells)
    return "n" + xxh3_64_hexdigest(json.dumps(content).encode())[:10]
