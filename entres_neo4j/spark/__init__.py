"""The Spark engine: the matcher's own functions on executors, which also read the input and write the graph."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from entres_neo4j.errors import InputError, suggestion

if TYPE_CHECKING:
    from entres_neo4j.spark.engine import Engine

ENGINES = ("local", "spark")


def chosen_engine(name: str, master: str | None, spark: Any) -> "Engine | None":
    """The Spark engine, or None for the local one."""
    if name not in ENGINES:
        raise InputError(f"The engine is {' or '.join(ENGINES)}, not {name!r}.{suggestion(str(name), ENGINES)}")
    if name == "local":
        if master is not None or spark is not None:
            raise InputError("A master or a Spark session is for the Spark engine. Add --engine spark.")
        return None
    if not find_spec("pyspark"):
        raise InputError('The Spark engine needs PySpark. Run pip install ".[spark]" in the folder of entres.')
    from entres_neo4j.spark.engine import Engine

    return Engine(master, spark)
