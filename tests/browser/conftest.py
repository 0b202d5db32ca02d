"""The page in real Chromium: `pytest tests/browser`, with the `browser` extra and `chromium` on the PATH."""

import logging
import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from projects import example
from werkzeug.serving import make_server

from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.app import create_app

expect.set_options(timeout=30_000)
logging.getLogger("werkzeug").setLevel(logging.WARNING)


class Site:
    """A project's server, which a test can stop, suspend and restart without the cost of a process."""

    def __init__(self, project, host, is_learning):
        self.project, self.path, self._open = project, project.path, threading.Event()
        self._open.set()
        self.restart()
        self.adviser.catch_up(project.state())
        if is_learning:
            self.adviser.start()
            host.stack.callback(self.adviser.stop, wait=True)
        self.address = f"{host(self)}?token=secret"

    def __call__(self, environ, respond):
        self._open.wait()
        if not self._app:
            raise ConnectionAbortedError  # The server then closes the connection without a word.
        return self._app(environ, respond)

    def stop(self):
        self._app = None

    def restart(self):
        """With nothing learnt yet."""
        self.adviser = Adviser(self.project)
        self._app = create_app(self.project, self.adviser, "secret")

    def learn(self):
        self.adviser.catch_up(self.project.state())

    @contextmanager
    def suspended(self):
        self._open.clear()
        try:
            yield
        finally:
            self._open.set()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, or if anything breaks the content security policy."""
    problems = []
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
        context.on("dialog", lambda dialog: dialog.accept())
        yield context.new_page()
        assert not problems


@pytest.fixture
def host():
    """Serves a WSGI application on a free port of the loopback address."""
    with ExitStack() as stack:

        def host(app):
            server = make_server("127.0.0.1", 0, app, threaded=True)
            threading.Thread(target=server.serve_forever, args=[0.02]).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.port}/"

        host.stack = stack
        yield host


@pytest.fixture
def serve(host):
    """Unless it `is_learning`, a site is fitted once, and again only when the test says so."""

    def serve(project, is_learning=False):
        return Site(host.stack.enter_context(project), host, is_learning)

    return serve


@pytest.fixture
def site(serve, tmp_path):
    return serve(example(tmp_path / "example.project"))
