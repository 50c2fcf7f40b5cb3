"""Entities, explanations and models as a steward reads them."""

import re
from typing import Any

from entres_neo4j.cli.grids import grid, paragraph, side_by_side, trimmed
from entres_neo4j.cli.terminal import counted, say, show_facts

Data = dict[str, Any]
DIFFERS = "*"
KEY = re.compile(r"((?:\\.|[^\\:])*):(.*)", re.DOTALL)  # SOURCE:ID
WIDE_TABLE = 15  # columns, from which those with one value throughout are listed once and empty terms are left out


def entity(shown: Data) -> None:
    if shown["redirected_from"]:
        paragraph(f"Entity {shown['redirected_from']} was merged into {shown['id']}.")
    members, columns = shown["records"], shown["columns"]
    paragraph(f"Entity {shown['id']}: {shown['name']}, {counted(shown['size'], 'record')}")
    say("")
    if len(columns) > WIDE_TABLE and len(members) > 1:
        held = {name: {member["values"].get(name) for member in members} for name in columns}
        columns = [name for name in columns if len(held[name]) > 1]
        if same := [[name, *values] for name, values in held.items() if len(values) == 1]:
            grid([["", "in all of them"], *same])
            say("")
    _records(shown, columns)
    notes = [f"{DIFFERS} disagrees with the entity's usual value."] if shown["disagreements"] else []
    if len(members) < shown["size"]:
        notes.append(f"Showing {len(members):,} of {shown['size']:,} records; --limit {shown['size']} shows all.")
    _notes(notes + [_decision(made) for made in shown["decisions"]])


def _records(shown: Data, columns: list[str]) -> None:
    members = shown["records"]

    def cell(member: Data, name: str) -> str:
        return member["values"].get(name, "") + (f" {DIFFERS}" if name in member["differs"] else "")

    source, titles = _headings([member["record"] for member in members])
    titles[0] += " (centre)" if shown["size"] > 1 else ""
    side_by_side(
        [
            [source, *titles],
            *([name, *(cell(member, name) for member in members)] for name in columns),
            ["(bits)", *(f"{member['information']:.1f}" for member in members)],
        ]
    )


def largest(entities: list[Data]) -> None:
    rows = [[each["id"], f"{each['size']:,}", each["name"], each["centre"]] for each in entities]
    grid([["entity", "records", "name", "centre"], *rows], right=[1], whole=[0])


def found(hits: list[Data]) -> None:
    """The columns that were searched come first, and as many more as fit to tell the hits apart."""
    searched = hits[0]["searched"]
    columns = list(dict.fromkeys([*searched, *(name for hit in hits for name in hit["values"])]))
    rows = [
        [hit["entity"], f"{hit['score']:.1f}", f"{hit['size']:,}", hit["record"], *map(hit["values"].get, columns)]
        for hit in hits
    ]
    heading = ["entity", "score", "records", "best record"]
    table = trimmed([[*heading, *columns], *rows], len(heading) + len(searched))
    grid(table, right=[1, 2], whole=[0, 3])


def two_records(explained: Data) -> None:
    a, b, (ours, theirs) = explained["a"], explained["b"], explained["entities"]
    if explained["together"]:
        paragraph(f"{a} and {b} are together in {_named(ours)}.")
        return _path(explained["path"])
    paragraph(f"{a} and {b} are apart, in {_named(ours)} and {_named(theirs)}.")
    _notes([reason["text"] for reason in explained["reasons"]])
    say("")
    evidence(explained["pair"])


def one_record(explained: Data) -> None:
    key, where, bits = explained["record"], explained["entity"], f"{explained['information']:.1f} bits"
    if explained["role"] == "member":
        paragraph(
            f"{key} ({bits}) is in {_named(where)}, whose centre is {where['centre']} "
            f"({explained['entity_information']:.1f} bits)."
        )
        _path(explained["path"])
    else:
        role = "alone in" if explained["role"] == "alone" else "the centre of"
        paragraph(f"{key} ({bits}) is {role} {_named(where)}.")
    rows = [
        [each["b"], each["kind"], f"{each['score']:+.1f}", each["entity"], _outcome(each["reason"])]
        for each in explained["neighbours"]
    ]
    say("")
    if rows:
        grid([["neighbour", "edge", "bits", "entity", "outcome"], *rows], right=[2], whole=[1, 3])
    else:
        paragraph("No other record came near enough for a match or a near miss.")
    unlisted = explained["edges"] - len(rows)
    _notes([f"{counted(unlisted, 'more neighbour')} not listed."] * bool(unlisted))
    _notes([_decision(made) for made in explained["decisions"]])


def evidence(pair: Data) -> None:
    """The two records field by field, with the terms of their score."""
    ours, theirs = pair["values"]
    terms, filled = pair["terms"], ours | theirs
    used = {column for term in terms for column in term["columns"]}
    if len(terms) > WIDE_TABLE:
        terms = [term for term in terms if term["bits"] or not filled.keys().isdisjoint(term["columns"])]

    def row(term: Data) -> list[str]:
        values = (" ".join(filter(None, map(side.get, term["columns"]))) for side in (ours, theirs))
        return [term["name"], *values, f"{term['bits']:+.1f}", term["description"]]

    rows = [row(term) for term in terms if term["columns"]]
    rows += [[name, ours.get(name), theirs.get(name), "", ""] for name in filled if name not in used][:WIDE_TABLE]
    rows += [row(term) for term in terms if not term["columns"]]
    if pair["score"] is not None:
        when = "" if pair["stored"] else ", scored just now"
        rows.append(["score", "", "", f"{pair['score']:+.1f}", f"probability {chance(pair['probability'])}{when}"])
    source, titles = _headings([pair["a"], pair["b"]])
    grid([[source, *titles, *(["bits", "evidence"] if terms else ["", ""])], *rows], right=[3])


def model(described: Data) -> None:
    facts = {
        "tells_relatives_apart" if name == "name" else name: value
        for name, value in described.items()
        if name not in ("fields", "settings") and value not in (None, [])
    }
    least = chance(facts.pop("threshold_probability"))
    facts["threshold"] = f"{facts['threshold']:+.1f} bits, a probability of {least}"
    facts["tolerance"] = f"{float(facts['tolerance']):.1f} bits"
    facts["prior"] = f"{facts['prior']:+.1f} bits"
    facts = {"learned_from": counted(facts.pop("records"), "record")} | facts
    for name, value in (facts | {f"setting {name}": value for name, value in described["settings"].items()}).items():
        facts[name] = ", ".join(f"{key}={each}" for key, each in value.items()) if isinstance(value, dict) else value
    show_facts(facts)
    rows: list[list[object]] = [["field", "type", "bits", "where the values are"]]
    for field in described["fields"]:
        others = [column for column in field["columns"] if column not in field["name"].split(" + ")]
        heading = [field["name"] + (f" ({', '.join(others)})" if others else ""), field["kind"].replace("_", " ")]
        for level, bits in reversed(field["weights"].items()):
            rows.append([*heading, f"{bits:+.1f}", level])
            heading = ["", ""]
    say("")
    grid(rows, right=[2])


def chance(probability: float) -> str:
    return "over 99.9%" if probability > 0.999 else "under 0.1%" if probability < 0.001 else f"{probability:.1%}"


def _path(steps: list[Data]) -> None:
    if len(steps) > 1:
        paragraph("Path: " + " - ".join([steps[0]["a"], *(step["b"] for step in steps)]))
    for step in steps:
        if "terms" in step:
            say("")
            if step["decision"]:
                paragraph(_decision(step["decision"]))
            evidence(step)
    if brief := sum("terms" not in step for step in steps):
        _notes([f"{counted(brief, 'stronger step')} not shown."])


def _headings(keys: list[str]) -> tuple[str, list[str]]:
    """A table's corner and its records' titles: a source that they share stands once, in the corner."""
    parts = [found.groups() for key in keys if (found := KEY.fullmatch(key))]
    if len(parts) == len(keys) and len({source for source, _ in parts}) == 1:
        return parts[0][0], [id for _, id in parts]
    return "", keys


def _outcome(reason: str | None) -> str:
    causes = {"held back": "held back by the self-information rule", "link": "--link", "decision": "a decision"}
    return "together" if reason is None else f"apart: {causes.get(reason, reason)}"


def _named(entity: Data) -> str:
    return f"{entity['id']} ({entity['name']}, {counted(entity['size'], 'record')})"


def _decision(made: Data) -> str:
    others = made["others"][0] if len(made["others"]) == 1 else counted(len(made["others"]), "record")
    what = f"links {made['record']} with" if made["kind"] == "link" else f"keeps {made['record']} apart from"
    return f"Decision {made['id']}, by {made['by']} on {made['at'][:10]}, {what} {others}."


def _notes(lines: list[str]) -> None:
    for line in [""] * bool(lines) + lines:
        paragraph(line)
