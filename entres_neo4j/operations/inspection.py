"""A project's counts and invariants."""

import json
import math
from typing import Any

from entres_neo4j.graph import decisions, records
from entres_neo4j.graph.database import Database, Queries
from entres_neo4j.graph.project import Project
from entres_neo4j.graph.state import State


def status(project: Project) -> dict[str, Any]:
    state, numbers = project.state, records.number_range(project)
    return {
        "project": project.name,
        **project.reader.run("project/counts", first=numbers.start, end=numbers.stop),
        "sources": state.sources,
        "decisions": len({decision.id for decision in decisions.in_force(decisions.stored(project)).values()}),
        "link": state.link,
        "rule": state.rule,
        "tolerance": shown_tolerance(state),
        "sequence": project.version,
    }


def shown_tolerance(state: State) -> float | str:
    return state.tolerance if math.isfinite(state.tolerance) else "inf"  # JSON has no infinity


def projects(database: Database) -> list[dict[str, Any]]:
    with database.session() as session:
        nodes = [row["project"] for row in Queries(session).rows("project/list") if row["project"]["state"]]
    return [{"project": node["name"], "records": json.loads(node["state"]).get("records")} for node in nodes]


def check(project: Project) -> list[str]:
    """Each broken invariant, in words."""
    state, numbers = project.state, records.number_range(project)
    span = {"first": numbers.start, "end": numbers.stop}
    found = project.reader.rows("check/records", **span, tolerance=state.tolerance, literal=state.rule == "literal")
    found += project.reader.rows("check/entities", link=state.link)
    faults = [row["fault"] for row in found]
    verdicts = decisions.in_force(decisions.stored(project))
    decided = records.by_keys(project, list({key for pair in verdicts for key in pair}), ["_key"])
    entity_of = dict(decided.select("_key", "_entity").rows())
    for (a, b), decision in verdicts.items():
        if a in entity_of and b in entity_of and (entity_of[a] == entity_of[b]) != (decision.kind == "link"):
            faults.append(f"decision {decision} does not hold")
    if (counted := project.reader.run("project/counts", **span)["records"]) != state.records:
        faults.append(f"the project should hold {state.records:,} records, and holds {counted:,}")
    return faults
