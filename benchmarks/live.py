"""Single changes and look-ups on a loaded project, beside Splink's rerun; and a table loaded in pieces.

python -m benchmarks.live [--pieces]
"""

import time
from statistics import median

import polars as pl

from benchmarks.common import ENTRES, Bench, hardware, header, parser, project, row, timed
from entres_neo4j.graph import records

REPEATS = 60
WARM_UP = 60  # the first calls of each query plan it, and run before Java has compiled it


def milliseconds(call, arguments):
    times = []
    for argument in arguments:
        started = time.perf_counter()
        call(argument)
        times.append(1000 * (time.perf_counter() - started))
    return median(times[len(times) // 2 :])


def changes(bench, table):
    """Median milliseconds for each kind of call, with each change resolved."""
    count = WARM_UP + REPEATS
    held, loaded = table[:count], table[count:]
    times = {}
    with project() as resolver:
        found = resolver.run(loaded, source="people", polars=True)
        groups = found.group_by("entity_id").agg("id").filter(pl.col("id").list.len() > 1).sort("entity_id")["id"]
        pairs = [group[:2] for group in groups[:count].to_list()]

        def load(frame):
            resolver.load(frame, source="people")
            resolver.resolve()

        described = loaded.drop_nulls()[:count].select("first_name", "surname", "birth_place").to_dicts()
        times["show"] = milliseconds(lambda pair: resolver.show(pair[0]), pairs)
        times["explain A"] = milliseconds(lambda pair: resolver.explain(pair[0]), pairs)
        times["explain A B"] = milliseconds(lambda pair: resolver.explain(*pair), pairs)
        times["search"] = milliseconds(resolver.search, described)
        times["add"] = milliseconds(load, held.iter_slices(1))
        times["update"] = milliseconds(load, held.with_columns(occupation=pl.lit("archivist")).iter_slices(1))
        times["delete"] = milliseconds(resolver.delete, held["id"])
        times["unlink"] = milliseconds(lambda pair: resolver.unlink(*pair), pairs)
        one, name = bench.work / "one.csv", ["--project", resolver.project]
        cli = {"load": [], "delete": [], "unlink": []}
        for at in range(3):
            held[at].write_csv(one)
            cli["load"].append(timed(*ENTRES, "load", one, "--source-name", "people", *name))
            cli["delete"].append(timed(*ENTRES, "delete", held["id"][at], *name))
            cli["unlink"].append(timed(*ENTRES, "unlink", *groups[count + at][:2], *name))
        times |= {f"`entres {command}`": 1000 * median(run.seconds for run in runs) for command, runs in cli.items()}
        times["`entres report`"] = 1000 * timed(*ENTRES, "report", "--out", bench.work / "report.html", *name).seconds
    return times


def speed(bench):
    folder = bench.data("historical_50k")
    rerun = timed(*bench.peer("splink"), "historical", folder / "records.csv", bench.work / "splink.csv").seconds
    print(f"{hardware()}. Splink's rerun of historical_50k: {rerun:.1f} s.")
    small, large = (
        changes(bench, pl.read_csv(each / "records.csv", infer_schema=False))
        for each in (folder, bench.people(500_000))
    )
    header("median ms", "historical_50k", "500,000 people")
    for name in small:
        row(name, f"{small[name]:,.0f}", f"{large[name]:,.0f}")


def pieces(bench):
    folder = bench.data("historical_50k")
    table = pl.read_csv(folder / "records.csv", infer_schema=False)
    most = len(table) * 99 // 100
    ways = {
        "one load": [table],
        "10 pieces": list(table.iter_slices(len(table) // 10 + 1)),
        "100 rows, then the rest": [table[:100], table[100:]],
        "the last 9%, too few to learn again": [table[: len(table) * 91 // 100], table[len(table) * 91 // 100 :]],
    }
    header("historical_50k", "F1")
    for way, parts in ways.items():
        with project() as resolver:
            for part in parts:
                resolver.load(part, source="people")
                resolver.resolve()
            row(way, resolver.evaluate(folder / "truth.csv")["f1"])
    with project() as resolver:
        before = resolver.run(table[:most], source="people", polars=True)["entity_id"]
        resolver.load(table[most:], source="people")
        with resolver.turn() as stored:
            after = records.everything(stored, [])
            touched = frontier = set(after["_number"][most:])
            while frontier := set(records.edges_at(stored, list(frontier)).filter("match")["right"]) - touched:
                touched |= frontier
        outside = ~after["_number"][:most].is_in(touched)
        changed = (before != after["_entity"][:most]).filter(outside).sum()
        print(
            f"\nAdding the last 1% changed the id of {changed} of the {outside.sum():,} records that it did not reach."
        )


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--pieces", action="store_const", const=pieces, dest="job", default=speed)
    given = arguments.parse_args()
    given.job(Bench(given))
