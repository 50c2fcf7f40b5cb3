"""How much of the machine's memory the server takes."""

from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil

from entres_neo4j.errors import InputError
from entres_neo4j.server.disk import MB
from entres_neo4j.server.environment import positive_number

LEAST_HEAP_MB = 256  # Neo4j starts, and takes small batches
AMPLE_HEAP_MB = 2048  # two bulk transactions at once, with room for the collector
MOST_HEAP_MB = 16384  # transactions are bounded, so more would only lengthen pauses


class Memory(NamedTuple):
    heap_mb: int
    page_cache_mb: int


def server_memory(machine_mb: int) -> Memory:
    """An eighth each for heap and page cache, since matching runs beside the server and needs the most."""
    heap = max(LEAST_HEAP_MB, min(machine_mb // 4, AMPLE_HEAP_MB), min(machine_mb // 8, MOST_HEAP_MB))
    memory = Memory(
        int(positive_number("ENTRES_HEAP_MB") or heap),
        int(positive_number("ENTRES_PAGE_CACHE_MB") or machine_mb // 8),
    )
    if memory.heap_mb < LEAST_HEAP_MB:
        raise InputError(f"Neo4j needs {LEAST_HEAP_MB} MB of heap or more. Raise ENTRES_HEAP_MB.")
    if sum(memory) > machine_mb:
        raise InputError(
            f"Neo4j's heap and page cache would take {sum(memory)} MB of this machine's {machine_mb} MB. "
            "Lower ENTRES_HEAP_MB or ENTRES_PAGE_CACHE_MB."
        )
    return memory


def machine_mb(root: Path = Path("/")) -> int:
    """The physical memory, or a container's limit where that is lower."""
    return min([psutil.virtual_memory().total, *_cgroup_limits(root)]) // MB


def _cgroup_limits(root: Path) -> list[int]:
    """The limits on this process's control group and on those above it, in either version of cgroups."""
    membership = root / "proc/self/cgroup"
    if not membership.exists():
        return []
    files = []
    for line in membership.read_text(encoding="utf-8").splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers in ("", "memory"):
            group = PurePosixPath(path.lstrip("/"))
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            files += [root / "sys/fs/cgroup" / controllers / level / name for level in (group, *group.parents)]
    limits = (file.read_text(encoding="utf-8").strip() for file in files if file.exists())
    return [int(limit) for limit in limits if limit.isdigit()]
