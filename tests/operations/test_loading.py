import json

import pandas as pd
import polars as pl
import pytest

import entres_neo4j
from entres_neo4j import InputError
from entres_neo4j.operations import scoring
from tests import oracle
from tests.conftest import EXAMPLES
from tests.graphs import entities, ids
from tests.people import people

ROWS, TRUTH = people(400)
STRANGER = {"id": "x", "first_name": "Quentin", "surname": "Xylander", "born": "1911-11-19", "street": "9 Zwyrtch Way"}


@pytest.fixture
def loaded(resolver):
    resolver.load(ROWS, source="crm")
    resolver.resolve()
    return resolver


def test_a_table_resolves_to_its_truth_in_any_order(loaded, new_resolver):
    truth = pl.DataFrame({"id": list(TRUTH), "entity": list(TRUTH.values())})
    assert loaded.evaluate(truth)["f1"] > 0.98
    with new_resolver() as other:
        other.load(ROWS.reverse(), source="crm")
        assert ids(other) == ids(loaded)


def test_loading_again_changes_nothing(loaded):
    before = loaded.status()
    assert loaded.load(ROWS, source="crm")["unchanged"] == len(ROWS)
    assert loaded.status() == before


def test_a_new_record_joins_its_entity_and_only_its_component_is_derived(loaded):
    before = ids(loaded)
    assert not loaded.load(ROWS[7].with_columns(id=pl.lit("new"), phone=None), source="web")["learned"]
    assert loaded.resolve()["records"] < 10
    assert ids(loaded) == before | {"new": before[ROWS["id"][7]]}


def test_an_update_moves_a_record_and_is_found_under_its_new_values(loaded):
    name = next(iter(max(entities(loaded), key=len)))
    assert loaded.load(pl.DataFrame([STRANGER | {"id": name}]), source="crm")["updated"] == 1
    loaded.load(pl.DataFrame([STRANGER]), source="crm")
    assert frozenset({name, "x"}) in entities(loaded)
    assert loaded.check() == []


def test_pieces_score_like_one_load_and_say_when_they_learn_again(resolver, caplog):
    caplog.set_level("INFO", "entres")
    for piece in ROWS.iter_slices(40):
        resolver.load(piece, source="crm")
    assert resolver.evaluate(pl.DataFrame({"id": list(TRUTH), "entity": list(TRUTH.values())}))["f1"] > 0.98
    assert "Learning the model again" in caplog.text


def test_ids_and_decisions_outlive_learning_again(loaded):
    loaded.unlink(next(iter(max(entities(loaded), key=len))))
    before = ids(loaded)
    loaded.model(learn=True)
    assert ids(loaded) == before


def test_a_new_source_may_bring_new_columns(loaded):
    loaded.load(ROWS[:20].with_columns(id="w" + pl.col("id"), _key=pl.lit("mine")), source="web")
    found, exported = ids(loaded), loaded.export(polars=True)
    assert all(found["w" + name] == found[name] for name in ROWS["id"][:20])
    assert exported["_key"].to_list() == [None] * len(ROWS) + ["mine"] * 20


def test_replace_follows_the_deletions_of_its_own_sources_only(loaded):
    loaded.load(pl.DataFrame([STRANGER]), source="web")
    assert loaded.load(ROWS[5:], source="crm", replace=True)["deleted"] == 5
    assert set(ids(loaded)) == {*ROWS["id"][5:], "x"}


def test_run_removes_only_what_an_earlier_run_took_from_that_path(resolver, tmp_path):
    ROWS[:50].write_csv(tmp_path / "a.csv")
    resolver.run(tmp_path / "a.csv")
    resolver.load(pl.DataFrame([STRANGER]), source="a.csv")
    ROWS[2:50].reverse().write_csv(tmp_path / "a.csv")
    assert resolver.run(tmp_path / "a.csv")["id"].tolist() == ROWS["id"][2:50].reverse().to_list()
    assert set(ids(resolver)) == {*ROWS["id"][2:50], "x"}


def test_nothing_unique_to_a_deleted_record_remains(resolver, cypher):
    fuller = ROWS.row(0, named=True) | {"id": "x", "first_name": "Quentinus", "street": "9 Zwyrtch Way"}
    resolver.load(pl.concat([ROWS, pl.DataFrame([fuller])]), source="crm")
    resolver.link("x", ROWS["id"][0])

    def everything():
        nodes = cypher("MATCH (n) WHERE $project IN [n.project, n._project, n.name] RETURN properties(n)")
        return json.dumps(nodes, default=str).casefold()

    with resolver.turn() as project:
        keys = scoring.matching.candidate_keys(
            scoring.stored_model(project), scoring.for_matching(project, scoring.records.named(project, ["x"]))
        )["key"].to_numpy()
        number = project.first_number + len(ROWS)
        assert number in scoring.StoredRecords(project).holders(keys)["number"]
    assert "zwyrtch" in everything()
    resolver.delete("x")
    assert "zwyrtch" not in everything()
    assert "quentinus" not in everything()
    with resolver.turn() as project:
        assert number not in scoring.StoredRecords(project).holders(keys)["number"]


def test_identical_rows_stay_whole_whichever_is_deleted_or_unlinked(resolver):
    copies = pl.DataFrame([STRANGER | {"id": f"x{at}"} for at in range(9)])
    resolver.load(pl.concat([ROWS, copies], how="diagonal"), source="crm")
    left = set(copies["id"])
    for name in ["x0", "x8", "x1", "x7", "x2", "x6"]:
        made = resolver.unlink(name)
        left.remove(name)
        assert left in entities(resolver)
        resolver.undo(made["id"])
        resolver.delete(name)
        assert left in entities(resolver)


def test_an_unrelated_file_of_the_same_name_is_refused(resolver, tmp_path):
    for folder, rows in {"a": ROWS[:30], "b": ROWS[30:60].with_columns(ROWS["id"][:30]), "moved": ROWS[:31]}.items():
        (tmp_path / folder).mkdir()
        rows.write_csv(tmp_path / folder / "export.csv")
    resolver.load(tmp_path / "a/export.csv")
    with pytest.raises(InputError, match="--source-name"):
        resolver.load(tmp_path / "b/export.csv")
    assert resolver.load(tmp_path / "moved/export.csv")["added"] == 1


def test_files_of_the_same_name_in_one_command_are_different_sources(resolver, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        ROWS[:30].write_csv(tmp_path / folder / "export.csv")
    result = resolver.run(tmp_path / "a/export.csv", tmp_path / "b/export.csv", link=True)
    assert result["source"].unique().tolist() == ["a/export.csv", "b/export.csv"]
    assert not result.duplicated(["source", "entity_id"]).any()
    with pytest.raises(InputError, match="several sources"):
        resolver.unlink(ROWS["id"][0])


def test_link_is_refused_for_one_source_and_stores_nothing(resolver):
    with pytest.raises(InputError, match="only one source"):
        resolver.load(ROWS, link=True)
    assert resolver.project not in [each["project"] for each in resolver.projects()]


def test_an_edited_row_without_an_id_is_new_and_its_decisions_are_reported(resolver, tmp_path, caplog):
    caplog.set_level("INFO", "entres")
    ROWS[:30].drop("id").write_csv(tmp_path / "a.csv")
    first = resolver.run(tmp_path / "a.csv")
    resolver.link(first["id"][0], first["id"][1])
    ROWS[:30].drop("id").with_columns(ROWS["surname"][:30].clone().scatter(0, "edited")).write_csv(tmp_path / "a.csv")
    second = resolver.run(tmp_path / "a.csv")
    assert (second["id"] != first["id"]).tolist() == [True] + [False] * 29
    assert "dormant" in caplog.text


def test_projects_do_not_see_each_other_and_drop_leaves_nothing(loaded, new_resolver, cypher):
    cypher("CREATE (:Mine {project: $project, _project: $project, name: $project})")
    before = ids(loaded)
    with new_resolver() as other:
        other.load(ROWS[:50], source="crm")
        other.unlink(next(iter(max(entities(other), key=len))))
        assert len(other.export()) == 50
    left = "MATCH (n) WHERE $name IN [n.project, n._project, n.name] RETURN labels(n)"
    assert cypher(left, name=other.project) == []
    assert ids(loaded) == before
    loaded.drop()
    assert cypher(left, name=loaded.project) == [(["Mine"],)]
    cypher("MATCH (n:Mine {project: $project}) DELETE n")


def test_a_hard_identifier_keeps_different_values_apart_through_a_third_record(resolver):
    copies = pl.DataFrame(
        [STRANGER | {"id": name, "tax": tax} for name, tax in zip("xyz", ["111", None, "222"], strict=True)]
    )
    resolver.load(pl.concat([ROWS, copies], how="diagonal"), identifiers=["tax"])
    found = ids(resolver)
    assert found["x"] != found["z"]
    assert found["y"] in (found["x"], found["z"])


def test_a_saved_model_serves_another_project(loaded, new_resolver, tmp_path):
    loaded.model(tmp_path / "model.json")
    rows, truth = people(100, seed=1)
    with new_resolver() as other:
        other.load(rows, model=tmp_path / "model.json")
        assert other.model() == loaded.model()
        assert len(entities(other) & oracle.partition(truth)) >= 0.95 * len(set(truth.values()))


def test_settings_and_labels_are_stored_with_the_project(loaded, tmp_path):
    (tmp_path / "settings.toml").write_text('ignore = ["phone"]\nthreshold = 0.9\n')
    labels = pl.DataFrame({"a": ROWS["id"][:3], "b": ROWS["id"][3:6], "match": ["no"] * 3})
    loaded.model(settings=tmp_path / "settings.toml", labels=labels)
    assert loaded.model(learn=True)["settings"] == {"ignore": ["phone"], "threshold": 0.9}
    with loaded.turn() as project:
        assert len(scoring.stored_labels(project)) == 3
    with pytest.raises(InputError, match="Did you mean 'surname'"):
        loaded.model(ignore=["surnam"])


def test_resolve_returns_the_frame_that_it_was_given(environment):
    frame = pd.read_csv(EXAMPLES / "customers.csv").set_index("id").assign(entity_id=1)
    result = entres_neo4j.resolve(frame)
    pd.testing.assert_frame_equal(result.iloc[:, :-1], frame.rename(columns={"entity_id": "input_entity_id"}))
    assert result["entity_id"]["c01"] == result["entity_id"]["c02"] != result["entity_id"]["c10"]
    assert entres_neo4j.resolve(ROWS[:20]).drop("entity_id").equals(ROWS[:20])
