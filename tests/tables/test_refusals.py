"""Input that is broken, ambiguous or over a limit."""

import gzip
import json

import pandas as pd
import polars as pl
import pytest

from entres_neo4j.errors import InputError
from entres_neo4j.tables import limits, read_table, reading
from tests.tables.samples import FAULTS, GRID, as_csv, as_workbook


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_file(read, name):
    content, message = FAULTS[name]
    with pytest.raises(InputError) as error:
        read(content, name)
    assert message in str(error.value)
    assert name in str(error.value)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("in.csv", {"format": "jsn"}, "Unknown format 'jsn'.*Did you mean 'json'"),
        ("in.csv", {"encoding": "klingon"}, "Unknown encoding 'klingon'"),
        ("in.csv", {"encoding": "ascii"}, r"line \d+: not valid ascii"),
        ("in.csv", {"delimiter": "::"}, "one character, or the word tab"),
        ("in.xlsx", {"sheet": "Dta"}, "no sheet 'Dta', only 'Data'. Did you mean 'Data'"),
    ],
)
def test_a_wrong_option_is_named(read, name, options, message):
    with pytest.raises(InputError, match=message):
        read(as_workbook(Data=GRID) if name == "in.xlsx" else as_csv(), name, **options)


def test_what_is_not_a_table(tmp_path):
    (tmp_path / "customers.csv").touch()
    with pytest.raises(InputError, match=r"does not exist. Did you mean 'customers.csv'"):
        read_table(tmp_path / "custmers.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="A list is not a table"):
        read_table([1])
    with pytest.raises(InputError, match="has no columns"):
        read_table(pd.DataFrame())


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl"])
def test_the_limit_on_a_cell(read, name):
    def content(size):
        return f"a,b\n1,{'x' * size}\n" if name == "in.csv" else f'\n{{"b":"{"x" * size}"}}'

    assert len(read(content(limits.MAX_CELL_BYTES), name).frame["b"][0]) == limits.MAX_CELL_BYTES
    with pytest.raises(InputError, match=r"line 2: .*over the limit of 10 MB"):
        read(content(limits.MAX_CELL_BYTES + 1), name)


@pytest.mark.parametrize("name", ["in.csv", "in.json", "in.xlsx", "frame"])
def test_the_limit_on_columns(read, name):
    def table(width):
        record = {f"c{number}": "x" for number in range(width)}
        grid = [list(record), list(record.values())]
        if name == "frame":
            return read_table(pl.DataFrame([record]))
        return read(
            as_workbook(Data=grid)
            if name == "in.xlsx"
            else json.dumps([record])
            if name == "in.json"
            else as_csv(grid),
            name,
        )

    assert table(limits.MAX_COLUMNS).frame.shape == (1, limits.MAX_COLUMNS)
    with pytest.raises(InputError, match="has 2,001 columns, and the limit is 2,000"):
        table(limits.MAX_COLUMNS + 1)


def test_the_limit_on_nesting(read):
    deepest = "[" * limits.MAX_NESTING + "]" * limits.MAX_NESTING
    assert read(f'{{"a":{deepest}}}', "in.jsonl").frame.item() == deepest
    with pytest.raises(InputError, match="line 1: the value in column 'a' is nested over the limit of 100 levels"):
        read(f'{{"a":[{deepest}]}}', "in.jsonl")


def test_the_limit_on_unpacking(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match=r"unpacks to over the limit .* Unpack it first"):
        read(gzip.compress(as_csv()), "in.csv.gz")
