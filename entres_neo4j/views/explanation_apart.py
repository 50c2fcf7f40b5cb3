"""Why two records are in different entities."""

from collections.abc import Iterator
from typing import Any

from entres_neo4j.operations.loading import APART_BY
from entres_neo4j.views.explanation_evidence import Edge, Evidence

Reason = dict[str, Any]
Mark = tuple[str, list[str] | None, str]  # a source, hard identifiers, and the key of a record that has them
# What graph.keep_apart writes on a match that it sets aside: the reason's name here, and the cause in words.
ASIDE = {
    "decision": ("decision", "it would join records that a decision keeps apart"),
    "identifier": ("identifier", "it would join records whose hard identifiers differ"),
    "source": ("link", "it would put two records of one source in an entity, which --link forbids"),
}


def reasons(evidence: Evidence, pair: Edge, scored: dict[str, Any], between: list[Edge]) -> list[Reason]:
    """All that keeps the pair apart, the decisive reason first. `between` are the edges between their entities."""
    ours, theirs = evidence.records[pair.a], evidence.records[pair.b]
    unlinks = [edge for edge in between if edge.kind == "unlink"]
    own = [_decision(evidence, edge) for edge in unlinks if edge[:2] == pair[:2]]
    own += _conflicts(evidence, *([(r["_source"], r["_identifiers"], r["_key"])] for r in (ours, theirs)))
    of_entities = [_decision(evidence, edge) for edge in unlinks]
    state = evidence.project.state
    if state.link or state.has_identifiers:
        marks = (evidence.project.reader.run("views/marks", id=r["_entity"])["rows"] for r in (ours, theirs))
        of_entities += _conflicts(evidence, *marks)
    matches = [not_followed(evidence, edge) for edge in between if edge.kind == "match"]
    verdict = [] if pair.kind == "match" else [_verdict(evidence, pair, scored)]
    # A constraint on other members decides only where something would have joined the entities.
    if matches or verdict[0]["reason"] == "not kept":
        found = [*own, *of_entities, *matches, *verdict]
    else:
        found = [*own, *verdict, *of_entities]
    first: dict[tuple[str, str | None], Reason] = {}
    for reason in found:
        first.setdefault((reason["reason"], reason.get("decision", {}).get("id")), reason)
    return [
        reason
        for (name, decision), reason in first.items()
        if not (name == "decision" and decision is None and unlinks)  # the decision itself says more
    ]


def not_followed(evidence: Evidence, edge: Edge) -> Reason:
    """Why a match did not put its records in one entity."""
    keys = [evidence.key(edge.a), evidence.key(edge.b)]
    match = f"{keys[0]} matches {keys[1]} ({edge.score:+.1f} bits)"
    if edge.aside:
        name, cause = ASIDE[edge.aside]
        return _reason(name, f"{match}, but the match is set aside: {cause}.", keys)
    subject, sender = sorted(
        (evidence.records[edge.a], evidence.records[edge.b]), key=lambda r: (r["_entity_information"], r["_centre"])
    )
    carried, entity = sender["_information"], subject["_entity_information"]
    tolerance = evidence.project.state.tolerance
    if carried < entity - tolerance:
        cause = (
            f"{sender['_key']} carries {carried:.1f} bits, too few to pull {subject['_key']} out of an entity of "
            f"{entity:.1f} bits (the tolerance is {tolerance:.1f})"
        )
    else:
        cause = f"under the literal rule {subject['_key']} tests only its best neighbour, which is too thin to follow"
    return _reason("held back", f"Held back by the self-information rule. {match}, but {cause}.", keys) | {
        "thin": sender["_key"],
        "information": carried,
        "entity_information": entity,
    }


def _verdict(evidence: Evidence, pair: Edge, scored: dict[str, Any]) -> Reason:
    """What the pair's own score says, where it has no stored match."""
    keys, score, model = [scored["a"], scored["b"]], scored["score"], evidence.model
    if model is None:
        if score is None:
            return _reason("never compared", "Never compared, or too unlike for an edge to be kept.", keys)
        return _reason("scored too low", f"Scored too low for a match: {score:+.1f} bits.", keys)
    figures = f"{score:+.1f} bits, where a match needs {model.threshold:+.1f}"
    if pair.kind is None:
        state, (ours, theirs) = evidence.project.state, (evidence.records[number] for number in pair[:2])
        if state.link and ours["_source"] == theirs["_source"]:
            return _reason("never compared", f"Never compared, being of one source. They would score {figures}.", keys)
        if not evidence.share_a_key(pair):
            text = f"Never compared: they share nothing rare enough to be candidates. They would score {figures}."
            return _reason("never compared", text, keys)
        if score >= model.threshold:
            text = f"No match is stored, as a record keeps only its few best candidates. Alone they score {figures}."
            return _reason("not kept", text, keys)
    return _reason("scored too low", f"Scored too low: {figures}.", keys)


def _decision(evidence: Evidence, edge: Edge) -> Reason:
    made, keys = evidence.decision(edge), [evidence.key(edge.a), evidence.key(edge.b)]
    assert made, "a KEPT_APART edge stands only while its decision is in force"
    text = f"Decision {made['id']}, by {made['by']} on {made['at'][:10]}, keeps {keys[0]} apart from {keys[1]}."
    return _reason("decision", text, keys) | {"decision": made}


def _conflicts(evidence: Evidence, ours: list[Mark], theirs: list[Mark]) -> Iterator[Reason]:
    """What forbids two groups of records to join: hard identifiers that differ, or under --link a shared source."""
    names = [field.name for field in evidence.model.schema.identifiers] if evidence.model else []
    state = evidence.project.state
    if further := state.options.get(APART_BY) if evidence.model else "link":  # a mention's is its knowledge-base link
        names.append(further)
    for at, name in enumerate(names):
        held = [{values[at]: key for _, values, key in side if values and values[at]} for side in (ours, theirs)]
        if clash := next(((x, y) for x in held[0] for y in held[1] if x != y), None):
            keys = [held[0][clash[0]], held[1][clash[1]]]
            text = f"The hard identifier {name} differs: {keys[0]} has {clash[0]}, and {keys[1]} has {clash[1]}."
            yield _reason("identifier", text, keys)
    if state.link:
        our_sources = {source: key for source, _, key in ours}
        for source, _, key in theirs:
            if source in our_sources:
                text = f"--link allows an entity one record of each source: {our_sources[source]} or {key}, not both."
                yield _reason("link", text, [our_sources[source], key])


def _reason(name: str, text: str, keys: list[str]) -> Reason:
    return {"reason": name, "text": text, "records": keys}
