"""The stages give the same on parts of a table as on the whole, and agree with slow, plain versions."""

from itertools import product

import numpy as np
import polars as pl
import pytest

from entres_neo4j.matching import Settings
from entres_neo4j.matching.arrays import pack, unpack
from entres_neo4j.matching.candidates import HUBS, WINDOW, pairs_of_keys
from entres_neo4j.matching.fields import KINDS
from entres_neo4j.matching.frequencies import Frequencies, count_tokens
from entres_neo4j.matching.grades import CONFLICTS, OTHER_CODE, SAME_AS
from entres_neo4j.matching.mixture import probability
from entres_neo4j.matching.rivals import contests_of, context_of
from entres_neo4j.matching.schema import choose_schema
from entres_neo4j.matching.table import encode
from tests.matching.invented import people
from tests.matching.memory import records_of


def test_every_conflict_is_a_level_of_some_field_type():
    assert {*CONFLICTS, *SAME_AS} - {OTHER_CODE} <= {level for kind in KINDS.values() for level in kind.levels}


def test_counts_of_parts_add_up():
    records = records_of(people(300)[0])
    schema = choose_schema(records, Settings())
    table = encode(schema, records)
    parts = [count_tokens(encode(schema, records.take(np.flatnonzero(table.content % 3 == n)))) for n in range(3)]
    merged = Frequencies.from_counts(pl.concat(counts for counts, _ in parts), sum(size for _, size in parts))
    assert merged.to_dict() == Frequencies.from_counts(*count_tokens(table)).to_dict()


def test_words_that_another_column_repeats_count_once():
    rows = [row | {"full_name": f"{row['first_name']} {row['surname']}"} for row in people(200, copies=[1])[0]]
    assert "full_name" not in choose_schema(records_of(rows), Settings()).columns
    rows[:50] = [row | {"full_name": f"{row['first_name']} lee {row['surname']}"} for row in rows[:50]]
    schema = choose_schema(records_of(rows), Settings())
    clean = dict(zip((field.name for field in schema.fields), schema.canonical(records_of(rows)), strict=True))
    assert clean["full_name"].to_list() == ["lee"] * 50 + [None] * 150


def test_a_small_key_gives_all_its_pairs_and_a_crowded_one_linear_many():
    postings = pack(np.repeat([7, 9], [4, 5000]), np.arange(5004))
    pairs = list(zip(*unpack(pairs_of_keys(postings)), strict=True))
    assert sorted(pair for pair in pairs if pair[0] < 4) == [(a, b) for a in range(4) for b in range(a)]
    assert len(pairs) <= 5004 * (WINDOW + HUBS)
    assert {(5003, 4), (5003, 5002)} <= set(pairs)


@pytest.mark.parametrize("scale", [1, 30])
def test_rivals_give_the_exact_probabilities_on_a_chain(scale):
    left, right, scores = np.array([0, 0, 1, 1]), np.array([2, 3, 3, 4]), np.array([1.0, 3.0, 2.5, -1.0]) * scale
    worlds = [np.array(world, bool) for world in product([0, 1], repeat=4)]
    worlds = [world for world in worlds if len({*left[world], *right[world]}) == 2 * world.sum()]
    odds = np.exp2([scores[world].sum() for world in worlds])
    context = context_of(scores, contests_of(left, right, np.array([0, 0, 1, 1, 1])))
    assert probability(scores + context) == pytest.approx(odds @ np.array(worlds) / odds.sum())
