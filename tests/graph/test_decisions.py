import polars as pl
import pytest

from entres_neo4j import InputError
from tests.graphs import entities, groups, ids, store

EVEN = dict.fromkeys("abcdef", 50)


def some(names):
    return {name: EVEN[name] for name in names}


def test_unlink_holds_through_a_third_record_and_cuts_the_weakest_edges(resolver):
    store(resolver, some("abcd"), [("a", "b", 9), ("a", "c", 8), ("c", "b", 3), ("b", "d", 7), ("d", "a", 2)])
    resolver.unlink("a", "b")
    assert entities(resolver) == groups("ac", "bd")
    resolver.resolve(full=True)
    assert entities(resolver) == groups("ac", "bd")
    assert resolver.check() == []


def test_unlink_of_records_that_are_apart_changes_nothing(resolver):
    store(resolver, {"a": 60, "t": 20, "b": 55}, [("a", "t", 1), ("t", "b", 9)])
    before = ids(resolver)
    resolver.unlink("a", "b")
    assert ids(resolver) == before


def test_an_unlinked_record_may_join_others(resolver):
    store(resolver, some("abc"), ["ab", "bc", "ac"])
    assert sorted(resolver.unlink("a")["others"]) == ["s:b", "s:c"]
    store(resolver, some("d"), ["ad"])
    assert entities(resolver) == groups("ad", "bc")


def test_link_unites_whole_entities_even_through_thin_records(resolver):
    store(resolver, {"a": 60, "b": 10, "c": 55, "d": 10}, ["ab", "cd"])
    resolver.link("b", "d")
    assert entities(resolver) == groups("abcd")
    assert resolver.check() == []


def test_matches_give_way_when_a_link_and_an_unlink_both_hold(resolver):
    store(resolver, some("abcd"), [("a", "b", 9), ("c", "d", 2)])
    resolver.unlink("a", "d")
    resolver.link("b", "c")
    assert entities(resolver) == groups("abc", "d")


def test_a_later_decision_supersedes_and_its_undo_revives_the_earlier(resolver):
    store(resolver, some("ab"), ["ab"])
    resolver.unlink("a", "b")
    later = resolver.link("b", "a")
    assert entities(resolver) == groups("ab")
    assert resolver.decisions()["status"].tolist() == ["superseded", "in force"]
    resolver.undo(later["id"])
    assert entities(resolver) == groups("a", "b")


def test_a_decision_that_cannot_hold_is_refused_and_names_the_others(resolver):
    store(resolver, some("abc"), [])
    resolver.link("a", "b")
    resolver.link("b", "c")
    with pytest.raises(InputError, match=r"d2 \(link s:b s:c\), d1 \(link s:a s:b\)"):
        resolver.unlink("a", "c")
    assert len(resolver.decisions()) == 2


def test_a_decision_is_dormant_while_its_record_is_gone(resolver):
    store(resolver, some("ab"), ["ab"])
    made = resolver.unlink("a", "b", by="steward")
    resolver.delete("a")
    listed = resolver.decisions().iloc[0]
    assert (listed["status"], listed["by"], listed["at"][:10]) == ("dormant", "steward", made["at"][:10])
    store(resolver, some("a"), ["ab"])
    assert entities(resolver) == groups("a", "b")


def test_one_record_of_a_source_unless_a_steward_links(resolver):
    sources = {"a": "x", "b": "x", "c": "y"}
    store(resolver, some("abc"), [("a", "c", 9), ("b", "c", 8)], sources=sources)
    assert entities(resolver) == groups("ac", "b")
    apart = resolver.unlink("a", "c")
    assert entities(resolver) == groups("a", "bc")
    resolver.undo(apart["id"])
    resolver.link("a", "b")
    assert entities(resolver) == groups("abc")
    assert resolver.check() == []


def test_exported_decisions_can_be_made_again_in_bulk(resolver, new_resolver, tmp_path):
    store(resolver, EVEN, ["ab", "bc", "de"])
    resolver.unlink("a")
    resolver.undo(resolver.link("a", "d")["id"])
    resolver.link("e", "f")
    resolver.decisions(tmp_path / "decisions.xlsx")
    with new_resolver() as other:
        store(other, EVEN, ["ab", "bc", "de"])
        other.decide(tmp_path / "decisions.xlsx")
        assert entities(other) == entities(resolver) == groups("a", "bc", "def")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("link", "a", "zz"), "no record 'zz'"),
        (("lnk", "a", "c"), "row 2.*Did you mean 'link'"),
        (("undo", "d9", None), "no decision"),
    ],
)
def test_a_bad_row_stops_a_whole_file_of_decisions(resolver, row, message):
    store(resolver, some("abc"), ["ab"])
    with pytest.raises(InputError, match=message):
        resolver.decide(pl.DataFrame([("unlink", "a", "b"), row], schema=["decision", "a", "b"], orient="row"))
    assert entities(resolver) == groups("ab", "c")
    assert resolver.decisions().empty
