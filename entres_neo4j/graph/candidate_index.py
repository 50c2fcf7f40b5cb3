"""The index that answers "which stored records hold this candidate key".

It is a hash table whose buckets are nodes. An entry is 8 bytes, a key and a record's number within its project, so a
bulk load writes one node for hundreds of entries, and a single record touches one small node for each of its keys.
"""

import numpy as np
import polars as pl

from entres_neo4j.graph.journal import Step, steps
from entres_neo4j.graph.project import NUMBERS, Project, in_parallel

BUCKET_ENTRIES = 256  # 2 kB: cheap to rewrite for one record
BUCKETS_AT_ONCE = 2_000
ENTRY = np.dtype("<u8")
PUT = "load/put_buckets"


class CandidateIndex:
    """Reads and edits the index within one turn. Postings are frames of `key` and `number`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._buckets: dict[int, np.ndarray] = {}

    def holders(self, keys: np.ndarray) -> pl.DataFrame:
        wanted = np.unique(keys).astype(ENTRY)
        entries = self._entries(self._buckets_of(wanted << 32))
        entries = entries[np.isin(entries >> 32, wanted)]
        numbers = (entries & (NUMBERS - 1)).astype(np.int64) + self._project.first_number
        return pl.DataFrame({"key": (entries >> 32).astype(np.uint32), "number": numbers})

    def edit(self, added: pl.DataFrame, removed: pl.DataFrame) -> list[Step]:
        new, gone = self._pack(added), self._pack(removed)
        buckets = self._buckets_of(np.concatenate([new, gone]))
        entries = self._entries(buckets)
        return self._put(np.union1d(entries[~np.isin(entries, gone)], new), buckets)

    def rebuild(self, keys: pl.Series, holders: pl.Series, numbers: pl.Series) -> list[Step]:
        """Writes a new index beside the one in use, and switches the project's state to it.

        `keys` are sorted, and `holders` gives the position in `numbers` of the record that holds each.
        Returns the steps that remove the old one, for the change that makes the state binding.
        """
        assert keys.is_sorted()
        retire, bits = self.start_anew(len(keys)), self._project.state.index_bits
        firsts = np.arange(0, 1 << bits, BUCKETS_AT_ONCE)
        bounds = [*np.searchsorted(keys.to_numpy(), (firsts << (32 - bits)).astype(np.uint32)).tolist(), len(keys)]

        def fill(part: int) -> None:
            rows = slice(bounds[part], bounds[part + 1])
            buckets = np.arange(firsts[part], min(firsts[part] + BUCKETS_AT_ONCE, 1 << bits))
            self._write(
                self.filling(pl.DataFrame({"key": keys[rows], "number": numbers.gather(holders[rows])}), buckets)
            )

        in_parallel(fill, range(len(firsts)))
        return retire

    def start_anew(self, postings: int) -> list[Step]:
        """Begins a rebuild, and leaves an index for this many postings without any bucket."""
        state, retire = self._project.state, self._removal()
        state.index_generation = 1 - state.index_generation
        state.index_bits = (postings // BUCKET_ENTRIES).bit_length()
        self._write(self._removal())
        self._buckets.clear()
        return retire

    def filling(self, postings: pl.DataFrame, buckets: np.ndarray) -> list[Step]:
        """Steps that make these buckets hold just these postings."""
        entries = self._pack(postings)
        entries.sort()
        return self._put(entries, buckets)

    def _write(self, wave: list[Step]) -> None:
        project = self._project
        in_parallel(lambda step: project.write(lambda transaction: step.run(project, transaction)), wave)

    @property
    def _first_slot(self) -> int:
        return self._project.first_number + self._project.state.index_generation * NUMBERS // 2

    def _removal(self) -> list[Step]:
        first = self._first_slot
        last = self._project.reader.run("load/last_bucket", first=first, end=first + NUMBERS // 2)["slot"]
        starts = range(first, first if last is None else last + 1, BUCKETS_AT_ONCE)
        return [
            Step("load/drop_buckets", pl.DataFrame({"first": [at], "end": [at + BUCKETS_AT_ONCE]})) for at in starts
        ]

    def _pack(self, postings: pl.DataFrame) -> np.ndarray:
        entries = postings["key"].to_numpy().astype(ENTRY)
        entries <<= 32
        entries |= (postings["number"].to_numpy() - self._project.first_number).view(ENTRY)
        return entries

    def _buckets_of(self, entries: np.ndarray) -> np.ndarray:
        return np.unique((entries >> 32) >> (32 - self._project.state.index_bits)).astype(np.int64)

    def _entries(self, buckets: np.ndarray) -> np.ndarray:
        slots = (buckets + self._first_slot).tolist()
        missing = [slot for slot in slots if slot not in self._buckets]
        for start in range(0, len(missing), BUCKETS_AT_ONCE):
            found = self._project.reader.run("load/get_buckets", slots=missing[start : start + BUCKETS_AT_ONCE])
            self._buckets |= {slot: np.frombuffer(entries, ENTRY) for slot, entries in found["buckets"]}
        return np.concatenate([np.empty(0, ENTRY), *(self._buckets[slot] for slot in slots if slot in self._buckets)])

    def _put(self, entries: np.ndarray, buckets: np.ndarray) -> list[Step]:
        lowest = (buckets.astype(ENTRY) << (32 - self._project.state.index_bits)) << 32
        contents = [part.tobytes() for part in np.split(entries, np.searchsorted(entries, lowest))[1:]]
        return steps(
            PUT, pl.DataFrame({"slot": buckets + self._first_slot, "entries": pl.Series(contents, dtype=pl.Binary)})
        )
