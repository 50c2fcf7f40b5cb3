"""Users' tables: read as they were saved, written back with the same values."""

from entres_neo4j.tables.column_types import merged_types, to_pandas, to_polars
from entres_neo4j.tables.identity import Identified, find_column, identify, record_key
from entres_neo4j.tables.reading import read_table
from entres_neo4j.tables.table import Table
from entres_neo4j.tables.writing import check_output, refuse_input, replacing, write_table

__all__ = [
    "Identified",
    "Table",
    "check_output",
    "find_column",
    "identify",
    "merged_types",
    "read_table",
    "record_key",
    "refuse_input",
    "replacing",
    "to_pandas",
    "to_polars",
    "write_table",
]
