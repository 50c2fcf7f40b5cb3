"""The evidence on a pair of records: its score, as terms that add up to it."""

import math
import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from entres_neo4j import matching
from entres_neo4j.graph import decisions, records
from entres_neo4j.graph.project import Project
from entres_neo4j.matching import Term
from entres_neo4j.operations.scoring import for_matching
from entres_neo4j.views.entity_values import model_if_any, values_in

KINDS = {"MATCHES": "match", "NEAR_MISS": "near miss", "LINKED": "link", "KEPT_APART": "unlink"}
ROUNDING = 0.005  # bits; scores are summed in single precision


class Edge(NamedTuple):
    """Two records by number, and what the graph holds between them. Its kind is None where it holds nothing."""

    a: int
    b: int
    kind: str | None = None
    score: float | None = None
    context: float | None = None
    reason: str | None = None
    aside: str | None = None

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Edge":
        return cls._make(KINDS[stored["type"]] if name == "kind" else stored.get(name) for name in cls._fields)

    def turned(self) -> "Edge":
        return self._replace(a=self.b, b=self.a)


class Evidence:
    """Some stored records, read at once, and what can be said of any two of them."""

    def __init__(self, project: Project, edges: Iterable[Edge]) -> None:
        numbers = list({number: None for edge in edges for number in (edge.a, edge.b)})
        rows = records.by_numbers(
            project, numbers, [*records.all_properties(project), "_centre", "_entity_information", "_identifiers"]
        )
        self.project, self.model = project, model_if_any(project)
        self.records = {record["_number"]: record for record in rows.to_dicts()}
        self._values = dict(zip(self.records, values_in(project, rows), strict=True))
        self._row = {number: at for at, number in enumerate(self.records)}
        self._matchable = for_matching(project, rows)
        self._verdicts = decisions.in_force(decisions.stored(project))

    def key(self, number: int) -> str:
        return self.records[number]["_key"]

    def decision(self, edge: Edge) -> dict[str, Any] | None:
        """The decision in force on the pair."""
        a, b = sorted((self.key(edge.a), self.key(edge.b)))
        return made._asdict() if (made := self._verdicts.get((a, b))) else None

    def brief(self, edge: Edge) -> dict[str, Any]:
        return {
            "a": self.key(edge.a),
            "b": self.key(edge.b),
            "kind": edge.kind,
            "score": edge.score,
            "probability": probability(self.model, edge.score),
            "decision": self.decision(edge),
        }

    def full(self, edge: Edge) -> dict[str, Any]:
        """The pair with its values and terms. One with no stored score is scored now, if there is a model."""
        terms = self._terms(edge)
        score = sum(term.bits for term in terms) if edge.score is None and terms else edge.score
        return self.brief(edge._replace(score=score)) | {
            "stored": edge.score is not None,
            "values": [self._values[edge.a], self._values[edge.b]],
            "terms": [asdict(term) | {"columns": list(term.columns)} for term in terms],
        }

    def share_a_key(self, edge: Edge) -> bool:
        """Whether the candidate index leads from one record to the other."""
        if self.model is None:
            return False
        pair = self._matchable.take(np.array([self._row[edge.a], self._row[edge.b]]))
        return bool(matching.candidate_keys(self.model, pair).unique()["key"].is_duplicated().any())

    def _terms(self, edge: Edge) -> list[Term]:
        if self.model is None:
            return [] if edge.score is None else [Term("reason", (), edge.score, edge.reason or "as stored")]
        terms = list(matching.explain_pair(self.model, self._matchable, self._row[edge.a], self._row[edge.b]))
        terms = [self._reworded(term, edge) for term in terms]
        place = {column: at for at, column in enumerate(self.project.state.columns)}
        terms.sort(key=lambda term: min((place.get(name, len(place)) for name in term.columns), default=math.inf))
        if edge.context:
            terms.append(Term("context", (), edge.context, edge.reason or "the other records that these two resemble"))
        if edge.score is not None and abs(rest := edge.score - sum(term.bits for term in terms)) > ROUNDING:
            terms.append(Term("other", (), rest, edge.reason or "in the stored score, but not from these values"))
        return terms

    def _reworded(self, term: Term, edge: Edge) -> Term:
        """To the model a placeholder is missing, and so is what other columns have said. A reader sees two values."""
        seen = all(not self._values[number].keys().isdisjoint(term.columns) for number in (edge.a, edge.b))
        return replace(term, description=re.sub("^missing", "nothing to compare", term.description)) if seen else term


def probability(model: matching.Model | None, score: float | None) -> float | None:
    if score is None:
        return None
    return float(model.probability(score)) if model else (1 + math.tanh(score * math.log(2) / 2)) / 2
