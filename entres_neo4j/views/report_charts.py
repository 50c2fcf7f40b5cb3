"""The geometry of the report's charts. The template turns it into SVG."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from entres_neo4j.views.whole_graph import HELD_BACK, JOINING, NEAR_MISS, SET_ASIDE, WholeGraph

LEFT, RIGHT, TOP, BOTTOM = 48, 528, 16, 186  # the plot, in a picture of 540 by 226
SCORE_BINS = 40
SHOWN_QUANTILE = 0.99  # higher scores go into the last bar
SIZE_BOUNDS = [1, 2, 3, 4, 5, 6, 11, 21, 51, 101, 1_001, 10_001]
SHOWN_FIELDS = 30
EDGE_KINDS = {"near miss": NEAR_MISS, "set aside": SET_ASIDE, "held back": HELD_BACK, "match": JOINING}

Chart = dict[str, Any]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low or 1) * (self.end - self.start), 1)

    def ticks(self, finest: float = 0.01) -> list[tuple[float, str]]:
        """Positions and labels of round values."""
        step = _round_step(max((self.high - self.low) / 6, finest))
        values = np.arange(np.ceil(self.low / step), np.floor(self.high / step + 1e-9) + 1) * step
        return [(self(value), f"{round(value, 6) + 0:,.10g}") for value in values.tolist()]


def _round_step(least: float) -> float:
    power = 10 ** np.floor(np.log10(least))
    return float(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least))


def _heights(most: int) -> Scale:
    return Scale(0, most * 1.08, BOTTOM, TOP)


def scores(graph: WholeGraph, threshold: float | None) -> Chart | None:
    """A histogram of the stored scores, stacked by what became of each pair."""
    scored = graph.edges.filter(pl.col("score").is_finite())
    if scored.is_empty():
        return None
    everything = scored["score"].to_numpy()
    low = min(everything.min(), everything.min() if threshold is None else threshold)
    span = max(np.quantile(everything, SHOWN_QUANTILE) - low, 1)
    step = _round_step(span / SCORE_BINS / 1.5)
    origin = threshold or 0.0  # so that no bar straddles the threshold
    first = origin + np.floor((low - origin) / step) * step
    bounds = first + step * np.arange(int(span / step) + 3)
    counts = {
        kind: np.histogram(scored.filter(condition)["score"].to_numpy().clip(bounds[0], bounds[-1]), bounds)[0]
        for kind, condition in EDGE_KINDS.items()
    }
    tops = np.cumsum(list(counts.values()), axis=0)
    x, y = Scale(bounds[0], bounds[-1], LEFT, RIGHT), _heights(tops.max())
    bars = [
        _bar(x(start), x(end), y(top - count), y(top), kind, f"{count:,} × {kind}, from {start:.1f}")
        for (kind, row), stacked in zip(counts.items(), tops, strict=True)
        for (start, end), count, top in zip(pairwise(bounds.tolist()), row.tolist(), stacked.tolist(), strict=True)
        if count
    ]
    return {
        "bars": bars,
        "x": x.ticks(),
        "y": y.ticks(1),
        "mark": None if threshold is None else x(threshold),
        "kinds": [kind for kind in reversed(counts) if counts[kind].any()],
    }


def sizes(graph: WholeGraph) -> Chart | None:
    if not len(graph.sizes):
        return None
    counts = np.bincount(np.searchsorted(SIZE_BOUNDS, graph.sizes, side="right") - 1, minlength=5).tolist()
    names = [f"{a}" if b == a + 1 else f"{a:,}–{b - 1:,}" for a, b in pairwise(SIZE_BOUNDS)]
    names = [name.replace(",000", "k") for name in names] + ["more"]
    x, y = Scale(0, len(counts), LEFT, RIGHT), _heights(max(counts))
    bars = [
        _bar(x(at + 0.12), x(at + 0.88), y(0), y(count), "match", f"{count:,} of size {names[at]}") | {"count": count}
        for at, count in enumerate(counts)
    ]
    return {"bars": bars, "x": [(x(at + 0.5), names[at]) for at in range(len(counts))], "y": y.ticks(1), "mark": None}


def _bar(left: float, right: float, bottom: float, top: float, kind: str, title: str) -> dict[str, Any]:
    width = max(right - left - 1, 1)
    return {"x": left, "y": top, "width": round(width, 1), "height": round(bottom - top, 1), "kind": kind, "tip": title}


def curves(points: list[dict[str, Any]], now: float) -> Chart | None:
    if not points:
        return None
    measures = ("precision", "recall", "f1")
    lowest = min(point[measure] for point in points for measure in measures)
    x = Scale(points[0]["threshold"], points[-1]["threshold"], LEFT, RIGHT)
    y = Scale(min(np.floor(lowest * 10) / 10, 0.9), 1, BOTTOM, TOP)
    lines = {
        measure: " ".join(f"{x(point['threshold'])},{y(point[measure])}" for point in points) for measure in measures
    }
    return {"lines": lines, "x": x.ticks(), "y": y.ticks(), "mark": x(now)}


def weights(fields: list[dict[str, Any]]) -> Chart:
    """For the fields that matter most, where each level of agreement lies, in per cent of the chart's width."""
    fields = [field for field in fields if field["weights"]]
    fields = sorted(fields, key=lambda field: -np.ptp([0, *field["weights"].values()]))
    bits = [0, *(value for field in fields for value in field["weights"].values())]
    x = Scale(min(bits), max(bits), 8, 92)
    rows = []
    for field in fields[:SHOWN_FIELDS]:
        low, high = min(0, *field["weights"].values()), max(0, *field["weights"].values())
        levels = [(x(value), level, value) for level, value in field["weights"].items()]
        rows.append(field | {"low": low, "high": high, "from": x(low), "to": x(high), "levels": levels})
    return {"rows": rows, "zero": x(0), "more": len(fields) - len(rows)}
