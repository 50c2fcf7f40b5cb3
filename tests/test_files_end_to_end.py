"""Users' files through the whole product and a real Neo4j."""

import errno
import json
import os

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entres_neo4j import InputError
from entres_neo4j.tables import read_table, write_table
from tests.tables.samples import EXAMPLE, FAULTS, HEADER, JSON_VALUES, ROWS, TYPED, VARIANTS, as_csv, text_tables

OWN_NAMES = ["name", "key", "entity", "project", "centre", "_key", "_entity", "_number", "_id", "_source", "__key"]
ODD_NAMES = [
    "a.b",
    "`",
    "a`b",
    "$x",
    "*",
    "^a$",
    "^.*$",
    " Name ",
    "n} DETACH DELETE n //",
    "\\u0060",
    "名前",
    "x" * 1000,
]
ODD_CELLS = ["007", "NA", "NaN", "1.0", "' OR 1=1", "a\r\nb", "\0", " ", "x" * 100_000, "é " * 50_000, "9" * 5000]
# The example as other people would type it. Values differ from the example's; entities must not.
RETYPED = {
    "capitals.csv": lambda: as_csv([[name.upper().replace("_", " ") for name in HEADER], *ROWS]),
    "spaces.csv": lambda: as_csv([row[0], *(f" {cell}" for cell in row[1:])] for row in [HEADER, *ROWS]),
    "reversed.csv": lambda: as_csv(row[::-1] for row in [HEADER, *ROWS]),
    "no-id.csv": lambda: as_csv(row[1:] for row in [HEADER, *ROWS]),
}
# One for each reader; tests/tables shows that the other variants give the very same table.
SAVED = ["windows.csv", "title.csv", "wrapped.json", "packed.jsonl.gz", "offset.xlsx", "plain.parquet"]


def entities(result):
    """The rows' positions, grouped by entity."""
    return sorted(result.with_row_index().group_by("entity_id").agg("index")["index"].to_list())


def cells(frame, columns):
    return {name: frame.get_column(name).to_list() for name in columns}


def assert_comes_back(resolver, frame):
    """Both from `run`, which holds the rows in memory, and from the store."""
    for result in (resolver.run(frame, polars=True), resolver.export(polars=True)):
        assert cells(result, frame.columns) == cells(frame, frame.columns)
        assert result["entity_id"].null_count() == 0
    assert resolver.load(frame)["unchanged"] == frame.height
    assert resolver.check() == []


@pytest.fixture(scope="module")
def expected(new_resolver):
    with new_resolver() as resolver:
        found = entities(resolver.run(EXAMPLE, polars=True))
    assert 1 < len(found) < len(ROWS)
    return found


@settings(max_examples=10)
@given(frame=text_tables())
def test_any_text_survives_the_store(new_resolver, frame):
    with new_resolver() as resolver:
        assert_comes_back(resolver, frame)


def test_odd_columns_and_cells_survive_the_store(resolver):
    names = OWN_NAMES + ODD_NAMES
    assert_comes_back(
        resolver, pl.DataFrame({name: ODD_CELLS[at % 7 :] + ODD_CELLS[: at % 7] for at, name in enumerate(names)})
    )


@settings(max_examples=8)
@given(values=st.lists(JSON_VALUES, min_size=1, max_size=4))
def test_any_json_survives_the_store(new_resolver, tmp_path, values):
    values = [*values, float("nan"), {"a": [1, {"b": None}]}]
    (tmp_path / "in.json").write_text(json.dumps([{"id": row, "value": value} for row, value in enumerate(values)]))
    with new_resolver() as resolver:
        resolver.load(tmp_path / "in.json")
        resolver.export(tmp_path / "out.json")
    back = [[record["id"], record["value"]] for record in json.loads((tmp_path / "out.json").read_bytes())]
    assert json.dumps(back) == json.dumps(list(enumerate(values)))


def test_every_type_survives_the_store(resolver, tmp_path):
    frame = pl.DataFrame({f"c{at}": column.head(1) for at, column in enumerate(TYPED)})
    frame.write_parquet(tmp_path / "in.parquet")
    resolver.load(tmp_path / "in.parquet")
    resolver.export(tmp_path / "out.parquet")
    back = pl.read_parquet(tmp_path / "out.parquet").select(frame.columns)
    assert (back.schema, repr(back.rows())) == (frame.schema, repr(frame.rows()))  # NaN differs from itself


@pytest.mark.parametrize("name", [*SAVED, *RETYPED])
def test_a_variant_gives_the_same_entities(resolver, tmp_path, expected, name):
    (tmp_path / name).write_bytes((VARIANTS | RETYPED)[name]())
    assert entities(resolver.run(tmp_path / name, polars=True)) == expected


def test_a_table_can_be_piped_through(entres, tmp_path, expected):
    (tmp_path / "out.csv").write_text(entres("run", "-", input=as_csv(delimiter=";").decode()).stdout, "utf-8")
    assert entities(read_table(tmp_path / "out.csv").frame) == expected


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_result_can_be_run_again_and_again(resolver, tmp_path, expected, extension):
    example = read_table(EXAMPLE).frame
    write_table(example.with_columns(id="-N" + pl.col("id")), tmp_path / f"0.{extension}", raw=True)
    for turn in range(3):
        summary = resolver.run(tmp_path / f"{turn}.{extension}", out=tmp_path / f"{turn + 1}.{extension}")
        assert summary["added"] == (0 if turn else len(ROWS))
    result = read_table(tmp_path / f"3.{extension}").frame
    assert set(result.columns) == {*HEADER, "source", "entity_id", "input_entity_id", "input_entity_id_2"}
    assert cells(result, HEADER[1:]) == cells(example, HEADER[1:])
    assert entities(result) == expected


def test_an_inputs_entity_id_is_not_evidence(resolver, expected):
    misleading = read_table(EXAMPLE).frame.with_columns(entity_id=pl.format("E-{}", pl.int_range(pl.len()) % 30))
    result = resolver.run(misleading, polars=True)
    assert result["input_entity_id"].to_list() == misleading["entity_id"].to_list()
    assert entities(result) == expected


def test_a_fault_in_a_file_leaves_the_project_and_the_output(customers, tmp_path, subtests):
    faults = FAULTS | {
        "repeated-id.csv": ("id,name\n1,Ann\n1,Bob\n", "already on line 2"),
        "empty-id.csv": ("id,name\n,Ann\n", "is empty"),
        "long-id.csv": (f"id,name\n{'x' * 9000},Ann\n", "over the limit"),
        "large-cell.csv": (f"id,name\n1,{'x' * 10_000_001}\n", "over the limit"),
        "wide.csv": ("a," * 2001 + "\n", "the limit is 2,000"),
    }
    good, out = tmp_path / "good.csv", tmp_path / "out.csv"
    good.write_text("id,first_name\nn1,Ann\n")
    runs = [([good, tmp_path / name], {}, message) for name, (_, message) in faults.items()] + [
        ([good, tmp_path / "missing.csv"], {}, "does not exist"),
        ([good], {"id_column": "idd"}, "Did you mean 'id'"),
        ([good, out], {}, "is also an input"),
        ([good], {"out": tmp_path / "out.doc"}, "names no format"),
        ([good], {"out": tmp_path / "missing" / "out.csv"}, "does not exist"),
    ]
    for name, (content, _) in faults.items():
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    customers.export(out)

    def state():
        return customers.status(), customers.history(), customers.export(polars=True).rows(), out.read_bytes()

    before = state()
    for files, options, message in runs:
        with subtests.test(files[-1].name, **options):
            with pytest.raises(InputError) as error:
                customers.run(*files, **{"out": out} | options)
            assert message in str(error.value)
            assert state() == before


def test_a_full_disk_leaves_the_output(customers, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.csv").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left on device"):
        customers.run(EXAMPLE, out=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert customers.check() == []


def test_the_command_names_a_fault_in_a_line_or_two(entres, tmp_path):
    (tmp_path / "in.csv").write_text("id,name\n1,Ann\n2,Lee, Bob\n")
    done = entres("run", "in.csv", "--out", "out.csv", fails=True)
    assert "in.csv, line 3 has 3 cells" in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert not (tmp_path / "out.csv").exists()
