"""Joins the matcher to the store: scores a few records against it, or learns and scores everything again."""

import json
import uuid
from collections.abc import Sequence

import numpy as np
import polars as pl

from entres_neo4j import matching
from entres_neo4j.errors import InputError
from entres_neo4j.graph import changes, decisions, records
from entres_neo4j.graph.candidate_index import CandidateIndex
from entres_neo4j.graph.changes import Change
from entres_neo4j.graph.journal import steps
from entres_neo4j.graph.project import Project
from entres_neo4j.matching import Matches, Model, Records, Settings

Label = tuple[str, str, bool]  # two keys, and whether they match


class StoredRecords:
    """The store as the matcher sees it, without the records that are being replaced."""

    def __init__(self, project: Project, hidden: Sequence[int] = ()) -> None:
        self.index = CandidateIndex(project)
        self._project, self._hidden = project, np.array(hidden, np.int64)

    def holders(self, keys: np.ndarray) -> pl.DataFrame:
        found = self.index.holders(keys)
        return found.filter(~np.isin(found["number"].to_numpy(), self._hidden)) if len(self._hidden) else found

    def fetch(self, numbers: np.ndarray) -> Records:
        return for_matching(self._project, records.by_numbers(self._project, numbers.tolist()))


def for_matching(project: Project, rows: pl.DataFrame) -> Records:
    return Records(rows["_key"], rows["_source"], records.values_of(rows, project.state.evidence_columns))


def stored_model(project: Project) -> Model:
    if not project.state.model_id:
        raise InputError(f"Project {project.name!r} has no model of columns, as no table's rows were loaded into it.")
    return project.cached("model", project.state.model_id, lambda: Model.from_json(project.parts("model")["model"]))


def stored_labels(project: Project) -> list[Label]:
    return [(a, b, match) for a, b, match in json.loads(project.parts("labels").get("labels") or "[]")]


def score_changes(project: Project, created: pl.DataFrame, updated: pl.DataFrame, stale: pl.DataFrame) -> Change:
    """Scores new and updated records against their candidates. `stale` is what is stored of the updated and deleted."""
    model, gone = stored_model(project), stale["_number"].to_list()
    neighbours = _bereft(project, stale)
    bereft = neighbours["_number"].to_list()
    subjects = pl.concat([part for part in (created, updated, neighbours) if len(part)] or [neighbours], how="diagonal")
    store = StoredRecords(project, gone + bereft)
    change, added = Change(), pl.DataFrame(schema={"key": pl.UInt32, "number": pl.Int64})
    if len(subjects):
        matches = matching.match_new(model, for_matching(project, subjects), store, link=project.state.link)
        scores, written = _scores(matches), len(created) + len(updated)
        change.created = created.hstack(scores[: len(created)])
        change.updated = updated.hstack(scores[len(created) : written])
        change.edges = numbered_edges(matches.pairs, subjects["_number"])
        added = _postings(matches.postings, subjects["_number"])
    if len(neighbours):
        _keep_new_edges(project, change, bereft, gone)
    removed = (
        _postings(matching.candidate_keys(model, for_matching(project, stale)), stale["_number"]) if gone else added[:0]
    )
    change.after += store.index.edit(added, removed)
    return change


def _bereft(project: Project, stale: pl.DataFrame) -> pl.DataFrame:
    """The records that must look for other matches. Each keeps only a few, with richer records, and has lost one."""
    information, link = dict(stale.select("_number", "_information").rows()), project.state.link
    richest_lost: dict[int, float] = {}
    for gone, other, match in records.edges_at(project, list(information)).select("left", "right", "match").rows():
        if (match or link) and other not in information:
            richest_lost[other] = max(information[gone], richest_lost.get(other, 0))
    found = records.by_numbers(project, sorted(richest_lost))
    if link or found.is_empty():  # under link, a rival's going changes the score of every pair
        return found
    return found.filter([own <= richest_lost[number] for number, own in found.select("_number", "_information").rows()])


def score_everything(
    project: Project,
    created: pl.DataFrame,
    updated: pl.DataFrame,
    kept: pl.DataFrame,
    given: Model | None,
    labels: list[Label],
) -> Change:
    """Learns the model, unless one is given, and scores all that the project will hold."""
    state = project.state
    everyone = pl.concat([part for part in (created, updated, kept) if len(part)], how="diagonal")
    model, matches = matching.match_all(
        for_matching(project, everyone),
        link=state.link,
        settings=Settings.from_dict(state.settings),
        labels=labelled_rows(project, everyone["_key"], labels),
        model=given,
        progress=project.progress,
    )
    take_model(project, model, len(everyone), is_given=given is not None)
    scores, written = _scores(matches), len(created) + len(updated)
    with project.progress.task("Indexing"):
        old_index = CandidateIndex(project).rebuild(
            matches.postings["key"], matches.postings["row"], everyone["_number"]
        )
    return Change(
        created=created.hstack(scores[: len(created)]),
        updated=updated.hstack(scores[len(created) : written]),
        rescored=kept.select("_number").hstack(scores[written:]),
        edges=numbered_edges(matches.pairs, everyone["_number"]),
        after=[changes.put_part("model", model.to_json()), *old_index],
    )


def take_model(project: Project, model: Model, records: int, *, is_given: bool) -> None:
    """Notes in the state that this model has scored all the records."""
    state = project.state
    state.model_id, state.model_is_given = uuid.uuid4().hex, is_given
    state.model_tolerance, state.caption = model.tolerance, list(model.caption_columns)
    state.learned_from, state.changed_since = records, 0
    state.has_identifiers = bool(model.schema.identifiers)
    state.constrained |= state.link or state.has_identifiers
    project.cached("model", state.model_id, lambda: model)


def labelled_rows(project: Project, keys: pl.Series, labels: list[Label]) -> pl.DataFrame | None:
    """Labelled pairs and decisions, by row. A decision outranks a label."""
    verdicts = {(min(a, b), max(a, b)): match for a, b, match in labels}
    verdicts |= {pair: made.kind == "link" for pair, made in decisions.in_force(decisions.stored(project)).items()}
    if not verdicts:
        return None
    row = {key: at for at, key in enumerate(keys)}
    rows = [(row[a], row[b], match) for (a, b), match in verdicts.items() if a in row and b in row]
    return pl.DataFrame(rows, schema={"left": pl.Int64, "right": pl.Int64, "match": pl.Boolean}, orient="row")


def scored_properties(information: np.ndarray, identifiers: pl.DataFrame | None) -> pl.DataFrame:
    scores = pl.DataFrame({"_information": information.astype(np.float64)})
    if identifiers is None:
        return scores
    return scores.hstack(identifiers.select(_identifiers=pl.concat_list(pl.all().fill_null(""))))


def _scores(matches: Matches) -> pl.DataFrame:
    return scored_properties(matches.information, matches.identifiers)


def numbered_edges(pairs: pl.DataFrame, numbers: pl.Series) -> pl.DataFrame:
    number = numbers.to_numpy()
    right = pairs["right"].to_numpy().astype(np.int64)
    among_new = ~pairs["stored"].to_numpy() if "stored" in pairs.columns else slice(None)
    right[among_new] = number[right[among_new]]
    context = pairs["context"].to_numpy()
    return pl.DataFrame(
        {
            "left": number[pairs["left"].to_numpy()],
            "right": right,
            "score": pairs["score"],
            "context": pl.Series(np.where(context == 0, np.nan, context), nan_to_null=True),
            "match": pairs["match"],
        }
    )


def _postings(postings: pl.DataFrame, numbers: pl.Series) -> pl.DataFrame:
    return pl.DataFrame({"key": postings["key"], "number": numbers.gather(postings["row"])})


def _keep_new_edges(project: Project, change: Change, neighbours: list[int], gone: list[int]) -> None:
    """Records that were matched again keep the edges that they have, except a near miss that is now a match."""
    existing = records.edges_at(project, neighbours).filter(~pl.col("right").is_in(gone))
    is_match = {(min(a, b), max(a, b)): match for a, b, match in existing.select("left", "right", "match").rows()}
    was = [is_match.get((min(a, b), max(a, b))) for a, b in change.edges.select("left", "right").rows()]
    edges = change.edges.with_columns(was=pl.Series(was, dtype=pl.Boolean))
    promoted = ~pl.col("was") & pl.col("match")
    change.before += steps("load/disconnect_records", edges.filter(promoted).select("left", "right"))
    change.edges = edges.filter(pl.col("was").is_null() | promoted)
