"""Worker processes that persist between requests and exit with their parent. A message is one line of JSON."""

import contextlib
import json
import math
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, BinaryIO, NoReturn
from weakref import WeakSet

from .errors import BuildError
from .parallel import POLL_INTERVAL_S, raise_if_cancelled

_workers: WeakSet[WorkerProcess] = WeakSet()
#: In a worker, the pipe to its parent.
_reply_pipe: BinaryIO
_reply_lock = threading.Lock()


class WorkerProcess:
    """A child process that replies to each line of its input with a line of output."""

    def __init__(self, role: str, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self.role = role
        self.process: Any = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_replies, daemon=True).start()
        _workers.add(self)

    @classmethod
    def start_module(cls, role: str, module: str, *arguments: str) -> WorkerProcess:
        """Run `module`, which calls `serve_requests`. The current directory is left out of its `sys.path`."""
        return cls(role, [sys.executable, "-P", "-m", module, *arguments])

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def send(self, request: Any) -> None:
        # If the process has exited, `receive` reports it.
        with contextlib.suppress(OSError):
            self.process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
            self.process.stdin.flush()

    def receive(self, timeout_s: float | None = None, on_notification: Callable[[Any], None] | None = None) -> Any:
        """Return the next reply. Raise TimeoutError after `timeout_s`, and BuildError if the worker failed.

        `on_notification` gets each value that the worker passes to `send_notification` before that reply.
        """
        deadline_s = math.inf if timeout_s is None else time.monotonic() + timeout_s
        while "notification" in (reply := self._receive_message(deadline_s)):
            if on_notification:
                on_notification(reply["notification"])
        if reply.get("is_last"):
            self.stop()
        if "error" in reply:
            raise BuildError(reply["error"])
        return reply["value"]

    def stop(self, grace_period_s: float = 0) -> None:
        """Kill the process after `grace_period_s`, which it needs in order to stop any workers of its own."""
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            self.process.stdin.close()
            self.process.wait(grace_period_s)
        self.process.kill()
        self.process.wait()

    def _receive_message(self, deadline_s: float) -> dict[str, Any]:
        while True:
            raise_if_cancelled()
            try:
                line = self.replies.get(timeout=POLL_INTERVAL_S)
            except queue.Empty:
                if time.monotonic() > deadline_s:
                    raise TimeoutError from None
                continue
            if not line:
                raise BuildError(f"{self.role} stopped unexpectedly, with exit code {self.process.wait()}.")
            return json.loads(line)

    def _read_replies(self) -> None:
        with self.process.stdout as lines:
            for line in lines:
                self.replies.put(line)
        self.replies.put(b"")


def serve_requests(handle_request: Callable[[Any], Any]) -> None:
    """In a worker: serve requests until the parent closes the pipe or dies, and then exit, even during a request."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Duplicate the pipes, so that the author's `print` and `input` cannot use them.
    global _reply_pipe
    request_pipe, _reply_pipe = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read_requests() -> None:
        for line in request_pipe:
            requests.put(line)
        for worker in list(_workers):
            worker.process.kill()
        os._exit(0)

    threading.Thread(target=read_requests, daemon=True).start()
    while True:
        try:
            reply = {"value": handle_request(json.loads(requests.get()))}
        except BuildError as error:
            reply = {"error": str(error)}
        _send_reply(reply)


def send_notification(value: Any) -> None:
    """In a worker, from any thread: send the parent a value that is not a reply."""
    _send_reply({"notification": value})


def abort_request(error: BuildError) -> NoReturn:
    """In a worker, from another thread: reply to the current request with `error`, and exit."""
    _send_reply({"error": str(error), "is_last": True})
    os._exit(1)


def _send_reply(reply: dict[str, Any]) -> None:
    with _reply_lock:
        _reply_pipe.write(json.dumps(reply).encode() + b"\n")
        _reply_pipe.flush()
