"""Groups of options that several commands take. Each is declared once, as a function that gives the API's keywords."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from entres_neo4j.cli.shared import assignments
from entres_neo4j.errors import InputError

Keywords = dict[str, Any]


def reading(
    id_column: Annotated[str | None, Option("--id", metavar="COLUMN", help="The column of ids. Default: id.")] = None,
    source_column: Annotated[
        str | None, Option("--source", metavar="COLUMN", help="The column of sources. Default: source.")
    ] = None,
    source: Annotated[
        str | None,
        Option("--source-name", metavar="NAME", help="The source, if no column gives it. Default: the file's name."),
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    format: Annotated[
        str | None, Option(metavar="NAME", help="The input's format: csv, tsv, xlsx, parquet, json or jsonl.")
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as cp1252.")] = None,
    delimiter: Annotated[str | None, Option(metavar="CHARACTER", help="The input's delimiter.")] = None,
) -> Keywords:
    return locals()


def learning(
    link: Annotated[
        bool | None, Option("--link/--no-link", help="No source has duplicates of its own.", show_default=False)
    ] = None,
    settings: Annotated[
        str | None, Option(metavar="FILE", help="A TOML file of settings, in place of the stored ones.")
    ] = None,
    ignore: Annotated[list[str] | None, Option(metavar="COLUMN", help="A column that is no evidence.")] = None,
    identifiers: Annotated[
        list[str] | None, Option("--identifier", metavar="COLUMN", help="A column that is a hard identifier.")
    ] = None,
    kinds: Annotated[list[str] | None, Option("--kind", metavar="COLUMN=TYPE", help="A column's type.")] = None,
    weights: Annotated[
        list[str] | None, Option("--weight", metavar="COLUMN=FACTOR", help="A factor on a column's evidence.")
    ] = None,
    threshold: Annotated[float | None, Option(metavar="P", help="The probability from which a pair matches.")] = None,
    model: Annotated[str | None, Option(metavar="FILE", help="A saved model to use in place of learning.")] = None,
    labels: Annotated[str | None, Option(metavar="FILE", help="Labelled pairs to learn from: a, b, match.")] = None,
) -> Keywords:
    return locals() | {"kinds": assignments(kinds, "--kind"), "weights": _factors(weights)}


def engines(
    engine: Annotated[
        str, Option(metavar="NAME", help="Where to match: local, or spark for a table too large for one machine.")
    ] = "local",
    master: Annotated[
        str | None, Option(metavar="URL", help="Spark's master. Default: that of spark-submit, or this machine.")
    ] = None,
) -> Keywords:
    return locals()


def _factors(weights: list[str] | None) -> dict[str, float]:
    try:
        return {column: float(factor) for column, factor in assignments(weights, "--weight").items()}
    except ValueError:
        raise InputError("--weight takes a column and a number, such as city=0.5.") from None


def taking(*groups: Callable[..., Keywords]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the options of these groups, and passes their keywords to its `**options`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_groups(**values: Any) -> None:
            for group in groups:
                values |= group(**{name: values[name] for name in inspect.signature(group).parameters})
            command(**values)

        parts = [
            parameter
            for function in (command, *groups)
            for parameter in inspect.signature(function).parameters.values()
        ]
        parts = [parameter for parameter in parts if parameter.kind is not parameter.VAR_KEYWORD]
        with_groups.__signature__ = inspect.Signature(parts)  # type: ignore[attr-defined]
        with_groups.__annotations__ = {parameter.name: parameter.annotation for parameter in parts}
        return with_groups

    return decorate
