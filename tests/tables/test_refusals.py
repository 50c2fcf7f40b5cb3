"""Input that is broken, ambiguous or over a limit."""

import gzip
import json

import pandas as pd
import polars as pl
import pytest

from entres_neo4j.errors import InputError
from entres_neo4j.tables import limits, read_table, reading
from tests.tables.samples import GRID, ROWS, as_csv, as_parquet, as_workbook

FAULTS = {
    "nothing.csv": ("", "nothing.csv is empty"),
    "blank.csv": ("\n ,\n", "blank.csv is empty"),
    "long-row.csv": ("a,b\n1,2\n3,4,5\n", "line 3 has 3 cells, but the header has 2. Quote"),
    "very-long-row.csv": ("a,b\n1,2\n3,4,5,6,7\n", "line 3 has 5 cells, but the header has 2. Quote"),
    "short-row.csv": ("a,b,c\n1,2,3\n4,5\n", "line 3 has 2 cells, but the header has 3. Add"),
    "late-short-row.csv": ('a,b,c\n"1,1",2,3\n' + "1,2,3\n" * 5000 + "4,5", "line 5003 has 2 cells"),
    "open-quote.csv": ('a,b\n1,"x\n2,y\n', "line 2: a quoted cell is not closed"),
    "inner-quotes.csv": ("a,b\n" + "1,2\n" * 99 + '1,"Bob "B" Ray"\n', "line 101: a quoted cell is not closed"),
    "commas-in-one-column.csv": ("name\nLee, Ann\nRay, Bob\n", "line 1 fills 1 of the 2 cells of line 2"),
    "two-headers.csv": ("Person,,Place,\nfirst,last,city,zip\na,b,c,d\n", "line 1 fills 2 of the 4 cells of line 2"),
    "no-header.csv": (as_csv(ROWS), "line 1 holds a value, 'm.holloway@example.com', where column names belong"),
    "mixed.csv": ("a\nJosé\nZoë\n".encode() + "Renée\n".encode("cp1252"), "mixes UTF-8 with another encoding"),
    "close-call.csv": ("a\nAşk\n".encode("cp1254"), "encoding of close-call.csv is unclear"),
    "late-bad-byte.csv": ("a\né\n".encode() + b"x\n" * 200_000 + b"\xe9\n", "line 200003: not valid utf-8"),
    "utf-16.csv": ("id,b\n1,2\n".encode("utf-16-le"), "give --encoding utf-16-le"),
    "cut.csv.gz": (gzip.compress(as_csv())[:99], "damaged or incomplete gzip"),
    "cut.parquet": (as_parquet()[:99], "cannot be read as Parquet"),
    "text.xlsx": ("a,b\n1,2\n", "cannot be read as a workbook"),
    "empty.xlsx": (as_workbook(Data=[]), "empty.xlsx is empty"),
    "sheets.xlsx": (as_workbook(A=GRID, B=GRID), "several sheets with data: 'A', 'B'. Choose one with --sheet"),
    "empty.json": ("[]", "empty.json is empty"),
    "comma.json": ('[\n{"a":1},\n]', "not valid JSON"),
    "cut.jsonl": ('{"a":1}\n{"a":', "cut.jsonl, line 2: not valid JSON"),
    "numbers.json": ('[{"a":1},2]', "record 2 is not a JSON object"),
    "by-column.json": ('{"a":{"0":1},"b":{"0":2}}', "holds no list of records"),
    "two-lists.json": ('{"a":[{"x":1}],"b":[{"x":2}]}', "several lists of objects: 'a' and 'b'"),
    "twice.jsonl": ('{"a":1}\n{"a":1,"a":2}', "line 2: an object has the key 'a' twice"),
    "half.jsonl": ('{"a":"x"}\n{"a":"\\ud83d"}', "line 2: the value in column 'a' holds half a character"),
    "first-half.jsonl": ('{"a":"\\ud83d"}', "line 1: the value in column 'a' holds half a character"),
    "long-name.csv": ("a," + "x" * 1001 + "\n1,2\n", "column 2 is over the limit of 1,000 characters"),
    "deep.json": ('[{"a":' + "[" * 100_000, "nested over the limit of 100 levels"),
}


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
