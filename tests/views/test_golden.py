import polars as pl
import pytest

from entres_neo4j import InputError
from tests.views.graphs import build

BITS = {"crm:1": 50, "web:2": 40, "web:3": 30, "old:4": 20, "web:5": 10}
VALUES = {
    "name": ["Bob", "ROB", "Rob", "Robert", "Ann"],
    "city": ["Leeds", "York", None, None, None],
    "seen": ["12/31/2020", "01/15/2021", "1 March 2021", None, "never"],
    "version": ["9", "10", "2", None, None],
    "at": ["2021-01-01T12:00:00+05:00", "2021-01-01T06:00:00Z", "2021-01-01 08:00:00+00:00", None, None],
    "name_from": ["x"] * 5,
}


@pytest.fixture(scope="module")
def people(new_resolver):
    with new_resolver() as resolver:
        yield build(resolver, BITS, [(name, "crm:1", 9) for name in list(BITS)[1:4]], values=VALUES)


@pytest.mark.parametrize(
    ("keep", "name", "city"),
    [
        (None, ("ROB", "web:2"), ("Leeds", "crm:1")),
        ("longest", ("Robert", "old:4"), ("Leeds", "crm:1")),
        ("newest:seen", ("Rob", "web:3"), ("York", "web:2")),
        ("newest:version", ("ROB", "web:2"), ("York", "web:2")),
        ("newest:at", ("Rob", "web:3"), ("Leeds", "crm:1")),
        ("source:old,web", ("Robert", "old:4"), ("York", "web:2")),
        ({"Name": "source:crm", None: "source:web"}, ("Bob", "crm:1"), ("York", "web:2")),
    ],
)
def test_each_rule_picks_a_value_and_names_its_record(people, keep, name, city):
    first, second = people.export(golden=True, keep=keep, polars=True).to_dicts()
    assert (first["entity_id"], first["records"]) == (people.show("crm:1")["id"], 4)
    assert ((first["name"], first["name_from_2"]), (first["city"], first["city_from"])) == (name, city)
    assert (second["records"], second["name"], second["city"], second["city_from"]) == (1, "Ann", None, None)


@pytest.mark.parametrize(
    ("keep", "message"),
    [
        ("best", "frequent, longest"),
        ("newest", "frequent, longest"),
        ("newest:sen", "Did you mean 'seen'"),
        ("newest:city", "no dates or numbers"),
        ("source:crn", "Did you mean 'crm'"),
        ({"nme": "longest"}, "Did you mean 'name'"),
    ],
)
def test_a_bad_rule_is_refused(people, keep, message):
    with pytest.raises(InputError, match=message):
        people.export(golden=True, keep=keep)


def test_every_value_is_that_of_the_record_named_and_a_placeholder_loses(customers):
    customers.link("c04", "c10")
    golden, rows = customers.export(golden=True, polars=True), customers.export(polars=True)
    assert golden["entity_id"].to_list() == rows["entity_id"].unique(maintain_order=True).to_list()
    assert golden["records"].sum() == len(rows)
    by_key = {f"customers.csv:{row['id']}": row for row in rows.to_dicts()}
    for row in golden.to_dicts():
        for column in ("first_name", "email", "phone", "postcode"):
            origin = by_key.get(row[f"{column}_from"], {column: None, "entity_id": row["entity_id"]})
            assert (origin[column], origin["entity_id"]) == (row[column], row["entity_id"])
    dated = customers.export(golden=True, keep="newest:postcode", polars=True)
    assert dated.filter(entity_id=customers.show("c10")["id"])["phone"].item() == "(401) 555-0172"


def test_types_survive_and_an_empty_project_gives_the_header(resolver):
    resolver.load(pl.DataFrame({"id": ["a"], "name": ["Ann Lee"], "records": [7]}))
    golden = resolver.export(golden=True, polars=True)
    assert golden.select("records_2", "records").row(0) == (1, 7)
    resolver.delete("a")
    assert resolver.export(golden=True, keep="newest:records", polars=True).shape == (0, golden.width)
    assert resolver.review() == [] and resolver.show() == {"largest": []} and resolver.search(name="ann") == []


def test_the_command(resolver, entres):
    build(resolver, {"a": 30, "b": 20}, [("b", "a", 9)], values={"x": ["1", "=2+2"], "y": ["3", "44"]})
    assert entres("export", "--golden", "--keep", "x=longest").stdout.endswith(",2,'=2+2,3,t:b,t:a\n")
    with pytest.raises(InputError, match="Add --golden"):
        resolver.export(keep="longest")
