"""Users' overrides of what would be learned."""

import math
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from entres_neo4j.errors import InputError, suggestion


@dataclass(frozen=True)
class Settings:
    """Everything is optional.

    ignore: columns that are no evidence.
    identifiers: columns in which equal values always match and different values never do.
    kinds: the type of a column, in place of the detected one.
    weights: a factor on a column's evidence; 1 leaves it as learned.
    threshold: the probability from which a pair is a match.
    tolerance: the tolerance of the self-information rule, in bits.
    """

    ignore: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    threshold: float | None = None
    tolerance: float | None = None

    def __post_init__(self) -> None:
        for name in ("ignore", "identifiers"):
            columns = getattr(self, name)
            if not isinstance(columns, list | tuple) or not all(isinstance(column, str) for column in columns):
                raise InputError(f'The setting {name} must be a list of column names, such as {name} = ["a", "b"].')
            object.__setattr__(self, name, tuple(dict.fromkeys(columns)))
        if not isinstance(self.kinds, Mapping) or not all(isinstance(kind, str) for kind in self.kinds.values()):
            raise InputError('The setting kinds must give a type for each column, such as kinds = { born = "date" }.')
        if not isinstance(self.weights, Mapping) or not all(
            _is_number(factor) and 0 <= factor < math.inf for factor in self.weights.values()
        ):
            raise InputError("The setting weights must give a factor of 0 or more, such as weights = { city = 0.5 }.")
        if self.threshold is not None and not (_is_number(self.threshold) and 0 < self.threshold < 1):
            raise InputError(f"The threshold is a probability above 0 and below 1, not {self.threshold!r}.")
        if self.tolerance is not None and not (_is_number(self.tolerance) and self.tolerance >= 0):
            raise InputError(f"The tolerance is a number of bits, 0 or more, not {self.tolerance!r}.")
        for column in self.identifiers:
            if column in self.ignore:
                raise InputError(f"The column {column!r} is both ignored and an identifier. Remove it from one.")

    @classmethod
    def from_toml(cls, path: str | Path) -> "Settings":
        try:
            return cls.from_dict(tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise InputError(f"Cannot read the settings file {path}: {error.strerror}.") from error
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is not TOML in UTF-8: {error}.") from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    @classmethod
    def from_dict(cls, given: Mapping[str, Any]) -> "Settings":
        known = [setting.name for setting in fields(cls)]
        for name in given:
            if name not in known:
                hint = suggestion(name, known) or f" The settings are {', '.join(known)}."
                raise InputError(f"There is no setting {name!r}.{hint}")
        return cls(**given)

    def to_dict(self) -> dict[str, Any]:
        """The settings that were given, in types that JSON has."""
        given = {name: value for name, value in asdict(self).items() if value not in (None, (), {})}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}

    def merged(self, other: "Settings") -> "Settings":
        """These settings and the other's. Where they disagree, the other's hold."""
        return Settings(
            ignore=(*(column for column in self.ignore if column not in other.identifiers), *other.ignore),
            identifiers=(*(column for column in self.identifiers if column not in other.ignore), *other.identifiers),
            kinds={**self.kinds, **other.kinds},
            weights={**self.weights, **other.weights},
            threshold=self.threshold if other.threshold is None else other.threshold,
            tolerance=self.tolerance if other.tolerance is None else other.tolerance,
        )

    def check_columns(self, columns: Iterable[str]) -> None:
        """Refuses settings that name a column which the records lack."""
        known = list(columns)
        for name in ("ignore", "identifiers", "kinds", "weights"):
            for column in getattr(self, name):
                if column not in known:
                    raise InputError(
                        f"The setting {name} names {column!r}, which is no column.{suggestion(column, known)}"
                    )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
