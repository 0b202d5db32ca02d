"""Serving the page, on the loopback address only."""

import hmac
import logging
import secrets
import socket
import zlib
from collections.abc import Callable
from pathlib import Path

import waitress
from flask import Flask, abort, redirect
from werkzeug import Response

from prgraph.base.errors import InputError
from prgraph.base.storage import atomic_path
from prgraph.formats.messages import warn
from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.app import create_app
from prgraph.labelling.project.store import Project

_LOOPBACK = "127.0.0.1"
# Above every port that browsers refuse, and below those that the system hands out.
_PORTS = range(20_000, 30_000)


def serve(
    project: Project, secret: Path, port: int | None, threads: int, announce: Callable[[str, str], None]
) -> None:
    """Serve until interrupted. Once it takes connections, `announce` is given two addresses of the page.

    The second works only once. It is for starting a browser, as all accounts can read a command line.
    """
    adviser, token = Adviser(project, threads), token_of(project, secret)
    app = create_app(project, adviser, token)
    entrance = add_entrance(app, token)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Loading the page fills the queue.
    with _listen(project, port) as listener:
        server = waitress.create_server(app, sockets=[listener], threads=6)
        adviser.start()
        try:
            host = f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
            announce(f"{host}/?token={token}", host + entrance)
            server.run()
        finally:
            adviser.stop()


def token_of(project: Project, secret: Path) -> str:
    """From a file of the user's, and not from the project, copies of which are passed on."""
    try:
        if not (secret.exists() and secret.stat().st_size):
            secret.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(secret) as temporary:
                temporary.touch(0o600)
                temporary.write_text(secrets.token_hex())
        return hmac.digest(secret.read_bytes(), project.seat.encode(), "sha256").hex()[:32]
    except OSError as error:
        warn(f"{secret}: {error.strerror}; the page's address will change when it is started again")
        return secrets.token_hex(16)


def add_entrance(app: Flask, token: str) -> str:
    """Gives a path that leads to the page, once."""
    tickets = {secrets.token_hex(16): f"/?token={token}"}

    @app.get("/enter/<ticket>")
    def enter(ticket: str) -> Response:
        if not (address := tickets.pop(ticket, None)):
            abort(403, "this address has been used; open the one that “prgraph label” prints")
        return redirect(address)

    return f"/enter/{next(iter(tickets))}"


def _listen(project: Project, port: int | None) -> socket.socket:
    """A project has a port of its own, so that an open tab, and its unsaved answers, find it again."""
    usual = _PORTS[zlib.crc32(project.seat.encode()) % len(_PORTS)]
    try:
        return socket.create_server((_LOOPBACK, usual if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((_LOOPBACK, 0))
        raise InputError(f"port {port} cannot be used, or is taken; choose another with --port") from error
