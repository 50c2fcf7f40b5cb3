"""The stored model, and what users can tell it."""

import json
import random

import numpy as np
import polars as pl
import pytest

from entres_neo4j.errors import InputError
from entres_neo4j.matching import Model, Settings, explain_pair, match_all
from entres_neo4j.matching.arrays import hash_texts, shorten
from entres_neo4j.matching.tokens import hash_words
from tests.matching.invented import GIVEN, people, person
from tests.matching.memory import components, groups_of, pairwise_f1, records_of

ROWS, TRUTH = people(400)


@pytest.fixture(scope="module")
def learned():
    return match_all(records_of(ROWS))


def test_a_saved_model_gives_the_same_pairs_and_serves_another_table(learned):
    model, matches = learned
    loaded = Model.from_json(model.to_json())
    assert match_all(records_of(ROWS), model=loaded)[1].pairs.equals(matches.pairs)
    rows, truth = people(400, seed=1)
    assert pairwise_f1(truth, groups_of(rows, model=loaded)) > 0.97


def test_stored_hashes_never_change():
    assert hash_texts(pl.Series(["smith", "王", ""])).tolist() == [
        16885716367683119369,
        1459022872788590159,
        16294208416658607535,
    ]


def test_a_model_holds_nothing_that_is_unique_to_a_record():
    rare = [person(random.Random(number)) | {"surname": "quixotica"} for number in (100, 101)]
    key = shorten(hash_words(pl.Series(["quixotica"])))[0]
    model = match_all(records_of([rare[0], *ROWS]))[0]
    assert "quixotica" not in model.to_json()
    assert key not in model.frequencies.hashes
    assert key in match_all(records_of([*rare, *ROWS]))[0].frequencies.hashes


@pytest.mark.parametrize(("text", "message"), [("{", "damaged"), ("[]", "damaged"), ('{"format": 99}', "newer")])
def test_a_bad_model_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Model.from_json(text)


def test_a_model_describes_itself(learned):
    model = learned[0]
    described = json.loads(json.dumps(model.describe()))
    surname = next(field for field in described["fields"] if field["name"] == "surname")
    assert surname["kind"] == "surname"
    assert surname["weights"]["equal"] > 5 > 0 > surname["weights"]["different"]
    assert model.caption_columns == ("first_name", "surname")


@pytest.mark.parametrize("relearn", [True, False])
def test_columns_can_be_ignored_and_weighed(learned, relearn):
    records = records_of([ROWS[0], *ROWS])

    def bits(settings):
        model = match_all(records, settings=settings, model=None if relearn else learned[0])[0]
        return {term.name: term.bits for term in explain_pair(model, records, 0, 1)}

    assert not bits(Settings(ignore=("phone",))).get("phone")
    assert bits(Settings(weights={"phone": 0.5}))["phone"] == pytest.approx(bits(Settings())["phone"] / 2)


def test_threshold_tolerance_and_kinds_can_be_set(learned):
    settings = Settings(threshold=1 - 2**-30, tolerance=3, kinds={"town": "code"})
    model, matches = match_all(records_of(ROWS), settings=settings)
    assert (model.threshold, model.tolerance) == (pytest.approx(30), 3)
    assert 0 < matches.pairs["match"].sum() < learned[1].pairs["match"].sum()
    assert {field.name: field.kind for field in model.schema.fields}["town"] == "code"
    with pytest.raises(InputError, match="Learn a new one"):
        learned[0].with_settings(settings)


def test_a_hard_identifier_decides():
    one, other = person(random.Random(100)), person(random.Random(101))
    first = [one | {"tax": "AB-1001"}, other | {"tax": "ab 1001"}, one | {"tax": "AB-1002"}]
    matches = match_all(records_of(first + ROWS), settings=Settings(identifiers=("tax",)))[1]
    assert list(components(3 + len(ROWS), matches.pairs)[:3]) == [0, 0, 1]
    assert matches.identifiers["tax"].head(4).rank("dense").to_list() == [1, 1, 2, None]


def test_labels_teach_what_the_data_cannot_show():
    rng = random.Random(1)
    originals = [person(rng) for _ in range(60)]
    renamed = [
        row | {"first_name": rng.choice([n for n in GIVEN if n[0] != row["first_name"][0]])} for row in originals
    ]
    labels = pl.DataFrame({"left": range(20), "right": range(60, 80), "match": [True] * 20})

    def joined(labels):
        groups = groups_of(originals + renamed + ROWS, labels=labels)
        return np.mean(groups[20:60] == groups[80:120])

    assert (joined(None), joined(labels)) == (0, 1)


def test_one_label_moves_little(learned):
    left, right = learned[1].pairs.row(0)[:2]
    labels = pl.DataFrame({"left": [left], "right": [right], "match": [False]})
    assert pairwise_f1(components(len(ROWS), learned[1].pairs), groups_of(ROWS, labels=labels)) > 0.99
