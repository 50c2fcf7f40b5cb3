"""Whole runs beside Splink and goldenmatch, on a server that is up and holds another project.

python -m benchmarks.speed [--only historical million start shapes ten-million]
"""

import os
import sys
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager
from functools import cache
from statistics import median

import polars as pl
import psutil

from benchmarks.common import ENTRES, ROOT, Bench, hardware, header, parser, row, timed
from entres_neo4j import Resolver
from entres_neo4j.server import LocalServer

EXAMPLE = ROOT / "examples/customers.csv"
PLAIN_BATCH = 10_000
SCORE_PAIRS = """
import sys
from entres_neo4j import matching, tables
found = tables.identify(tables.read_table(sys.argv[1]))
matching.match_all(matching.Records(found.keys, found.sources, found.values))
"""


def middle(runs):
    return sorted(runs)[len(runs) // 2]


def entres_run(bench, records):
    return timed(*ENTRES, "run", records, "--out", bench.work / "entres.csv", "--project", uuid.uuid4().hex)


def scored_pairs(records):
    return timed(sys.executable, "-c", SCORE_PAIRS, records)


def splink(bench, records, *options):
    return timed(*bench.peer("splink"), "historical", records, bench.work / "splink.csv", *options)


def line(what, ours, limit, reach, unit="s"):
    row(
        what,
        f"{ours:.3g} {unit}",
        f"{reach}: {limit:.3g} {unit}" if reach else f"{limit:g} {unit}",
        "yes" if ours <= limit else "no",
    )


def historical(bench):
    records = bench.data("historical_50k") / "records.csv"
    rounds = [(splink(bench, records), scored_pairs(records), entres_run(bench, records)) for _ in range(3)]
    peer, pairs, whole = (middle(runs).seconds for runs in zip(*rounds, strict=True))
    golden = timed(*bench.peer("goldenmatch"), "default", records, bench.work / "goldenmatch.csv").seconds
    line("historical_50k, file to scored pairs", pairs, peer / 2, "half of Splink")
    line("historical_50k, `entres run`", whole, peer, "Splink")
    line("historical_50k, `entres run`", whole, golden / 4, "a quarter of goldenmatch")


def plain_load(bench, records):
    """Seconds to load Splink's records, matches and clusters as a Neo4j user would: in batches, by an indexed id."""
    splink(bench, records, "--edges", bench.work / "edges.parquet")
    edges = pl.read_parquet(bench.work / "edges.parquet").filter(pl.col("match_weight") >= 4.25)  # its 0.95 threshold
    clusters = pl.read_csv(bench.work / "splink.csv", infer_schema=False).group_by("entity").agg("id")
    jobs = [
        ("CREATE (r:PlainRecord) SET r = row", pl.read_csv(records, infer_schema=False)),
        ("MATCH (a:PlainRecord {id: row.id_l}), (b:PlainRecord {id: row.id_r}) "
         "CREATE (a)-[:PLAIN {score: row.match_weight}]->(b)", edges),
        ("CREATE (e:PlainEntity {id: row.entity}) WITH e, row UNWIND row.id AS id "
         "MATCH (r:PlainRecord {id: id}) CREATE (r)-[:PLAIN_IN]->(e)", clusters),
    ]  # fmt: skip
    with Resolver() as resolver, resolver.database.session() as session:
        session.run("CREATE INDEX plain IF NOT EXISTS FOR (r:PlainRecord) ON (r.id)").consume()
        session.run("CALL db.awaitIndexes()").consume()
        started = time.perf_counter()
        for query, frame in jobs:
            for batch in frame.iter_slices(PLAIN_BATCH):
                session.run(f"UNWIND $rows AS row {query}", rows=batch.to_dicts()).consume()
        return time.perf_counter() - started


@cache
def people_runs(bench, rows):
    """To scored pairs, and the whole run, which leaves its result in the work folder."""
    records = bench.people(rows) / "records.csv"
    return scored_pairs(records), entres_run(bench, records)


def million(bench):
    small, folder = people_runs(bench, 100_000), bench.people(1_000_000)
    records = folder / "records.csv"
    peer, (pairs, whole) = splink(bench, records), people_runs(bench, 1_000_000)
    f1, peer_f1 = (bench.f1(folder, bench.work / f"{name}.csv") for name in ("entres", "splink"))
    line("1M people, file to scored pairs", pairs.seconds, peer.seconds, "Splink")
    line(
        "1M people, `entres run`",
        whole.seconds,
        (peer.seconds + plain_load(bench, records)) / 2,
        "half of Splink and a plain load",
    )
    line("1M people, `entres run`", whole.seconds, 3 * peer.seconds, "3 times Splink")
    row("1M people, F1", f1, f"0.950 (Splink: {peer_f1:.3f})", "yes" if f1 >= 0.95 else "no")
    line("1M people, Python's peak memory", whole.peak_gb, peer.peak_gb, "Splink", "GB")
    growth("100,000 to 1M", small, (pairs, whole))


def growth(title, smaller, larger):
    for step, before, after in zip(("scored pairs", "`entres run`"), smaller, larger, strict=True):
        line(
            f"{title}, {step} ({before.seconds:.3g} s to {after.seconds:.3g} s)",
            after.seconds / before.seconds,
            12,
            "",
            "times",
        )


@contextmanager
def peak_memory():
    """The highest sum of the memory of the local server and of this process's children."""
    server, peak, done = psutil.Process(LocalServer().status().pid), [0], threading.Event()

    def watch():
        while not done.wait(0.5):
            processes = {server, *psutil.Process().children()}
            peak[0] = max(peak[0], sum(each.memory_info().rss for each in processes if each.is_running()) / 1e9)

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


def ten_million(bench):
    """On a server with the memory that a 16 GB machine gives it."""
    before, folder = people_runs(bench, 1_000_000), bench.people(10_000_000)
    pairs = scored_pairs(folder / "records.csv")
    with own_server(bench, ENTRES_HEAP_MB="2048", ENTRES_PAGE_CACHE_MB="2048"), peak_memory() as peak:
        whole = timed(*ENTRES, "run", folder / "records.csv", "--out", bench.work / "entres.csv")
    growth("1M to 10M", before, (pairs, whole))
    line("10M people, peak memory with the server", peak[0], 16, "", "GB")
    row("10M people, F1", bench.f1(folder, bench.work / "entres.csv"), "", "")


@contextmanager
def own_server(bench, **variables):
    """A local server that is thrown away, which is quicker than dropping its projects."""
    earlier = dict(os.environ)
    with tempfile.TemporaryDirectory(dir=bench.work) as home:
        os.environ.pop("NEO4J_URI", None)
        os.environ.update(ENTRES_HOME=home, **variables)
        try:
            timed(*ENTRES, "run", EXAMPLE)
            yield
        finally:
            LocalServer().stop()
            os.environ.clear()
            os.environ.update(earlier)


def start(bench):
    line("`entres --help`", median(timed(*ENTRES, "--help").seconds for _ in range(5)), 0.3, "")
    with own_server(bench):
        line("`entres status` on a running server", median(timed(*ENTRES, "status").seconds for _ in range(5)), 1, "")
        runs = [LocalServer().stop() and timed(*ENTRES, "run", EXAMPLE, "--project", f"p{at}") for at in range(3)]
    line("the example from a stopped server", middle(runs).seconds, 8, "")


def shapes(bench):
    """Tables that punish anything quadratic."""
    people = pl.read_csv(bench.people(100_000) / "records.csv", infer_schema=False)
    wide = [people[name].shuffle(at).alias(f"{name} {at}") for at in range(56) for name in people.columns[1:]]
    text = pl.concat_str(
        [pl.col("occupation", "full_name").shuffle(at) for at in range(200)], separator=" ", ignore_nulls=True
    )
    tables = {
        "100,000 identical rows": people.drop_nulls()[[0] * len(people)].with_columns(people["id"]),
        "100,000 rows with one surname": people.drop("full_name", "first_and_surname").with_columns(
            surname=pl.lit("smith")
        ),
        "5,000 rows of 500 columns": people.hstack(wide[:490])[:5000],
        "10,000 rows with 5 kB of text": people[:10_000].with_columns(notes=text),
    }
    for title, table in tables.items():
        table.write_csv(bench.work / "shape.csv")
        seconds = entres_run(bench, bench.work / "shape.csv").seconds
        entities = pl.read_csv(bench.work / "entres.csv", columns=["entity_id"]).n_unique()
        line(f"{title} (entities: {entities:,})", seconds, 60, "")


PARTS = {"historical": historical, "million": million, "start": start, "shapes": shapes, "ten-million": ten_million}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    given = arguments.parse_args()
    bench = Bench(given)
    print(hardware())
    with own_server(bench):
        for _ in range(2):  # other projects, which also warm the server
            entres_run(bench, bench.people(100_000) / "records.csv")
        header("what", "entres", "target", "reached")
        for part in given.only:
            PARTS[part](bench)
