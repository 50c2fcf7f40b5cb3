"""The example file as people and programs save it, and tables of arbitrary text."""

import csv
import gzip
import io
import json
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

AWKWARD = [
    *("007", "12345678901234567890", "NA", "null", "NaN", "1", "1.0", "1e5", "true", "1,5", "2024-01-02", "-3"),
    *("=1+1", "'quoted", '"', '""', "a\nb", "a\r\nb", "\r", "a;b;c", "a|b", "\t", " x ", "\\", "\0", "\ufeffx", "é"),
    *("{}", '{"a": 1}', "<r>x</r>", "_x0041_", "~{ab~}", "http://example.com", "😀", "`", "$x", "*", "^a$"),
]
TEXT = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=8)
HEADERS = (st.sampled_from(["name", "key", "entity", "project", "a.b", "First Name"]) | TEXT).filter(
    lambda name: name.strip() and "\0" not in name
)


@st.composite
def text_tables(draw, headers=HEADERS, cells=TEXT):
    """A frame of text with an id column, so that no row is empty."""
    names = draw(st.lists(headers.filter(lambda name: name != "id"), min_size=1, max_size=4, unique=True))
    height = draw(st.integers(1, 5))
    column = st.lists(st.none() | cells, min_size=height, max_size=height)
    columns = {"id": [f"r{row}" for row in range(height)]} | {name: draw(column) for name in names}
    return pl.DataFrame([pl.Series(name, values, dtype=pl.String) for name, values in columns.items()])
