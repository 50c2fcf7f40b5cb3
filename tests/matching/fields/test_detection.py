import json
from pathlib import Path

import polars as pl
import pytest

from entres_neo4j.errors import InputError
from entres_neo4j.matching.fields import Field, detect_fields, normalise

EXAMPLE = Path(__file__).parents[3] / "examples" / "customers.csv"


@pytest.fixture
def customers():
    return pl.read_csv(EXAMPLE, infer_schema=False).drop("id")


def stacked(*tables):
    """Tables as the sources of one: their values, and each row's source."""
    sources = pl.Series([f"s{at}" for at, table in enumerate(tables) for _ in range(table.height)], dtype=pl.String)
    return pl.concat(tables, how="diagonal"), sources


def kinds_of(table, **overrides):
    return {field.name: field.kind for field in detect_fields(*stacked(table), overrides)}


def anonymous(table):
    return table.rename({name: f"c{at}" for at, name in enumerate(table.columns)})


def assert_halves_agree(first, second, layouts):
    values, sources = stacked(first, second)
    fields = detect_fields(values, sources)
    assert {frozenset(field.layouts) for field in fields} == set(map(frozenset, layouts))
    clean = normalise(fields, values, sources)
    assert clean.head(first.height).equals(clean.tail(second.height))


def test_customers(customers):
    kinds = ["given_name", "surname", "email", "phone", "address", "name", "postcode", "date"]
    assert list(kinds_of(customers).values()) == kinds


def test_values_decide_without_headers(customers):
    kinds = ["given_name", "name", "email", "phone", "address", "name", "code", "date"]
    assert list(kinds_of(anonymous(customers)).values()) == kinds


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("person", ["John Smith", "Okafor, Helen", "Dr Priya Raman"]),
        ("company", ["Alder N.V.", "Borealis B.V.", "Cobalt S.A."]),
        ("company", ["Acme Ltd", "Borealis GmbH", "Cobalt"]),
        ("gender", ["M", "F", "female"]),
        ("url", ["https://example.com", "www.example.org/a", "example.net"]),
        ("postcode", ["SW1A 1AA", "M1 1AE", "K1A 0B1"]),
        ("coordinates", ["51.5012, -0.1251", "48.8566, 2.3522"]),
        ("amount", ["$5.00", "$1,200.50", "$17"]),
        ("amount", ["5,25", "1.200,50", "17,10"]),
        ("amount", ["1985.25", "1200.10", "2017.11"]),
        ("amount", ["R$ 5,00", "¥1200", "12 zł"]),
        ("code", ["10.0.0.1", "192.168.1.20", "172.16.4.5"]),
        ("code", ["GB82 WEST 1234 5698 7654 32", "DE89 3704 0044 0532 0130 00"]),
        ("code", [str(number * 3301) for number in range(1, 40)]),
        ("person", ["Иванов Иван Иванович", "Петрова Анна Сергеевна"]),
        ("company", ["北京青松技术有限公司", "上海白鹭集团股份有限公司"]),
        ("duration", ["3:05", "4m 2s", "185"]),
        ("event_date", ["2022-01-05", "2022-03-09", "2021-12-30"]),
        ("year", ["1999", "2004", "1987"]),
        ("integer", ["3", "17", "240"]),
        ("code", ["078-05-1120", "219-09-9999", "457-55-5462"]),
        ("list", ["red;green", "blue;red", "green"]),
        ("text", ["A scalable hash ripple join algorithm", "On schema matching with opaque names"]),
        ("name", ["May", "June", "April", "August"] * 10),
    ],
)
def test_kind_from_values(kind, values):
    assert kinds_of(pl.DataFrame({"x": values})) == {"x": kind}


def test_order_of_rows_and_columns_changes_nothing(customers):
    table = pl.concat([customers] * 50).with_columns(n=(pl.int_range(3000) * 7919 % 10007).cast(pl.String))
    shuffled = table.sample(fraction=1, shuffle=True, seed=1).select(reversed(table.columns))
    assert set(detect_fields(*stacked(table))) == set(detect_fields(*stacked(shuffled)))


def test_bookkeeping_columns_are_left_out(customers):
    row = pl.int_range(customers.height)
    noisy = customers.with_columns(
        a=row.cast(pl.String),
        b=pl.format("ROW-{}", row + 500),
        c=pl.lit("crm"),
        d=pl.lit(None, pl.String),
        e=pl.lit("n/a"),
        f=pl.format("2024-05-01 10:{}:00", (row // 2 + 10)),
        updated_at=pl.format("2024-05-{}", row % 9 + 10),
        index=(row * 37).cast(pl.String),
    )
    assert kinds_of(noisy) == kinds_of(customers)


def test_rows_numbered_within_each_source_are_left_out(customers):
    numbered = customers.with_columns(n=pl.int_range(customers.height).cast(pl.String))
    assert "n" not in [field.name for field in detect_fields(*stacked(numbered, numbered))]


def test_identical_rows_keep_their_fields(customers):
    assert len(kinds_of(pl.concat([customers.head(1)] * 100))) == customers.width


def test_a_rare_shared_value_is_not_a_constant(customers):
    table = pl.concat([customers] * 100).with_columns(x=pl.when(pl.int_range(6000) < 2).then(pl.lit("a@example.com")))
    assert kinds_of(table)["x"] == "email"


def test_empty_table(customers):
    assert kinds_of(customers.clear()) == {}


def test_overrides_set_the_kind_and_keep_the_column(customers):
    table = customers.with_columns(n=pl.int_range(customers.height).cast(pl.String))
    assert kinds_of(table, n="code", city="text").items() >= {"n": "code", "city": "text"}.items()


@pytest.mark.parametrize(("overrides", "hint"), [({"city": "adress"}, "'address'"), ({"cty": "name"}, "'city'")])
def test_wrong_overrides_suggest_the_nearest(customers, overrides, hint):
    with pytest.raises(InputError, match=f"Did you mean {hint}"):
        kinds_of(customers, **overrides)


def test_each_source_has_its_own_spelling():
    british = pl.DataFrame({"on": ["03/04/1985", "25/12/1970"], "sum": ["1.250", "3,50"]})
    american = pl.DataFrame({"on": ["04/03/1985", "12/25/1970"], "sum": ["1,250", "3.50"]})
    assert_halves_agree(british, american, [[("on",)], [("sum",)]])


def test_each_source_has_its_own_unit_of_time():
    assert_halves_agree(pl.DataFrame({"t": ["3:05", "4:00"]}), pl.DataFrame({"t": ["185000", "240000"]}), [[("t",)]])


def test_null_is_a_blank_where_it_is_common(customers):
    table = pl.DataFrame({"surname": [*customers["last_name"], "Null", *["NULL"] * 5]})
    values, sources = stacked(table)
    assert normalise(detect_fields(values, sources), values)["surname"].tail(6).to_list() == ["null", *[None] * 5]


def test_columns_align_by_values_alone(customers):
    other = anonymous(customers)
    layouts = [[(name,), (alias,)] for name, alias in zip(customers.columns, other.columns, strict=True)]
    assert_halves_agree(customers, other, layouts)


def test_columns_align_by_headers_alone():
    english = pl.DataFrame({"last_name": ["Smith", "Jones"], "town": ["Leeds", "York"]})
    german = pl.DataFrame({"Wohnort": ["Bonn", "Ulm"], "Nachname": ["Bauer", "Vogel"]})
    fields = detect_fields(*stacked(english, german))
    assert [set(field.columns) for field in fields] == [{"last_name", "Nachname"}, {"town", "Wohnort"}]


def test_columns_align_across_scripts():
    arabic = pl.DataFrame({"a": ["محمد حسن", "كريم منصور", "خالد حداد"]})
    latin = pl.DataFrame({"b": ["Mohammed Hassan", "Karim Mansour", "Khaled Haddad"]})
    assert [field.columns for field in detect_fields(*stacked(arabic, latin))] == [("a", "b")]


def test_unrelated_columns_do_not_align(customers):
    fields = detect_fields(*stacked(customers.select("email", "city"), customers.select("email", "last_name")))
    assert [field.columns for field in fields] == [("email",), ("city",), ("last_name",)]


@pytest.mark.parametrize("header", ["name", "c0"])
def test_whole_name_against_parts(customers, header):
    parts = customers.select("last_name", "first_name", "city").drop_nulls()
    whole = parts.select(pl.format("{}, {}", "last_name", "first_name").alias(header), "city")
    assert_halves_agree(parts, whole, [[(header,), ("first_name", "last_name")], [("city",)]])


def test_whole_address_against_parts(customers):
    parts = customers.select("postcode", "city", "street", "last_name").drop_nulls()
    whole = parts.select("last_name", where=pl.format("{}, {} {}", "street", "city", "postcode"))
    assert_halves_agree(parts, whole, [[("where",), ("street", "city", "postcode")], [("last_name",)]])


def test_whole_date_against_parts():
    parts = pl.DataFrame({"day": ["4", "25"], "month": ["3", "12"], "year": ["1985", "1970"]})
    whole = pl.DataFrame({"dob": ["1985-03-04", "1970-12-25"]})
    assert_halves_agree(parts, whole, [[("dob",), ("year", "month", "day")]])


@pytest.mark.parametrize(("north", "east"), [("Latitude", "lng"), ("b", "a")])
def test_latitude_and_longitude_make_one_field(north, east):
    parts = pl.DataFrame({east: ["-120,1251", "2,3522"], north: ["51,5012", "48,8566"]})
    whole = pl.DataFrame({"at": ["51.5012, -120.1251", "48.8566, 2.3522"]})
    assert_halves_agree(parts, whole, [[("at",), (north, east)]])


def test_headers_that_look_like_patterns(customers):
    table = customers.select("first_name", "last_name").rename({"first_name": "*", "last_name": "^a$"})
    values, sources = stacked(pl.DataFrame([pl.concat([column] * 20) for column in table]))
    assert normalise(detect_fields(values, sources), values).row(0) == ("margaret", "holloway")


def test_five_hundred_columns(customers):
    halves = [
        pl.DataFrame([customers.to_series(at % 8).alias(f"{side}{at}") for at in range(250)]) for side in ("a", "b")
    ]
    fields = detect_fields(*stacked(*halves))
    assert [len(field.columns) for field in fields] == [2] * 250


def test_fields_survive_json_and_hold_no_values(customers):
    fields = detect_fields(*stacked(customers, anonymous(customers)))
    stored = json.dumps([field.to_dict() for field in fields])
    assert [Field.from_dict(field) for field in json.loads(stored)] == fields
    assert not any(value in stored for column in customers for value in column.drop_nulls())
