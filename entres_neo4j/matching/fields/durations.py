"""Lengths of time, in whole seconds."""

import math
import re
from statistics import median

import numpy as np

from entres_neo4j.matching.fields.kind import Kind, Samples
from entres_neo4j.matching.fields.numbers import parse_number, relative_difference
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_SECONDS_IN = {"milliseconds": 0.001, "seconds": 1, "minutes": 60, "hours": 3600}
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:\.\d{1,6})?)")
_COUNT = r"(\d{1,6}(?:\.\d{1,6})?) ?"
_UNITS = re.compile(
    rf"(?:pt)?(?:{_COUNT}h(?:ours?|rs?)? ?)?(?:{_COUNT}m(?:in(?:ute)?s?)? ?)?(?:{_COUNT}s(?:ec(?:ond)?s?)?)?"
)
_A_SECOND, _SECONDS, _TENTH = "a second apart", "within 2%", "within 10%"


def stated_seconds(value: str) -> float | None:
    """The seconds in a value that names its units, such as "3:05" or "1h 20m"."""
    text = value.strip().lower()
    found = _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)
    if not found or not any(found.groups()):
        return None
    hours, minutes, seconds = (float(part or 0) for part in found.groups())
    return hours * 3600 + minutes * 60 + seconds


def _clean(value: str, spelling: str = "seconds") -> str | None:
    seconds = stated_seconds(value)
    if seconds is None:
        seconds = (parse_number(value) or 0) * _SECONDS_IN[spelling]
    return str(round(seconds)) if seconds >= 1 else None


def _unit_spellings(samples: Samples) -> dict[str | None, str]:
    """For each source's bare numbers, the unit that brings them nearest to the values that name theirs."""
    stated = [seconds for value in samples[None] if (seconds := stated_seconds(value))]
    spellings = {}
    for source, values in samples.items() if stated else ():
        bare = [number for value in values if not stated_seconds(value) and (number := parse_number(value))]
        if len(bare) > len(values) / 10:  # fewer are slips, not a spelling
            scale = median(stated) / median(map(abs, bare))
            misses = {unit: abs(math.log(scale / seconds)) for unit, seconds in _SECONDS_IN.items()}
            spellings[source] = min(misses, key=misses.__getitem__)
    return spellings


def _compare(pairs: Pairs) -> dict[str, Mask]:
    difference = relative_difference(pairs)
    return {
        _A_SECOND: np.abs(np.subtract(*pairs.numbers)) <= 1,
        _SECONDS: difference <= 0.02,
        _TENTH: difference <= 0.1,
    }


DURATION = Kind("duration", _clean, (_TENTH, _SECONDS, _A_SECOND), _compare, spellings=_unit_spellings)
