"""A tab in Chromium or in Firefox, behind the few calls that the report's tests need.

Playwright drives only its own build of Firefox, so Debian's is driven by WebDriver BiDi.
"""

import base64
import json
import os
import shutil
import subprocess
import time
from itertools import count

import pypdfium2
import pytest
from websockets.sync.client import connect

PATIENCE = 120
KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011"}
KEYS |= {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
NO_NETWORK = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
}


def wait_for(look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "the browser did not answer"
        time.sleep(0.05)
    return found


def visible(selector, text=""):
    """JavaScript for the elements that are shown."""
    return (
        f"[...document.querySelectorAll({json.dumps(selector)})]"
        f".filter((node) => node.checkVisibility() && node.textContent.includes({json.dumps(text)}))"
    )


class Tab:
    def __init__(self, folder):
        self.folder, self._numbers = folder, count()

    def open(self, html):
        path = self.folder / f"report{next(self._numbers)}.html"
        path.write_bytes(html if isinstance(html, bytes) else html.encode())
        self.visit(path.as_uri())

    def each(self, selector, expression, text=""):
        return self.evaluate(f"{visible(selector, text)}.map((node) => {expression})")

    def texts(self, selector):
        return self.each(selector, r"node.textContent.replace(/\s+/g, ' ').trim()")

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def styles(self, selector, name):
        return self.each(selector, f"getComputedStyle(node).{name}")

    def is_in_sight(self, selector):
        """Nothing covers it, and it is not scrolled away."""
        self.painted()
        return self.each(selector, f"node.contains(document.elementFromPoint(...{self._MIDDLE}))") == [True]

    def click(self, selector, text=""):
        self.evaluate(f"{visible(selector, text)}[0].scrollIntoView({{block: 'center', inline: 'center'}})")
        self.painted()
        self.click_at(*map(int, self.each(selector, self._MIDDLE, text)[0]))

    def painted(self):
        self.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(1))))")

    def find(self, words):
        self.evaluate("document.querySelector('.search').focus(), document.querySelector('.search').select()")
        self.press(*words)

    def resize(self, width):
        self.set_size(width, 700)
        self.painted()

    def printed(self):
        pages = pypdfium2.PdfDocument(self.pdf())
        return " ".join(word for page in pages for word in page.get_textpage().get_text_bounded().split())

    def open_labels(self, text):
        (path := self.folder / "earlier.jsonl").write_text(text, encoding="utf-8")
        self.evaluate("document.querySelector('.reviewed').textContent = ''")
        self.choose_file("input[type=file]", str(path))
        return wait_for(lambda: self.each(".labels", "node.querySelector('.reviewed').textContent")[0])

    _MIDDLE = "((box) => [box.x + box.width / 2, box.y + box.height / 2])(node.getClientRects()[0])"


class ChromiumTab(Tab):
    def __init__(self, folder, page):
        super().__init__(folder)
        self._page = page
        self.visit, self.evaluate, self.click_at = page.goto, page.evaluate, page.mouse.click
        self.pdf, self.choose_file = page.pdf, page.set_input_files

    def press(self, *keys):
        for key in keys:
            (self._page.keyboard.press if key in KEYS else self._page.keyboard.type)(key)

    def set_size(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def save_labels(self):
        with self._page.expect_download() as download:
            self.click(".save-labels")
        return download.value.path().read_text(encoding="utf-8")


class Firefox:
    def __init__(self, socket, downloads):
        self._socket, self._numbers, self.downloads, self.problems = socket, count(), downloads, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "browsingContext.userPromptOpened"])

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": (number := next(self._numbers)), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            self.problems.append(reply)
        assert reply["type"] == "success", reply
        return reply["result"]


class FirefoxTab(Tab):
    def __init__(self, folder, firefox):
        super().__init__(folder)
        self._firefox = firefox
        self._context = firefox.send("browsingContext.create", type="tab")["context"]
        self.set_size(1200, 700)

    def send(self, method, **params):
        return self._firefox.send(method, context=self._context, **params)

    def visit(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete")

    def evaluate(self, expression):
        return json.loads(self._run(f"(async () => JSON.stringify((await ({expression})) ?? null))()")["value"])

    def click_at(self, x, y):
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *clicks])

    def press(self, *keys):
        self._act("key", [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")])

    def set_size(self, width, height):
        self.send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def pdf(self):
        return base64.b64decode(self.send("browsingContext.print")["data"])

    def choose_file(self, selector, path):
        self.send("input.setFiles", element=self._run(f"document.querySelector({json.dumps(selector)})"), files=[path])

    def save_labels(self):
        self.click(".save-labels")
        path = self._firefox.downloads / "labels.jsonl"
        text = wait_for(lambda: [*path.parent.iterdir()] == [path] and path.read_text(encoding="utf-8"))
        path.unlink()
        return text

    def _act(self, kind, actions):
        self.send("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def _run(self, expression):
        target = {"context": self._context}
        reply = self._firefox.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("firefox-esr is not on PATH")
    profile, downloads = tmp_path_factory.mktemp("profile"), tmp_path_factory.mktemp("downloads")
    saving = {"folderList": 2, "dir": str(downloads), "alwaysOpenPanel": False}
    preferences = NO_NETWORK | {f"browser.download.{name}": value for name, value in saving.items()}
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items()))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}, **quiet) as process:
        try:
            notice = profile / "WebDriverBiDiServer.json"
            port = json.loads(wait_for(lambda: notice.exists() and notice.read_text()))["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None, ping_interval=None) as socket:
                yield Firefox(socket, downloads)
        finally:
            process.terminate()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, tmp_path):
    """A tab that must raise no error and open no alert."""
    if request.param == "chromium":
        yield ChromiumTab(tmp_path, request.getfixturevalue("page"))
        return
    firefox = request.getfixturevalue("firefox")
    firefox.problems.clear()
    yield (tab := FirefoxTab(tmp_path, firefox))
    tab.send("browsingContext.close")
    assert firefox.problems == []
