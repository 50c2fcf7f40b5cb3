"""The graph of records as GraphML, for NetworkX and Gephi."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape

import polars as pl

from entres_neo4j.graph import records
from entres_neo4j.graph.project import Project
from entres_neo4j.tables import check_output, replacing
from entres_neo4j.tables.table import free_name
from entres_neo4j.views.whole_graph import LINKED, MATCHED, WholeGraph, read_graph

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML 1.0 has no way to write these
_ENTITIES = {'"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}  # a parser would make blanks of the last three
_TYPES: dict[Any, str] = {pl.Float64: "double", pl.Boolean: "boolean"}


def write(project: Project, out: str) -> dict[str, int]:
    """A node for each record, and an edge for each two that are matched or linked."""
    check_output(out, format="csv")  # any format would do: only the place is checked
    graph = read_graph(project, [*records.all_properties(project), "_centre"])
    nodes, edges = _nodes(project, graph), _edges(graph)
    with replacing(out) as file:
        file.writelines(line.encode() for line in _lines(graph.records["_key"].to_list(), nodes, edges))
    return {"rows": len(graph.records), "edges": len(edges)}


def _nodes(project: Project, graph: WholeGraph) -> dict[str, pl.Series]:
    rows, state = graph.records, project.state
    caption = [rows[records.property_of(column)].alias(str(at)) for at, column in enumerate(state.caption)]
    named = pl.DataFrame([pl.repeat(None, len(rows), dtype=pl.String, eager=True), *caption])
    label = named.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
    columns = {
        "label": label.replace("", None).fill_null(rows["_key"]),  # Gephi's caption
        "entity_id": rows["_entity"],
        "record_source": rows["_source"],
        "record_id": rows["_id"],
        "information": rows["_information"],
        "is_centre": rows["_centre"] == rows["_key"],
    }
    for column in state.columns:
        # Gephi folds the case of names, and has an id of its own.
        taken = {"id", *map(str.casefold, columns)}
        suffix = free_name(column.casefold(), taken)[len(column.casefold()) :]
        columns[column + suffix] = rows[records.property_of(column)]
    return columns


def _edges(graph: WholeGraph) -> pl.DataFrame:
    """One edge a pair, as Gephi merges parallel ones."""
    pairs = graph.edges.filter(MATCHED | LINKED).with_columns(
        left=pl.min_horizontal("left", "right"), right=pl.max_horizontal("left", "right")
    )
    return pairs.group_by("left", "right", maintain_order=True).agg(
        pl.col("score", "reason", "decision").max(), same_entity=pl.col("inside").first()
    )


def _lines(keys: list[str], nodes: Mapping[str, pl.Series], edges: pl.DataFrame) -> Iterator[str]:
    ids = [_NOT_XML.sub(lambda found: ascii(found[0])[1:-1], escape(key, _ENTITIES)) for key in keys]
    facts = edges.drop("left", "right")
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, columns in (("node", nodes), ("edge", facts.to_dict())):
        for at, (name, column) in enumerate(columns.items()):
            kind = _TYPES.get(column.dtype.base_type(), "string")
            yield f'<key id="{owner[0]}{at}" for="{owner}" attr.name="{_text(name)}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="undirected">\n'
    for id, *values in zip(ids, *nodes.values(), strict=True):
        yield f'<node id="{id}">{_data("n", values)}</node>\n'
    for left, right, *values in edges.iter_rows():
        yield f'<edge source="{ids[left]}" target="{ids[right]}">{_data("e", values)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(prefix: str, values: Sequence[Any]) -> str:
    return "".join(
        f'<data key="{prefix}{at}">{_text(value)}</data>' for at, value in enumerate(values) if value is not None
    )


def _text(value: str | float | bool) -> str:
    return _NOT_XML.sub("\ufffd", escape(value, _ENTITIES)) if isinstance(value, str) else str(value).lower()
