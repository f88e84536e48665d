"""Serves a built site with compression and cache headers, like a production static host."""

import errno
import mimetypes
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..support.errors import BuildError

LOOPBACK = "127.0.0.1"
#: The build's own content hashes, and the bundler's.
HASHED_NAME_PATTERN = re.compile(r"\.[0-9a-f]{16}\.|/assets/[\w-]+-[0-9A-Z]{8}\.js$")
COMPRESSIBLE_SUFFIXES = ("/", ".html", ".js", ".mjs", ".css", ".json", ".svg", ".txt", ".wasm")
HEADERS = {"Cache-Control": "no-cache"}
# The system's own table may lack these or, on Windows, have them wrong.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}


def create_app(site: Path) -> ASGIApp:
    """Return an ASGI application that serves the directory `site`."""
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    static_app = Starlette(routes=[Mount("/", StaticFiles(directory=site, html=True))])
    gzip_app = GZipMiddleware(static_app, compresslevel=4)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if message["status"] == 200 and HASHED_NAME_PATTERN.search(scope["path"]):
                    headers["Cache-Control"] = "max-age=31536000, immutable"
            await send(message)

        await (gzip_app if scope["path"].endswith(COMPRESSIBLE_SUFFIXES) else static_app)(
            scope, receive, send_with_headers
        )

    return serve


def create_listener(host: str = LOOPBACK, port: int = 0) -> socket.socket:
    """Return a socket bound to `port`, or to any free port by default. Raise BuildError if that fails."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BuildError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
        raise BuildError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None


@contextmanager
def serve_in_background(site: Path | ASGIApp, listener: socket.socket | None = None) -> Iterator[str]:
    """Serve `site` in a background thread, and yield its URL."""
    with listener or create_listener() as bound_socket:
        app = create_app(site) if isinstance(site, Path) else site
        config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([bound_socket],), daemon=True)
        thread.start()
        host, port = bound_socket.getsockname()[:2]
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        finally:
            server.should_exit = True
            thread.join()
