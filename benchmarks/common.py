"""What the benchmarks on tables share: data, peers, timing and printing."""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from entres_neo4j import InputError, Resolver

ROOT = Path(__file__).parents[1]
PEERS = {"splink": ["splink>=5,<6", "pyarrow"], "goldenmatch": ["goldenmatch==3.22.*", "polars"]}
ENTRES = [str(Path(sys.executable).with_name("entres"))]


class Run(NamedTuple):
    seconds: float
    peak_gb: float
    output: str


def parser(doc):
    arguments = argparse.ArgumentParser(description=doc, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    arguments.add_argument("--work", type=Path, default=ROOT / ".benchmarks", help="for peers and generated data")
    return arguments


class Bench:
    def __init__(self, arguments):
        self.shared, self.work = arguments.shared.resolve(), arguments.work.resolve()
        self.work.mkdir(exist_ok=True)

    def data(self, name):
        return self.shared / "data/records" / name

    def people(self, rows):
        folder = self.work / f"people-{rows}"
        if not (folder / "truth.csv").exists():
            subprocess.run([sys.executable, self.shared / "tools/make_people.py", str(rows), folder], check=True)
        return folder

    def peer(self, name):
        """The command that runs a peer, in a virtual environment of its own."""
        python = self.work / name / "bin/python"
        if not python.exists():
            subprocess.run([sys.executable, "-m", "venv", self.work / name], check=True)
            subprocess.run([python, "-m", "pip", "install", "-q", *PEERS[name]], check=True)
        return [python, self.shared / f"peers/{name}_run.py"]

    def f1(self, folder, result):
        """Pairwise F1 by the independent scorer."""
        command = [sys.executable, self.shared / "tools/score.py", folder / "truth.csv", result]
        return json.loads(subprocess.check_output(command))["f1"]


@contextmanager
def project():
    with Resolver(f"benchmark-{uuid.uuid4().hex[:8]}") as resolver:
        try:
            yield resolver
        finally:
            with suppress(InputError):
                resolver.drop()


def timed(*command, **variables):
    """Wall time and peak memory of a whole process."""
    # An old processor's kernels, if the environment asks for them, would slow every contender.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")} | variables
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment, text=True
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{output}")
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1e6, output)


def hardware():
    names = [
        line.partition(":")[2].strip()
        for line in Path("/proc/cpuinfo").read_text().splitlines()
        if "model name" in line
    ]
    memory = psutil.virtual_memory().total / 2**30
    processor = names[0] if names else platform.machine()
    return f"{os.cpu_count()} cores of {processor}, {memory:.0f} GiB, Python {platform.python_version()}"


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
