"""What ./dev test-web runs: the browser's engine under node, and the page in a real Chromium."""

import contextlib
import functools
import http.server
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
WARPLOOM = ROOT / "build/bin/warploom"


def warploom(*arguments):
    return subprocess.run([WARPLOOM, *arguments], cwd=ROOT, capture_output=True, text=True)


@contextlib.contextmanager
def static_host(folder):
    """As plain as a host can be: no compression, and no special headers. Gives its address, and the bytes it sends."""
    sent = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def copyfile(self, source, destination):
            sent.append(os.fstat(source.fileno()).st_size)
            super().copyfile(source, destination)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", sent
        finally:
            server.shutdown()


class Window:
    """The page, as its user sees and works it."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, address):
        self.page.goto(address)
        return self.settle()

    def settle(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.page.wait_for_function("globalThis.describeWarploom?.().settled", polling=50)
        self.shown = self.page.evaluate("describeWarploom()")
        assert not self.errors
        return self.shown

    def says(self, words):
        return any(words in text for text in self.shown["words"])

    def click(self, landmark, across=0.5, down=0.5):
        x, y, width, height = self.shown["landmarks"][landmark]
        self.page.mouse.click(x + across * width, y + down * height)
        return self.settle()

    def press(self, key):
        self.page.keyboard.press(key)
        return self.settle()

    def paste(self, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        return self.press("Control+v")


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or pytest.fail("these tests need Chromium, as `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def window(browser):
    size = {"width": 1280, "height": 720}
    with browser.new_context(viewport=size, permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(300_000)
        yield Window(context.new_page())
