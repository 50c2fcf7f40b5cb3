"""What a project remembers about itself, stored as JSON on its node."""

import json
from dataclasses import dataclass, field
from typing import Any

FORMAT = 1  # of everything stored: the graph, the journal, the model and dumps
RULES = ("edgewise", "literal")


@dataclass
class Layout:
    """The shape of one input, from which an export is given the same columns."""

    name: str
    paths: list[str]
    columns: list[str]
    id_column: str | None
    source_column: str | None
    types: dict[str, str]
    sources: list[str]
    not_evidence: list[str]


@dataclass
class State:
    kind: str = "rows"  # what the records stand for: rows, mentions or nodes
    options: dict[str, Any] = field(default_factory=dict)  # those particular to the kind
    layouts: list[Layout] = field(default_factory=list)
    records: int = 0
    numbers_used: int = 0

    rule: str = RULES[0]
    chosen_tolerance: float | None = None
    link: bool = False
    has_identifiers: bool = False
    constrained: bool = False  # some match may be set aside, or may once have been
    decisions: int = 0
    decisions_id: str = ""  # changes whenever they do, so that a cached copy can be trusted

    settings: dict[str, Any] = field(default_factory=dict)
    model_id: str = ""
    model_is_given: bool = False
    model_tolerance: float = 0.0
    caption: list[str] = field(default_factory=list)
    learned_from: int = 0
    changed_since: int = 0
    index_bits: int = 0
    index_generation: int = 0

    @property
    def tolerance(self) -> float:
        return self.model_tolerance if self.chosen_tolerance is None else self.chosen_tolerance

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(source for layout in self.layouts for source in layout.sources))

    @property
    def columns(self) -> list[str]:
        """The users' columns that records hold as properties, in the order in which they came."""
        return list(
            dict.fromkeys(
                column
                for layout in self.layouts
                for column in layout.columns
                if column not in (layout.id_column, layout.source_column)
            )
        )

    @property
    def evidence_columns(self) -> list[str]:
        barred = {column for layout in self.layouts for column in layout.not_evidence}
        return [column for column in self.columns if column not in barred]

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "State":
        fields = json.loads(text)
        return cls(**fields | {"layouts": [Layout(**layout) for layout in fields["layouts"]]})
