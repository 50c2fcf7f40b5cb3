"""One HTML page about a project. It holds no script, calls no host, and does not grow with the project."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from entres_neo4j import tables
from entres_neo4j.errors import InputError
from entres_neo4j.graph import records
from entres_neo4j.graph.project import Project
from entres_neo4j.operations import inspection, scoring
from entres_neo4j.tables import Table
from entres_neo4j.tables.formats import STANDARD_STREAM
from entres_neo4j.views import report_charts as charts
from entres_neo4j.views import report_findings as findings
from entres_neo4j.views.report_pictures import Picture, picture
from entres_neo4j.views.report_truth import Judged
from entres_neo4j.views.whole_graph import LINKED, MATCHED, WholeGraph, read_graph

TEMPLATES = Path(__file__).with_name("templates")
RISKIEST, PREVENTED, ERRORS, REASONS = 6, 4, 3, 12  # as many of each as anyone reads


def check_output(out: str, truth: object) -> None:
    if out != STANDARD_STREAM and not out.lower().endswith((".html", ".htm")):
        raise InputError(f"The report is a web page, and {out} does not end in .html. Choose another --out.")
    tables.check_output(out, [truth], format="csv")  # any format would do: only the place is checked


def page(project: Project, truth: Table | None) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "bits": _bits, "short": _short}
    with project.progress.task("Reporting"):
        return environment.get_template("report.html").render(contents(project, truth))


def contents(project: Project, truth: Table | None) -> dict[str, Any]:
    graph = read_graph(project, [*records.NAMING, "_information", "_entity_information"])
    judged = Judged.of(graph, truth) if truth else None
    model = scoring.stored_model(project).describe() if project.state.model_id else None
    threshold = model["threshold"] if model else None
    held = findings.held_apart(graph)
    components = np.bincount(graph.components(graph.edges.filter(MATCHED | LINKED)))
    reasons = graph.edges.filter(MATCHED)["reason"].drop_nulls().value_counts()

    def pictures(cases: list[findings.Case]) -> list[Picture]:
        return [picture(project, graph, case) for case in cases]

    found = {
        "status": inspection.status(project),
        "noun": project.state.kind.removesuffix("s").replace("row", "record"),
        "written": datetime.now(UTC),
        "alone": int(np.sum(graph.sizes == 1)),
        "model": model,
        "scores": charts.scores(graph, threshold),
        "sizes": charts.sizes(graph),
        "weights": model and charts.weights(model["fields"]),
        "reasons": reasons.sort("count", "reason", descending=[True, False]).head(REASONS).rows(),
        "riskiest": pictures(findings.riskiest(graph, RISKIEST)),
        "held": len(held),
        "components": {"count": np.count_nonzero(components), "largest": components.max(initial=0)},
        "prevented": pictures(findings.prevented(graph, held.head(PREVENTED))),
        "truth": None,
    }
    if judged:
        now = _lowest_match(graph, threshold)
        found["truth"] = {
            "scores": judged.scores(),
            "without_rule": judged.scores_without_rule(),
            "curves": charts.curves(judged.by_threshold(now), now),
            "merges": pictures(judged.wrong_merges(ERRORS)),
            "splits": pictures(judged.wrong_splits(ERRORS)),
        }
    return found


def _lowest_match(graph: WholeGraph, threshold: float | None) -> float:
    """The threshold at which the stored matches all count."""
    scores = graph.edges.filter(MATCHED)["score"].to_list() + ([] if threshold is None else [threshold])
    return min(scores, default=0.0)


def _bits(value: float | str) -> str:
    return f"{float(value):.1f}".replace("-", "−")


def _short(text: object, length: int = 60) -> str:
    """A value cut to a length, with a blank for each character that cannot be shown."""
    whole = "" if text is None else str(text).strip()
    shown = "".join(character if character.isprintable() else " " for character in whole[:length])
    return shown + "…" * (len(whole) > length)
