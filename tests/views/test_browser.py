import json
from urllib.parse import parse_qs, urlsplit

import pytest

from entres_neo4j import Address, InputError, Resolver
from entres_neo4j.views import browser
from tests.chromium import visit  # noqa: F401
from tests.conftest import EXAMPLES

ODD_TEXTS = ["it's", "a\\", "\\u0027 OR true //", "\\\\u0027", 'x"; &y=1#z%41+`$p`\n', "Zoë 北京 😀"]


def test_a_literal_is_the_same_text_to_the_server(cypher):
    for text in ODD_TEXTS:
        assert cypher(f"RETURN {browser.literal(text)}") == [(text,)]
        assert not set(browser.literal(text)) & set("&#;%\n")


def keys_in(value):
    if isinstance(value, list | tuple):
        return set().union(*map(keys_in, value))
    return {node["_id"] for node in getattr(value, "nodes", ()) if "_id" in node}


def test_the_queries_find_what_they_say(customers, cypher, tmp_path):
    def found(*name, **saved):
        return keys_in(cypher(customers.browse(*name, **saved)["query"]))

    rows = customers.export(polars=True)
    entity = rows.filter(id="c01")["entity_id"][0]
    assert found(entity) == found("c01") >= set(rows.filter(entity_id=entity)["id"])
    largest = rows.group_by("entity_id").agg("id")["id"].list.len().max()
    assert cypher(customers.browse()["query"])[0][0]["size"] == largest
    assert found(query="decisions") == set()
    customers.unlink("c01", "c02")
    assert found(query="decisions") == {"c01", "c02"}
    assert "c02" in found(query="bridges")
    cypher("""MATCH (a:EntresRecord {_project: $project, _id: 'c01'}), (b:EntresRecord {_project: $project, _id: 'c60'})
              CREATE (a)-[:NEAR_MISS {score: 1000.0}]->(b)""")
    assert {"c01", "c60"} <= found(query="near-misses")

    files = customers.browse(save=tmp_path / "browser")["files"]
    assert len(files) == 5
    assert (tmp_path / "browser/entres-bridges.cypher").read_text().strip() == customers.browse(query="bridges")[
        "query"
    ]
    for asked, message in [({"name": "c0l"}, "no record"), ({"query": "bridge"}, "Did you mean 'bridges'")]:
        with pytest.raises(InputError, match=message):
            customers.browse(**asked)


@pytest.mark.parametrize(
    "uri, page, dbms",
    [
        ("bolt://db.example.org:7687", "http://db.example.org:7474/browser/", "bolt://a%40b@db.example.org:7687"),
        ("neo4j+ssc://[::1]", "https://[::1]:7473/browser/", "neo4j+s://a%40b@[::1]"),
        ("neo4j+s://x.databases.neo4j.io", "https://browser.neo4j.io/", "neo4j+s://a%40b@x.databases.neo4j.io"),
    ],
)
def test_links_to_a_users_own_server(uri, page, dbms):
    url = browser.url(Address(uri, "a@b", "hunter2", "people"), "RETURN 1")
    assert url.startswith(page + "?") and "hunter2" not in url
    assert parse_qs(urlsplit(url).query) == {"dbms": [dbms], "db": ["people"], "cmd": ["edit"], "arg": ["RETURN 1"]}


def test_the_command_prints_the_query_for_a_users_own_server(customers, entres, address):
    done = entres("browse", "c01")
    assert done.stdout.startswith("http") and "\nMATCH (e:EntresEntity" in done.stdout
    assert address.password not in done.stdout + done.stderr
    assert json.loads(entres("browse", "--style", "--json").stdout)["query"].startswith(":style")


def test_browser_draws_the_entity_with_captions_and_calls_no_other_host(address, resolver, visit):  # noqa: F811
    if not address.browser_url:
        pytest.skip("needs the local server, whose Browser has a known place")
    page = visit.page

    def run(link):
        page.goto(link["url"])
        if not visit.page.evaluate("sessionStorage.visited"):
            page.get_by_test_id("password").fill(address.password)
            page.get_by_test_id("connect").click()
            page.evaluate("sessionStorage.visited = 1")
        page.get_by_text(":play start").first.wait_for()
        page.get_by_test_id("editor-Run").click()

    with Resolver(f"{resolver.project} it's & #1; 100%", address=address) as odd:
        try:
            rows = odd.run(EXAMPLES / "customers.csv", polars=True)
            run(odd.browse(style=True))
            page.wait_for_function("(localStorage['neo4j.grass'] || '').includes('last_name')")
            run(odd.browse("c01"))
            page.locator("g.node text").first.wait_for(state="attached")
        finally:
            odd.drop()
    members = rows.filter(entity_id=rows["entity_id"][0]).select("first_name", "last_name").rows()
    captions = ["".join(text.split()) for text in page.locator("g.node").all_text_contents()]
    assert {first + last for first, last in members} <= set(captions)
    assert page.locator("g.node circle[fill='rgb(47,108,196)']").count() >= 1
    assert visit.hosts() == {"127.0.0.1"}
