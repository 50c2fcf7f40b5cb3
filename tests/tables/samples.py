"""The example file as people and programs save it, and tables of arbitrary text."""

import csv
import datetime as dt
import gzip
import io
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import polars as pl
from hypothesis import strategies as st

EXAMPLE = Path(__file__).parents[2] / "examples" / "customers.csv"
HEADER, *ROWS = csv.reader(io.StringIO(EXAMPLE.read_text("utf-8")))
GRID = [HEADER, *ROWS]
RECORDS = [{name: cell or None for name, cell in zip(HEADER, row, strict=True)} for row in ROWS]
BLANK = [""] * len(HEADER)
TITLE = ["Customers, May", *BLANK[1:]]


def as_csv(rows=GRID, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_lines(records=RECORDS, end="\n", encoding="utf-8"):
    return "".join(json.dumps(record, ensure_ascii=False) + end for record in records).encode(encoding)


def as_workbook(*, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(packed := io.BytesIO())
    return packed.getvalue()


def as_parquet(dtype=pl.String):
    pl.DataFrame(RECORDS).cast(dtype).write_parquet(packed := io.BytesIO())
    return packed.getvalue()


# File name: its content. Each holds exactly the example's records.
VARIANTS = {
    "plain.csv": as_csv,
    "capitals.CSV": as_csv,
    "no-extension": as_csv,
    "odd name [1]*.csv": as_csv,
    "semicolons.csv": lambda: as_csv(delimiter=";"),
    "pipes.txt": lambda: as_csv(delimiter="|"),
    "tabs.csv": lambda: as_csv(delimiter="\t"),
    "tabs.tsv": lambda: as_csv(delimiter="\t"),
    "all-quoted.csv": lambda: as_csv(quoting=csv.QUOTE_ALL),
    "all-quoted-semicolons.csv": lambda: as_csv(quoting=csv.QUOTE_ALL, delimiter=";"),
    "crlf.csv": lambda: as_csv(lineterminator="\r\n"),
    "cr.csv": lambda: as_csv(lineterminator="\r"),
    "mixed-ends.csv": lambda: as_csv(GRID[:9], lineterminator="\r\n") + as_csv(GRID[9:]),
    "no-last-end.csv": lambda: as_csv().rstrip(),
    "bom.csv": lambda: as_csv(encoding="utf-8-sig"),
    "bom-quoted.csv": lambda: as_csv(encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "utf-16.txt": lambda: as_csv(encoding="utf-16", delimiter="\t", lineterminator="\r\n"),
    "utf-16-be.csv": lambda: b"\xfe\xff" + as_csv(encoding="utf-16-be"),
    "windows.csv": lambda: as_csv(encoding="cp1252", delimiter=";", lineterminator="\r\n"),
    "mac.csv": lambda: as_csv(encoding="mac-roman", lineterminator="\r"),
    "title.csv": lambda: as_csv([TITLE, BLANK, *GRID]),
    "title-semicolons.csv": lambda: as_csv([TITLE[:1], *GRID], delimiter=";"),
    "details.csv": lambda: as_csv([["Exported", "2024-05-01"], ["By", "CRM"], [], *GRID]),
    "comments.tsv": lambda: as_csv([["# Exported: 2024-05-01"], *GRID], delimiter="\t"),
    "sep-line.csv": lambda: b"sep=;\n" + as_csv(delimiter=";"),
    "empty-rows.csv": lambda: as_csv([[], *GRID[:5], [], BLANK, ["  "], *GRID[5:], BLANK, []]),
    "empty-lines.csv": lambda: as_csv([*GRID[:5], [], *GRID[5:], [], []]),
    "empty-columns.csv": lambda: as_csv([["", *row[:2], "", *row[2:], ""] for row in GRID]),
    "rows-end-in-comma.csv": lambda: as_csv([HEADER, *([*row, ""] for row in ROWS)]),
    "header-ends-in-comma.csv": lambda: as_csv([[*HEADER, ""], *ROWS]),
    "packed.csv.gz": lambda: gzip.compress(as_csv()),
    "list.json": lambda: json.dumps(RECORDS).encode(),
    "indented-bom.json": lambda: json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    "wrapped.json": lambda: json.dumps({"count": len(RECORDS), "data": RECORDS}).encode(),
    "lines.json": as_lines,
    "json-with-no-extension": as_lines,
    "lines.jsonl": as_lines,
    "list.jsonl": lambda: json.dumps(RECORDS, indent=2).encode(),
    "spaced.ndjson": lambda: as_lines(end="\r\n \r\n"),
    "utf-16.jsonl": lambda: as_lines(encoding="utf-16"),
    "missing-keys.jsonl": lambda: as_lines({key: cell for key, cell in row.items() if cell} for row in RECORDS),
    "packed.jsonl.gz": lambda: gzip.compress(as_lines()),
    "plain.xlsx": lambda: as_workbook(Data=GRID),
    "title.xlsx": lambda: as_workbook(Data=[TITLE, [], *GRID]),
    "offset.xlsx": lambda: as_workbook(Data=[[], [], *(["", *row] for row in GRID)]),
    "gaps.xlsx": lambda: as_workbook(Data=[[*row[:2], "", *row[2:]] for row in [*GRID[:5], BLANK, *GRID[5:]]]),
    "other-sheets.xlsx": lambda: as_workbook(Empty=[], Lists=[["a"], ["b"]], Data=GRID, hidden=["Lists"]),
    "cover.xlsx": lambda: as_workbook(Cover=[["Read me"], ["Exported in May"]], Data=GRID),
    "macros.xlsm": lambda: as_workbook(Data=GRID),
    "plain.parquet": as_parquet,
    "categories.parquet": lambda: as_parquet(pl.Categorical),
    "parquet-with-no-extension": as_parquet,
}

# File name: its content, and part of the message that refuses it.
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

AWKWARD = [
    *("007", "12345678901234567890", "NA", "null", "NaN", "1", "1.0", "1e5", "true", "1,5", "2024-01-02", "-3"),
    *("=1+1", "'quoted", '"', '""', "a\nb", "a\r\nb", "\r", "a;b;c", "a|b", "\t", " x ", "\\", "\0", "\ufeffx", "é"),
    *("{}", '{"a": 1}', "<r>x</r>", "_x0041_", "~{ab~}", "http://example.com", "😀", "`", "$x", "*", "^a$"),
]
TEXT = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=8)
HEADERS = (st.sampled_from(["name", "key", "entity", "project", "a.b", "First Name"]) | TEXT).filter(
    lambda name: name.strip() and "\0" not in name
)

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
MOMENT = dt.datetime(2024, 10, 27, 0, 30, 1, 500)
TYPED = [
    pl.Series([1, None, -(2**63)]),
    pl.Series([2**64 - 1], dtype=pl.UInt64),
    pl.Series([10**30], dtype=pl.Int128),
    pl.Series([1.0, 0.1, -0.0, 1e300, 5e-324, float("nan"), float("-inf"), None]),
    pl.Series([0.1, 3], dtype=pl.Float32),
    pl.Series([True, None, False]),
    pl.Series([Decimal("1.10"), None, Decimal("12345678901234567890.00")]),
    pl.Series([dt.date(1, 1, 1), None, dt.date(1980, 1, 2)]),
    pl.Series([MOMENT, None, dt.datetime(1700, 1, 1)]),
    pl.Series([1_700_000_000_123_456_789]).cast(pl.Datetime("ns")),
    pl.Series([MOMENT, MOMENT + dt.timedelta(hours=1)])
    .dt.replace_time_zone("UTC")
    .dt.convert_time_zone("Europe/Paris"),
    pl.Series([dt.time(1, 2, 3, 4), dt.time()]),
    pl.Series([dt.timedelta(days=-1, microseconds=1), None]),
    pl.Series([b"\xff\0", None]),
    pl.Series([["a", None, ""], [], None]),
    pl.Series([[1.0, float("nan")]]),
    pl.Series([[dt.date(2020, 1, 2)], None], dtype=pl.Array(pl.Date, 1)),
    pl.Series([{"a": 1, "b": [{"at": MOMENT, "sum": Decimal("1.5")}]}, None, {"a": None, "b": None}]),
    pl.Series([{"a": 1}, None], dtype=pl.Map(pl.String, pl.Int64)),
    pl.Series([{"^a$": dt.date(2020, 1, 2), "*": 1}]),
    pl.Series([["x"], ["y"]], dtype=pl.List(pl.Categorical)),
]


@st.composite
def text_tables(draw, headers=HEADERS, cells=TEXT):
    """A frame of text with an id column, so that no row is empty."""
    names = draw(st.lists(headers.filter(lambda name: name != "id"), min_size=1, max_size=4, unique=True))
    height = draw(st.integers(1, 5))
    column = st.lists(st.none() | cells, min_size=height, max_size=height)
    columns = {"id": [f"r{row}" for row in range(height)]} | {name: draw(column) for name in names}
    return pl.DataFrame([pl.Series(name, values, dtype=pl.String) for name, values in columns.items()])
