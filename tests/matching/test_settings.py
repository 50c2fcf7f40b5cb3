import json

import pytest

from entres_neo4j.errors import InputError
from entres_neo4j.matching import Settings, match_all
from tests.matching.memory import records_of


def test_a_file_is_read_and_survives_json(tmp_path):
    path = tmp_path / "entres.toml"
    path.write_text('ignore = ["notes"]\nthreshold = 0.9\ntolerance = 0\n[weights]\ncity = 0.5\n')
    settings = Settings.from_toml(path)
    assert settings == Settings(ignore=("notes",), threshold=0.9, tolerance=0, weights={"city": 0.5})
    assert Settings.from_dict(json.loads(json.dumps(settings.to_dict()))) == settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold = 0.9", "Did you mean 'threshold'"),
        ("threshold = 9", "probability"),
        ("tolerance = -1", "bits"),
        ('ignore = "notes"', "list of column names"),
        ('weights = { city = "high" }', "factor"),
        ("kinds = { city = 1 }", "type for each column"),
        ('ignore = ["a"]\nidentifiers = ["a"]', "both"),
        ("ignore = [", "not TOML"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, text, message):
    path = tmp_path / "entres.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=f"entres.toml.*{message}"):
        Settings.from_toml(path)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        Settings.from_toml(tmp_path / "none.toml")


def test_later_settings_win():
    earlier = Settings(ignore=("a", "b"), weights={"c": 2, "d": 2}, threshold=0.9, tolerance=5)
    merged = earlier.merged(Settings(identifiers=("a",), weights={"c": 1}, tolerance=0))
    assert merged == Settings(("b",), ("a",), weights={"c": 1, "d": 2}, threshold=0.9, tolerance=0)


def test_an_unknown_column_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'surname'"):
        match_all(records_of([{"surname": "smith"}]), settings=Settings(ignore=("sirname",)))
