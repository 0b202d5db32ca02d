"""Serving the page, on the loopback address only."""

import logging
import socket
import zlib
from collections.abc import Callable

import waitress

from prgraph.base.errors import InputError
from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.app import create_app
from prgraph.labelling.project.store import Project

_LOOPBACK = "127.0.0.1"
# Above every port that browsers refuse, and below those that the system hands out.
_PORTS = range(20_000, 30_000)


def serve(project: Project, port: int | None, threads: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is given the address once it takes connections."""
    adviser = Adviser(project, threads)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Loading the page fills the queue.
    with _listen(project, port) as listener:
        server = waitress.create_server(create_app(project, adviser), sockets=[listener], threads=6)
        adviser.start()
        try:
            announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/")
            server.run()
        finally:
            adviser.stop()


def _listen(project: Project, port: int | None) -> socket.socket:
    """A project has a port of its own, so that an open tab, and its unsaved answers, find it again."""
    usual = _PORTS[zlib.crc32(project.identifier.encode()) % len(_PORTS)]
    try:
        return socket.create_server((_LOOPBACK, usual if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((_LOOPBACK, 0))
        raise InputError(f"port {port} cannot be used, or is taken; choose another with --port") from error
