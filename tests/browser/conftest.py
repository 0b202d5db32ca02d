"""The page in real Chromium: `pytest tests/browser`, with the `browser` extra and `chromium` on the PATH."""

import shutil
import threading
from contextlib import ExitStack
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright
from projects import example
from werkzeug.serving import make_server

from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.app import create_app
from prgraph.labelling.project.store import Project

expect.set_options(timeout=20_000)


class Site(NamedTuple):
    address: str
    project: Project
    adviser: Adviser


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
    def serve(project):
        adviser = Adviser(host.stack.enter_context(project))
        adviser.catch_up(project.state())
        adviser.start()
        host.stack.callback(adviser.stop, wait=True)
        return Site(host(create_app(project, adviser)), project, adviser)

    return serve


@pytest.fixture
def site(serve, tmp_path):
    return serve(example(tmp_path / "example.project"))
