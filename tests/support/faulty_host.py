"""A static host that adds headers to responses and corrupts chosen files."""

import asyncio
import mimetypes
import re

from starlette.datastructures import MutableHeaders
from starlette.responses import Response

from livefig.dev import static_server

#: Shortens the intervals of a worker, which Playwright's clock does not reach.
FAST_INTERVALS = "{ const every = setInterval; globalThis.setInterval = (tick, ms) => every(tick, ms / 10); }"
CACHE_HEADERS = {"Cache-Control": "max-age=31536000, immutable", "ETag": '"1"'}


class FaultyHost:
    """An ASGI application for `site`.

    `faults` maps a path pattern to "missing", "stalled", "cut off", "text/plain", or a function that rewrites the
    file's bytes. The browser may cache each faulty response. `headers` are added to every response.
    """

    def __init__(self, site):
        self.site = site
        self.application = static_server.create_app(site)
        self.faults = {}
        self.headers = {}

    async def __call__(self, scope, receive, send):
        async def send_with_headers(message):
            if message["type"] == "http.response.start":
                message.setdefault("headers", [])
                MutableHeaders(scope=message).update(self.headers)
            await send(message)

        path = scope["path"] + "index.html" * scope["path"].endswith("/")
        fault = next((fault for pattern, fault in self.faults.items() if re.search(pattern, path)), None)
        if fault == "stalled":
            return await self._stall(path, send_with_headers)
        respond = self._create_response(path, fault) if fault else self.application
        await respond(scope, receive, send_with_headers)

    async def _stall(self, path, send):
        content_type = mimetypes.guess_type(path)[0] or "application/octet-stream"
        await send(
            {"type": "http.response.start", "status": 200, "headers": [(b"content-type", content_type.encode())]}
        )
        await send({"type": "http.response.body", "body": b" ", "more_body": True})
        while self.faults:
            await asyncio.sleep(0.1)
        await send({"type": "http.response.body"})

    def _create_response(self, path, fault):
        if fault == "missing":
            return Response(status_code=404, headers=CACHE_HEADERS)
        body, content_type = (self.site / path[1:]).read_bytes(), mimetypes.guess_type(path)[0]
        if fault == "text/plain":
            content_type = fault
        else:
            body = body[: len(body) // 2] if fault == "cut off" else fault(body)
        return Response(body, headers=CACHE_HEADERS, media_type=content_type)


def prepend(script):
    """Return a fault that runs `script` before a file's own code."""
    return lambda body: script.encode() + body
