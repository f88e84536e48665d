"""Limits how long a model may run in the compiler's process. Time spent compiling does not count."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from ...support.errors import BuildError
from ...support.subprocesses import abort_request

POLL_INTERVAL_S = 0.1
OPTIONAL_TIMEOUT_S = 4.0


class ActionTimeout(BaseException):
    """A model's own `except Exception` must not catch this."""


class RunningTime:
    """The seconds for which the model has run, in all and since `start_action`."""

    total_s = action_s = 0.0
    is_optional = False

    def start_action(self, is_optional: bool) -> None:
        """An optional action gets ActionTimeout after OPTIONAL_TIMEOUT_S, and so does not stop the build."""
        self.action_s, self.is_optional = 0.0, is_optional


@contextmanager
def limit_running_time(model: str, own_paths: Collection[str], timeouts_s: dict[str, float]) -> Iterator[RunningTime]:
    """End the process with an error if one action exceeds its timeout in `timeouts_s`: "python" or "kernel"."""
    running_time, finished, thread_id = RunningTime(), threading.Event(), threading.get_ident()

    def enforce_timeouts() -> None:
        lock: Any = global_compiler_lock._lock
        while not finished.wait(POLL_INTERVAL_S):
            if not lock.acquire(blocking=False):
                continue
            lock.release()
            running_time.total_s += POLL_INTERVAL_S
            running_time.action_s += POLL_INTERVAL_S
            if running_time.is_optional and running_time.action_s > OPTIONAL_TIMEOUT_S:
                running_time.is_optional = False
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), ctypes.py_object(ActionTimeout))
            elif running_time.action_s > min(timeouts_s.values()):
                stack = traceback.extract_stack(sys._current_frames()[thread_id])
                kind = "kernel" if stack[-1].name == "call_dispatcher" else "python"
                if running_time.action_s > timeouts_s[kind]:
                    frame = ([frame for frame in stack if frame.filename in own_paths] or stack)[-1]
                    problem = (
                        f"the dry run of {model} on this machine exceeded its limit of {timeouts_s[kind]:g} s. "
                        f"Look for an infinite loop or too much work{' in this kernel' * (kind == 'kernel')}."
                    )
                    abort_request(BuildError.at_line(frame.filename, frame.lineno, problem))

    threading.Thread(target=enforce_timeouts, daemon=True).start()
    try:
        yield running_time
    finally:
        finished.set()
