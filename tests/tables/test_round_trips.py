"""Values come back as they went in."""

import datetime as dt
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from entres_neo4j.tables import merged_types, read_table, to_pandas, to_polars, write_table
from tests.tables.samples import JSON_VALUES, TYPED, as_csv, text_tables

quick = settings(max_examples=60)


def as_json(value):
    return json.dumps(value, sort_keys=True)  # unlike ==, tells 1 from 1.0 and True, and equates NaNs


@pytest.mark.parametrize("extension", ["csv", "tsv", "csv.gz", "json", "jsonl", "parquet", "xlsx"])
@quick
@given(frame=text_tables())
def test_any_text_survives_a_file(tmp_path, extension, frame):
    write_table(frame, tmp_path / f"out.{extension}", raw=True)
    back = read_table(tmp_path / f"out.{extension}", delimiter="tab" if extension == "tsv" else ",")
    assert (back.frame.columns, back.frame.rows(), back.types) == (frame.columns, frame.rows(), {})


@quick
@given(
    frame=text_tables(headers=st.from_regex(r"[a-zé][a-z _.]{0,5}", fullmatch=True)),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_is_read_with_no_options(read, frame, delimiter, encoding):
    content = as_csv([frame.columns, *frame.rows()], encoding, delimiter=delimiter, lineterminator="\r\n")
    assert read(content).frame.to_dicts() == frame.to_dicts()


@quick
@given(records=st.lists(st.fixed_dictionaries({"a": JSON_VALUES, "b": JSON_VALUES}), min_size=1, max_size=4))
def test_any_json_survives(read, tmp_path, records):
    table = read(json.dumps(records), "in.json")
    write_table(table.frame, tmp_path / "out.json", types=table.types)
    assert as_json(json.loads((tmp_path / "out.json").read_bytes())) == as_json(records)


def test_json_numbers_keep_their_spelling(read, tmp_path):
    text = '{"a":1.10,"b":[1E5,-0]}\n{"a":12345678901234567890.123,"b":"7"}\n{"a":NaN,"b":7}\n'
    table = read(text, "in.jsonl")
    for name in ("out.jsonl", "out.csv"):
        write_table(table.frame, tmp_path / name, types=table.types)
    assert (tmp_path / "out.jsonl").read_text() == text
    assert (tmp_path / "out.csv").read_text() == 'a,b\n1.10,"[1E5,-0]"\n12345678901234567890.123,7\nNaN,7\n'


@pytest.mark.parametrize("column", TYPED, ids=lambda column: str(column.dtype))
def test_every_polars_type_survives(tmp_path, column):
    frame = pl.DataFrame([column.alias("^a$")])
    table = read_table(frame)
    types = json.loads(json.dumps(table.types))
    write_table(table.frame, tmp_path / "out.parquet", types=types)
    assert table.frame.dtypes == [pl.String]
    for back in (to_polars(table.frame, types), pl.read_parquet(tmp_path / "out.parquet")):
        assert back.columns == frame.columns
        assert_frame_equal(back.to_series().to_frame("a"), column.to_frame("a"), check_exact=True)
    assert to_pandas(table.frame, types).shape == frame.shape


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("column", TYPED, ids=lambda column: str(column.dtype))
def test_typed_values_keep_their_text_in_other_formats(tmp_path, column, extension):
    frame = pl.DataFrame({"a": column}).with_row_index()
    write_table(frame, tmp_path / f"out.{extension}", raw=True)
    assert read_table(tmp_path / f"out.{extension}").frame.rows() == read_table(frame).frame.rows()


def test_a_pandas_frame_survives():
    frame = pd.DataFrame(
        {
            "text": ["NA", None, "007"],
            "int": [1, 2, 3],
            "gaps": pd.array([2**60 + 1, None, 3], dtype="Int64"),
            "float": [62704.0, np.nan, 1.5],
            "flag": [True, False, True],
            "day": [dt.date(1980, 1, 2), None, dt.date(1990, 1, 2)],
            "moment": pd.to_datetime(["2020-01-02", None, "2020-01-03"]),
            "zoned": pd.to_datetime(["2020-01-02", None, "2020-01-03"]).tz_localize("Asia/Tokyo"),
            "mixed": [{"a": [1, None]}, "7", 7],
        }
    )
    table = read_table(frame)
    assert table.frame["float"].to_list() == ["62704", None, "1.5"]
    assert table.frame["moment"].to_list() == ["2020-01-02", None, "2020-01-03"]
    pd.testing.assert_frame_equal(to_pandas(table.frame, table.types), frame)


def test_a_frame_keeps_every_row_and_gets_usable_headers():
    frame = pd.DataFrame([[None] * 4, ["", pd.NA, np.nan, "x"]], columns=[0, "a", "a", "b\ud800"], index=[5, 5])
    table = read_table(frame)
    assert table.frame.columns == ["0", "a", "a_2", "b\ufffd"]
    assert table.frame.rows() == [(None,) * 4, (None, None, None, "x")]
    assert table.where(1) == "frame, row 2"


@pytest.mark.parametrize(
    ("column", "text"),
    [
        (pd.Categorical(["b", None]), ["b", None]),
        (pd.Series([np.int64(1), None], dtype=object), ["1", None]),
        (pd.Series([np.array([1, 2]), np.nan], dtype=object), ["[1,2]", None]),
        (pd.Series([pd.Timestamp("2020-01-02"), "soon"]), ["2020-01-02", "soon"]),
        (pd.Series([Decimal("1.10"), 10**30]), ["1.10", str(10**30)]),
        (pd.period_range("2020-01", periods=2, freq="M"), ["2020-01", "2020-02"]),
        (pd.arrays.SparseArray([1.5, np.nan]), ["1.5", None]),
        (pd.array(["a", None], dtype="string[pyarrow]"), ["a", None]),
        (pd.array([1, None], dtype="int32[pyarrow]"), ["1", None]),
    ],
)
def test_other_pandas_columns_become_text(column, text):
    assert read_table(pd.DataFrame({"a": column})).frame["a"].to_list() == text


@pytest.mark.parametrize(("values", "cell"), [([1], "007"), ([1], "x"), ([True], "no"), ([[1]], "{"), ([1.5], "1.50")])
def test_a_type_that_would_change_a_value_is_not_applied(values, cell):
    types = read_table(pl.DataFrame({"a": values})).types
    assert to_polars(pl.DataFrame({"a": [cell]}), types).rows() == [(cell,)]


def test_sources_that_disagree_give_text():
    first = (["a", "b", "c", "d"], {"a": "Int64", "b": "Int64", "c": "Int64", "d": "Date"})
    second = (["a", "b", "c"], {"a": "Int64", "b": "Boolean"})
    assert merged_types([first, second]) == {"a": "Int64", "d": "Date"}
