import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
TOKEN = "a-token-for-these-tests"


@contextmanager
def serving(*arguments, token=""):
    command = [sys.executable, "-m", "entails", "serve", "--port", "0", *arguments]
    environment = os.environ | {"ENTAILS_TOKEN": token}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            with httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def start_server():
    return serving


@pytest.fixture(scope="session")
def api():
    """A client of a server that has the ferry examples as its sources."""
    with serving("examples/ferry") as client:
        yield client


@pytest.fixture(scope="session")
def strict():
    """A client of a server with a token, small limits and no sources."""
    with serving("--method", "bm25", "--max-body", "1", "--max-requests", "1", token=TOKEN) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    expect.set_options(timeout=120_000 if os.environ.get("CI") else 30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page that must raise no error, open no alert and ask nothing of another machine."""
    page, problems = browser.new_page(viewport={"width": 1200, "height": 700}), []
    own = ("file:", "http://127.0.0.1:")
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
    yield page
    page.close()
    assert problems == []
