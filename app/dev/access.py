"""Keeps an unpublished site from being read by other websites that are open in the author's browser."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAME_PATTERN = re.compile(r"([a-z0-9-]+\.)*localhost|127(\.\d{1,3}){3}|::1")
#: CSP has no syntax for an IPv6 address.
LOOPBACK_SOURCES = "localhost:* *.localhost:* 127.0.0.1:*"


class LocalAccessMiddleware:
    """Allows access only to local pages: those on a loopback host, or on the host name that the request addresses.

    The opaque origin `null` is not local, because any website can produce it with a sandboxed frame.
    """

    def __init__(self, app: ASGIApp, listen_host: str = "localhost") -> None:
        self.app = app
        machine_name = socket.gethostname().lower()
        self.host_names = {listen_host.lower(), machine_name, f"{machine_name.partition('.')[0]}.local"} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_headers = Headers(scope=scope)
        host = _parse_host(f"//{request_headers.get('host', '')}")
        # By DNS rebinding, a website can point its own name at this server and become same-origin with it.
        if not (host in self.host_names or LOOPBACK_NAME_PATTERN.fullmatch(host) or _is_ip_address(host)):
            message = f"livefig does not serve the host name {host!r}. Use an IP address, or pass the name to --host."
            return await PlainTextResponse(message, 403)(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_access_headers(MutableHeaders(scope=message), request_headers, host)
            await send(message)

        await self.app(scope, receive, send_with_headers)


def _add_access_headers(response_headers: MutableHeaders, request_headers: Headers, host: str) -> None:
    def is_local(header_name: str) -> bool:
        page_host = _parse_host(request_headers.get(header_name, ""))
        return page_host == host or bool(LOOPBACK_NAME_PATTERN.fullmatch(page_host))

    response_headers.add_vary_header("Origin")
    if is_local("origin"):
        response_headers["Access-Control-Allow-Origin"] = request_headers["origin"]
    # <script> and <img> need no CORS, and embed.js holds every figure's markup.
    response_headers["Cross-Origin-Resource-Policy"] = "cross-origin" if is_local("referer") else "same-site"
    # A framed figure sends readouts and tracebacks to its parent.
    host_source = "" if ":" in host else f" {host}:*"
    response_headers.append("Content-Security-Policy", f"frame-ancestors 'self' {LOOPBACK_SOURCES}{host_source}")


def _parse_host(url: str) -> str:
    """Return the lower-case host of `url`, or "" if it has none."""
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
