import gzip
import io
import json
import sys
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entres_neo4j.errors import InputError
from entres_neo4j.mentions import Document, ner
from entres_neo4j.mentions.documents import mark
from entres_neo4j.mentions.nif import read_nif, write_nif
from entres_neo4j.mentions.reading import read_documents
from tests.conftest import EXAMPLES

LINES = (EXAMPLES / "documents.jsonl").read_text(encoding="utf-8")
ROWS = [json.loads(line) for line in LINES.splitlines()]
HEAD = """@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix itsrdf: <http://www.w3.org/2005/11/its/rdf#> .
<http://x/d#char=0,9> a nif:Context ; nif:isString "Zoë left."@en .
"""
IN_CONTEXT = "nif:referenceContext <http://x/d#char=0,9>"


@pytest.fixture(scope="module")
def example():
    return read_documents([EXAMPLES / "documents.jsonl"])


@pytest.fixture
def read(tmp_path):
    def saved(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_documents([tmp_path / name], **options)

    return saved


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def with_mentions(change):
    return lines(row | {"mentions": [change(mention) for mention in row["mentions"]]} for row in ROWS)


def turtle(documents, base="https://example.org/"):
    file = io.BytesIO()
    write_nif(documents, {m.id: m.uri or "urn:none" for d in documents for m in d.mentions}, base, file)
    return file.getvalue()


AS_SAVED = {
    "plain": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
AS_WRITTEN = {
    "a list": json.dumps(ROWS, indent=2),
    "escaped": lines(ROWS),
    "capitals": lines({key.title(): value for key, value in row.items()} for row in ROWS),
    "more fields": lines(row | {"year": 1999, "tags": [{"a": None}]} for row in ROWS),
    "offsets as text": with_mentions(lambda m: m | {"start": str(m["start"]), "end": float(m["end"])}),
    "no labels": with_mentions(lambda m: m | {"text": None}),
    "classes": with_mentions(lambda m: m | {"text": None, "label": "ORG"}),
    "empty links": with_mentions(lambda m: {"uri": ""} | m),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_json_lines_and_nif_as_saved(way, read, example):
    assert read("a.jsonl", AS_SAVED[way](LINES)) == example
    found = read("a.ttl", AS_SAVED[way](turtle(example).decode()))
    assert [d.without_links() for d in found] == [d.without_links() for d in example]


@pytest.mark.parametrize("way", AS_WRITTEN)
def test_json_as_written(way, read, example):
    assert read("a.json", AS_WRITTEN[way]) == example


def test_one_document_a_frame_and_standard_input(read, example, monkeypatch):
    assert read("one.json", json.dumps(ROWS[0], indent=1)) == example[:1]
    assert read_documents([pl.DataFrame(ROWS)]) == example
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LINES.encode())))
    assert read_documents(["-"]) == example


def test_ids_come_from_content_where_there_are_none(read):
    rows = [{"text": text, "mentions": []} for text in ("one", "two", "two")]
    ids = [document.id for document in read("a.jsonl", lines(rows))]
    assert len(set(ids)) == 3
    assert [document.id for document in read("b.jsonl", lines(rows[1:]))] == ids[1:]


def marked(*mentions, **fields):
    return lines([{"id": "d7", "text": "Ann left.", "mentions": list(mentions)} | fields])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", marked({"start": 5, "end": 30}), r"a.jsonl, line 1: document 'd7'.*outside the text"),
        ("a.jsonl", marked({"start": -1, "end": 3}), r"document 'd7'.*outside the text"),
        ("a.jsonl", marked({"start": 3, "end": 3}), r"document 'd7'.*is empty"),
        ("a.jsonl", marked({"start": 1, "end": 4, "text": "Ann"}), r"'d7'.*covers 'nn ', but its label is 'Ann'"),
        ("a.jsonl", marked({"start": 1, "end": 4, "label": "Ann"}), r"'d7'.*but its label is 'Ann'"),
        ("a.jsonl", marked({"start": 0}), r"'d7': a mention has no end"),
        ("a.jsonl", marked({"start": 0.5, "end": 3}), r"'d7': a mention has the start '0.5'"),
        ("a.jsonl", marked({"start": True, "end": 3}), r"'d7': the start of a mention is not"),
        ("a.jsonl", marked({"start": 0, "end": 3, "uri": "Q42"}), r"'d7'.*'Q42', which is not a URI"),
        ("a.jsonl", marked("Ann"), r"mentions of document 'd7' are not a list of objects"),
        ("a.jsonl", marked() * 2, r"Two documents have the id 'd7'"),
        ("a.jsonl", marked() + marked(id=None), r"line 2: the document has no id"),
        ("a.jsonl", marked(*[{"start": 0, "end": 3}] * 2), r"mention id 'd7:0-3' is used in document 'd7' and again"),
        ("a.jsonl", marked({"start": 0, "end": 1001}, text="a" * 1001), r"limit of 1,000 characters"),
        ("a.jsonl", marked(id="d" * 1501), r"limit of 1,500 characters"),
        ("a.jsonl", '{"body": "Ann"}', r'a.jsonl has no field "text"'),
        ("a.jsonl", marked() + "{oops}", r"a.jsonl, line 2: not valid JSON"),
        ("a.jsonl", "", r"a.jsonl is empty"),
        ("a.txt", "", r"a.txt is empty"),
        ("a.txt", "a" * 10_000_001, r"'a.txt' is over the limit of 10 MB"),
        ("a.ttl", HEAD + "<a> oops .", r"a.ttl, line 4: not valid Turtle"),
        ("a.ttl", "<a> <b> <c> .", r"a.ttl: there is no nif:Context"),
        ("a.ttl", f'{HEAD}<m#char=0,3> {IN_CONTEXT}; nif:anchorOf "Zoe" .', r"a.ttl: document 'http://x/d'.*label"),
        ("a.ttl", f"{HEAD}<m#char=0,3> nif:referenceContext <other> .", r"which has no nif:isString"),
        ("a.ttl", f"{HEAD}<m#char=0,3> itsrdf:taIdentRef <urn:a> .", r"has no nif:referenceContext"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_place(name, content, message, read):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_nif_gives_links_and_leaves_out_sentences(read):
    (found,) = read(
        "a.ttl",
        f"{HEAD}<http://x/d#char=0,3> {IN_CONTEXT}; itsrdf:taIdentRef <urn:zoe> ."
        f"<http://x/d#sentence> a nif:Sentence; {IN_CONTEXT}; nif:beginIndex 0; nif:endIndex 9 .",
    )
    assert [(found.id, m.id, m.text, m.uri) for m in found.mentions] == [
        ("http://x/d", "http://x/d#char=0,3", "Zoë", "urn:zoe")
    ]


AWKWARD = st.text(st.sampled_from("a\"'\\<>#%{} .;\n\r\t\0é😀"), min_size=1, max_size=12)


@settings(max_examples=100)
@given(AWKWARD, AWKWARD, AWKWARD, st.sampled_from(["", "http://x/"]), st.sampled_from(["urn:x:", "http://x/y#"]))
def test_text_stays_text_in_turtle(id, text, link, prefix, base):
    from pyoxigraph import RdfFormat, parse

    plain = Document(prefix + id, text)
    written = turtle([replace(plain, mentions=(replace(mark(plain, 0, 1), uri=f"http://kb/{link}"),))], base)
    assert len(list(parse(written, RdfFormat.TURTLE))) == 16
    assert [d.without_links() for d in read_nif(written, "a.ttl")] == [replace(plain, mentions=(mark(plain, 0, 1),))]


def test_a_folder_gives_its_text_files_as_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(ner, "_load", lambda model: lambda text: [{"start": 3, "end": 11, "score": 0.9}])
    text = "The Müllers left for Zürich."
    for name, encoding in {"a.txt": "utf-8-sig", "in/b.TXT": "utf-16", "c.md": "cp1252", ".git/d.txt": "utf-8"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
    (tmp_path / "mentions.csv").write_text("id")
    found = [(d.id, d.text, [m.text for m in d.mentions]) for d in read_documents([tmp_path])]
    assert found == [(name, text, ["Müllers"]) for name in ("a.txt", "c.md", "in/b.TXT")]


def test_unmarked_text_without_the_extra_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"\.\[ner\]"):
        read("a.jsonl", '{"text": "Ann left."}')


def test_the_real_model_finds_names_to_the_end_of_a_long_text(read):
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    (found,) = read("a.txt", "Ingrid Halvorsen flew to Oslo. " + "It rained all day. " * 150 + "She left Norway.")
    assert [mention.text for mention in found.mentions] == ["Ingrid Halvorsen", "Oslo", "Norway"]
