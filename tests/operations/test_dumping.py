import json
import zipfile
from pathlib import Path

import polars as pl
import pytest

from entres_neo4j import InputError
from tests.conftest import EXAMPLES
from tests.graphs import ids

DATA = Path(__file__).parents[1] / "data"
PEGGY = pl.read_csv(EXAMPLES / "customers.csv", infer_schema=False).filter(id="c02").with_columns(id=pl.lit("new"))


def test_a_restored_project_is_the_same_and_lives_on(customers, new_resolver, tmp_path):
    before = ids(customers)
    customers.unlink("c03")
    merged = customers.link("c01", "c10")
    customers.delete("c20")
    customers.dump(tmp_path / "p.entres")
    with new_resolver() as copy:
        copy.restore(tmp_path / "p.entres")
        for method in ("export", "decisions"):
            assert getattr(copy, method)().equals(getattr(customers, method)())
        assert (copy.history(), copy.model(), copy.check()) == (customers.history(), customers.model(), [])
        place = copy.history()[-1]["sequence"]
        copy.undo(merged["id"])
        assert not copy.load(PEGGY, source="customers.csv")["learned"]
        found = ids(copy)
        assert (found["c10"], found["new"]) == (before["c10"], found["c02"])
        assert [line["event"] for line in copy.history(since=place)] == ["split", "added"]
        with pytest.raises(InputError, match="exists"):
            copy.restore(tmp_path / "p.entres")


def test_a_dump_of_format_1_opens_whole(resolver):
    """Never make this dump again: it stands for what users have stored."""
    resolver.restore(DATA / "format-1.entres")
    expected = json.loads((DATA / "format-1.json").read_text(encoding="utf-8"))
    assert resolver.export(polars=True).to_dicts() == expected["export"]
    assert resolver.decisions(polars=True).to_dicts() == expected["decisions"]
    assert resolver.history() == expected["history"]
    assert resolver.check() == []
    assert not resolver.load(PEGGY, source="customers.csv")["learned"]
    assert ids(resolver)["new"] == ids(resolver)["c02"]


def test_a_newer_format_is_refused(customers, cypher, new_resolver, tmp_path):
    with zipfile.ZipFile(tmp_path / "new.entres", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": 99}))
    with new_resolver() as other, pytest.raises(InputError, match=r"format 99.*Upgrade"):
        other.restore(tmp_path / "new.entres")
    cypher("MATCH (p:EntresProject {name: $project}) SET p.format = 99")
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        customers.export()
    cypher("MATCH (p:EntresProject {name: $project}) SET p.format = 1")


def test_a_cut_off_dump_is_refused(customers, new_resolver, tmp_path):
    path = tmp_path / "p.entres"
    customers.dump(path)
    path.write_bytes(path.read_bytes()[:-200])
    with new_resolver() as other, pytest.raises(InputError, match="not a whole dump"):
        other.restore(path)


def test_a_project_of_mentions_keeps_its_documents(resolver, new_resolver, tmp_path):
    resolver.coref(EXAMPLES / "documents.jsonl")
    resolver.dump(tmp_path / "p.entres")
    resolver.export(tmp_path / "before.ttl")
    with new_resolver() as copy:
        copy.restore(tmp_path / "p.entres")
        copy.export(tmp_path / "after.ttl")
        assert copy.coref(EXAMPLES / "documents.jsonl", out=tmp_path / "out.csv")["added"] == 0
    assert (tmp_path / "after.ttl").read_bytes() == (tmp_path / "before.ttl").read_bytes()
