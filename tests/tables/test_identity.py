import polars as pl
import pytest
from xxhash import xxh3_64_hexdigest

from entres_neo4j.errors import InputError
from entres_neo4j.tables import identify, read_table, record_key, write_table


def test_the_default_columns_are_found_in_any_case_and_spacing(read):
    records = identify(read("name, ID ,Source\nAnn,1,crm\nBob,1,shop\nCy,1,\n"), source_name="unused")
    assert (records.id_column, records.source_column, records.values.columns) == (" ID ", "Source", ["name"])
    assert records.keys.to_list() == ["crm:1", "shop:1", ":1"]


def test_columns_and_the_source_can_be_named(read):
    table = read("id,No,system\n1,a,crm\n1,b,crm\n")
    assert identify(table, id_column="no", source_column="SYSTEM").keys.to_list() == ["crm:a", "crm:b"]
    assert identify(table, id_column="No", source_name="shop").keys.to_list() == ["shop:a", "shop:b"]
    assert identify(table, id_column="No").keys.to_list() == ["in.csv:a", "in.csv:b"]


def test_keys_are_unambiguous():
    pairs = [("a:b", "c"), ("a", "b:c"), ("a\\", "b:c"), ("a\\:b", "c")]
    keys = identify(read_table(pl.DataFrame(pairs, ["source", "id"], orient="row"))).keys.to_list()
    assert keys == [record_key(*pair) for pair in pairs] == [r"a\:b:c", "a:b:c", r"a\\:b:c", r"a\\\:b:c"]


def test_made_ids_follow_content_and_occurrence(read):
    ann, bob, again = identify(read("name,city\nAnn,York\nBob,\nAnn,York\n")).ids
    assert ann == "r" + xxh3_64_hexdigest(b"city\x004:Yorkname\x003:Ann")
    assert again == f"{ann}-2"
    assert identify(read("City,new,Name,entity_id\n,,Bob,e1\nYork,,Ann,e2\n")).ids.to_list() == [bob, ann]


def test_made_ids_tell_apart_rows_that_only_look_alike():
    frame = pl.DataFrame({"*": ["ab", "a", None, "ab", None], "^b$": [None, "b", "ab", "ab", None]})
    ids = identify(read_table(frame)).ids
    assert ids.n_unique() == 5
    assert not ids.str.contains("-").any()


def test_occurrences_are_counted_within_a_source(read):
    assert identify(read("source,name\ncrm,Ann\nshop,Ann\n")).ids.n_unique() == 1


@pytest.mark.parametrize(("text", "height"), [("id\n1\n", 1), ("id,name\n", 0), ("name\n", 0), ("source\na\na\n", 2)])
def test_tables_without_values_or_rows(read, text, height):
    records = identify(read(text))
    assert records.values.height == records.keys.n_unique() == height


def test_an_earlier_result_names_the_same_records_again_and_again(tmp_path):
    frame = pl.DataFrame({"source": "=crm", "id": ["-Nx1", "2"], "name": "Ann"})
    kept = []
    for name in ("input_entity_id", "input_entity_id_2", "input_entity_id_3"):
        write_table(frame.with_columns(entity_id=pl.lit("e1")), tmp_path / "out.csv")
        records = identify(read_table(tmp_path / "out.csv"))
        kept.append(name)
        assert records.keys.to_list() == ["=crm:-Nx1", "=crm:2"]
        assert (records.not_evidence, records.columns) == (kept, ["source", "id", "name", *kept])
        frame = pl.DataFrame([records.sources, records.ids, *records.values])


def test_a_renamed_column_keeps_its_type_and_can_be_the_id():
    records = identify(read_table(pl.DataFrame({"entity_id": [7], "name": ["Ann"]})), id_column="entity_id")
    assert (records.id_column, records.ids.item()) == ("input_entity_id", "7")
    assert records.types == {"input_entity_id": "Int64"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,a\n1,x\n\n2,y\n1,z\n", {}, "in.csv, line 5: the id '1' of source 'in.csv' is already on line 2.*--id"),
        ("id,a\n1,x\n,y\n", {}, "in.csv, line 3: the id in column 'id' is empty"),
        ("id,a\n ,x\n", {}, "in.csv, line 2: the id in column 'id' is empty"),
        (f"id,a\n{'é' * 4000},x\n", {}, "in.csv, line 2: the source and id together are over the limit of 7,500"),
        ("id,a\n1,x\n", {"source_name": "s" * 8000}, "over the limit of 7,500 bytes"),
        ("number,a\n1,x\n", {"id_column": "numbr"}, "in.csv has no column 'numbr'. Did you mean 'number'"),
        ("number,a\n1,x\n", {"source_column": "zzz"}, "no column 'zzz'. It has 'number', 'a'"),
        ("Id,ID\n1,2\n", {}, "the columns 'Id' and 'ID', and either could be 'id'"),
        ("a,b\n1,2\n", {"id_column": "a", "source_column": "A"}, "both name the column 'a'"),
    ],
    ids=range(9),
)
def test_a_fault_is_named(read, text, options, message):
    with pytest.raises(InputError, match=message):
        identify(read(text), **options)
