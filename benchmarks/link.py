"""A slow connection, simulated in the server so that it throttles the page and its worker alike."""

import asyncio
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class ThrottledLink:
    """Serves an application with one shared bandwidth limit, and counts the bytes of the response bodies."""

    def __init__(self, app: ASGIApp, bits_per_s: float, round_trip_s: float) -> None:
        self.app, self.bits_per_s, self.round_trip_s = app, bits_per_s, round_trip_s
        self.sent_bytes = 0
        self.idle_from_s = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_throttled(message: Message) -> None:
            size = len(message.get("body", b""))
            self.sent_bytes += size
            self.idle_from_s = max(self.idle_from_s, perf_counter()) + 8 * size / self.bits_per_s
            await asyncio.sleep(self.idle_from_s - perf_counter())
            await send(message)

        await asyncio.sleep(self.round_trip_s)
        await self.app(scope, receive, send_throttled)
