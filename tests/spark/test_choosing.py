"""What is refused before Spark starts."""

import pandas as pd
import pytest

from entres_neo4j import InputError, spark
from tests.conftest import EXAMPLES

FILE = EXAMPLES / "customers.csv"


def test_without_pyspark_the_extra_is_named(resolver, monkeypatch):
    monkeypatch.setattr(spark, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\.\[spark\]"):
        resolver.load(FILE, engine="spark")


def test_the_command_takes_an_engine_and_a_master(entres):
    assert "Did you mean 'spark'?" in entres("run", FILE, "--engine", "sprak", fails=True).stderr
    assert "Add --engine spark" in entres("load", FILE, "--master", "local", fails=True).stderr


@pytest.mark.parametrize(
    ("data", "out", "message"),
    [
        (FILE, None, "gives no frame"),
        (FILE, "out.xlsx", "a page at a time"),
        ("-", "out.csv", "standard input"),
        ("missing.csv", "out.csv", "does not exist"),
        (pd.DataFrame(), "out.csv", "or a Spark DataFrame"),
    ],
)
def test_what_executors_cannot_do(environment, resolver, data, out, message):
    pytest.importorskip("pyspark")
    with pytest.raises(InputError, match=message):
        resolver.run(data, out=out, engine="spark")
