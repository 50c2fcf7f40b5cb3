"""Records' values as a steward thinks of them: by column, and equal whatever their spelling."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph.project import Project
from entres_neo4j.graph.records import property_of
from entres_neo4j.matching import Model
from entres_neo4j.matching.fields import normalise
from entres_neo4j.operations.scoring import stored_model

LISTED_COLUMNS = 12
MENTION_PLACE = ("document", "start", "end")
PASSAGE = "passage"
PASSAGE_REACH = 40  # characters on either side: enough to tell two namesakes apart, and two lines of a table


def model_if_any(project: Project) -> Model | None:
    """Mentions are matched with no model of columns."""
    return stored_model(project) if project.state.model_id else None


def describing_columns(project: Project) -> list[str]:
    """The columns that say something of the entity, which a mention's place in its document does not."""
    places = MENTION_PLACE if project.state.kind == "mentions" else ()
    return [column for column in project.state.columns if column not in places]


def values_in(project: Project, rows: pl.DataFrame) -> list[dict[str, str]]:
    """The values that each stored record has, under the users' names for them. A mention also has its passage."""
    columns = project.state.columns
    values = [
        {column: value for column in columns if (value := record[property_of(column)]) is not None}
        for record in rows.to_dicts()
    ]
    if project.state.kind == "mentions":
        numbers = rows["_number"].to_list()
        passages = dict(project.reader.run("views/passages", numbers=numbers, reach=PASSAGE_REACH)["rows"])
        for number, own in zip(numbers, values, strict=True):
            own[PASSAGE] = " ".join(passages[number].split())
    return values


def meanings(project: Project, rows: pl.DataFrame, columns: Iterable[str]) -> Iterator[pl.Series]:
    """Each column in a form in which two spellings of a value are equal, and a placeholder such as "n/a" is null."""
    model = model_if_any(project)
    fields = model.schema.fields if model else ()
    field_of = {layout[0]: field for field in fields for layout in field.layouts if len(layout) == 1}
    for column in columns:
        raw = rows.get_column(property_of(column))
        if column in field_of:
            yield normalise([field_of[column]], pl.DataFrame([raw.alias(column)]), rows["_source"]).to_series()
        else:
            yield raw.alias("value").str.strip_chars().str.to_lowercase().replace("", None)


def column_named(wanted: str, columns: Sequence[str]) -> str | None:
    """The column that a user means, in any case."""
    folded = wanted.strip().casefold()
    return wanted if wanted in columns else next((name for name in columns if name.strip().casefold() == folded), None)


def require_column(project: Project, wanted: str) -> str:
    columns = project.state.columns
    if found := column_named(wanted, columns):
        return found
    listed = ", ".join(columns[:LISTED_COLUMNS]) + (", ..." if len(columns) > LISTED_COLUMNS else "")
    advice = suggestion(wanted, columns) or f" It has {listed}."
    raise InputError(f"Project {project.name!r} has no column of values called {wanted!r}.{advice}")


def require_positive(limit: int) -> None:
    if limit < 1:
        raise InputError(f"The limit is 1 or more, not {limit}.")
