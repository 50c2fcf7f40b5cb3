import datetime as dt
import io
import subprocess
import sys
from pathlib import Path

import pytest

from entres_neo4j.tables import read_table
from tests.tables.samples import EXAMPLE, GRID, RECORDS, VARIANTS, as_csv, as_workbook


@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_holds_the_examples_records(read, name):
    assert read(VARIANTS[name](), name).frame.to_dicts() == RECORDS


@pytest.mark.parametrize("name", ["windows.csv", "packed.jsonl.gz", "list.json", "plain.xlsx", "plain.parquet"])
def test_standard_input_needs_no_format(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(VARIANTS[name]())))
    table = read_table("-")
    assert (table.name, table.path, table.frame.to_dicts()) == ("stdin", None, RECORDS)


def test_a_table_knows_its_file(monkeypatch):
    monkeypatch.chdir(EXAMPLE.parent)
    table = read_table(Path("../examples/customers.csv"))
    assert (table.name, table.path, table.types, table.notes) == ("customers.csv", EXAMPLE, {}, ())


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "João Conceição"),
        ("cp1252", "Søren Ålund"),
        ("cp1250", "Łukasz Wiśniewski"),
        ("cp1251", "Иван Петров"),
        ("cp1253", "Γιώργος Παπάς"),
        ("cp1254", "Ayşe Yılmaz"),
        ("cp949", "김민수"),
        ("utf-8", "Zoë"),
    ],
)
def test_one_name_far_down_a_file_tells_its_encoding(read, encoding, name):
    table = read(("id,name\n" + "1,John Smith\n" * 30_000 + f"2,{name}\n").encode(encoding))
    assert table.frame["name"][-1] == name
    assert [encoding in note for note in table.notes] == ([] if encoding == "utf-8" else [True])


def test_options_override_what_is_detected(read):
    table = read("a~b\nř,1~2\n".encode("iso8859-2"), "in.json", format="csv", encoding="iso8859-2", delimiter="~")
    assert table.frame.rows() == [("ř,1", "2")]
    assert read("a,b\tc\n1,2\t3\n", delimiter="tab").frame.columns == ["a,b", "c"]
    assert read("a§b\n1§2\n", delimiter="§").frame.rows() == [("1", "2")]


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("zip,n,name\n00123,12345678901234567890,NA\n", None, [("00123", "12345678901234567890", "NA")]),
        ('a,b\n"x\r\ny",""\n', None, [("x\r\ny", None)]),
        ('a,b\n5" disk,6" disk\n7" disk,x\n', None, [('5" disk', '6" disk'), ('7" disk', "x")]),
        ("a;b\n1,5;2,5\n3,5;4,5\n", ["a", "b"], [("1,5", "2,5"), ("3,5", "4,5")]),
        ("a,b\n" + "1,w;x;y;z\n" * 9, ["a", "b"], [("1", "w;x;y;z")] * 9),
        ("name\nAnn Lee\n\nBob\n", ["name"], [("Ann Lee",), ("Bob",)]),
        ('name\n"Lee, Ann"\n"Ray, Bob"\n', ["name"], [("Lee, Ann",), ("Ray, Bob",)]),
        (",name\n0,Ann\n", ["column_1", "name"], [("0", "Ann")]),
        ("a,a,a_2,,A\n1,2,3,4,5\n", ["a", "a_3", "a_2", "column_4", "A"], [("1", "2", "3", "4", "5")]),
        ("name, a.b ,`c`,d\0e\n1,2,3,4\n", ["name", " a.b ", "`c`", "d\ufffde"], [("1", "2", "3", "4")]),
        ("x^,b\n1,2\n", ["x^", "b"], [("1", "2")]),  # starts like a zlib stream
        ("a,b\n", ["a", "b"], []),
    ],
)
def test_cells_are_read_as_typed(read, text, columns, rows):
    frame = read(text).frame
    assert frame.rows() == rows
    assert frame.columns == (columns or text.split("\n")[0].split(","))


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("in.csv", 'a,b\n"x\ny",1\n\nz,2\n', "line 5"),
        ("in.csv", 'Title\r\ra,b,c\r"x\ry",1,1\rz,2,2\r', "line 6"),
        ("in.jsonl", '{"a":1}\n\n{"a":2}\n', "line 3"),
        ("in.json", '[{"a":1},{"a":2}]', "record 2"),
        ("in.xlsx", as_workbook(Data=[[], ["a"], ["x"], [], ["z"]]), "row 5"),
    ],
    ids=range(5),
)
def test_a_row_is_placed_where_the_user_finds_it(read, name, content, place):
    assert read(content, name).where(1) == f"{name}, {place}"


def test_leaving_out_a_title_is_noted(read):
    assert read(as_csv([["Customers"], [], *GRID])).notes == (
        "in.csv: the header is line 3; the text above it was left out.",
    )


def test_a_row_of_totals_is_kept_and_noted(read):
    table = read("name,sales\nAcme,1\nTotal,1\n")
    assert table.frame.height == 2
    assert "the last row starts with 'Total'" in table.notes[0]


@pytest.mark.parametrize("sheet", ["Old", "old", "2", 2])
def test_a_sheet_is_chosen_by_name_or_number(read, sheet):
    assert read(as_workbook(New=[["a"], ["x"]], Old=[["a"], ["y"]]), "in.xlsx", sheet=sheet).frame.item() == "y"


def test_a_workbooks_cells_read_as_they_are_shown(read):
    rows = [
        ["whole", "part", "mixed", "day", "moment", "flag", 2024],
        [1, 1.5, "01234", dt.date(1980, 1, 2), dt.datetime(2020, 1, 2, 3, 4), True, "#N/A"],
        [2175550142, 2, 62704, "", dt.datetime(2020, 1, 2), False, dt.date(1980, 1, 2)],
    ]
    table = read(as_workbook(Data=rows), "in.xlsx")
    assert table.frame.rows() == [
        ("1", "1.5", "01234", "1980-01-02", "2020-01-02T03:04:00", "true", "#N/A"),
        ("2175550142", "2", "62704", None, "2020-01-02", "false", "1980-01-02"),
    ]
    assert set(table.types) == {"whole", "part", "day", "moment", "flag"}
    assert table.frame.columns[-1] == "2024"


def test_a_csv_file_needs_no_slow_library():
    script = f"import sys, entres_neo4j.tables as t; t.identify(t.read_table({str(EXAMPLE)!r})); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "polars" in loaded
    assert not {"pandas", "pyarrow", "xlsxwriter", "python_calamine"} & set(loaded)
