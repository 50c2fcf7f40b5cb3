"""What a model stores about one field."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Style(NamedTuple):
    """How a column spells its values, such as "day first" or "decimal comma"."""

    column: str
    source: str | None  # None stands for every source that has no style of its own
    spelling: str


@dataclass(frozen=True)
class Field:
    """One property of a record, read from one or more raw columns.

    Each of `layouts` is one way in which a source holds the field: the columns to join, in order. A record takes
    its value from the first layout that gives one. By default each column is a layout of its own.
    """

    name: str
    kind: str
    columns: tuple[str, ...]
    layouts: tuple[tuple[str, ...], ...] = ()
    styles: tuple[Style, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", tuple(self.columns))
        if not self.layouts:
            object.__setattr__(self, "layouts", tuple((column,) for column in self.columns))

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "kind": self.kind,
            "columns": list(self.columns),
            "layouts": [list(layout) for layout in self.layouts],
            "styles": [style._asdict() for style in self.styles],
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Field":
        return cls(
            stored["name"],
            stored["kind"],
            stored["columns"],
            tuple(tuple(layout) for layout in stored.get("layouts", ())),
            tuple(Style(**style) for style in stored.get("styles", ())),
        )
