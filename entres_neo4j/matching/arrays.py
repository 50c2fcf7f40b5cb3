"""Array tools that NumPy lacks: a stable hash of text, and work on runs of equal values."""

import base64
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import polars as pl

Item = TypeVar("Item")
Result = TypeVar("Result")

FEW_TEXTS = 500  # under this, Python is done before Polars has planned a query
HASH_BATCH = 50_000  # values hashed at once, so that their characters stay in the processor's cache


def mix(numbers: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser. Its results are stored, so it must never change."""
    mixed = numbers.astype(np.uint64, copy=False) + np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def salted(hashes: np.ndarray, salt: int) -> np.ndarray:
    """Hashes that are unrelated to those of the same things under another salt."""
    return mix(hashes ^ np.uint64(salt * 0xD1B54A32D192ED03 % 2**64))


def shorten(hashes: np.ndarray) -> np.ndarray:
    return (hashes >> np.uint64(32)).astype(np.uint32)


def code_points(texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """The characters of all texts, end to end, and the length of each text."""
    if len(texts) < FEW_TEXTS:
        listed = texts.to_list()
        joined, lengths = "".join(listed), np.fromiter(map(len, listed), np.int64)
    else:
        joined, lengths = texts.str.join("").item(), texts.str.len_chars().to_numpy().astype(np.int64)
    return np.frombuffer(joined.encode("utf-32-le"), np.uint32), lengths


def hash_texts(texts: pl.Series) -> np.ndarray:
    """A 64-bit hash of each text that, unlike those of Polars and Python, is the same in every version."""
    hashes = np.empty(len(texts), np.uint64)
    for start in range(0, len(texts), HASH_BATCH):
        characters, lengths = code_points(texts.slice(start, HASH_BATCH))
        multipliers = mix(np.arange(lengths.max())) | np.uint64(1)
        sums = np.zeros(len(characters) + 1, np.uint64)
        np.cumsum(multipliers[places(lengths)] * characters, out=sums[1:])
        ends = np.cumsum(lengths)
        hashes[start : start + HASH_BATCH] = mix(sums[ends] - sums[ends - lengths])
    return hashes


def places(lengths: np.ndarray) -> np.ndarray:
    """Counts from 0 within each run: lengths 2, 3 give 0, 1, 0, 1, 2."""
    return spans(np.zeros(1, np.int64), lengths)


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges that begin at `starts` and have these lengths, end to end."""
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def run_heads(ordered: np.ndarray) -> np.ndarray:
    """True where a run of equal values begins."""
    heads = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=heads[1:])
    return heads


def runs(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values begins, and its length."""
    starts = np.flatnonzero(run_heads(ordered))
    return starts, np.concatenate([starts[1:], [len(ordered)]])[: len(starts)] - starts


def places_in_runs(ordered: np.ndarray) -> np.ndarray:
    return places(runs(ordered)[1])


def factorise(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One position of each distinct number, in the numbers' order, and each number's rank among them.

    Four times as fast as np.unique, which sorts stably.
    """
    order = np.argsort(numbers)
    heads = run_heads(numbers[order])
    codes = np.empty(len(numbers), np.int32)
    codes[order] = np.cumsum(heads, dtype=np.int32) - 1
    return order[heads], codes


def lowest(hashes: np.ndarray, count: int) -> np.ndarray:
    """The first position of each of the lowest distinct hashes, in their order. The other rows have no say in it."""
    codes = factorise(hashes)[1]
    positions = np.flatnonzero(codes < count)
    return positions[np.unique(codes[positions], return_index=True)[1]]


def pack(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """Two arrays of 32-bit numbers as one, which sorts by the first and then by the second."""
    packed = high.astype(np.uint64)
    packed <<= np.uint64(32)
    packed |= low.astype(np.uint32, copy=False)
    return packed


def unpack(packed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return shorten(packed), packed.astype(np.uint32)


def to_text(array: np.ndarray, dtype: str) -> str:
    return base64.b64encode(array.astype(dtype).tobytes()).decode()


def from_text(text: str, dtype: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), dtype)


def batches(total: int, size: int) -> list[slice]:
    """Slices that cover `total` items. There is always one, so that no input still gives typed output."""
    return [slice(start, min(start + size, total)) for start in range(0, max(total, 1), size)]


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], worthwhile: bool = True) -> list[Result]:
    """Maps on all cores. Threads suffice, since NumPy, Polars and RapidFuzz release the interpreter's lock."""
    items = list(items)
    if len(items) < 2 or not worthwhile:
        return [work(item) for item in items]
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(work, items))
