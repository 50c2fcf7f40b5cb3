"""The keyword options that several methods of `Resolver` share."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.matching import Model, Settings
from entres_neo4j.operations.evaluation import labelled_pairs
from entres_neo4j.operations.loading import Learning
from entres_neo4j.tables import read_table

if TYPE_CHECKING:
    import pandas as pd

FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "FilePath | pl.DataFrame | pd.DataFrame"


class ModelOptions(TypedDict, total=False):
    """What overrides or teaches the model. All of it is stored with the project."""

    link: bool | None  # no source has duplicates of its own
    settings: FilePath | Mapping[str, Any] | None  # a TOML file or its content, in place of the stored settings
    ignore: Sequence[str] | None
    identifiers: Sequence[str] | None
    kinds: Mapping[str, str] | None
    weights: Mapping[str, float] | None
    threshold: float | None
    model: FilePath | None  # a saved model, used in place of learning
    labels: "Data | None"  # pairs with the columns a, b and match


class LoadOptions(ModelOptions, total=False):
    """How tables are read and their records named."""

    source: str | None  # the source's name, for a table with no column of sources
    source_column: str | None
    id_column: str | None
    sheet: str | int | None
    format: str | None
    encoding: str | None
    delimiter: str | None


def refuse_unknown(options: Mapping[str, Any], known: type) -> None:
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"Unknown option {min(unknown)!r}. The options are {', '.join(known.__annotations__)}.")


def learning(options: ModelOptions, names: pl.DataFrame | None, *, relearn: bool = False) -> Learning:
    """`names` has the `_key` and `_id` of the records that labels may name."""
    given: Mapping[str, Any] = options
    overrides = {
        name: given[name]
        for name in ("ignore", "identifiers", "kinds", "weights", "threshold")
        if given.get(name) is not None
    }
    settings, model, labels = given.get("settings"), given.get("model"), given.get("labels")
    if settings is not None:
        settings = Settings.from_dict(settings) if isinstance(settings, Mapping) else Settings.from_toml(settings)
    return Learning(
        link=options.get("link"),
        settings=settings,
        overrides=Settings.from_dict(overrides),
        model=None if model is None else _read_model(Path(model)),
        labels=None if labels is None or names is None else labelled_pairs(names, read_table(labels)),
        relearn=relearn,
    )


def _read_model(path: Path) -> Model:
    try:
        return Model.from_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a model. Save one with `entres model --out FILE`.") from None
