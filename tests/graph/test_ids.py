import pytest

from entres_neo4j import InputError
from entres_neo4j.graph import records
from tests.graphs import ids, store


def followed(resolver, entity):
    with resolver.turn() as project:
        return records.entity(project, entity)["id"]


def test_an_id_survives_a_new_centre_and_a_full_resolve(resolver):
    store(resolver, {"a": 50, "b": 49}, ["ab"])
    before = ids(resolver)["a"]
    store(resolver, {"c": 53}, ["ac"])
    resolver.resolve(full=True)
    assert ids(resolver) == dict.fromkeys("abc", before)


def test_the_larger_side_keeps_the_id_and_the_loser_redirects(resolver):
    store(resolver, {"a": 50, "b": 49, "c": 52}, ["ab"])
    before = ids(resolver)
    resolver.link("a", "c")
    assert set(ids(resolver).values()) == {before["a"]}
    assert followed(resolver, before["c"]) == before["a"]


def test_ties_go_to_the_centre_and_then_to_the_older_id(resolver):
    store(resolver, {"a": 50, "b": 51, "c": 50}, [])
    first = ids(resolver)
    resolver.link("a", "b")
    assert ids(resolver)["a"] == first["b"]
    store(resolver, {"d": 51}, [])
    resolver.resolve()
    store(resolver, {"e": 53}, ["ce", "de"])
    assert ids(resolver)["d"] == first["c"]


@pytest.mark.parametrize("decision", [("link", "a", "d"), ("unlink", "a", "b"), ("unlink", "c", None)])
def test_undo_brings_back_the_earlier_ids(resolver, decision):
    store(resolver, {"a": 50, "b": 49, "c": 48, "d": 52, "e": 51}, ["ab", "bc", "de"])
    before = ids(resolver)
    made = getattr(resolver, decision[0])(*decision[1:])
    assert ids(resolver) != before
    resolver.undo(made["id"])
    assert ids(resolver) == before
    assert resolver.check() == []


def test_an_id_is_never_used_again(resolver):
    store(resolver, {"a": 50}, [])
    ended = ids(resolver)["a"]
    resolver.delete("a")
    store(resolver, {"a": 50}, [])
    assert ids(resolver)["a"] != ended
    with pytest.raises(InputError, match="last record was deleted"):
        followed(resolver, ended)


def test_the_feed_lets_another_system_keep_in_step(resolver):
    copy, place, seen = {}, 0, set()

    def catch_up():
        nonlocal place
        for line in resolver.history(since=place):
            place = line["sequence"]
            seen.add(line["event"])
            copy.update({key[2:]: line["to"] for key in line["records"] if line["event"] != "updated"})
        assert {name: entity for name, entity in copy.items() if entity} == ids(resolver)

    store(resolver, {"a": 50, "b": 49, "c": 48, "d": 30, "e": 40}, ["ab", "bc", "cd", "de"])
    catch_up()
    store(resolver, {"f": 50}, ["af"])
    catch_up()
    resolver.unlink("c", "d")
    catch_up()
    resolver.link("a", "e")
    catch_up()
    resolver.delete("b")
    catch_up()
    assert seen == {"created", "added", "moved", "merged", "split", "deleted"}
    assert resolver.history(since="2999-01-01") == []


def test_stories_of_a_record_and_an_entity(resolver):
    store(resolver, {"a": 50, "b": 49, "c": 48}, ["ab", "bc"])
    entity = ids(resolver)["a"]
    resolver.unlink("c")
    resolver.delete("c")
    assert [line["event"] for line in resolver.history("c")] == ["created", "unlink", "split", "deleted"]
    assert [line["event"] for line in resolver.history(entity)] == ["created", "split"]
