"""Whole tables and additions."""

import random

import numpy as np
import polars as pl
import pytest

from entres_neo4j.matching import Records, candidate_keys, candidates, explain_pair, match_all, match_new, sampling
from entres_neo4j.matching.scoring import score_pairs
from tests.matching.invented import people, person, two_sources, variant, word
from tests.matching.memory import MemoryStore, components, groups_of, pairwise_f1, records_of
from tests.people import people as noisy_people


def edges(records, matches):
    keys = records.keys.to_list()
    return {(keys[left], keys[right]): (score, match) for left, right, score, _, match in matches.pairs.rows()}


@pytest.fixture(params=[False, True], ids=["deduplicate", "link"])
def case(request):
    """Records, their truth and whether to link."""
    rows, truth, *sources = two_sources(900, 0.6) if request.param else people(800)
    return records_of(rows, *sources), np.array(truth), request.param


@pytest.fixture
def sampled(monkeypatch):
    """Makes a small table take the paths of a large one."""
    monkeypatch.setattr(sampling, "CANDIDATES", 3000)
    monkeypatch.setattr(candidates, "AT_ONCE", 2000)


@pytest.mark.usefixtures("sampled")
def test_a_table_is_matched_with_few_edges(case):
    records, truth, link = case
    model, matches = match_all(records, link=link)
    pairs = matches.pairs
    assert pairwise_f1(truth, components(len(records), pairs)) > 0.98
    assert pairs["match"].sum() < len(records)
    assert (~pairs["match"]).sum() <= len(records) / 5
    assert ((pairs["score"] >= model.threshold) == pairs["match"]).all()
    assert (pairs["context"] < 0).any() if link else (pairs["context"] == 0).all()


@pytest.mark.usefixtures("sampled")
def test_the_order_of_rows_and_columns_and_the_names_of_keys_do_not_matter(case):
    records, _, link = case
    model, matches = match_all(records, link=link)
    shuffled = records.take(np.random.default_rng(0).permutation(len(records)))
    other_model, other = match_all(shuffled, link=link)
    assert other_model.to_json() == model.to_json()
    assert edges(shuffled, other) == edges(records, matches)

    renamed = Records("other:" + records.keys, records.sources, records.values[:, ::-1])
    groups = components(len(records), match_all(renamed, link=link)[1].pairs)
    assert pairwise_f1(groups, components(len(records), matches.pairs)) == 1


def test_headers_that_say_nothing_change_little():
    rows, truth = people(800)
    assert (
        pairwise_f1(truth, groups_of([{f"^c{at}$": value for at, value in enumerate(row.values())} for row in rows]))
        > 0.98
    )


def test_terms_and_context_add_up_to_the_score(case):
    records, _, link = case
    model, matches = match_all(records, link=link)
    for left, right, score, context, _ in matches.pairs.gather_every(40).rows():
        terms = explain_pair(model, records, left, right)
        assert sum(term.bits for term in terms) + context == pytest.approx(score, abs=1e-6)
        assert terms == explain_pair(model, records, right, left)


def test_probabilities_are_calibrated_where_the_evidence_is_thin():
    rng = random.Random(0)
    originals = [{column: person(rng)[column] for column in ("first_name", "surname", "town")} for _ in range(3000)]
    truth = np.array([*range(3000), *range(1500)])
    records = records_of([variant(rng, originals[number], 0.2, 0.2) for number in truth])
    model = match_all(records)[0]
    profiles = model.profiles(records)
    found = candidates.find_candidates(profiles, candidates.postings_of(profiles), link=False)
    left, right = profiles.order[found.poorer], profiles.order[found.richer]
    chances = model.probability(score_pairs(model, profiles, left, right))
    errors = (chances - (truth[left] == truth[right]))[chances > 0.1]
    by_tenth = np.bincount((chances[chances > 0.1] * 9.99).astype(int), errors)
    assert ((chances > 0.1) & (chances < 0.9)).sum() > 300
    assert np.abs(by_tenth).sum() / len(errors) < 0.15
    assert errors.mean() < 0.02  # if anything, too modest


def test_additions_get_the_keys_and_scores_of_a_bulk_load(case):
    records, truth, link = case
    model, whole = match_all(records, link=link)
    order = np.random.default_rng(0).permutation(len(records))
    records, truth, count = records.take(order), truth[order], len(records) - 200
    old, new = records.take(np.arange(count)), records.take(np.arange(count, len(records)))
    stored = match_all(old, link=link, model=model)[1]
    added = match_new(model, new, MemoryStore(old, stored.postings), link=link)

    assert added.postings.equals(candidate_keys(model, new))
    assert np.array_equal(added.information, whole.information[order[count:]])
    pairs = added.pairs.with_columns(pl.col("left") + count, pl.col("right") + count * ~pl.col("stored")).drop("stored")
    assert pairwise_f1(truth, components(len(records), pl.concat([stored.pairs, pairs]))) > 0.98
    bulk = {frozenset((left, right)): score - context for left, right, score, context, _ in whole.pairs.rows()}
    found = {frozenset(order[[left, right]]): score - context for left, right, score, context, _ in pairs.rows()}
    assert len(found.keys() & bulk.keys()) > 0.9 * len(found)
    assert all(found[pair] == pytest.approx(bulk[pair], abs=1e-6) for pair in found.keys() & bulk.keys())


def test_one_record_finds_a_stored_one_that_had_no_duplicate():
    rows, _ = people(500)
    lone = person(random.Random(77))
    records = records_of([lone, *rows])
    model, matches = match_all(records)
    store = MemoryStore(records, matches.postings)
    partial = {column: lone[column] for column in ("first_name", "surname", "born")} | {"unknown column": "x"}
    pairs = match_new(model, records_of([partial]), store).pairs
    assert pairs.select("left", "right", "stored", "match").rows() == [(0, 0, True, True)]
    assert not match_new(model, records_of([person(random.Random(78))]), store).pairs["match"].any()
    assert match_new(model, records_of([{"unknown column": "x"}]), store).pairs.is_empty()


def test_a_record_loses_to_a_better_rival_under_link():
    rows, _, sources = two_sources(500, 0.6)
    original = person(random.Random(5))
    rows = [original, original | {"phone": None}, original | {"born": None, "street": None, "phone": None}, *rows]
    records = records_of(rows, ["a", "b", "b", *sources])
    assert list(components(len(rows), match_all(records, link=True)[1].pairs)[:3]) == [0, 0, 1]


def test_a_company_is_known_by_its_name_when_the_other_columns_describe_a_payment():
    rng = random.Random(0)
    payees = [f"{word(rng).title()} {word(rng, 1).title()} Ltd" for _ in range(40)]
    truth = rng.choices(range(40), weights=[1 / (rank + 1) for rank in range(40)], k=1200)
    rows = [
        {
            "supplier": rng.choice([payees[number], payees[number].upper(), payees[number].removesuffix(" Ltd")]),
            "description": " ".join(word(rng, 1) for _ in range(6)),
            "amount": f"{rng.lognormvariate(5, 1):.2f}",
        }
        for number in truth
    ]
    assert pairwise_f1(truth, groups_of(rows)) > 0.98


def test_wide_tables_and_long_cells_are_matched():
    rng = random.Random(0)
    originals = [{f"c{at}": word(rng) for at in range(120)} for _ in range(60)]
    originals[0]["c0"] = " ".join(word(rng) for _ in range(12_000))
    assert pairwise_f1([*range(60)] * 2, groups_of([variant(rng, row) for row in originals * 2])) == 1


def test_link_still_matches_when_the_sources_have_duplicates_after_all():
    table, truth = noisy_people(3000)
    sources = [str(row % 3) for row in range(len(table))]
    pairs = match_all(records_of(table.drop("id"), sources), link=True)[1].pairs.filter("match")
    entity = np.array(list(truth.values()))
    assert len(pairs) > 1000
    assert (entity[pairs["left"]] == entity[pairs["right"]]).mean() > 0.99


def test_sources_that_overlap_little_keep_their_matches():
    rows, truth, sources = two_sources(4000, 0.03)
    thin = [{column: row[column] for column in ("first_name", "surname", "town", "postcode")} for row in rows]
    assert pairwise_f1(truth, groups_of(thin, sources, link=True)) > 0.7
