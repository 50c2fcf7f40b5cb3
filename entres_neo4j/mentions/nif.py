"""The NLP Interchange Format (NIF 2), read and written as RDF."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import IO
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from entres_neo4j.errors import InputError
from entres_neo4j.mentions.documents import Document, Mention, mark, offset

NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
PREFIXES = {
    "nif": NIF,
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "dcterms": "http://purl.org/dc/terms/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LINK = PREFIXES["itsrdf"] + "taIdentRef"
IDENTIFIER = PREFIXES["dcterms"] + "identifier"
STRUCTURE = {NIF + name for name in ("Context", "Title", "Paragraph", "Sentence", "Word")}
WHOLE_TEXT = re.compile(r"#(char=0,\d*|offset_0_\d+)$")  # left out of a document's id, which outlives its length
SPAN = re.compile(r"(?:char=|offset_)(\d+)[,_](\d+)$")
RELATIVE_TO = "file:///"  # for a file that has relative IRIs and no @base
WEB_ADDRESS = re.compile(r"(https?://|urn:|file:///)\S+")

Properties = defaultdict[str, list[str]]


def read_nif(utf8: bytes, name: str) -> list[Document]:
    resources: defaultdict[str, Properties] = defaultdict(lambda: defaultdict(list))
    try:
        for quad in parse(utf8, RdfFormat.TURTLE, base_iri=RELATIVE_TO, lenient=True):
            if not isinstance(quad.subject, Triple) and not isinstance(quad.object, Triple):
                resources[quad.subject.value][quad.predicate.value].append(quad.object.value)
    except SyntaxError as error:
        cause = error.msg.rpartition(": ")[2][:100]
        raise InputError(f"{name}, line {error.lineno}: not valid Turtle ({cause}). Mend it there.") from None
    try:
        return _documents(resources)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _documents(resources: Mapping[str, Properties]) -> list[Document]:
    documents = {
        iri: Document(_one(iri, found, IDENTIFIER) or WHOLE_TEXT.sub("", iri), text)
        for iri, found in resources.items()
        if (text := _one(iri, found, NIF + "isString")) is not None
    }
    if not documents:
        raise InputError("there is no nif:Context with a nif:isString. Give a NIF file that holds its texts.")
    mentions = defaultdict(list)
    for iri, found in resources.items():
        context = _one(iri, found, NIF + "referenceContext")
        is_named = found[LINK] or found[PREFIXES["itsrdf"] + "taClassRef"]
        if context is None and found[LINK] and iri not in documents:
            raise InputError(f"the mention <{iri}> has no nif:referenceContext. Add the one of its document.")
        if context is None or not (is_named or STRUCTURE.isdisjoint(found[TYPE])) or (iri == context and not is_named):
            continue
        if context not in documents:
            raise InputError(f"the mention <{iri}> is in <{context}>, which has no nif:isString here. Add its text.")
        mentions[context].append(_mention(documents[context], iri, found))
    return [
        replace(document, mentions=tuple(sorted(mentions[iri], key=lambda mention: (mention.start, mention.end))))
        for iri, document in documents.items()
    ]


def _mention(document: Document, iri: str, found: Properties) -> Mention:
    span = SPAN.search(iri)
    start, end = (
        offset(document, f"nif:{index}", _one(iri, found, NIF + index) or (span[group] if span else None))
        for group, index in enumerate(("beginIndex", "endIndex"), start=1)
    )
    own_id = _one(iri, found, IDENTIFIER) or (iri if ":" in iri else None)  # a blank node's label is arbitrary
    link = min((uri for uri in found[LINK] if uri and uri != RELATIVE_TO), default=None)
    return mark(document, start, end, id=own_id, label=_one(iri, found, NIF + "anchorOf"), uri=link)


def _one(iri: str, found: Properties, predicate: str) -> str | None:
    values = set(found[predicate])
    if len(values) > 1:
        raise InputError(f"<{iri}> has {len(values)} values of <{predicate}>. Keep one.")
    return min(values, default=None)


def write_nif(
    documents: Iterable[Document],
    uris: Mapping[str, str],
    base_uri: str,
    file: IO[bytes],
    *,
    triples_only: bool = False,
) -> None:
    """Writes Turtle, or N-Triples, in which each mention has the URI that `uris` gives for its id."""
    triples = (triple for document in documents for triple in _triples(document, uris, base_uri))
    serialize(triples, file, RdfFormat.N_TRIPLES if triples_only else RdfFormat.TURTLE, prefixes=PREFIXES)


def _triples(document: Document, uris: Mapping[str, str], base_uri: str) -> Iterator[Triple]:
    is_address = WEB_ADDRESS.fullmatch(document.id) and "#" not in document.id
    address = document.id if is_address else f"{base_uri.replace('#', '/')}document/{quote(document.id, safe='')}"
    context = _iri(f"{address}#char=0,{len(document.text)}")
    yield from _string(context, "Context", document.id, 0, len(document.text))
    yield Triple(context, NamedNode(NIF + "isString"), Literal(document.text))
    taken = {context}
    for mention in document.mentions:
        phrase = _iri(f"{address}#char={mention.start},{mention.end}")
        if phrase in taken:  # it is the whole text, or the span is marked twice
            phrase = _iri(f"{address}#mention={quote(mention.id, safe='')}")
        taken.add(phrase)
        yield from _string(phrase, "Phrase", mention.id, mention.start, mention.end)
        yield Triple(phrase, NamedNode(NIF + "anchorOf"), Literal(mention.text))
        yield Triple(phrase, NamedNode(NIF + "referenceContext"), context)
        yield Triple(phrase, NamedNode(LINK), _iri(uris[mention.id]))


def _string(subject: NamedNode, kind: str, id: str, start: int, end: int) -> Iterator[Triple]:
    for name in ("String", "RFC5147String", kind):
        yield Triple(subject, NamedNode(TYPE), NamedNode(NIF + name))
    yield Triple(subject, NamedNode(IDENTIFIER), Literal(id))
    count = NamedNode(PREFIXES["xsd"] + "nonNegativeInteger")
    yield Triple(subject, NamedNode(NIF + "beginIndex"), Literal(str(start), datatype=count))
    yield Triple(subject, NamedNode(NIF + "endIndex"), Literal(str(end), datatype=count))


def _iri(uri: str) -> NamedNode:
    """The URI as it is where RDF allows that, and otherwise with as little as possible percent-encoded."""
    for spelling in (uri, quote(uri, safe="%/:?#@!$&'()*+,;=")):
        with suppress(ValueError):
            return NamedNode(spelling)
    scheme, _, rest = uri.partition(":")
    return NamedNode(f"{scheme}:{quote(rest, safe='')}")
