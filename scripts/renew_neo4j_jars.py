"""Pins a Neo4j release: resolves its jars with Maven, and lists each with its size and SHA-256 sum.

python scripts/renew_neo4j_jars.py current 2026.08.1
python scripts/renew_neo4j_jars.py 5.26 5.26.30
"""

import argparse
import hashlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from entres_neo4j.server.release import LISTS, RELEASES, Jar

BROWSER_VERSION = "5.24.0"  # works with both releases
LIST_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list"
POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>entres</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version></dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{browser}</version>
    </dependency>
  </dependencies>
</project>"""
LISTED = re.compile(
    r"^ +(?P<name>[^:\s]+:[^:]+):jar(?P<classifier>:[^:]+)??:(?P<version>[^:]+):(?:compile|runtime):(?P<path>.+\.jar)",
    re.MULTILINE,
)


def resolve(maven: str, version: str, browser: str) -> list[Jar]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(version=version, browser=browser), encoding="utf-8")
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-Dsort=false", "-DoutputFile=list"]
        subprocess.run([maven, "-B", "-q", "--strict-checksums", LIST_GOAL, *options], cwd=folder, check=True)
        listing = Path(folder, "list").read_text(encoding="utf-8")
    jars = []
    for found in LISTED.finditer(listing):
        content = Path(found["path"]).read_bytes()
        coordinates = f"{found['name']}:{found['version']}{found['classifier'] or ''}"
        jars.append(Jar(coordinates, len(content), hashlib.sha256(content).hexdigest()))
    return jars


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", choices=RELEASES)
    parser.add_argument("version")
    parser.add_argument("--browser", default=BROWSER_VERSION, help="the version of Neo4j Browser")
    arguments = parser.parse_args()
    maven = shutil.which("mvn") or parser.error("Maven (mvn) is not on the PATH")
    jars = resolve(maven, arguments.version, arguments.browser)
    lines = [
        "# Written by scripts/renew_neo4j_jars.py. In class-path order: coordinates, bytes, SHA-256.",
        *(" ".join(map(str, jar)) for jar in jars),
    ]
    (LISTS / f"{arguments.release}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"{len(jars)} jars, {sum(jar.size for jar in jars) / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
