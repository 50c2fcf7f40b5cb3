"""The queue of what a steward should look at first. Answers are decisions, so an answered question does not return."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.graph import decisions, records
from entres_neo4j.graph.keep_apart import Groups
from entres_neo4j.graph.project import Project
from entres_neo4j.operations import deciding
from entres_neo4j.operations.deciding import Wish
from entres_neo4j.tables import Table, find_column
from entres_neo4j.tables.formulas import unguarded
from entres_neo4j.views.entity_values import model_if_any, require_positive
from entres_neo4j.views.explanation_evidence import probability

# The score says yes and the rule says no. That is as doubtful as a score two bits from the threshold.
HELD_BACK_MARGIN = 2.0
SPARE = 2  # an entity's weakest match need not be one that it hangs on, so more entities are read than asked for
ANSWERS = dict.fromkeys(("link", "yes", "y", "same", "true", "1"), "link") | dict.fromkeys(
    ("unlink", "no", "n", "different", "false", "0"), "unlink"
)
NO_ANSWERS = ("", "?", "s", "skip")

Question = dict[str, Any]


def queue(project: Project, limit: int) -> list[Question]:
    """Pairs of entities that might be one, and entities that might be two, each by the two records that it turns on.

    The nearer a score is to the threshold, and the more records an answer would move, the earlier it comes.
    """
    require_positive(limit)
    state, span, model = project.state, records.number_range(project), model_if_any(project)
    scope = {"first": span.start, "end": span.stop}
    limit = min(limit, state.records)

    def question(why: str, a: str, b: str, score: float, sizes: list[int]) -> Question:
        margin = abs(score - (model.threshold if model else 0))
        margin = min(margin, HELD_BACK_MARGIN) if why == "held back" else margin
        return {
            "a": a,
            "b": b,
            "why": why,
            "together": why == "weakest match",
            "score": score,
            "probability": probability(model, score),
            "sizes": sizes,
            "doubt": 2**-margin * (1 + math.log2(min(sizes))),
        }

    between = project.reader.run(
        "views/doubts_between", **scope, link=state.link, identifiers=state.has_identifiers, limit=limit
    )
    questions = [
        question("held back" if is_match else "near miss", a, b, score, sizes)
        for score, a, b, is_match, *sizes in between["rows"]
    ]
    for edges in project.reader.run("views/doubts_within", **scope, limit=SPARE * limit)["entities"]:
        if weakest := _hangs_on(edges):
            questions.append(question("weakest match", *weakest))
    return sorted(questions, key=lambda each: (-each["doubt"], each["a"], each["b"]))[:limit]


def _hangs_on(edges: list[list[Any]]) -> tuple[str, str, float, list[int]] | None:
    """The match that is the last to join an entity when they are taken strongest first, and the sizes of its sides."""
    place = {key: at for at, key in enumerate({key: None for edge in edges for key in edge[:2]})}
    groups, sizes, last = Groups(), Counter(place.values()), None
    for a, b, score in sorted(edges, key=lambda edge: (edge[2] is not None, -(edge[2] or 0), edge[:2])):
        ours, theirs = groups.find(place[a]), groups.find(place[b])
        if ours != theirs:
            sides = [sizes[ours], sizes[theirs]]
            groups.join(ours, theirs)
            sizes[groups.find(ours)] = sum(sides)
            last = None if score is None else (a, b, score, sides)
    return last


def sheet(project: Project, questions: list[Question]) -> pl.DataFrame:
    """The queue with an empty column for the answers, and each value of one record beside that of the other."""
    asked = pl.DataFrame(
        [
            (None, each["a"], each["b"], "together" if each["together"] else "apart", each["why"], each["probability"])
            for each in questions
        ],
        schema=dict.fromkeys(["decision", "a", "b", "now", "why"], pl.String) | {"probability": pl.Float64},
        orient="row",
    )
    sides = {side: records.by_keys(project, asked[side].to_list()) for side in "ab"}
    return asked.with_columns(pl.col("probability").round(3)).hstack(
        [
            rows.get_column(records.property_of(column)).alias(f"{side}: {column}")
            for column in project.state.columns
            for side, rows in sides.items()
        ]
    )


def answers_in(project: Project, table: Table, by: str | None) -> list[Wish]:
    """The answers on a sheet that are not in force yet, so that one sheet can come back several times."""
    header = find_column(table, "decision")
    words = [(word or "").strip().casefold() for word in table.frame.get_column(header)]
    for row, word in enumerate(words):
        if word not in ANSWERS and word not in NO_ANSWERS:
            raise InputError(f"{table.where(row)}: the decision is {word!r}. Write yes, no or nothing.")
    kinds = pl.Series(header, [ANSWERS.get(word) for word in words], pl.String)
    keys = [unguarded(pl.col(name)).alias(name) for name in (find_column(table, "a"), find_column(table, "b"))]
    wishes = deciding.wishes_in(replace(table, frame=table.frame.with_columns(kinds, *keys)))
    standing = {(*pair, made.kind) for pair, made in decisions.in_force(decisions.stored(project)).items()}
    return [
        wish._replace(by=wish.by or by)
        for wish in wishes
        if (*sorted((wish.a, wish.b or "")), wish.kind) not in standing
    ]
