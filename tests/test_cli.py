"""The real command, as a script would call it."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from entres_neo4j import InputError
from tests.conftest import EXAMPLES


def entity_ids(path):
    with path.open(newline="", encoding="utf-8") as file:
        return {row["id"]: row["entity_id"] for row in csv.DictReader(file)}


def test_a_stewards_day(entres, tmp_path):
    done = entres("run", EXAMPLES / "customers.csv", "--out", "first.csv")
    assert done.stdout == ""
    assert "60 records in" in done.stderr
    first = entity_ids(tmp_path / "first.csv")
    assert first["c01"] == first["c02"] == first["c03"]
    assert json.loads(entres("evaluate", "--truth", EXAMPLES / "customers_truth.csv", "--json").stdout)["f1"] > 0.95
    assert "entres undo d1" in entres("unlink", "c02").stdout
    entres("run", EXAMPLES / "customers.csv", "--out", "second.csv")
    second = entity_ids(tmp_path / "second.csv")
    assert [name for name in first if first[name] != second[name]] == ["c02"]
    assert [line["event"] for line in json.loads(entres("history", "c02", "--json").stdout)] == [
        "created",
        "unlink",
        "split",
    ]
    assert "Did you mean 'c02'?" in entres("delete", "c02x", fails=True).stderr
    assert "--yes" in entres("drop", fails=True).stderr
    assert json.loads(entres("status", "--json").stdout)["records"] == 60


def test_check_exits_with_1_on_a_fault(entres, customers, cypher):
    assert entres("check").stdout == "All invariants hold.\n"
    cypher("MATCH (:EntresRecord {_project: $project, _id: 'c01'})-[m:IN_ENTITY]->() DELETE m")
    assert "c01 is not in exactly one entity" in entres("check", fails=True).stdout


def test_with_no_project_named_unrelated_files_never_mix(entres, tmp_path, monkeypatch):
    monkeypatch.delenv("ENTRES_PROJECT")
    assert "No project was used in this folder" in entres("status", fails=True).stderr
    names = []
    for folder in "ab":
        (tmp_path / folder).mkdir()
        done = entres("run", shutil.copy(EXAMPLES / "customers.csv", tmp_path / folder), "--out", "out.csv", "--json")
        assert json.loads(done.stdout)["added"] == 60
        names.append(json.loads(done.stdout)["project"])
    assert names[1] in entres("drop", "--yes").stderr
    entres("drop", "--yes", "--project", names[0])


def test_pipes_and_control_characters(entres):
    table = "id,name\n\x1b[2Ja,Ann Lee\nb,Bo Chan\n"
    assert entres("run", "-", input=table).stdout.startswith("id,name,entity_id,source\n\x1b[2Ja,Ann Lee,e")
    assert json.loads(entres("export", "--json").stdout)[1]["name"] == "Bo Chan"
    assert "stdin:\\x1b[2Ja" in entres("history").stdout


def test_no_command_overwrites_a_file_that_was_loaded(resolver, tmp_path):
    path = Path(shutil.copy(EXAMPLES / "customers.csv", tmp_path))
    resolver.load(path)
    for write in (resolver.export, resolver.decisions, resolver.review, resolver.model, resolver.dump):
        with pytest.raises(InputError, match="is also an input"):
            write(path)
    assert path.read_bytes() == (EXAMPLES / "customers.csv").read_bytes()


def test_help_imports_nothing_heavy():
    code = "import sys, entres_neo4j.cli; print({'neo4j', 'polars', 'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
