"""Serves a site with instrumentation.js in its pages and its worker, and records what that script reports."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import Receive, Scope, Send

from livefig.dev import static_server

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


class InstrumentedSite:
    def __init__(self, site: Path) -> None:
        self.site = site.resolve()
        self.errors: list[str] = []
        self.worker_count = 0
        #: The last file saved, by its suffix.
        self.saved_files: dict[str, bytes] = {}
        self._files = static_server.create_app(site)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = self.site / scope["path"].lstrip("/")
        path = path / "index.html" if path.is_dir() else path
        if path.parent.name == "reports":
            body = await Request(scope, receive).body()
            if path.name == "problem":
                self.errors.append(body.decode())
            elif path.name == "started":
                self.worker_count += 1
            else:
                self.saved_files[path.suffix] = body
            response = Response()
        elif not path.is_file() or ".." in path.parts:
            self.errors.append(f"{scope['path']} is missing")
            response = Response(status_code=404)
        elif path.suffix == ".html":
            response = HTMLResponse(path.read_text("utf-8").replace("<script", f"<script>{SCRIPT}</script><script", 1))
        elif path.name.startswith("worker"):
            response = Response(SCRIPT + path.read_text("utf-8"), media_type="text/javascript")
        else:
            return await self._files(scope, receive, send)
        await response(scope, receive, send)
