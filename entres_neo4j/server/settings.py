"""Writes Neo4j's configuration."""

import shutil
from pathlib import Path

from entres_neo4j.server.address import LOOPBACK
from entres_neo4j.server.release import Release

TEMPLATES = Path(__file__).with_name("conf")


def write_settings(folder: Path, release: Release, bolt_port: int, http_port: int, page_cache_mb: int) -> None:
    for name in ("conf", "import", "web"):  # Browser is served only if web/ exists
        (folder / name).mkdir(exist_ok=True)
    for template in TEMPLATES.iterdir():
        shutil.copyfile(template, folder / "conf" / template.name)
    bolt, http = f"{LOOPBACK}:{bolt_port}", f"{LOOPBACK}:{http_port}"
    settings = release.settings | {
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.memory.pagecache.size": f"{page_cache_mb}m",
        # Browser calls font, crash-report and analytics hosts whatever the telemetry settings say.
        "dbms.security.http_static_content_security_policy_header": (
            f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{bolt}; frame-ancestors 'none'"
        ),
    }
    with (folder / "conf/neo4j.conf").open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in settings.items())
