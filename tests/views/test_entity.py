import json

import pytest
from rich.cells import cell_len

from entres_neo4j import InputError
from entres_neo4j.cli import rendering
from tests.views.graphs import build

TRIO = {"a": 30, "b": 40, "c": 20}, [("a", "b", 9), ("c", "a", 9)]


def test_the_centre_comes_first_and_the_odd_value_is_marked(resolver, capsys):
    values = {"name": ["Ann", "Anne", " ANN"], "city": ["Leeds", None, "Leeds"], "unused": [None] * 3}
    shown = build(resolver, *TRIO, values=values).show("c")
    assert [(r["record"], r["differs"]) for r in shown["records"]] == [("t:b", ["name"]), ("t:c", []), ("t:a", [])]
    assert (shown["centre"], shown["columns"], shown["disagreements"]) == ("t:b", ["name", "city"], ["name"])
    assert resolver.show(shown["id"])["size"] == 3
    rendering.entity(shown)
    printed = capsys.readouterr().out
    assert "b (centre)" in printed and "Anne *" in printed and "Ann *" not in printed


def test_spellings_of_one_value_do_not_disagree(customers):
    customers.link("c01", "c03")
    shown = customers.show("c03")
    assert "first_name" in shown["disagreements"]
    assert not {"phone", "date_of_birth", "street"} & set(shown["disagreements"])
    assert [made["id"] for made in shown["decisions"]] == ["d1"]


def test_a_retired_id_redirects_and_an_unknown_name_is_refused(resolver):
    build(resolver, {"ann": 30, "bob": 40})
    before = {resolver.show(name)["id"] for name in ("ann", "bob")}
    resolver.link("ann", "bob")
    (retired,) = before - {resolver.show("ann")["id"]}
    shown = resolver.show(retired)
    assert (shown["redirected_from"], shown["size"]) == (retired, 2)
    assert resolver.explain(retired)["record"] == "t:bob"
    with pytest.raises(InputError, match="Did you mean 'ann'"):
        resolver.show("anm")
    with pytest.raises(InputError, match="1 or more"):
        resolver.show("ann", limit=0)


def test_a_huge_entity_is_cut_short_but_keeps_the_record_asked_for(resolver, capsys):
    build(resolver, {f"r{n}": 1000 - n for n in range(300)} | {"x": 9}, [(f"r{n}", "r0", 9) for n in range(1, 300)])
    shown = resolver.show("r299", limit=4)
    assert [record["record"] for record in shown["records"]] == ["t:r0", "t:r299", "t:r1", "t:r2"]
    rendering.entity(shown)
    assert "Showing 4 of 300 records" in capsys.readouterr().out
    assert [entity["size"] for entity in resolver.show()["largest"]] == [300, 1]


def test_a_wide_table_fits_the_terminal_and_no_value_drives_it(resolver, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    values = {"*": ["\x1b[2J[bold]:smile:", "東京都" * 20, "x" * 100_000], "_key": ["a\nb", "c", "d"]}
    values |= {f"column {n}": ["everywhere"] * 3 for n in range(40)}
    rendering.entity(build(resolver, *TRIO, values=values).show("a"))
    printed = capsys.readouterr().out
    assert max(map(cell_len, printed.splitlines()[1:])) <= 60 and len(printed) < 5000
    assert printed.count("everywhere") == 40
    assert "\x1b" not in printed and r"\x1b[2J[bold]:smile:" in printed and r"a\nb" in printed


def test_the_commands_print_text_and_json(customers, entres):
    assert json.loads(entres("show", "c01", "--json").stdout) == customers.show("c01")
    assert customers.explain("c04", "c17")["reasons"][0]["text"] in entres("explain", "c04", "c17").stdout
    assert "Holloway" in entres("search", "margaret", "holloway", "city=Springfield").stdout


def test_the_model_is_printed_as_a_table(customers, capsys):
    described = customers.model(weights={"city": 0.5})
    rendering.model(described)
    printed = capsys.readouterr().out
    assert "{" not in printed and "city=0.5" in printed
    for field in described["fields"]:
        assert field["name"] in printed and all(f"{bits:+.1f}" in printed for bits in field["weights"].values())
