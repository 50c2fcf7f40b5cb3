"""The choices that the latent method leaves open."""

from dataclasses import dataclass
from enum import StrEnum

from entres_neo4j.errors import InputError

MAX_WINDOW = 100
MAX_RANK = 1_000


class Factorisation(StrEnum):
    CLOSED_FORM = "closed-form"
    DESCENT = "descent"
    NONE = "none"  # the baseline: the context matrix itself


class Hardening(StrEnum):
    FLOW = "flow"
    SET = "set"
    SILHOUETTE = "silhouette"
    NONE = "none"  # seeds that grew to the same set form a cluster


@dataclass(frozen=True)
class Latent:
    window: int = 4  # σ, tokens either side of a mention
    rank: int | None = None  # ρ; chosen from the data when None
    threshold: float = 0.1  # θ, the least weight of an edge
    labels: bool = True  # whether label similarity multiplies the cosine
    factorisation: Factorisation = Factorisation.CLOSED_FORM
    hardening: Hardening = Hardening.FLOW
    regularisation: float = 0.02  # λ

    def __post_init__(self) -> None:
        if not 1 <= self.window <= MAX_WINDOW:
            raise InputError(f"--window is {self.window}. Give 1 to {MAX_WINDOW} tokens.")
        if self.rank is not None and not 1 <= self.rank <= MAX_RANK:
            raise InputError(f"--rank is {self.rank}. Give 1 to {MAX_RANK:,}, or leave it out to have it chosen.")
        if not 0 < self.threshold <= 1:
            raise InputError(f"--threshold is {self.threshold}. Give a weight above 0 and at most 1.")
        if not self.regularisation >= 0:
            raise InputError(f"The regularisation is {self.regularisation}. Give 0 or more.")
        for option, choices in (("factorisation", Factorisation), ("hardening", Hardening)):
            if getattr(self, option) not in list(choices):
                raise InputError(f"--{option} is {getattr(self, option)!r}. Choose from {', '.join(choices)}.")
