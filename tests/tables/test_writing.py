import datetime as dt
import errno
import json
import os

import openpyxl
import polars as pl
import pytest

from entres_neo4j.errors import InputError
from entres_neo4j.tables import check_output, read_table, write_table

FRAME = pl.DataFrame({"name": ["Zoë"], "count": [1]})
FORMULAS = ["=1+1", " =A1", "\t=A1", "+A1", "-2+3", "-1+cmd|' /C calc'!A0", "@SUM(A1)", "＝1", "-1\n=A1"]
HARMLESS = ["+1 (217) 555-0142", "+44 20 7946 0000 ext. 12", "-3", "-1.5e-3", "-$5.00", "-", "@ann_lee", "a=b", "'=1"]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_only_formulas_get_an_apostrophe_and_only_once(tmp_path, name):
    frame = pl.DataFrame({"=a": FORMULAS + HARMLESS, "b": "x"})
    for _ in range(2):
        write_table(frame, tmp_path / name)
        frame = read_table(tmp_path / name).frame
        assert frame["'=a"].to_list() == [f"'{cell}" for cell in FORMULAS] + HARMLESS


def test_a_workbook_holds_text_cells_and_no_formula_or_link(tmp_path):
    cells = ["=1+1", "{=1+1}", "007", "http://example.com", "<r><t>x</t></r>"]
    write_table(pl.DataFrame({"=a": cells}), tmp_path / "out.xlsx")
    written = [
        (cell.value, cell.data_type, cell.hyperlink)
        for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    ]
    assert written == [(cell, "s", None) for cell in ["=a", *cells]]


def test_a_workbook_holds_typed_values_unless_excel_would_change_them(tmp_path):
    table = read_table(
        pl.DataFrame({"n": [1, 10**17 + 1], "day": [dt.date(1980, 1, 2), dt.date(1850, 1, 2)], "ok": True})
    )
    write_table(table.frame, tmp_path / "out.xlsx", types=table.types)
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[1:] == [(1, dt.datetime(1980, 1, 2), True), ("100000000000000001", "1850-01-02", True)]


@pytest.mark.parametrize(("format", "text"), [(None, "name,count\nZoë,1\n"), ("jsonl", '{"name":"Zoë","count":1}\n')])
def test_standard_output(capsysbinary, format, text):
    write_table(FRAME, "-", format=format)
    assert capsysbinary.readouterr().out == text.encode()


@pytest.mark.parametrize("height", [0, 50_000, 50_001])
def test_json_of_any_length_is_valid(tmp_path, height):
    write_table(pl.DataFrame({"a": range(height)}), tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == [{"a": row} for row in range(height)]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pl.DataFrame({"a": ["x" * 32_768]}), "Row 2, column 'a' has 32,768 characters.*Write .csv or .parquet"),
        (pl.DataFrame({"a": range(1_048_576)}), "Excel holds 1,048,575 rows"),
    ],
)
def test_what_excel_cannot_hold_is_refused(tmp_path, frame, message):
    with pytest.raises(InputError, match=message):
        write_table(frame, tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet", "out.json.gz"])
def test_a_full_disk_leaves_the_earlier_output(tmp_path, monkeypatch, name):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / name).write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=f"{name} could not be written: No space left on device. Make room"):
        write_table(FRAME, tmp_path / name)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "earlier")]


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    (tmp_path / "private.csv").touch(0o600)
    (tmp_path / "link.csv").symlink_to("private.csv")
    write_table(FRAME, tmp_path / "link.csv")
    assert (tmp_path / "private.csv").read_text("utf-8") == "name,count\nZoë,1\n"
    assert (tmp_path / "private.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("in.csv", "in.csv is also an input"),
        ("link.csv", "link.csv is also an input"),
        ("out.xls", "names no format. End it with one of .csv"),
        ("missing/out.csv", "The folder missing does not exist"),
        ("folder.csv", "is a folder"),
    ],
)
def test_an_unusable_output_is_refused_early(tmp_path, monkeypatch, out, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").symlink_to("in.csv")
    (tmp_path / "folder.csv").mkdir()
    inputs = [FRAME, "-", "missing.csv", tmp_path / "in.csv"]
    check_output("new.CSV.gz", inputs)
    check_output("-", inputs)
    with pytest.raises(InputError, match=message):
        check_output(out, inputs)
