import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entres_neo4j.matching.fields import KINDS, Field, level_names, normalise, similarity


def cleaned(kind, *values):
    frame = pl.DataFrame({"x": values}, schema={"x": pl.String})
    return normalise([Field("x", kind, ("x",))], frame)["x"].to_list()


SPELLINGS = [
    ("given_name", "jose", ["José", " JOSE ", "Dr. José", "Jose\u0301", "ＪＯＳＥ"]),
    ("surname", "orourke", ["O'Rourke", "O’ROURKE", "ORourke"]),
    ("surname", "ivanov", ["Иванов", "IVANOV"]),
    ("given_name", "hmd", ["أحمد", "احمد", "أَحْمَد"]),
    ("surname", "na", ["NA", "Na"]),
    ("surname", "null", ["Null"]),
    ("person", "john smith jr", ["Smith, John, Jr.", "Mr John Smith Junior", "John Smith, Jr", "John Smith Jr PhD"]),
    ("person", "xiaoming wang", ["王小明", "王 小明", "Wang, Xiaoming"]),
    ("name", "beijing", ["北京", "Beijing"]),
    ("gender", "f", ["Female", "F", "weiblich"]),
    ("company", "acme", ["ACME, Inc.", "The Acme Company", "Acme GmbH & Co. KG", "Acme S.A.", "Acme Pty Ltd"]),
    ("company", "smith sons intl", ["Smith & Sons International Ltd", "Smith and Sons Intl."]),
    ("company", "romashka", ["ООО «Ромашка»", "Romashka LLC"]),
    ("company", "limited", ["The Limited"]),
    ("address", "12 n 3 st apt 4", ["12 North Third Street, Apartment 4", "12 N. 3rd St. Apt #4"]),
    ("address", "haupt st 5", ["Hauptstraße 5", "Hauptstr. 5", "Haupt Strasse 5"]),
    ("text", "sony vgncs180jw laptop", ["Sony VGN-CS180J/W Laptop", "SONY VGNCS180JW - laptop"]),
    ("list", "ann lee bo chan", ["Bo Chan and Ann Lee", "Ann Lee; Bo Chan", '["Bo Chan", "Ann Lee"]']),
    ("postcode", "sw1a1aa", ["SW1A 1AA", "sw1a1aa"]),
    ("postcode", "2134", ["02134", "2134", "02134-1001", "2134.0"]),
    ("code", "12345678901234567891", ["12345678901234567891", "0012345678901234567891"]),
    ("phone", "2175550142", ["(217) 555-0142", "+1 217 555 0142", "1-217-555-0142 x12", "2175550142.0"]),
    ("phone", "2079460958", ["020 7946 0958", "+44 (0)20 7946 0958", "0044 20 7946 0958", "(+44) 20 7946 0958"]),
    ("phone", "2175550142", ["217-555-0142 / 217-555-0199", "217-555-0142, 217-555-0199"]),
    ("phone", "4951234560", ["8 (495) 123-45-60", "84951234560", "+7 495 123-45-60"]),
    ("phone", "405551234", ["+49 (0) 40 / 5551234", "040/5551234"]),
    ("name", "acme", ["Acme™", "ACME®"]),
    ("email", "ann@example.com", ["Ann@Example.com ", "mailto:ann@example.com", "Ann <ann+shop@example.com>"]),
    ("url", "example.com/a", ["https://www.Example.com/a/", "example.com/a?utm_source=x"]),
    ("date", "1985-03-14", ["14/03/1985", "3/14/85", "19850314", "14031985", "14-Mar-85", "March 14th, 1985"]),
    ("date", "1985-03-14", ["14. März 1985", "1985年3月14日", "14 марта 1985", "1985-03-14T00:00:00Z", "31120"]),
    ("date", "1985-03-14", ["Thu, 14 Mar 1985", "1985 Mar 14", "14MAR1985", "١٤/٠٣/١٩٨٥", "1985.03.14"]),
    ("date", "1985-03", ["March 1985", "1985-03", "03/1985", "1985-03-00"]),
    ("date", "1945-13-02", ["19451302"]),
    ("event_date", "2020-01-05T15:04:00", ["2020-01-05 15:04", "Jan 5, 2020 3:04 PM"]),
    ("year", "2007", ["2007", "'07", "(2007).", "2007.0"]),
    ("amount", "1234.5", ["$1,234.50", "1.234,50 €", "1 234,5", "CHF 1'234.50", "1.2345e3"]),
    ("amount", "-20", ["-20.00", "(20)", "-$20", "−20"]),
    ("integer", "5", ["005", "5.0"]),
    ("duration", "185", ["3:05", "00:03:05", "3m 5sec", "PT3M5S", "185"]),
    ("coordinates", "51.50000 -0.12500", ["51.5, -0.125", "POINT(-0.125 51.5)", "51°30'N 0°7'30\"W", "51,5 -0,125"]),
]


@pytest.mark.parametrize(("kind", "canonical", "spellings"), SPELLINGS)
def test_spellings_of_one_value_become_one(kind, canonical, spellings):
    assert cleaned(kind, *spellings) == [canonical] * len(spellings)


@pytest.mark.parametrize("kind", KINDS)
def test_blanks_are_missing_in_every_kind(kind):
    assert set(cleaned(kind, None, "", "  ", "n/a", "N/A", "Unknown", "-", "?", "not available", "NaN")) == {None}


@pytest.mark.parametrize(
    ("kind", "placeholders"),
    [
        ("phone", ["0000000000", "999-999-9999", "123-456-7890", "(111) 111-1111", "0"]),
        ("date", ["1900-01-01", "01/01/1900", "0000-00-00", "9999-12-31", "0001-01-01"]),
        ("code", ["000-00-0000", "999999999", "123456789", "XXXX", "NULL"]),
        ("email", ["none@example.com", "noemail@example.org"]),
        ("coordinates", ["0, 0", "95.0, 10.0"]),
        ("name", ["NULL", "NA"]),
    ],
)
def test_placeholders_are_missing(kind, placeholders):
    assert set(cleaned(kind, *placeholders)) == {None}


@pytest.mark.parametrize("kind", ["given_name", "surname", "person", "company", "name", "text", "address"])
def test_other_scripts_stay_distinct(kind):
    names = cleaned(kind, "Дмитрий", "李娜", "娜", "محمد", "ا", "שרה", "김민준", "さくら", "Γιώργος", "प्रिया", "สมชาย")
    assert all(names)
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("kind", KINDS)
def test_huge_cells_are_bounded(kind):
    values = cleaned(kind, *(unit * 50_000 for unit in ("ab", "1 ", "a-", "1,", "a@", "я ", "12", " .")))
    assert all(value is None or len(value) < 1100 for value in values)


def test_long_values_that_differ_only_at_the_end_stay_different():
    first, second = cleaned("text", "word " * 20_000 + "one", "word " * 20_000 + "two")
    assert first != second


def test_absent_columns_give_nulls():
    fields = [Field("a", "name", ("a",)), Field("b", "date", ("b",))]
    assert normalise(fields, pl.DataFrame({"a": ["X1"]})).rows() == [("x1", None)]


PIECES = [*"0123456789 -./,()+@'xX:é", "00", "1111111", "1234567", "Mr", "N", "A", "Street", "th", "str", "null", "jr"]
ANY_VALUE = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=12)
KNOWN = [spelling for _, _, spellings in SPELLINGS for spelling in spellings]
KNOWN += ["a.b@gmail.com", "none@x.org", "1900-01-01", "10.50", "100", "1999999999", "North Avenue", "12 th Street"]


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(ANY_VALUE, min_size=40, max_size=40))
def test_any_text_can_be_cleaned_and_compared(kind, values):
    field = Field("x", kind, ("x",))
    left = pl.Series(cleaned(kind, *values, *KNOWN), dtype=pl.String).drop_nulls()
    right = left.reverse()
    levels = similarity(field, left, right)
    assert all(value == " ".join(value.split()) != "" for value in left)
    assert levels.tolist() == similarity(field, right, left).tolist()
    assert (levels == len(level_names(field)) - 1).tolist() == (left == right).to_list()


@pytest.mark.parametrize("kind", [name for name, kind in KINDS.items() if kind.shortcut])
@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(ANY_VALUE, min_size=60, max_size=60))
def test_a_long_column_is_cleaned_like_single_values(kind, values):
    column = [*values, *KNOWN, *map(str, range(1, 1200))]
    assert cleaned(kind, *column) == [KINDS[kind].clean(value) for value in column]
