"""Tables on which other tools are known to go wrong."""

import random

import numpy as np
import polars as pl
import pytest

from entres_neo4j.matching import explain_pair, match_all
from tests.conftest import EXAMPLES
from tests.matching.invented import GIVEN, companies, mistype, people, person, variant, word
from tests.matching.memory import components, groups_of, pairwise_f1, records_of


def mixed(truth, groups):
    """How many groups hold more than one thing."""
    return len(set(zip(truth, groups, strict=True))) - len(set(groups))


def test_missing_never_agrees_with_missing():
    rows, _ = people(300)
    blank = dict.fromkeys(rows[0])
    extra = [blank] * 5 + [blank | {"first_name": "mary"}] * 3 + [blank | {"town": rows[0]["town"]}] * 3
    records = records_of(extra + rows)
    model, matches = match_all(records)
    assert len(set(components(len(records), matches.pairs)[: len(extra)])) == len(extra)
    assert all(term.bits == 0 for term in explain_pair(model, records, 0, 1) if term.columns)


@pytest.mark.parametrize(
    "shared",
    [
        {"phone": "0000000000", "born": "1900-01-01", "street": "n/a"},
        {"phone": "212 736 5000"},
        {"phone": "212 736 5000", "street": "350 fifth avenue", "town": "new york", "postcode": "10118"},
    ],
    ids=["placeholders", "an office's phone", "an office"],
)
def test_a_widely_shared_value_is_no_evidence(shared):
    rows, truth = people(400)
    rng = random.Random(1)
    rows += [person(rng) | shared for _ in range(80)]
    truth += range(1000, 1080)
    groups = groups_of(rows)
    assert len(set(groups[-80:])) == 80
    assert pairwise_f1(truth, groups) > 0.97


@pytest.mark.parametrize(("size", "households"), [(20, 1), (600, 3), (600, 100)])
@pytest.mark.parametrize("twins", [True, False])
@pytest.mark.parametrize("whole_names", [True, False])
def test_twins_and_housemates_stay_apart(size, households, twins, whole_names):
    rows, truth = people(size)
    rng = random.Random(2)
    for number in range(households):
        one = person(rng)
        other = one | {"first_name": rng.choice([name for name in GIVEN if name[0] != one["first_name"][0]])}
        rows += [one, other if twins else other | {"born": person(rng)["born"]}]
        truth += [1000 + 2 * number, 1001 + 2 * number]
    if whole_names:
        rows = [{"name": " ".join(filter(None, map(row.pop, ("first_name", "surname")))) or None} | row for row in rows]
    groups = groups_of(rows)
    assert mixed(truth, groups) == 0
    assert pairwise_f1(truth, groups) > 0.93


@pytest.mark.parametrize("with_town", [True, False])
def test_names_that_differ_only_in_a_number_stay_apart(with_town):
    names = companies(150)
    numbered = [f"{name} Fund {number}" for name in names[:20] for number in (1, 2, 12)]
    rows = [
        {"company": name, "town": word(random.Random(name.split(" Fund")[0]))}
        for name in numbered + names[20:] + names[20:60]
    ]
    groups = groups_of(rows if with_town else [{"company": row["company"]} for row in rows])
    assert len(set(groups[: len(numbered)])) == len(numbered)
    assert len(set(groups)) == len(numbered) + len(names[20:])


@pytest.mark.parametrize(
    "letters",
    [
        "абвгдежзиклмнопрстуфхцчш",
        "αβγδεζηθικλμνξοπρστυφχψω",
        "بتثجحخدذرزسشصضطعغفقكلمن",
        "王李张刘陈杨黄赵周吴徐孙马朱胡郭何林高罗",
    ],
)
def test_names_in_other_scripts_match(letters):
    rng, rows, truth = random.Random(3), [], []
    for number in range(200):
        name = " ".join("".join(rng.choices(letters, k=size)) for size in (5, 7))
        original = {"name": name, "born": person(rng)["born"]}
        rows += [original, original | {"name": name[:-1] + rng.choice(letters)}][: 1 + number % 2]
        truth += [number] * (1 + number % 2)
    assert pairwise_f1(truth, groups_of(rows)) > 0.97


def test_identical_rows_match_where_nothing_else_does():
    rows, _ = people(500, copies=[1])
    groups = groups_of([rows[0], *rows])
    assert groups[0] == groups[1]
    assert len(set(groups)) == 500


def test_identical_rows_in_one_source_stay_apart_under_link():
    rows, _ = people(50, copies=[1])
    pairs = match_all(records_of([rows[0]] * 4 + rows, ["a"] * 4 + ["b"] * 50), link=True)[1].pairs.filter("match")
    assert len(pairs)
    assert all((left < 4) != (right < 4) for left, right in pairs.select("left", "right").rows())


@pytest.mark.parametrize("others", [0, 300])
def test_many_identical_rows_are_one_entity_with_linear_edges(others):
    rows = [person(random.Random(9))] * 20_000 + people(others)[0]
    matches = match_all(records_of(rows))[1]
    groups = components(len(rows), matches.pairs)
    assert (groups == groups[0]).sum() == 20_000
    assert len(matches.pairs) <= 2 * len(rows)
    hub = matches.pairs["right"].mode()[0]
    rest = matches.pairs.filter((matches.pairs["left"] != hub) & (matches.pairs["right"] != hub))
    assert np.bincount(components(len(rows), rest)).max() == 19_999


def test_bookkeeping_columns_do_no_harm():
    rows, truth = people(400)
    noisy = [
        row | {"n": at + 1, "loaded": f"2024-03-01 10:{at // 60:02}:{at % 60:02}", "country": "US"}
        for at, row in enumerate(rows)
    ]
    assert pairwise_f1(truth, groups_of(noisy)) >= pairwise_f1(truth, groups_of(rows)) > 0.98


@pytest.mark.parametrize("size", [2, 10, 100, 3000])
def test_a_table_with_no_duplicates_gives_none(size):
    assert len(set(groups_of(people(size, copies=[1])[0]))) == size


def test_names_with_no_duplicates_give_none():
    names = companies(300)
    assert len(set(groups_of([{"company": name} for name in names]))) == len(names)


@pytest.mark.parametrize("seed", range(5))
def test_a_table_of_ten_rows_works(seed):
    rows, _ = people(7, copies=[1], seed=seed)
    rng = random.Random(seed)
    rows += [
        row | {column: mistype(rng, row[column])}
        for row, column in zip(rows, ("surname", "born", "phone"), strict=False)
    ]
    assert pairwise_f1([*range(7), 0, 1, 2], groups_of(rows)) == 1


@pytest.mark.parametrize("size", [8, 400])
def test_a_table_of_one_column_works(size):
    names, rng = companies(size), random.Random(4)
    respelt = [rng.choice([name.upper(), f"{name}, Inc.", mistype(rng, name)]) for name in names[::2]]
    truth = [*range(len(names)), *range(0, len(names), 2)]
    assert pairwise_f1(truth, groups_of([{"company": name} for name in names + respelt])) > 0.95


@pytest.mark.parametrize("others", [0, 100, 3000])
def test_an_entity_of_a_thousand_records_stays_whole(others):
    rng = random.Random(5)
    original = person(rng)
    rows, truth = people(others)
    groups = groups_of([variant(rng, original) for _ in range(1000)] + rows)
    assert np.bincount(groups[:1000]).max() >= 998
    assert not set(groups[:1000]) & set(groups[1000:])
    assert not others or pairwise_f1(truth, groups[1000:]) > 0.97


def test_a_name_with_hundreds_of_spellings_stays_whole():
    rng = random.Random(6)
    names = [mistype(rng, "Hartwell Precision Engineering") for _ in range(1000)] + companies(1000)
    assert np.bincount(groups_of([{"company": name} for name in names])[:1000]).max() >= 990


def test_a_shared_surname_costs_linear_pairs():
    rows, truth = people(3000)
    matches = match_all(
        records_of([row | {"surname": "smith" if at % 10 else row["surname"]} for at, row in enumerate(rows)])
    )[1]
    assert len(matches.pairs) < 2 * len(rows)
    assert pairwise_f1(truth, components(len(rows), matches.pairs)) > 0.95


@pytest.mark.parametrize("link", [True, False])
@pytest.mark.parametrize(
    "rows", [[], [{"a": "x"}], [{"a": None}] * 3, [{}] * 3], ids=["none", "one", "blank", "no columns"]
)
def test_next_to_nothing_gives_no_pairs(rows, link):
    matches = match_all(records_of(rows, list("abc")[: len(rows)]), link=link)[1]
    assert len(matches.information) == len(rows)
    assert matches.pairs.is_empty()


def test_a_person_who_moved_is_matched_though_few_others_did():
    rows = pl.read_csv(EXAMPLES / "customers.csv", infer_schema=False).drop("id")
    truth = pl.read_csv(EXAMPLES / "customers_truth.csv")["entity"].rank("dense").to_numpy()
    assert pairwise_f1(truth, groups_of(rows)) == 1
