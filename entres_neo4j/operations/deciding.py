"""Makes and undoes stewards' decisions."""

import getpass
import json
import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph import decisions, journal, records
from entres_neo4j.graph.decisions import Decision, Pair
from entres_neo4j.graph.journal import Step, steps
from entres_neo4j.graph.project import Project
from entres_neo4j.tables import Table, find_column

KINDS = ("link", "unlink", "undo")


class Wish(NamedTuple):
    """A decision as asked for: records by name, or for an undo the decision's id in `a`."""

    kind: str
    a: str
    b: str | None = None
    by: str | None = None


def decide(project: Project, wishes: Sequence[Wish]) -> list[dict[str, Any]]:
    """Stores all of the wishes, or none if they cannot hold together. The project must be resolved."""
    known = {decision.id: decision for decision in decisions.stored(project)}
    names = list(
        {name: None for wish in wishes if wish.kind != "undo" for name in (wish.a, wish.b) if name is not None}
    )
    found = records.named(project, names, records.NAMING)
    key_of, entity_of = dict(zip(names, found["_key"], strict=True)), dict(zip(names, found["_entity"], strict=True))
    members = _members(project, set(entity_of.values()))
    if project.state.kind == "mentions" and project.state.has_identifiers:
        from entres_neo4j.graph.documents import refuse_two_links

        refuse_two_links(project, [(entity_of[w.a], entity_of[str(w.b)]) for w in wishes if w.kind == "link"], members)
    now, done, added, undone = decisions.now(), [], [], []
    for kind, a, b, by in wishes:
        by = by or getpass.getuser()
        if kind == "undo":
            made = _standing(known, a)._replace(undone_by=by, undone_at=now)
            undone.append({"id": made.id, "by": by, "at": now})
        else:
            others = [key_of[b]] if b is not None else [key for key in members[entity_of[a]] if key != key_of[a]]
            _refuse_pointless(kind, key_of[a], others)
            made = Decision(f"d{len(known) + 1}", kind, key_of[a], others, by, now)
            earlier = {entity: members[entity] for entity in (entity_of[a], entity_of[b or a])}
            added.append(made._asdict() | {"earlier": json.dumps(earlier)})
        known[made.id] = made
        done.append(made)
    verdicts = decisions.in_force(known.values())
    _refuse_conflict(verdicts, {decision.id for decision in done})
    pairs = list(dict.fromkeys(pair for decision in done for pair in decision.pairs))
    state = project.state
    state.decisions, state.decisions_id, state.constrained = len(known), uuid.uuid4().hex, True
    plan = [
        *steps("decisions/add", pl.DataFrame(added)),
        *steps("decisions/undo", pl.DataFrame(undone)),
        *decisions.applying(pairs, verdicts),
        *_bringing_back_ids(project, [row["id"] for row in undone]),
    ]
    journal.commit(project, plan)
    project.cached("decisions", state.decisions_id, lambda: list(known.values()))
    return [decision._asdict() for decision in done]


def wishes_in(table: Table) -> list[Wish]:
    """Reads the columns decision, a and b. An exported decision that is no longer in force is left out."""
    kinds, firsts, seconds = (table.frame[find_column(table, name)] for name in ("decision", "a", "b"))
    optional = {name.strip().casefold(): table.frame[name] for name in table.frame.columns}
    wishes = []
    for row, (kind, a, b) in enumerate(zip(kinds, firsts, seconds, strict=True)):
        kind = (kind or "").strip().casefold()
        if not kind or ("status" in optional and optional["status"][row] in ("undone", "superseded")):
            continue
        if kind not in KINDS:
            raise InputError(
                f"{table.where(row)}: the decision is {kind!r}, not link, unlink or undo.{suggestion(kind, KINDS)}"
            )
        if a is None or (kind == "link" and b is None):
            raise InputError(f"{table.where(row)}: this {kind} lacks a record. Fill in the columns a and b.")
        wishes.append(Wish(kind, a, b, optional["by"][row] if "by" in optional else None))
    return wishes


def listing(project: Project) -> pl.DataFrame:
    """A row for each pair of each decision, with its status: in force, dormant, superseded or undone."""
    made = decisions.stored(project)
    verdicts = decisions.in_force(made)
    present = set(records.by_keys(project, list({key for pair in verdicts for key in pair}), ["_key"])["_key"])

    def status(decision: Decision, pair: Pair) -> str:
        if decision.undone_at:
            return "undone"
        return "superseded" if verdicts[pair] is not decision else "in force" if present.issuperset(pair) else "dormant"

    rows = [
        (d.id, d.kind, d.record, other, status(d, pair), d.by, d.at, d.undone_by, d.undone_at)
        for d in made
        for other, pair in zip(d.others, d.pairs, strict=True)
    ]
    columns = ["id", "decision", "a", "b", "status", "by", "at", "undone_by", "undone_at"]
    return pl.DataFrame(rows, schema=dict.fromkeys(columns, pl.String), orient="row")


def report_dormant(project: Project, deleted: pl.Series) -> None:
    verdicts = decisions.in_force(decisions.stored(project)) if len(deleted) else {}
    keys = set(deleted) if verdicts else set()
    if dormant := list(dict.fromkeys(made.id for pair, made in verdicts.items() if not keys.isdisjoint(pair))):
        listed = ", ".join(dormant[:10]) + (", ..." if len(dormant) > 10 else "")
        project.progress.note(
            f"Decisions that are dormant while their records are gone: {listed}. See `entres decisions`."
        )


def _members(project: Project, entities: set[str]) -> dict[str, list[str]]:
    return dict(project.reader.run("read/member_keys", ids=list(entities))["rows"]) if entities else {}


def _standing(known: dict[str, Decision], name: str) -> Decision:
    found = known.get(name if name.startswith("d") else f"d{name}")
    if not found:
        raise InputError(f"There is no decision {name!r}. `entres decisions` lists them.")
    if found.undone_at:
        raise InputError(f"Decision {found.id} was already undone, by {found.undone_by}.")
    return found


def _refuse_pointless(kind: str, record: str, others: list[str]) -> None:
    if others == [record]:
        raise InputError(f"Cannot {kind} {record} and itself. Name two different records.")
    if not others:
        raise InputError(f"{record} is alone in its entity already. Name a second record to keep it from that one.")


def _refuse_conflict(verdicts: dict[Pair, Decision], asked: set[str]) -> None:
    if clash := decisions.conflict(verdicts):
        earlier = [str(decision) for decision in clash if decision.id not in asked]
        listed = ", ".join(earlier or (str(decision).partition(" ")[2] for decision in clash))
        raise InputError(
            f"That cannot hold beside {listed}: links would join two records that are kept apart. "
            f"{'Undo one of those first' if earlier else 'Leave one of them out'}; nothing was changed."
        )


def _bringing_back_ids(project: Project, undone: list[str]) -> list[Step]:
    if not undone:
        return []
    texts = project.reader.run("decisions/earlier", ids=sorted(undone, key=lambda id: -int(id[1:])))["earlier"]
    earlier = {key: entity for text in texts for entity, keys in json.loads(text).items() for key in keys}
    numbers = records.by_keys(project, list(earlier), [])["_number"].to_list()
    return [journal.queue(numbers, earlier=json.dumps(earlier))] if numbers else []
