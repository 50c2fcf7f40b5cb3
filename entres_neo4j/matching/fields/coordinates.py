"""Points on the Earth, as "latitude longitude" in degrees."""

import re

import numpy as np
import polars as pl

from entres_neo4j.matching.fields.kind import Kind
from entres_neo4j.matching.fields.pairs import Mask, Pairs

_DECIMAL = r"\d{1,3}(?:\.\d{1,20})?"
_ANGLE = re.compile(rf"(-?{_DECIMAL})(?: ?° ?(?:({_DECIMAL}) ?['′] ?(?:({_DECIMAL}) ?(?:[\"″]|''))?)?)?(?: ?([NSEW]))?")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_LONGEST = 100  # characters
_EARTH_RADIUS = 6_371_000  # metres
_METRES = {"within 30 m": 30, "within 200 m": 200, "within 1 km": 1e3, "within 5 km": 5e3, "within 25 km": 25e3}


def _degrees(whole: str, minutes: str, seconds: str, hemisphere: str) -> float:
    size = abs(float(whole)) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
    return -size if whole[0] == "-" or hemisphere in ("S", "W") else size


def clean_point(value: str) -> str | None:
    text = value[:_LONGEST].upper().replace("−", "-")
    if "." not in text and (" " in text or ";" in text):
        text = _DECIMAL_COMMA.sub(".", text)
    angles = _ANGLE.findall(text)
    if len(angles) != 2:
        return None
    if "POINT" in text or angles[0][3] in ("E", "W"):  # well-known text puts the longitude first
        angles.reverse()
    latitude, longitude = (_degrees(*angle) for angle in angles)
    # 0, 0 is where geocoders put what they cannot find.
    if abs(latitude) > 90 or abs(longitude) > 180 or latitude == longitude == 0:
        return None
    return f"{latitude:.5f} {longitude:.5f}"


def _compare(pairs: Pairs) -> dict[str, Mask]:
    angles = pairs.both.str.split(" ").explode().cast(pl.Float64).to_numpy()
    left, right = pairs.halves(np.radians(angles).reshape(-1, 2))
    north, east = (np.sin((left - right) / 2) ** 2).T
    haversine = north + np.cos(left[:, 0]) * np.cos(right[:, 0]) * east
    metres = 2 * _EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(haversine, 1)))
    return {level: metres <= most for level, most in _METRES.items()}


COORDINATES = Kind("coordinates", clean_point, tuple(reversed(_METRES)), _compare)
