"""The ENTRES_* variables that steer the local server."""

import math
import os
from pathlib import Path

from entres_neo4j.errors import InputError

# Longer than a break between two commands, and short enough to give the memory back the same day.
DEFAULT_IDLE_MINUTES = 60


def home_folder() -> Path:
    """Where data is kept. The folder may not exist yet."""
    return _folder("ENTRES_HOME", "user_data_path")


def cache_folder() -> Path:
    """Where downloads are kept. The folder may not exist yet."""
    return _folder("ENTRES_CACHE", "user_cache_path")


def idle_minutes() -> float:
    return positive_number("ENTRES_IDLE_MINUTES") or DEFAULT_IDLE_MINUTES


def positive_number(variable: str) -> float | None:
    text = os.environ.get(variable)
    if not text:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise InputError(f"{variable} is {text!r}. Set it to a number above 0, with no unit, or unset it.")
    return number


def _folder(variable: str, platform_default: str) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).expanduser().resolve()
    import platformdirs

    return getattr(platformdirs.PlatformDirs("entres", appauthor=False), platform_default)
