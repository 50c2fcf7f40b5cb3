import numpy as np
import polars as pl
import pytest

from entres_neo4j.matching.fields import KINDS, NUMBER_DIFFERS, Field, level_names, normalise, similarity

CASES = {
    "given_name": [
        ("Robert", "Bob", "a nickname or short form"),
        ("Mary Ann", "Ann", "a nickname or short form"),
        ("Robert", "R.", "an initial of the other"),
        ("Robert", "Robret", "a typo apart"),
        ("Mario", "Maria", "alike, but another name"),
        ("Daniel", "Daniela", "alike, but another name"),
        ("William", "Willia", "a typo apart"),
        ("Hannah", "Hanna", "a typo apart"),
        ("Mary", "Mark", "alike, but another name"),
        ("محمد", "Mohammed", "alike"),
        ("Дмитрий", "Dmitry", "a typo apart"),
        ("Robert", "Rachel", "the same first letter"),
        ("Robert", "Helen", "different"),
    ],
    "surname": [
        ("Müller", "Mueller", "a typo apart"),
        ("Reyes", "Novak-Reyes", "one contains the other"),
        ("Smith Jr", "Smith Sr", NUMBER_DIFFERS),
        ("Li", "Lu", "the same first letter"),
    ],
    "person": [
        ("John Smith", "Smith John", "the same names in another order"),
        ("John Smith", "Jhon Smith", "a typo apart"),
        ("William Smith", "Bill Smith", "a nickname or short form"),
        ("John Smith", "John Paul Smith", "a nickname or short form"),
        ("John Smith", "J. Smith", "the surname and an initial agree"),
        ("John Smith", "Smith J", "alike"),
        ("John A Smith", "John B Smith", "alike"),
        ("王小明", "Wang Xiaoming", "the same names in another order"),
        ("王小明", "王建国", "only the surname agrees"),
        ("محمد حسن", "Mohammed Hassan", "alike"),
        ("Mario Rossi", "Maria Rossi", "only the surname agrees"),
        ("John Smith", "Helen Smith", "only the surname agrees"),
        ("John Smith", "John Okafor", "only the given name agrees"),
        ("Henry VII", "Henry VIII", NUMBER_DIFFERS),
        ("John Smith Jr", "John Smith Sr", NUMBER_DIFFERS),
    ],
    "company": [
        ("IBM Corp", "International Business Machines", "one abbreviates the other"),
        ("Acme Widgets Ltd", "Acme", "one contains the other"),
        ("Alder 910-000692", "Alder 910000692", "a typo apart"),
        ("Alder Fund II LP", "Alder Fund III LP", NUMBER_DIFFERS),
    ],
    "name": [
        ("Store 12", "Store 13", NUMBER_DIFFERS),
        ("Store 12", "Store 120", NUMBER_DIFFERS),
        ("Store 12", "Stroe 13", NUMBER_DIFFERS),
        ("Store 12", "Stroe 12", "a typo apart"),
        ("Henry VII", "Henry VIII", NUMBER_DIFFERS),
        ("Blue Cafe", "Cafe Blue", "the same words in another order"),
        ("NY", "NJ", "different"),
    ],
    "text": [
        ("Symphony No. 5 in C minor, first movement", "Symphony No. 6 in C minor, first movement", NUMBER_DIFFERS),
        ("Sony black turntable PS-LX300USB", "PSLX300USB record player with belt drive", "the same model number"),
        ("A scalable hash join", "A scalable hash join (extended abstract)", "one contains the other"),
    ],
    "list": [("A. Lee, B. Chan", "Bo Chan; Ann Lee; Cy Diaz", "one contains the other")],
    "address": [
        ("12 High Street", "14 High St", "the same street, another number"),
        ("12 High Street", "12 High St, Flat 3", "one contains the other"),
        ("12 High Street", "12 Hihg St", "a typo apart"),
    ],
    "postcode": [
        ("SW1A 1AA", "SW1A 1AB", "one character off"),
        ("SW1A 1AA", "SW1P 3BU", "the same first three characters"),
    ],
    "code": [("4406021", "4406012", "one character off"), ("4406021", "9182953", "different")],
    "model_number": [("KDL-40V", "KDL-46V", NUMBER_DIFFERS), ("KDL-40V", "KDL40V/B", "one character off")],
    "phone": [
        ("555-0142", "217 555 0142", "the same but for a prefix"),
        ("212 555 0142", "312 555 0142", "one character off"),
    ],
    "email": [
        ("ann.lee@example.com", "ann.lee@example.org", "the same name at another domain"),
        ("ann.lee@example.com", "ann.lee@exmaple.com", "a typo apart"),
        ("f.j@example.com", "f@j.example.com", "alike"),
        ("user1@example.com", "user2@example.com", NUMBER_DIFFERS),
        ("ann@example.com", "bob@example.com", "only the domain agrees"),
    ],
    "url": [
        ("example.com", "example.com/about", "one is a page under the other"),
        ("example.com/item/1", "example.com/item/12", "another page of the same site"),
    ],
    "date": [
        ("1985-03-04", "1985-04-03", "day and month swapped"),
        ("1985-03-04", "1986-03-04", "one digit off"),
        ("1985-03-04", "1958-03-04", "one digit off"),
        ("1985-03-04", "1985", "one is a less exact form of the other"),
        ("1985-03-04", "1985-11-23", "within a year"),
        ("1985-03-04", "1975-03-09", "two digits or one part off"),
        ("1985-03-04", "1985-03-04 10:00", "the same day"),
    ],
    "event_date": [("2021-12-31", "2022-01-01", "a day apart"), ("2022-02-25", "2022-03-03", "within a week")],
    "year": [("1999", "2000", "one apart")],
    "amount": [("100", "100.9", "within 1%"), ("100", "-100", "different"), ("0", "5", "different")],
    "duration": [("3:05", "186", "a second apart")],
    "coordinates": [("51.5, -0.125", "51.501, -0.125", "within 200 m"), ("10, 179.999", "10, -179.999", "within 1 km")],
}


def prepared(kind, *values):
    field = Field("x", kind, ("x",))
    return field, normalise([field], pl.DataFrame({"x": values}))["x"]


@pytest.mark.parametrize(("kind", "left", "right", "level"), [(kind, *case) for kind in CASES for case in CASES[kind]])
def test_level(kind, left, right, level):
    field, values = prepared(kind, left, right)
    assert [level_names(field)[found] for found in similarity(field, values, values.reverse())] == [level, level]


@pytest.mark.parametrize("kind", CASES)
def test_a_pair_has_the_same_level_in_a_long_series(kind):
    lefts, rights, levels = zip(*CASES[kind], strict=True)
    (field, left), (_, right) = prepared(kind, *lefts), prepared(kind, *rights)
    rows = np.arange(21_000) % len(left)
    expected = np.array([level_names(field).index(level) for level in levels])
    assert (similarity(field, left.gather(rows), right.gather(rows)) == expected[rows]).all()


@pytest.mark.parametrize("kind", KINDS)
def test_no_pairs(kind):
    nothing = pl.Series([], dtype=pl.String)
    assert similarity(Field("x", kind, ("x",)), nothing, nothing).shape == (0,)
