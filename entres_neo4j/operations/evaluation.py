"""Scores a project's entities against a file of true ones, and reads labelled pairs."""

import polars as pl

from entres_neo4j.errors import InputError
from entres_neo4j.tables import Table, find_column, record_key

_ANSWERS = {
    "1": True,
    "true": True,
    "yes": True,
    "link": True,
    "0": False,
    "false": False,
    "no": False,
    "unlink": False,
}


def with_truth(records: pl.DataFrame, truth: Table) -> pl.DataFrame:
    """The records that the truth names, with their `_true` entity. It has id, entity and perhaps source."""
    headers = {header.strip().casefold(): header for header in truth.frame.columns}
    ids = truth.frame[find_column(truth, "id")]
    labels = truth.frame[headers.get("entity") or headers.get("entity_id") or find_column(truth, "entity")]
    if "source" in headers:
        names = [
            record_key(source or "", id or "") for source, id in zip(truth.frame[headers["source"]], ids, strict=True)
        ]
        ids = pl.Series(names, dtype=pl.String)
    keys = keys_named(records, ids, truth)
    if len(repeated := (~keys.is_first_distinct()).arg_true()):
        raise InputError(f"{truth.where(repeated[0])}: {keys[repeated[0]]} is there twice. Keep one of its rows.")
    return records.join(pl.DataFrame({"_key": keys, "_true": labels}).drop_nulls(), on="_key")


def labelled_pairs(records: pl.DataFrame, table: Table) -> list[tuple[str, str, bool]]:
    """Reads the columns a, b and match."""
    a, b = (keys_named(records, table.frame[find_column(table, name)], table) for name in "ab")
    answers = table.frame[find_column(table, "match")]
    for row, answer in enumerate(answers):
        if (answer or "").strip().casefold() not in _ANSWERS:
            raise InputError(f"{table.where(row)}: match is {answer!r}. Write yes or no.")
    return [(*pair, _ANSWERS[answer.strip().casefold()]) for *pair, answer in zip(a, b, answers, strict=True)]  # type: ignore[misc]


def keys_named(records: pl.DataFrame, names: pl.Series, table: Table) -> pl.Series:
    """The key that each of a table's names (SOURCE:ID, or an unambiguous ID) stands for."""
    unique = records.select("_id", "_key").filter(pl.col("_id").is_unique())
    by_id = names.replace_strict(unique["_id"], unique["_key"], default=None, return_dtype=pl.String)
    keys = names.zip_with(names.is_in(records["_key"].implode()).fill_null(False), by_id)
    if len(unknown := keys.is_null().arg_true()):
        name = names[unknown[0]]
        fault = (
            "is an id in several sources. Write SOURCE:ID"
            if name in records["_id"]
            else "is no record. Check the project"
        )
        raise InputError(f"{table.where(unknown[0])}: {name!r} {fault}.")
    return keys


def scores(found: pl.Series, true: pl.Series) -> dict[str, float | int]:
    """Pairwise and B³ precision, recall and F1."""
    if found.is_empty():
        raise InputError("The truth gives no record an entity. It needs the columns id and entity.")
    n = pl.col("n").cast(pl.Float64)
    cells = pl.DataFrame({"found": found, "true": true}).group_by("found", "true").len("n")
    both, in_found, in_true, b3_precision, b3_recall = cells.select(
        (n * (n - 1)).sum().alias("both"),
        *((n * (n.sum().over(side) - 1)).sum().alias(side) for side in ("found", "true")),
        *(((n * n / n.sum().over(side)).sum() / len(found)).alias(f"b3 {side}") for side in ("found", "true")),
    ).row(0)
    precision, recall = both / in_found if in_found else 1.0, both / in_true if in_true else 1.0
    return {
        "records": len(found),
        "precision": precision,
        "recall": recall,
        "f1": _harmonic(precision, recall),
        "b3_precision": b3_precision,
        "b3_recall": b3_recall,
        "b3_f1": _harmonic(b3_precision, b3_recall),
    }


def _harmonic(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0
