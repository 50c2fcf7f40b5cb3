"""Headless Chromium, which notes every address that a page asks for."""

import shutil
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@dataclass
class Visit:
    page: Any
    asked: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # by the page's own policy, before anything was sent

    def hosts(self):
        return {urlsplit(url).hostname for url in set(self.asked) - set(self.refused)} - {None}


@pytest.fixture
def visit():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        visit = Visit(browser.new_page(viewport={"width": 1300, "height": 900}))
        visit.page.on("request", lambda request: visit.asked.append(request.url))
        visit.page.on("websocket", lambda socket: visit.asked.append(socket.url))
        visit.page.on("requestfailed", lambda request: request.failure == "csp" and visit.refused.append(request.url))
        yield visit
        browser.close()
