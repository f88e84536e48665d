"""Serves a site under development. Its pages reload after a successful build, and show the error of a failed one.

A request for a figure that is not compiled queues its compilation, and gets a page that shows the progress.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from html import escape
from pathlib import Path
from typing import Any

from starlette.responses import HTMLResponse, StreamingResponse
from starlette.types import Receive, Scope, Send

from . import static_server
from .figure_requests import FigureRequests
from .rebuild_loop import BuildResult

EVENTS_PATH = "/livefig-events"
SCRIPT_PATH = Path(__file__).parents[1] / "templates" / "preview.js"
WAITING_PAGE_PATH = SCRIPT_PATH.with_suffix(".html")
MISSING_PAGE = (
    '<!doctype html><meta charset="utf-8"><title>livefig</title><link rel="icon" href="data:,">'
    "<body>No such page.</body>"
)
DEFERRED_PAGE_PATTERN = re.compile(r"<!doctype html>\s*<html[^>]* data-deferred")
#: A browser opens at most six connections to a server. Pages beyond this count reconnect repeatedly instead.
MAX_EVENT_STREAMS = 3
POLL_INTERVAL_S = 0.02


class LiveReloadApp:
    """An ASGI application that serves a site, and injects the reload script into its pages."""

    def __init__(self, site_directory: Path) -> None:
        self.site_directory = site_directory.resolve()
        self.static_app = static_server.create_app(site_directory)
        self.requests = FigureRequests()
        #: Two threads share this, so it is replaced and never mutated.
        self.build_status: dict[str, Any] = {"build": None, "problem": None}
        self.compiled_names: set[str] = set()
        self.progress: dict[str, Any] = {"text": "", "fraction": None}
        #: The error message of each figure whose last compilation failed.
        self.failures: dict[str, str] = {}
        self.stream_count = 0
        self.is_closing = False

    def publish_result(self, result: BuildResult) -> None:
        """Send the result of a build to every page."""
        if not result.error_message:
            if not result.figure_name:
                self.failures.clear()
            self.build_status = {"build": result.build_id, "problem": None}
            self.compiled_names = set(result.compiled_names)
        elif result.figure_name:
            self.failures[result.figure_name] = result.error_message
        else:
            self.build_status = self.build_status | {"problem": result.error_message}

    def publish_progress(self, progress: dict[str, Any]) -> None:
        """Send waiting pages the "text" of the running steps, and the "fraction" of one that is complete."""
        self.progress = progress

    def close(self) -> None:
        """End the event streams, so that the server can stop."""
        self.is_closing = True

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path == EVENTS_PATH:
            stream = StreamingResponse(
                self._stream_events(), headers={"Cache-Control": "no-store"}, media_type="text/event-stream"
            )
            await stream(scope, receive, send)
        elif path.endswith(("/", ".html")) and not static_server.HASHED_NAME_PATTERN.search(path):
            await self._create_page_response(path)(scope, receive, send)
        else:
            # Another site's page may request embed.js before the first build has written it.
            while not (self.build_status["build"] or self.build_status["problem"] or self.is_closing):
                await asyncio.sleep(POLL_INTERVAL_S)
            await self.static_app(scope, receive, send)

    def _create_page_response(self, path: str) -> HTMLResponse:
        attributes = {"build": self.build_status["build"] or "", "events": EVENTS_PATH}
        pages = {
            f"/{page.relative_to(self.site_directory).as_posix()}": page for page in self.site_directory.rglob("*.html")
        }
        if not attributes["build"]:
            html, status_code = WAITING_PAGE_PATH.read_text("utf-8"), 503 if self.build_status["problem"] else 202
        elif not (page := pages.get(path + "index.html" * path.endswith("/"))):
            html, status_code = MISSING_PAGE, 404
        elif DEFERRED_PAGE_PATTERN.match(html := page.read_text("utf-8")):
            attributes["figure"], status_code = page.parent.name, 202
            self.compiled_names.discard(page.parent.name)
            self.failures.pop(page.parent.name, None)
            self.requests.enqueue(page.parent.name)
        else:
            status_code = 200
            if page.with_name("embed.html").exists():
                self.requests.mark_open(page.parent.name)
        markup = " ".join(f'data-{name}="{escape(value)}"' for name, value in attributes.items())
        script = f"<script {markup}>{SCRIPT_PATH.read_text('utf-8')}</script>"
        before, end, after = html.rpartition("</body>")
        return HTMLResponse(before + script + end + after if end else html, status_code, static_server.HEADERS)

    async def _stream_events(self) -> AsyncIterator[str]:
        self.stream_count += 1
        try:
            last_sent, keep_open = None, self.stream_count <= MAX_EVENT_STREAMS
            while not self.is_closing and (keep_open or not last_sent):
                figures = {"compiled": sorted(self.compiled_names), "failures": self.failures.copy()}
                status = self.build_status | figures | {"progress": self.progress}
                if last_sent != status:
                    last_sent = status
                    yield f"retry: 400\ndata: {json.dumps(status)}\n\n"
                await asyncio.sleep(POLL_INTERVAL_S)
        finally:
            self.stream_count -= 1
