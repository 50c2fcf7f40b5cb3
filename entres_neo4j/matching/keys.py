"""Candidate keys: the smallest sets of a record's tokens that few other records hold by chance.

A rare token is a key alone, commoner ones are keys in twos, and the commonest in threes. Keys depend on nothing but
the record and the model's frequencies, so one new record gets the keys that it would have had in a bulk load.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from entres_neo4j.matching.arrays import batches, factorise, in_parallel, mix, pack, places, shorten
from entres_neo4j.matching.profiles import Profiles
from entres_neo4j.matching.table import sparse
from entres_neo4j.matching.tokens import is_code

# Small tables can afford a wider net. Between these numbers of records, the figures below change smoothly.
SIZES = np.log2([3_000, 20_000, 50_000, 1_000_000])
KEYS = (48, 24, 14, 10)  # for each record
CHANCE_HOLDERS = (32, 20, 8, 1)  # of one key, if its tokens were independent
EXACT_BITS = 1  # a single token may be this much commoner: its count is exact, and includes the entity's own records
COMBINED = 9  # the rarest tokens of a record that are tried in twos and threes
LAST_RESORTS = 3  # common tokens that serve as keys alone, in tables of up to FEW_FIELDS fields
FEW_FIELDS = 2
ROWS_AT_ONCE = 50_000
WORD = -1  # the group of a token that combines with any other

PAIRS = sorted(combinations(range(COMBINED), 2), key=lambda places: (sum(places), places))
TRIPLES = sorted(combinations(range(COMBINED - 2), 3), key=lambda places: (sum(places), places))


@dataclass(frozen=True)
class _Vocabulary:
    """Tokens from the rarest to the commonest, and then one that stands for none."""

    hashes: np.ndarray
    bits: np.ndarray
    groups: np.ndarray


def find_keys(profiles: Profiles, numbers: np.ndarray) -> np.ndarray:
    """Each key packed with the number of the row that holds it. A record with no information has none."""
    vocabulary, word_codes, hint_codes = _vocabulary(profiles)
    size = np.log2(profiles.frequencies.records)
    budget = round(np.interp(size, SIZES, KEYS))
    enough = float(size - np.interp(size, SIZES, np.log2(CHANCE_HOLDERS)))

    last_resorts = LAST_RESORTS if len(profiles.columns) <= FEW_FIELDS else 0

    def keys_of(rows: slice) -> np.ndarray:
        words = profiles.words.matrix[rows]
        width = len(vocabulary.bits)
        held = sparse(np.diff(words.indptr), word_codes[words.indices], width)
        for codes, of_values in hint_codes:
            present = codes[rows] < len(of_values)
            held += sparse(present, of_values[codes[rows][present]], width)
        holders, keys = _choose(
            held.indptr, held.indices, vocabulary, enough, profiles.frequencies.most_bits, budget, last_resorts
        )
        return pack(key_of(keys), numbers[rows][holders])

    table = profiles.table
    known = np.flatnonzero(np.diff(table.words.matrix.indptr))
    exact = [pack(shorten(table.content[known]), numbers[known])]
    exact += [pack(shorten(hashes[hashes > 0]), numbers[hashes > 0]) for hashes in table.identifiers]
    return np.concatenate([*exact, *in_parallel(keys_of, batches(len(table), ROWS_AT_ONCE))])


def key_of(sums: np.ndarray) -> np.ndarray:
    """The key of each set of tokens, from the sum of their hashes, which does not depend on their order."""
    return shorten(mix(sums))


def _vocabulary(profiles: Profiles) -> tuple[_Vocabulary, np.ndarray, list[tuple[np.ndarray, np.ndarray]]]:
    """All tokens; the place of each word among them; and for each hint its column's codes and its values' places."""
    columns = profiles.table.columns
    hints = [(place, hint) for place, column in enumerate(columns) for hint in column.hints]
    hints += [(place, column.hashes) for place, column in enumerate(columns) if column.wordy]
    hashes, codes = [profiles.words.hashes], []
    bits, groups = [profiles.words.bits], [np.full(len(hashes[0]), WORD, np.int8)]
    for place, hint in hints:
        firsts, own = factorise(hint)
        codes.append(own + sum(map(len, hashes)))
        hashes.append(hint[firsts])
        bits.append(profiles.frequencies.bits(hashes[-1]))
        groups.append(np.full(len(firsts), place, np.int8))
    all_hashes, all_bits = np.concatenate(hashes), np.concatenate(bits)
    # Of equally rare tokens, one with a digit is likelier to be a number that another record will repeat.
    order = np.argsort(
        pack(~all_bits.view(np.uint32), shorten(all_hashes) >> 1 | ~is_code(all_hashes) << np.uint32(31))
    )
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    vocabulary = _Vocabulary(
        np.append(all_hashes[order], np.uint64(0)),
        np.append(all_bits[order], np.float32(-np.inf)),
        np.append(np.concatenate(groups)[order], np.int8(WORD)),
    )
    return vocabulary, ranks, [(columns[place].codes, ranks[own]) for (place, _), own in zip(hints, codes, strict=True)]


def _choose(
    ends: np.ndarray,
    tokens: np.ndarray,
    vocabulary: _Vocabulary,
    enough: float,
    unlisted: float,
    budget: int,
    last_resorts: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Rows and their keys, from each row's tokens in order of rarity."""
    starts, rows = ends[:-1], len(ends) - 1

    def count(mask: np.ndarray) -> np.ndarray:
        return np.diff(np.append(0, np.cumsum(mask))[ends])

    bits = vocabulary.bits[tokens]
    unseen, rare = count(bits >= unlisted), count(bits >= min(enough - EXACT_BITS, unlisted))
    # A token that no other record held may be a typo, or the best key to a record that comes later.
    known_taken = np.minimum(rare - unseen, budget // 2)
    unseen_taken = np.minimum(unseen, budget // 3)
    room = budget - known_taken - unseen_taken

    positions = starts + rare + np.arange(COMBINED)[:, None]
    common = np.append(tokens, len(vocabulary.bits) - 1)[np.where(positions < ends[1:], positions, -1)]
    holders, keys = _combine(
        vocabulary.hashes[common], vocabulary.bits[common], vocabulary.groups[common], enough, room
    )

    # A name with very many variants makes its own words common, and two of its variants may share just one.
    stuck = (
        (rare == unseen) & (vocabulary.bits[common[:2]].sum(axis=0) < enough) & (np.diff(ends) - rare >= LAST_RESORTS)
    )
    resorted = np.minimum(stuck * last_resorts, room)
    room -= resorted

    more = np.minimum(rare - unseen - known_taken, room)
    unseen_taken += np.minimum(unseen - unseen_taken, room - more)
    for first, taken in ((starts, unseen_taken), (starts + unseen, known_taken + more), (starts + rare, resorted)):
        holders.append(np.repeat(np.arange(rows), taken))
        keys.append(vocabulary.hashes[tokens[np.repeat(first, taken) + places(taken)]])
    return np.concatenate(holders), np.concatenate(keys)


def _combine(
    hashes: np.ndarray, bits: np.ndarray, groups: np.ndarray, enough: float, room: np.ndarray
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Keys of two and three tokens, while a row has room. The arrays have a line for each rank of token."""
    holders, keys = [], []
    depth = int(np.isfinite(bits).any(axis=1).sum())

    def take(chosen: tuple[int, ...], wanted: np.ndarray) -> None:
        rows = np.flatnonzero(wanted & (room > 0))
        if len(rows):
            room[rows] -= 1
            holders.append(rows)
            keys.append(np.sum([hashes[place][rows] for place in chosen], axis=0))

    # Two hints of one field say much the same, so their bits do not add up.
    apart = {(a, b): (groups[a] != groups[b]) | (groups[a] == WORD) for a, b in PAIRS if b < depth}
    for a, b in apart:
        take((a, b), (bits[a] + bits[b] >= enough) & apart[a, b])
    for a, b, c in TRIPLES:
        if c < depth:
            two = bits[a] + bits[b]
            take((a, b, c), (two < enough) & (two + bits[c] >= enough) & apart[a, b] & apart[a, c] & apart[b, c])
    return holders, keys
