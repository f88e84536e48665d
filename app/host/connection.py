"""The host's end of the connection to one view of a figure. static/host/transport.js is the other end.

A message is {"id", "ask", "ticket", "body"}. Its reply has the same "id", the "ticket" that the next message must
quote, and a "value", an "error", or the seconds to "wait" before a retry. A browser therefore cannot queue work or
replies: it must read each reply before it can send another request.
"""

import base64
import json
import logging
import secrets
import traceback
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from sims.runtime import wire

from .guarded_player import GuardedPlayer, is_valid_request

#: In characters. At three bytes each, that is just under a Bokeh server's maximum message size.
MAX_REQUEST_LENGTH = 6_000_000
MAX_CALLS = 256
MAX_ID_LENGTH = 64
#: The fraction of the host's time that one view may use, after an initial burst of BURST_S seconds.
MAX_TIME_FRACTION, BURST_S = 0.5, 1.0
#: Compiling a kernel takes seconds, once, and the reader should not then have to wait as long again.
MAX_WAIT_S = 2.0
#: The estimated throughput of a reply, whose transmission also counts against the rate limit.
BYTES_PER_S = 200e6

logger = logging.getLogger("livefig")


class RateLimiter:
    """A token bucket of seconds of work, which refills at MAX_TIME_FRACTION."""

    def __init__(self, clock: Callable[[], float] = perf_counter) -> None:
        self.clock = clock
        self.next_allowed_s = clock() - BURST_S / MAX_TIME_FRACTION

    def get_wait_s(self) -> float:
        """Return the time until more work is allowed."""
        return max(0.0, self.next_allowed_s - self.clock())

    def record_work(self, start_s: float, extra_s: float = 0.0) -> None:
        """Charge for work that ran from `start_s` until now, plus `extra_s`."""
        now_s = self.clock()
        cost_s = (now_s - start_s + extra_s) / MAX_TIME_FRACTION
        self.next_allowed_s = min(
            max(self.next_allowed_s, start_s - BURST_S / MAX_TIME_FRACTION) + cost_s, now_s + MAX_WAIT_S
        )


class Connection:
    """The player of one view, and the requests that it accepts. Tracebacks reach the browser only if `trusted`."""

    def __init__(
        self, player: GuardedPlayer, files: dict[str, Path], session_id: str | None = None, *, trusted: bool = False
    ) -> None:
        self.player = player
        self.files = files
        self.session_id = session_id
        self.trusted = trusted
        self.ticket = ""
        #: The id of the last message that was replied to.
        self.last_message_id: str | None = None
        self.rate_limiter = RateLimiter()
        self.paused = False
        self.failed = False

    def receive(self, message: Any) -> dict[str, Any] | None:
        """Return the reply to `message`, or None if it is malformed or has the wrong ticket."""
        match message:
            case {"id": str(message_id), "ask": "hello"} if len(message_id) <= MAX_ID_LENGTH:
                reply: dict[str, Any] = {
                    "greeting": True,
                    "value": {"characters": MAX_REQUEST_LENGTH, "calls": MAX_CALLS},
                }
            case {"id": str(message_id), "ask": str(request_type), "ticket": str(ticket)} if (
                len(message_id) <= MAX_ID_LENGTH and ticket == self.ticket != ""
            ):
                reply = self._handle_rate_limited(request_type, message.get("body"))
            case _:
                return None
        # A "hello" that was retried while Python was busy must not invalidate the ticket from its first copy.
        if message_id != self.last_message_id or "greeting" not in reply:
            self.ticket, self.last_message_id = secrets.token_hex(8), message_id
        return {"id": message_id, "ticket": self.ticket, **reply}

    def _handle_rate_limited(self, request_type: str, body: Any) -> dict[str, Any]:
        if wait_s := self.rate_limiter.get_wait_s():
            return {"wait": wait_s}
        start_s = self.rate_limiter.clock()
        reply = self._handle_request(request_type, body)
        self.rate_limiter.record_work(start_s, len(reply.get("value", b"")) / BYTES_PER_S)
        return reply

    def _handle_request(self, request_type: str, body: Any) -> dict[str, Any]:
        match request_type, body:
            case "file", str(name) if name in self.files:
                return {"value": self.files[name].read_bytes()}
            case "paused", bool(paused):
                self.paused = paused
                return {}
            case "calls", str(text) if calls := _parse_calls(text):
                return {"value": self._run_calls(calls)}
            case "calls", [str(text), str(encoded)] if len(text) + len(encoded) <= MAX_REQUEST_LENGTH:
                if (calls := _parse_calls(text)) and (attachment := _decode_attachment(encoded)):
                    return {"value": self._run_calls(calls, attachment)}
        return {"error": "The page sent a malformed or oversized request."}

    def _run_calls(self, calls: list[Any], attachment: bytes = b"") -> bytes:
        try:
            if self.failed:
                player = self.player
                self.player = GuardedPlayer(player.model, player.get_settings(), player.media_options)
                self.failed = False
            return wire.encode_reply(self.player.run_calls(calls, attachment))
        except Exception:
            self.failed = True
            logger.exception("%s stopped with an error", self.player.model.__name__)
            return wire.encode_reply(
                {"error": traceback.format_exc() if self.trusted else "The server’s log has the cause."}
            )


def _decode_attachment(text: str) -> bytes:
    """Return the bytes that `text` encodes, or none if it is not Base64."""
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        return b""


def _parse_calls(text: str) -> list[Any]:
    """Return the calls in a request, or none if it is too large or malformed."""
    if len(text) > MAX_REQUEST_LENGTH:
        return []
    try:
        request = json.loads(text)
    except ValueError, RecursionError:
        return []
    return request["calls"] if is_valid_request(request, MAX_CALLS) else []
