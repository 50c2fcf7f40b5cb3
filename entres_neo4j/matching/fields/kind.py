"""What each field type provides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from entres_neo4j.matching.fields.pairs import Mask, Pairs

DIFFERENT = "different"
EQUAL = "equal"
# Levels that several types share.
NUMBER_DIFFERS = "a number differs"
TYPO = "a typo apart"
ALIKE = "alike"
CONTAINED = "one contains the other"

Samples = Mapping[str | None, Sequence[str]]  # a column's values by source; under None, those of all sources


@dataclass(frozen=True)
class Kind:
    """A field type: how to clean a value, and how to grade two clean ones."""

    name: str
    # The canonical form of a raw value, or None when it says nothing. With a style, also takes `spelling`.
    clean: Callable[..., str | None]
    # The levels between "different" and "equal", weakest first.
    between: tuple[str, ...]
    # Which pairs meet each level. A pair that meets several takes the first in the dictionary.
    compare: Callable[[Pairs], dict[str, Mask]]
    # The same as `clean` for the plainest values of a long column, and null for the others.
    shortcut: Callable[[pl.Expr], pl.Expr] | None = None
    # The spelling that each source uses, for types whose values can be read in several ways.
    spellings: Callable[[Samples], dict[str | None, str]] | None = None

    @property
    def levels(self) -> tuple[str, ...]:
        return (DIFFERENT, *self.between, EQUAL)
