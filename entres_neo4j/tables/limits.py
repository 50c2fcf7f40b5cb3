"""The largest input that is accepted. Each limit is well above what exports really hold."""

from entres_neo4j.errors import InputError

MAX_CELL_BYTES = 10_000_000  # a record travels to Neo4j in one message and must fit a transaction
MAX_COLUMNS = 2_000  # PostgreSQL stops at 1,600; each column is a property key, which Neo4j never frees
MAX_NAME_LENGTH = 1_000  # a longer column name is a misplaced value
MAX_NESTING = 100  # well inside Python's recursion limit
MAX_KEY_BYTES = 7_500  # an index entry holds 8 kB, and the project's name is part of it
MAX_UNPACKED_BYTES = 2_000_000_000  # a small gzip file must not be able to take all memory


def check_width(columns: int, place: str) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{place} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Keep those that describe the records."
        )
