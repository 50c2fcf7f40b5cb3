"""A Spark session for one command, with executors' errors in plain words."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from entres_neo4j.errors import InputError, ServerError

LOOPBACK = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}
SETTINGS = {
    "spark.log.level": "OFF",
    "spark.ui.showConsoleProgress": "false",
    "spark.executorEnv.POLARS_MAX_THREADS": "1",  # Spark runs a task on each core already
}
_OURS = re.compile(r"entres_neo4j\.[\w.]+\.(\w+Error|OutOfMemory): (.+)")
_CAUSE = re.compile(r"^[\w.$]+(?:Error|Exception): .+", re.MULTILINE)


@contextmanager
def session(given: SparkSession | None, master: str | None) -> Iterator[SparkSession]:
    """The given session, or this process's, or else one that lasts as long as the block."""
    existing = given or SparkSession.getActiveSession()
    if existing and not isinstance(existing, SparkSession):
        raise InputError(f"spark is a SparkSession, not a {type(existing).__name__}.")
    if existing and not hasattr(existing, "_jsc"):
        raise InputError("The Spark engine needs a classic session, not one of Spark Connect. Use spark-submit.")
    if existing and master not in (None, existing.sparkContext.master):
        raise InputError(f"A session on {existing.sparkContext.master} is running. Stop it, or leave out the master.")
    with _plain_errors():
        spark = existing or start(master)
        try:
            yield spark
        finally:
            if not existing:
                spark.stop()


def start(master: str | None, settings: dict[str, str] | None = None) -> SparkSession:
    """With no master, spark-submit's or else this machine. A Spark on this machine listens on loopback only."""
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    master = master or (None if is_submitted else "local[*]")
    chosen = SETTINGS | ({"spark.master": master} if master else {})
    if master and master.startswith("local"):
        chosen |= LOOPBACK
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", ".*pandas", FutureWarning
        )  # PySpark's doubt of pandas, which is not used here
        return SparkSession.Builder().appName("entres").config(map={**chosen, **(settings or {})}).getOrCreate()


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (Py4JJavaError, PySparkException) as error:
        text = str(error)
        if ours := _OURS.search(text):
            raise (InputError if ours[1] == "InputError" else ServerError)(ours[2]) from None
        if "JAVA_GATEWAY_EXITED" in text:
            raise ServerError("Spark did not start. It needs Java 17 or later: install it, or set JAVA_HOME.") from None
        if "No module named" in text:
            raise ServerError(
                "The executors' Python lacks entres. Install it there, and name it in PYSPARK_PYTHON."
            ) from error
        cause = _CAUSE.search(text)
        raise ServerError(f"Spark failed: {cause[0] if cause else text.strip().splitlines()[0]}") from error
