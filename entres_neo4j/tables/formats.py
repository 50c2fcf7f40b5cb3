"""Which format a file's name or the user's option stands for."""

from pathlib import PurePath

from entres_neo4j.errors import InputError, suggestion

FORMATS = ("csv", "tsv", "xlsx", "parquet", "json", "jsonl")
STANDARD_STREAM = "-"
_OTHER_NAMES = {"tab": "tsv", "ndjson": "jsonl", "pq": "parquet"}


def is_gzip_name(file: str) -> bool:
    return file.lower().endswith(".gz")


def named_format(file: str, option: str | None) -> str | None:
    """The format that the option names, else the one that the extension names, else None."""
    word = (option or PurePath(file.lower().removesuffix(".gz")).suffix).lower().lstrip(".")
    word = _OTHER_NAMES.get(word, word)
    if option and word not in FORMATS:
        raise InputError(f"Unknown format {option!r}: use one of {', '.join(FORMATS)}.{suggestion(word, FORMATS)}")
    return word if word in FORMATS else None
