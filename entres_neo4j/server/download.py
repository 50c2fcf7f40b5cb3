"""Fetches a release's jars from a Maven repository."""

import hashlib
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from http import HTTPStatus
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from entres_neo4j.errors import ServerError
from entres_neo4j.progress import Advance, Progress
from entres_neo4j.server.disk import MB, exclusive, require_space, write_private
from entres_neo4j.server.release import Jar

if TYPE_CHECKING:
    from requests import Session

THREADS = 8  # most jars are small, so latency counts for more than bandwidth
TIMEOUT_SECONDS = (10, 30)  # to connect, and between bytes
ATTEMPTS = 3  # in a row that bring nothing new
PAUSE_SECONDS = 0.5
CHUNK_BYTES = 2**16
MIRROR_FIX = "set ENTRES_MAVEN_MIRROR to another Maven repository, or NEO4J_URI to a server of your own"


def fetch(jars: Sequence[Jar], folder: Path, progress: Progress) -> None:
    """Leaves every jar in `folder` with the listed checksum. Files are hashed again only after one has changed."""
    stamp = folder / "verified"
    if stamp.is_file() and stamp.read_text(encoding="utf-8") == fingerprint(jars, folder):
        return
    with exclusive(folder, "ENTRES_CACHE", progress):
        missing = [jar for jar in jars if not _is_intact(jar, folder / jar.name)]
        if missing:
            _download_all(missing, folder, progress)
        write_private(stamp, fingerprint(jars, folder))


def fingerprint(jars: Sequence[Jar], folder: Path) -> str:
    """Changes when the list does, or when a file is touched."""
    digest = hashlib.sha256()
    for jar in jars:
        path = folder / jar.name
        state = (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None
        digest.update(repr((jar, state)).encode())
    return digest.hexdigest()


def repository_url() -> str:
    if mirror := os.environ.get("ENTRES_MAVEN_MIRROR"):
        return mirror.rstrip("/")
    from jgo.constants import MAVEN_CENTRAL_URL

    return MAVEN_CENTRAL_URL


def _is_intact(jar: Jar, path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == jar.sha256


def _download_all(jars: Sequence[Jar], folder: Path, progress: Progress) -> None:
    import requests

    total = sum(jar.size for jar in jars)
    require_space(folder, total - sum(_size(_partial(folder, jar)) for jar in jars))
    progress.note(f"Fetching Neo4j Community (GPL-3.0, {total / MB:.0f} MB) into {folder}. This happens once.")
    with (
        progress.task("Fetching Neo4j", total) as advance,
        requests.Session() as session,
        ThreadPoolExecutor(THREADS) as pool,
    ):
        downloader = _Downloader(session, folder, advance)
        try:
            largest_first = sorted(jars, key=lambda jar: -jar.size)
            for done in as_completed([pool.submit(downloader.download, jar) for jar in largest_first]):
                done.result()
        finally:
            downloader.abandoned.set()


def _partial(folder: Path, jar: Jar) -> Path:
    return folder / f"{jar.name}.part"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


class _Downloader:
    def __init__(self, session: "Session", folder: Path, advance: Advance) -> None:
        self.session, self.folder, self.advance = session, folder, advance
        self.repository = repository_url()
        self.shown_repository = re.sub(r"^(\w+://)?.*@", r"\1", self.repository)  # without its credentials
        self.abandoned = Event()  # set on a fault or Ctrl-C, so that the other threads end soon

    def download(self, jar: Jar) -> None:
        partial = _partial(self.folder, jar)
        resumed = _size(partial)
        self.advance(resumed)
        self._complete(jar, partial)
        if self.abandoned.is_set():
            return
        if _is_intact(jar, partial):
            partial.replace(self.folder / jar.name)
            return
        self.advance(-_size(partial))
        partial.unlink(missing_ok=True)
        if not resumed:
            raise ServerError(
                f"{jar.name} from {self.shown_repository} has the wrong checksum and was discarded. "
                f"Try again, {MIRROR_FIX}."
            )
        self.download(jar)  # the part from an earlier run may have been the damaged one

    def _complete(self, jar: Jar, partial: Path) -> None:
        import requests

        furthest, failures = _size(partial), 0
        while _size(partial) < jar.size and not self.abandoned.is_set():
            try:
                return self._receive(jar, partial)
            except requests.RequestException as error:
                failures = 0 if _size(partial) > furthest else failures + 1
                furthest = max(furthest, _size(partial))
                if failures == ATTEMPTS or isinstance(error, requests.ConnectTimeout):
                    # The library's own message quotes the URL, which may hold a password.
                    raise ServerError(
                        f"Cannot fetch Neo4j from {self.shown_repository}: {_cause(error, jar)}. "
                        f"The first start needs the network: try again (the download resumes), {MIRROR_FIX}."
                    ) from None
                self.abandoned.wait(failures * PAUSE_SECONDS)

    def _receive(self, jar: Jar, partial: Path) -> None:
        have = _size(partial)
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        url = f"{self.repository}/{jar.repository_path}"
        with self.session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                self.advance(-have)
                have = 0
            with partial.open("ab" if have else "wb") as file:
                for chunk in response.iter_content(CHUNK_BYTES):
                    file.write(chunk)
                    self.advance(len(chunk))
                    if self.abandoned.is_set() or file.tell() > jar.size:
                        return


def _cause(error: Exception, jar: Jar) -> str:
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        return f"it answers HTTP {error.response.status_code} for {jar.name}"
    causes = {
        exceptions.SSLError: "the TLS connection failed (REQUESTS_CA_BUNDLE names the certificates to trust)",
        exceptions.ProxyError: "the proxy cannot be used",
        exceptions.Timeout: "it does not answer",
        ValueError: "that is no http or https address",
    }
    return next((cause for kind, cause in causes.items() if isinstance(error, kind)), "no connection")
