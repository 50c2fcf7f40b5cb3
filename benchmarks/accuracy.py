"""Pairwise F1 of `entres run` on the public tables, beside the peers and the other ways to cluster the same edges.

python -m benchmarks.accuracy                the table of docs/accuracy.md
python -m benchmarks.accuracy --check        fails when a set is .01 under the figure recorded there
python -m benchmarks.accuracy --robustness   the same tables renamed, sampled, and with unrelated rows added
"""

import math
import re
import subprocess
from statistics import mean

import numpy as np
import polars as pl

from benchmarks.common import ROOT, Bench, header, parser, project, row
from entres_neo4j.graph import records
from entres_neo4j.operations.evaluation import scores
from entres_neo4j.operations.scoring import stored_model

SETS = [
    "historical_50k", "febrl3", "febrl4", "fake_1000", "rldata10000", "chicago_ece",
    "cora", "affiliations", "dblp_acm", "abt_buy", "musicbrainz_20k", "transactions",
]  # fmt: skip
LINKED = {"febrl4", "dblp_acm", "abt_buy", "musicbrainz_20k", "transactions"}
SPLINK_SETTINGS = {"historical_50k": "historical", "febrl3": "febrl", "febrl4": "febrl"}
ALLOWED_FALL = 0.01
PEER_SECONDS = 900
BINS = 10


def run(bench, resolver, name):
    resolver.run(bench.data(name) / "records.csv", out=bench.work / "result.csv", link=name in LINKED)
    return bench.f1(bench.data(name), bench.work / "result.csv")


def clustered(bench, resolver, name, **how):
    resolver.resolve(**how)
    resolver.export(bench.work / "result.csv")
    return bench.f1(bench.data(name), bench.work / "result.csv")


def calibration_error(resolver, truth):
    """Expected calibration error of the probabilities that users are shown: those of matches and near misses."""
    with resolver.turn() as stored:
        rows = records.everything(stored, ["_id"])
        edges = records.edges_at(stored, rows["_number"].to_list())
        shown = stored_model(stored).probability(edges["score"].to_numpy())
    entity = rows["_id"].replace_strict(truth["id"], truth["entity"])
    left, right = (edges[end].replace_strict(rows["_number"], entity) for end in ("left", "right"))
    gaps = np.bincount(np.minimum(shown * BINS, BINS - 1).astype(int), shown - (left == right).to_numpy())
    return float(np.abs(gaps).sum() / len(edges))


def peer_f1(bench, name, peer, setting):
    """A peer's version is fixed, so its result is kept in the work folder."""
    if setting is None:
        return ""
    result = bench.work / f"{peer}-{setting}-{name}.csv"
    if not result.exists():
        try:
            command = [*bench.peer(peer), setting, bench.data(name) / "records.csv", result]
            subprocess.run(command, check=True, capture_output=True, timeout=PEER_SECONDS, cwd=bench.work)
        except subprocess.SubprocessError:
            result.write_text("")
    return bench.f1(bench.data(name), result) if result.stat().st_size else "failed"


def peers(bench, name):
    settings = [("splink", SPLINK_SETTINGS.get(name)), ("goldenmatch", "default"), ("goldenmatch", "probabilistic")]
    return [peer_f1(bench, name, *each) for each in settings]


def read(bench, name, file):
    return pl.read_csv(bench.data(name) / f"{file}.csv", infer_schema=False)


def compare(bench, names):
    titles = [
        "entres",
        "connected components",
        "`--rule literal`",
        "Splink",
        "goldenmatch",
        "goldenmatch, probabilistic",
    ]
    header("set", *titles, "calibration error")
    lines = []
    for name in names:
        with project() as resolver:
            f1 = run(bench, resolver, name)
            error = calibration_error(resolver, read(bench, name, "truth"))
            literal = clustered(bench, resolver, name, rule="literal")
            connected = clustered(bench, resolver, name, rule="edgewise", tolerance=math.inf)
        lines.append([f1, connected, literal, *peers(bench, name), error])
        row(name, *lines[-1])
    columns = [column if all(isinstance(cell, float) for cell in column) else () for column in zip(*lines, strict=True)]
    row("mean", *(mean(column) if column else "" for column in columns))
    row("worst", *(min(column, default="") for column in columns[:-1]), max(columns[-1]))


def check(bench, names):
    page = (ROOT / "docs/accuracy.md").read_text(encoding="utf-8")
    header("set", "recorded", "now")
    fallen = []
    for name in names:
        recorded = float(re.search(rf"^\| {name} \| ([\d.]+) \|", page, re.MULTILINE)[1])
        with project() as resolver:
            f1 = run(bench, resolver, name)
        row(name, recorded, f1)
        fallen += [name] * (f1 <= recorded - ALLOWED_FALL)
    if fallen:
        raise SystemExit(f"Accuracy fell on {', '.join(fallen)}.")


def variants(table, truth):
    """The table changed in ways that should matter little."""
    naming = [name for name in ("id", "source") if name in table.columns]
    evidence = [name for name in table.columns if name not in naming]
    yield table.select(*naming, *(table[name].alias(f"c{at}") for at, name in enumerate(reversed(evidence))))
    entities = truth["entity"].unique().sort().sample(fraction=0.1, seed=0)
    yield table.join(truth.filter(pl.col("entity").is_in(entities.implode())), on="id", how="semi")
    yield table.sample(fraction=0.1, seed=0)
    # Values of the same kind that belong to nobody: each is a real one with its letters and digits exchanged.
    plain, changed = list("aeioubcdfglmnprst123456789"), list("eiouacdfglmnprstb234567891")
    strangers = table.sample(fraction=0.2, seed=0).with_columns(
        *(
            pl.col(name).str.to_lowercase().str.replace_many(plain, changed).shuffle(at)
            for at, name in enumerate(evidence)
        ),
        id="stranger " + pl.col("id"),
    )
    yield pl.concat([table, strangers])


def robustness(bench, names):
    header("set", "columns renamed and reversed", "10% of entities", "10% of rows", "20% unrelated rows added")
    for name in names:
        truth, cells = read(bench, name, "truth"), []
        for table in variants(read(bench, name, "records"), truth):
            with project() as resolver:
                found = resolver.run(table, link=name in LINKED, polars=True).join(truth, on="id")
            cells.append(scores(found["entity_id"], found["entity"])["f1"])
        row(f"`{name}`", *cells)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--check", action="store_const", const=check, dest="job", default=compare)
    arguments.add_argument("--robustness", action="store_const", const=robustness, dest="job")
    arguments.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    given = arguments.parse_args()
    given.job(Bench(given), given.sets)


if __name__ == "__main__":
    main()
