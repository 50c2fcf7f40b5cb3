"""Downloads, against a mirror on loopback."""

import errno
import hashlib
import random
import shutil
import socket
import threading
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from entres_neo4j.errors import ServerError
from entres_neo4j.progress import QUIET, Progress
from entres_neo4j.server import LocalServer, download
from entres_neo4j.server.download import fetch
from entres_neo4j.server.release import RELEASES, Jar

CONTENT = random.Random(0).randbytes(5 * download.CHUNK_BYTES)
JAR = Jar("org.example:thing:1.0:linux", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
PATH = "/repo/org/example/thing/1.0/thing-1.0-linux.jar"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        mirror.offsets.append(start)
        if self.path != PATH:
            return self.send_error(404)
        start = start if mirror.serves_ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(mirror.content) - start))
        self.end_headers()
        self.wfile.write(mirror.content[start : mirror.breaks_at][: mirror.bytes_per_answer])

    def log_message(self, *arguments):
        pass


class Counter(Progress):
    done = total = 0

    @contextmanager
    def task(self, title, total=None):
        self.total = total
        yield lambda amount: setattr(self, "done", self.done + amount)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)


@pytest.fixture
def mirror(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.offsets, server.serves_ranges = CONTENT, [], True
        server.breaks_at = server.bytes_per_answer = None
        monkeypatch.setenv("ENTRES_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}/repo/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetched(folder):
    """Fetches the jar, and checks that the progress bar ends full."""
    progress = Counter()
    fetch([JAR], folder, progress)
    assert progress.done == progress.total
    return (folder / JAR.name).read_bytes()


def test_a_jar_is_fetched_once(mirror, tmp_path):
    assert fetched(tmp_path) == fetched(tmp_path) == CONTENT
    assert mirror.offsets == [0]


def test_an_interrupted_download_resumes_in_the_next_run(mirror, tmp_path):
    mirror.breaks_at = 2 * download.CHUNK_BYTES
    with pytest.raises(ServerError, match="the download resumes"):
        fetch([JAR], tmp_path, QUIET)
    assert not (tmp_path / JAR.name).exists()
    mirror.breaks_at, mirror.offsets = None, []
    assert fetched(tmp_path) == CONTENT
    assert mirror.offsets == [2 * download.CHUNK_BYTES]


def test_a_connection_that_keeps_dropping_is_followed_to_the_end(mirror, tmp_path):
    mirror.bytes_per_answer = download.CHUNK_BYTES
    assert fetched(tmp_path) == CONTENT
    assert len(mirror.offsets) == 5


@pytest.mark.parametrize("serves_ranges", [True, False])
@pytest.mark.parametrize("part", [CONTENT[:99], b"damaged", CONTENT, CONTENT + b"!"], ids=len)
def test_any_leftover_part_leads_to_the_right_jar(mirror, tmp_path, part, serves_ranges):
    mirror.serves_ranges = serves_ranges
    (tmp_path / f"{JAR.name}.part").write_bytes(part)
    assert fetched(tmp_path) == CONTENT


@pytest.mark.parametrize("content", [CONTENT[::-1], b"<html>Sign in</html>", b"", CONTENT + b"!"], ids=len)
def test_other_content_is_refused_and_not_kept(mirror, tmp_path, content):
    mirror.content = content
    with pytest.raises(ServerError, match=r"thing-1\.0-linux\.jar .* wrong checksum"):
        fetch([JAR], tmp_path, QUIET)
    assert not list(tmp_path.glob("*.jar*"))


def test_a_jar_damaged_in_the_cache_is_fetched_again(mirror, tmp_path):
    fetched(tmp_path)
    (tmp_path / JAR.name).write_bytes(CONTENT[1:])
    assert fetched(tmp_path) == CONTENT


def test_a_mirror_without_the_jar_is_named_without_its_password(mirror, tmp_path, monkeypatch):
    password = "kept-secret"
    monkeypatch.setenv("ENTRES_MAVEN_MIRROR", f"http://me:{password}@127.0.0.1:{mirror.server_port}/other")
    with pytest.raises(ServerError, match=r"http://127\.0\.0\.1:\d+/other: it answers HTTP 404") as caught:
        fetch([JAR], tmp_path, QUIET)
    assert password not in "".join(traceback.format_exception(caught.value))


def test_a_first_start_with_no_network_names_the_ways_out(mirror, tmp_path, monkeypatch):
    server = LocalServer(tmp_path / "home", tmp_path / "cache")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ENTRES_MAVEN_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(ServerError, match=r"needs the network.*ENTRES_MAVEN_MIRROR.*NEO4J_URI"):
            server.start()
    assert not server.status().running


def test_a_full_disk_is_found_before_the_download(mirror, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with pytest.raises(ServerError, match=r"disk is full.*Free some space, or set ENTRES_CACHE"):
        fetch([JAR], tmp_path, QUIET)
    assert mirror.offsets == []


def test_a_disk_that_fills_during_the_download_is_reported(mirror, tmp_path, monkeypatch):
    def open_unless_part(path, *arguments, real=Path.open, **options):
        if path.suffix == ".part":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_unless_part)
    with pytest.raises(ServerError, match=r"No space left on device\. Free some space"):
        fetch([JAR], tmp_path, QUIET)


@pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)
def test_each_list_pins_the_server_and_browser_under_distinct_names(release):
    jars = release.jars()
    assert jars[0].coordinates == f"org.neo4j:neo4j:{release.version()}"
    assert any(jar.name.startswith("neo4j-browser-") for jar in jars)
    assert len({jar.name.casefold() for jar in jars}) == len(jars)
    assert all(len(bytes.fromhex(jar.sha256)) == 32 for jar in jars)
