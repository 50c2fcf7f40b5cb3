"""What the Spark engine costs for each record, and whether it stores just what the local engine does.

    python -m benchmarks.spark [--rows 200000] [--parts 8] [--link] [SHARED]

It runs two executors of one core and a Neo4j of its own, all on loopback. Times are CPU seconds.
"""

import argparse
import json
import platform
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl
import psutil

from entres_neo4j import Resolver
from entres_neo4j.graph import records
from entres_neo4j.graph.project import NUMBERS
from entres_neo4j.progress import Advance, Progress
from entres_neo4j.server import LocalServer

BUCKETS = "MATCH (b:EntresBucket) WHERE $first <= b.slot < $end RETURN b.slot - $first, b.entries"
EDGES = """
MATCH (a:EntresRecord)-[e:MATCHES|NEAR_MISS]->(b) WHERE $first <= a._number < $end
RETURN a._key, b._key, type(e), e.aside, round(e.score, 6), round(e.context, 6)
"""


def stored(resolver: Resolver) -> dict[str, Any]:
    """A project's model, records with their entities, edges and candidate index, free of its name.

    Numbers are rounded, since their last digits depend on how many threads NumPy adds with.
    """
    with resolver.turn() as project, resolver.database.session() as session:
        bounds = {"first": project.first_number, "end": project.first_number + NUMBERS}
        return {
            "model": json.loads(project.parts("model")["model"], parse_float=np.float32),
            "records": records.everything(project).drop("_number").rows(),
            "edges": Counter(map(tuple, session.run(EDGES, bounds))),
            "index": dict(session.run(BUCKETS, bounds).values()),
        }


class Meter(Progress):
    """The CPU seconds that each kind of process has spent in each task, and the most memory in a Python worker."""

    def __init__(self, neo4j: int, jvm: int) -> None:
        self.neo4j, self.jvm = psutil.Process(neo4j), psutil.Process(jvm)
        self.tasks: dict[str, Counter[str]] = {}
        self.worker_bytes = 0

    def read(self) -> Counter[str]:
        spent = Counter({"neo4j": _cpu(self.neo4j), "driver": sum(psutil.Process().cpu_times()[:2]) + _cpu(self.jvm)})
        for process in self.jvm.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                is_java = process.name() == "java"
                spent["executor_jvm" if is_java else "executor_python"] += _cpu(process)
                self.worker_bytes = max(self.worker_bytes, 0 if is_java else _peak_bytes(process))
        return spent

    @contextmanager
    def task(self, title: str, total: int | None = None) -> Iterator[Advance]:
        before = self.read()
        yield lambda amount: None
        self.tasks[title] = self.tasks.get(title, Counter()) + (self.read() - before)


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])


def _peak_bytes(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((1024 * int(line.split()[1]) for line in lines if line.startswith("VmHWM")), process.memory_info().rss)


def _shuffled(spark: Any) -> int:
    summaries = spark.sparkContext._jsc.sc().statusStore().executorList(False)
    return sum(summaries.apply(at).totalShuffleWrite() for at in range(summaries.size()))


def _store_bytes(home: Path) -> int:
    return sum(file.stat().st_size for file in home.glob("*/data/databases/neo4j/**/*") if file.is_file())


def _inputs(shared: Path, work: Path, rows: int, link: bool) -> list[Path]:
    subprocess.run([sys.executable, shared / "tools/make_people.py", str(rows), work], check=True, capture_output=True)
    if not link:
        return [work / "records.csv"]
    frame, files = pl.read_csv(work / "records.csv", infer_schema=False), [work / "left.csv", work / "right.csv"]
    for half, file in enumerate(files):
        frame[half::2].write_csv(file)
    return files


@contextmanager
def _counting_pairs(counts: dict[str, float]) -> Iterator[None]:
    """Notes how many pairs are scored, and how many records parts borrow from each other to do so."""
    from entres_neo4j.spark import candidates

    find, found = candidates.find, []

    def noting(*arguments: Any) -> Any:
        found.append(find(*arguments))
        return found[0]

    with patch.object(candidates, "find", noting):
        yield
    sizes = found[0].neighbourhoods.ask(lambda part: (len(part["lent"]), part["pairs"].n_unique(["left", "right"])))
    counts["borrowed"], counts["pairs"] = np.sum(sizes, axis=0).tolist()


def _small_batch(file: Path) -> dict[str, int]:
    """What it costs to send one row alone. Every part sends to every other, so this grows with their square."""
    from entres_neo4j.spark.parts import packed, unpacked

    rows, started = pl.read_csv(file, n_rows=1_000, infer_schema=False), time.process_time()
    batches = [packed(rows[np.array([at])]) for at in range(len(rows))]
    pl.concat(map(unpacked, batches), rechunk=True)
    return {"bytes": len(batches[0]), "microseconds": round((time.process_time() - started) / len(rows) * 1e6)}


def measure(shared: Path, work: Path, rows: int, parts: int, link: bool) -> dict[str, Any]:
    from entres_neo4j.spark.session import start

    files, server = _inputs(shared, work, rows, link), LocalServer(work / "home")
    spark = start("local-cluster[2,1,1024]", {"spark.default.parallelism": str(parts), "spark.local.dir": str(work)})
    try:
        address = server.start()
        meter = Meter(server.status().pid or 0, spark.sparkContext._gateway.proc.pid)  # type: ignore[union-attr]
        counts: dict[str, float] = {}
        with Resolver("spark", address=address, progress=meter) as resolver, _counting_pairs(counts):
            resolver.run(*files, out=work / "spark.csv", link=link, engine="spark", spark=spark)
            counts["shuffled_bytes"] = _shuffled(spark)
        spark.stop()
        server.stop()  # which flushes the store
        counts["store_bytes"], counts["input_bytes"] = _store_bytes(work / "home"), sum(f.stat().st_size for f in files)
        address = server.start()
        with Resolver("spark", address=address) as distributed, Resolver("local", address=address) as local:
            local.run(*files, out=work / "local.csv", link=link)
            ours, theirs = stored(distributed), stored(local)
    finally:
        spark.stop()
        server.stop()
    same = {name: ours[name] == theirs[name] for name in ours}
    return {
        "machine": f"{platform.machine()}, {psutil.cpu_count()} cores",
        "rows": rows,
        "parts": parts,
        "same_as_local": same | {"output": (work / "spark.csv").read_bytes() == (work / "local.csv").read_bytes()},
        "for_each_record": {name: round(count / rows, 2) for name, count in counts.items()}
        | {"edges": round(len(ours["edges"]) / rows, 2)},
        "cpu_seconds": {
            title: {kind: round(seconds, 1) for kind, seconds in sorted(spent.items())}
            for title, spent in meter.tasks.items()
        },
        "smallest_batch": _small_batch(files[0]),
        "most_megabytes_in_a_worker": meter.worker_bytes // 10**6,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--parts", type=int, default=8)
    parser.add_argument("--link", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        result = measure(given.shared, Path(work), given.rows, given.parts, given.link)
    print(json.dumps(result, indent=1))
    sys.exit(0 if all(result["same_as_local"].values()) else 1)


if __name__ == "__main__":
    main()
