"""Links into Neo4j Browser, and the style and saved queries for it."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from entres_neo4j.errors import InputError, suggestion
from entres_neo4j.graph import queries, records
from entres_neo4j.graph.project import Project
from entres_neo4j.server import Address
from entres_neo4j.tables import replacing

SAVED = ("largest-entities", "bridges", "near-misses", "decisions")
STYLE = Path(__file__).with_name("templates") / "entres.grass"
HTTP_PORT, HTTPS_PORT = 7474, 7473  # Neo4j's defaults
AURA_HOSTS, AURA_BROWSER = ".databases.neo4j.io", "https://browser.neo4j.io/"
_FITS_A_STYLE = re.compile(r"[\w .-]+").fullmatch  # a style has no way to quote a property's name


def link(project: Project, name: str | None, saved: str | None, styling: bool) -> dict[str, Any]:
    """The `query` for an entity's surroundings, a saved query or the style, and the `url` that fills it in."""
    if saved not in (None, *SAVED):
        raise InputError(f"The saved queries are {', '.join(SAVED)}; not {saved!r}.{suggestion(str(saved), SAVED)}")
    if (name is not None) + bool(saved) + styling > 1:
        raise InputError("A link holds one thing. Give a record or entity, or --query, or --style.")
    if styling:  # Browser takes a style only as a command by itself
        query = f":style {style(project).strip()}"
    elif name is None:
        query = _filled(saved or SAVED[0], project=project.name)
    else:
        entity = records.entity_named(project, name)
        keys = records.candidates_named(project, [name], records.NAMING)[1][name] or [entity["centre"]]
        query = _filled("entity", project=project.name, entity=entity["id"], record=keys[0])
    address = project.database.address
    return {"url": url(address, query), "query": query, "is_local": address.browser_url is not None}


def url(address: Address, query: str) -> str:
    """It names the user, and never the password. For a user's own server, the place of Browser is a guess."""
    bolt = urlsplit(address.uri)
    host = f"[{bolt.hostname}]" if ":" in (bolt.hostname or "") else bolt.hostname or ""
    usual = f"https://{host}:{HTTPS_PORT}/browser/" if "+s" in bolt.scheme else f"http://{host}:{HTTP_PORT}/browser/"
    page = address.browser_url or (AURA_BROWSER if host.endswith(AURA_HOSTS) else usual)
    scheme = bolt.scheme.replace("+ssc", "+s")  # a web page leaves trust in certificates to the browser
    asked = {"dbms": f"{scheme}://{quote(address.username, safe='')}@{bolt.netloc}", "db": address.database}
    asked |= {"cmd": "edit", "arg": query}
    return page + "?" + urlencode({name: value for name, value in asked.items() if value}, quote_via=quote)


def style(project: Project) -> str:
    """The shipped style, with records captioned as this project's entities are."""
    names = [records.property_of(column) for column in project.state.caption if _FITS_A_STYLE(column)]
    return STYLE.read_text(encoding="utf-8").replace("{_id}", " ".join(f"{{{name}}}" for name in names or ["_id"]))


def save(project: Project, folder: Path) -> list[str]:
    """Writes the files that Browser imports when they are dropped on it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be made: {error.strerror}. Choose another --save.") from None
    files = {STYLE.name: style(project)}
    files |= {f"entres-{name}.cypher": _filled(name, project=project.name) + "\n" for name in SAVED}
    for name, text in files.items():
        with replacing(folder / name) as file:
            file.write(text.encode())
    return [str(folder / name) for name in files]


def literal(text: str) -> str:
    """A Cypher string, as a link cannot carry parameters. Signs at which Browser would cut it are spelt by number."""

    def spelt(sign: str) -> str:
        if sign in "'\\":
            return "\\" + sign  # by number these would keep their meaning, as Cypher reads the numbers first
        is_plain = sign.isalnum() or sign in " _-.:" or ord(sign) > 0xFFFF
        return sign if is_plain else f"\\u{ord(sign):04x}"

    return "'" + "".join(map(spelt, text)) + "'"


def _filled(name: str, /, **values: str) -> str:
    return re.sub(r"\$(\w+)", lambda found: literal(values[found[1]]), queries.source(f"browser/{name}")).strip()
