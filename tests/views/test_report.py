import re

import polars as pl
import pytest

from entres_neo4j import InputError
from entres_neo4j.tables import read_table
from entres_neo4j.views import report
from entres_neo4j.views.report_truth import Judged
from entres_neo4j.views.whole_graph import read_graph
from tests.chromium import visit  # noqa: F401
from tests.conftest import EXAMPLES
from tests.graphs import store

# ruff: noqa: F811

TRUTH = EXAMPLES / "customers_truth.csv"


def truth_of(*entities):
    return pl.DataFrame([{"id": name, "entity": names} for names in entities for name in names])


def contents(resolver, truth=None):
    with resolver.turn() as project:
        return report.contents(project, None if truth is None else read_table(truth))


def coloured(picture):
    colours = sorted({node["colour"] for node in picture.nodes}, key=str)
    return ["".join(sorted(node["id"] for node in picture.nodes if node["colour"] == each)) for each in colours]


@pytest.fixture
def chosen(resolver):
    """abcde hangs on the match of c and d; pq on a weaker one that vouches for one pair; t is too thin to pull xy."""
    information = dict.fromkeys("abcdepqy", 50) | {"r": 60, "t": 20, "x": 55}
    edges = [("a", "b", 30), ("b", "c", 20), ("c", "d", 2), ("d", "e", 25), ("p", "q", 1)]
    store(resolver, information, [*edges, ("r", "t", 9), ("t", "x", 8), ("x", "y", 40)])
    return resolver


def test_the_riskiest_entity_is_the_one_with_most_pairs_in_doubt(chosen):
    first, second, *_ = contents(chosen)["riskiest"]
    assert (coloured(first), first.facts["score"], first.facts["sides"]) == (["abc", "de"], 2, [3, 2])
    assert [node["id"] for node in first.starts] == ["c", "d"]
    assert [line["score"] for line in first.lines if line["is_focus"]] == [2]
    assert sorted(coloured(second)) == ["p", "q"]
    chosen.link("c", "d")  # no longer in doubt
    assert sorted(coloured(contents(chosen)["riskiest"][0])) == ["p", "q"]


def test_prevented_merges_are_those_that_an_infinite_tolerance_makes(chosen):
    found = contents(chosen)
    [picture] = found["prevented"]
    assert (coloured(picture), picture.facts["thin"], picture.facts["other"]) == (["rt", "xy"], 20, 55)
    chosen.resolve(tolerance=float("inf"))
    assert found["components"] == {"count": chosen.status()["entities"], "largest": 5}
    assert contents(chosen)["held"] == 0


def test_accuracy_and_worst_errors(chosen):
    truth = truth_of("abc", "de", "pq", "rtxy")
    found = contents(chosen, truth)["truth"]
    assert found["scores"] == pytest.approx(chosen.evaluate(truth))
    assert found["without_rule"]["recall"] == 1
    assert [(coloured(each), each.facts["pairs"]) for each in found["merges"]] == [(["abc", "de"], 6)]
    assert [(sorted(coloured(each)), each.facts["pairs"]) for each in found["splits"]] == [(["rt", "xy"], 4)]

    with chosen.turn() as project:
        points = Judged.of(read_graph(project), read_table(truth)).by_threshold(1.0)
    assert points[0] == pytest.approx({"threshold": 1.0} | found["scores"])
    past_the_weak_matches = next(point for point in points if point["threshold"] > 2)
    assert (past_the_weak_matches["precision"], past_the_weak_matches["recall"]) == (1, pytest.approx(6 / 11))


def test_the_page_shows_the_project_and_calls_no_host(customers, entres, visit, tmp_path):
    entres("report", "--out", "report.html", "--truth", TRUTH)
    page, status = visit.page, customers.status()
    page.goto((tmp_path / "report.html").as_uri())

    assert page.locator(".tile b").all_inner_texts()[:2] == ["60", str(status["entities"])]
    assert sum(map(int, page.locator("#sizes text.strong").all_text_contents())) == status["entities"]
    tips = page.locator("#scores rect title").all_text_contents()
    assert sum(int(tip.split()[0]) for tip in tips) == status["matches"] + status["near_misses"]
    assert f"{customers.evaluate(TRUTH)['f1']:.3f}" in page.locator("#accuracy .main").first.inner_text()
    assert page.locator("#accuracy polyline").count() == 3
    assert page.locator(".weights tr").count() == len(customers.model()["fields"])
    assert page.locator("#risk .case .graph circle").first.is_visible()
    assert page.evaluate("getComputedStyle(document.querySelector('.tiles')).display") == "grid"
    for width in (1300, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert visit.asked == [page.url]


def test_values_stay_text(resolver, visit, tmp_path):
    markup = '"><img src=//127.0.0.1:9/x>{{ 7*7 }}'
    rows = pl.read_csv(EXAMPLES / "customers.csv", infer_schema=False)
    rows = rows.with_columns(id="<b>" + pl.col("id"), last_name=markup + pl.col("last_name"))
    resolver.load(rows.rename({"last_name": "</table><script>"}), source=markup)
    resolver.report(tmp_path / "report.html", truth=rows.select("id", entity=pl.lit(markup)))
    visit.page.goto((tmp_path / "report.html").as_uri())
    assert markup in visit.page.inner_text("main") and "</table><script>" in visit.page.inner_text("main")
    assert visit.page.locator("img, script").count() == 0
    assert len(visit.asked) == 1


def test_the_page_does_not_grow_with_the_project(resolver, tmp_path):
    names = [f"n{at}" for at in range(3_000)]
    edges = [(names[at // 100 * 100], names[at], 1 + at % 37) for at in range(3_000) if at % 100]
    store(resolver, dict.fromkeys(names, 50), edges)
    truth = pl.DataFrame({"id": names, "entity": [str(at % 700) for at in range(3_000)]})
    assert resolver.report(tmp_path / "report.html", truth=truth)["bytes"] < 150_000
    assert "12 of 100 are shown" in (tmp_path / "report.html").read_text()


def test_mentions(resolver, tmp_path):
    mentions = resolver.coref(EXAMPLES / "documents.jsonl", polars=True)
    resolver.report(tmp_path / "report.html", truth=mentions.select("id", entity="text"))
    page = (tmp_path / "report.html").read_text()
    assert f"<b>{len(mentions)}</b><span>mentions</span>" in page and "Why mentions match" in page
    assert any(f">{text}</td>" in page for text in mentions["text"])


def test_projects_with_no_match_and_no_record(resolver, tmp_path):
    resolver.load(pl.DataFrame({"id": ["1"], "name": ["Ann Lee"]}), source="s")
    resolver.report(tmp_path / "one.html", truth=truth_of("1"))
    resolver.delete("1")
    resolver.report(tmp_path / "none.html")
    for name in ("one.html", "none.html"):
        page = (tmp_path / name).read_text()
        assert "No entity rests on a match" in page and not re.search(r"\bnan\b", page)


def test_refusals_leave_an_earlier_report(customers, tmp_path):
    out = tmp_path / "report.html"
    out.write_text("earlier")
    for path, truth, message in [
        (tmp_path / "customers.csv", None, "does not end in .html"),
        (tmp_path / "missing/report.html", None, "does not exist"),
        (out, truth_of(("nobody",)).with_columns(entity=1), "'nobody' is no record"),
    ]:
        with pytest.raises(InputError, match=message):
            customers.report(path, truth=truth)
    assert out.read_text() == "earlier"
