"""Adds, updates and deletes records."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.graph import changes, records
from entres_neo4j.graph.changes import Change
from entres_neo4j.graph.journal import Step
from entres_neo4j.graph.project import Project
from entres_neo4j.matching import Model, Settings
from entres_neo4j.operations import deciding, inputs, scoring
from entres_neo4j.operations.inputs import Input
from entres_neo4j.operations.scoring import Label

RUN_PART = "run:"
APART_BY = "apart_by"  # in the state's options: a column in which records of one entity must not differ


@dataclass(frozen=True)
class Learning:
    """What a user asks of the model. All of it is stored with the project."""

    link: bool | None = None
    settings: Settings | None = None  # in place of the stored ones
    overrides: Settings = field(default_factory=Settings)  # on top of them
    model: Model | None = None
    labels: list[Label] | None = None
    relearn: bool = False


@dataclass(frozen=True)
class Loaded:
    summary: dict[str, int | bool]
    records: pl.DataFrame  # the inputs' rows, with their `_number` and the `_entity` that they had


def load(
    project: Project,
    given: Sequence[Input],
    learning: Learning,
    *,
    replace: bool = False,
    follow: bool = False,
    after: Sequence[Step] = (),
) -> Loaded:
    """`replace` removes what the sources no longer hold; `follow` what an earlier run took from the same paths.

    The steps in `after` are part of the same change.
    """
    state, before = project.state, project.state.to_json()
    incoming = inputs.together(given)
    stored = records.by_keys(project, incoming["_key"].to_list() if state.records else [])
    for each in given:
        inputs.refuse_unrelated(each, stored, state)
    incoming, is_new, is_changed = _compare(project, incoming, stored)
    gone, bookkeeping = _followed(project, given, incoming["_number"]) if follow else (set(), [])
    if replace and state.records:
        sources = {source for each in given for source in each.layout.sources}
        gone |= {number for source in sources for number in records.of_source(project, source)} - set(stored["_number"])
    deleted = records.by_numbers(project, sorted(gone))
    known_columns = set(state.evidence_columns)
    inputs.remember_layouts(state, given, replacing=replace)
    written = incoming.drop("_entity")
    created, updated = written.filter(is_new), written.filter(is_changed)
    stale = pl.concat([stored.filter(stored["_number"].is_in(updated["_number"].implode())), deleted])
    reason = None if known_columns.issuperset(state.evidence_columns) else "there are new columns"
    learned = _write(project, created, updated, stale, deleted, learning, reason, [*bookkeeping, *after], before)
    counts = {
        "added": len(created),
        "updated": len(updated),
        "unchanged": len(stored) - len(updated),
        "deleted": len(deleted),
    }
    return Loaded(counts | {"learned": learned}, incoming)


def relearn(project: Project, learning: Learning) -> bool:
    nothing = records.by_numbers(project, []).drop("_information")
    return _write(project, nothing, nothing, nothing, nothing, learning, None, [], project.state.to_json())


def delete(project: Project, doomed: pl.DataFrame) -> None:
    """Deletes stored records. It never learns again: only the components around them change."""
    nothing = doomed[:0].drop("_information")
    change = scoring.score_changes(project, nothing, nothing, doomed) if project.state.model_id else Change()
    change.deleted = doomed
    project.state.changed_since += len(doomed)
    changes.apply(project, change)
    deciding.report_dormant(project, doomed["_key"])


def _write(
    project: Project,
    created: pl.DataFrame,
    updated: pl.DataFrame,
    stale: pl.DataFrame,
    deleted: pl.DataFrame,
    learning: Learning,
    reason: str | None,
    bookkeeping: list[Step],
    state_before: str,
) -> bool:
    """Scores and commits a change, and tells whether all was scored again."""
    state, change = project.state, Change()
    state.changed_since += len(created) + len(stale)
    reason = accept(project, learning, bookkeeping) or reason
    if (len(created) or len(stale)) and state.changed_since > _changes_allowed(state.learned_from):
        reason = (
            reason or f"{state.changed_since:,} records have changed since it was learned from {state.learned_from:,}"
        )
    anew = bool(reason and state.records + len(created) - len(deleted))
    if anew:
        given = learning.model or (
            scoring.stored_model(project) if state.model_is_given and not learning.relearn else None
        )
        if state.model_id:
            project.progress.note(f"{'Scoring all records' if given else 'Learning the model'} again: {reason}.")
        kept = records.everything(project) if state.records else stale
        kept = kept.filter(~kept["_number"].is_in(stale["_number"].implode()))
        labels = scoring.stored_labels(project) if learning.labels is None else learning.labels
        change = scoring.score_everything(project, created, updated, kept, given, labels)
        change.rescored = _kept_apart(project, change.rescored, kept)
    elif len(created) or len(stale):
        change = scoring.score_changes(project, created, updated, stale)
    elif project.exists and not bookkeeping and state.to_json() == state_before:
        return False
    change.created = _kept_apart(project, change.created, created)
    change.updated = _kept_apart(project, change.updated, updated)
    change.deleted = deleted
    change.after += bookkeeping
    changes.apply(project, change)
    deciding.report_dormant(project, deleted["_key"])
    return anew


def _changes_allowed(learned_from: int) -> float:
    """How many records may change before stale frequencies cost about .01 of F1. A share keeps the total work linear.

    A small table's frequencies go stale sooner, but a few records never call for a new model unless it is tiny.
    """
    return max((0.05 if learned_from < 20_000 else 0.1) * learned_from, min(0.2 * learned_from, 50))


def _kept_apart(project: Project, scored: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the APART_BY column to the identifiers. The matcher is not told, as its agreement proves nothing."""
    column = project.state.options.get(APART_BY)
    if not column or scored.is_empty():
        return scored
    project.state.has_identifiers = project.state.constrained = True
    values = rows[column].fill_null("") if column in rows.columns else pl.repeat("", len(rows), eager=True)
    declared = ["_identifiers"] if "_identifiers" in scored.columns else []
    return scored.with_columns(_identifiers=pl.concat_list(*declared, values))


def accept(project: Project, learning: Learning, bookkeeping: list[Step]) -> str | None:
    """Takes the user's wishes into the state, and says why they call for a new model, if they do."""
    state, reason = project.state, "asked to" if learning.relearn else None
    base = Settings.from_dict(state.settings) if learning.settings is None else learning.settings
    settings = base.merged(learning.overrides)
    if settings.to_dict() != state.settings:
        settings.check_columns(state.columns)
        state.settings, reason = settings.to_dict(), "the settings have changed"
    if learning.link and len(state.sources) < 2:
        raise InputError(
            "--link says that no source has duplicates of its own, but there is only one source, so nothing could "
            "match. Give a second file, name the column of sources with --source, or leave out --link."
        )
    if learning.link not in (None, state.link):
        state.link, reason = bool(learning.link), "--link has changed"
    if learning.model and not (
        state.model_is_given and scoring.stored_model(project).to_json() == learning.model.to_json()
    ):
        reason = "a model was given"
    if learning.labels is not None and learning.labels != scoring.stored_labels(project):
        bookkeeping.append(changes.put_part("labels", json.dumps(learning.labels)))
        reason = "there are new labels"
    return reason


def _compare(
    project: Project, incoming: pl.DataFrame, stored: pl.DataFrame
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """The rows with their `_number` and `_entity`, which of them are new, and which differ from their record."""
    is_changed = np.zeros(len(incoming), bool)
    if stored.is_empty():
        return (
            changes.numbered(project, incoming).with_columns(_entity=pl.lit(None, pl.String)),
            ~is_changed,
            is_changed,
        )
    position = incoming["_key"].replace_strict(
        stored["_key"], np.arange(len(stored)), default=None, return_dtype=pl.Int64
    )
    old, is_new = stored[position], position.is_null().to_numpy()
    for name in map(records.property_of, project.state.columns):
        was = old[name].alias("was")  # Polars would take a name such as ^a$ for a pattern
        differs = was.ne_missing(incoming[name].alias("is")) if name in incoming.columns else was.is_not_null()
        is_changed |= differs.to_numpy()
    for name in set(incoming.columns) - set(stored.columns):
        is_changed |= incoming[name].alias("is").is_not_null().to_numpy()
    numbers = old["_number"].fill_null(0).to_numpy().copy()
    numbers[is_new] = changes.take_numbers(project, int(is_new.sum()))
    return incoming.hstack([pl.Series("_number", numbers), old["_entity"]]), is_new, is_changed & ~is_new


def note_of_run(path: str, first: int, end: int) -> Step:
    """Notes that a run took this range of the project's own numbers from a path, without listing them."""
    return changes.put_part(RUN_PART + path, json.dumps([first, end]))


def _held(note: bytes | str) -> bytes:
    return np.arange(*json.loads(note), dtype="<u4").tobytes() if isinstance(note, str) else note


def _followed(project: Project, given: Sequence[Input], numbers: pl.Series) -> tuple[set[int], list[Step]]:
    """The records that runs took from these paths and that no run's path holds now, and steps to note the rest."""
    taken, notes, start = {name: _held(note) for name, note in project.parts(RUN_PART).items()}, [], 0
    earlier = list(taken.values())
    local = (numbers.to_numpy() - project.first_number).astype("<u4")
    for each in given:
        held = np.sort(local[start : start + len(each.records)]).tobytes()
        start += len(each.records)
        if each.path and taken.get(RUN_PART + each.path) != held:
            taken[RUN_PART + each.path] = held
            notes.append(changes.put_part(RUN_PART + each.path, held))
    if not earlier:
        return set(), notes
    gone = np.setdiff1d(
        np.frombuffer(b"".join(earlier), "<u4"), np.frombuffer(b"".join([*taken.values(), local.tobytes()]), "<u4")
    )
    return set((gone.astype(np.int64) + project.first_number).tolist()), notes
