"""Aborts a build in which the author's code never returns."""

import faulthandler
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import BuildError
from .progress import console

TIMEOUT_S = 90.0
GRACE_PERIOD_S = 3.0


@contextmanager
def enforce_timeout(root: Path) -> Iterator[None]:
    """Exit the process if the block takes more than TIMEOUT_S, and print the author's line that was running."""
    thread_id = threading.get_ident()

    def abort_build() -> None:
        stack = traceback.extract_stack(sys._current_frames()[thread_id])
        project_frames = [frame for frame in stack if Path(frame.filename).is_relative_to(root)]
        frame = ([frame for frame in project_frames if "site-packages" not in frame.filename] or stack)[-1]
        problem = f"this was still running after {TIMEOUT_S:g} s. Look for an infinite loop."
        console.print(f"Error: {BuildError.at_line(frame.filename, frame.lineno, problem)}")
        os._exit(1)

    timer = threading.Timer(TIMEOUT_S, abort_build)
    timer.daemon = True
    timer.start()
    # A kernel holds the GIL, which blocks the timer. faulthandler needs no GIL, and prints the kernel's callers.
    faulthandler.dump_traceback_later(TIMEOUT_S + GRACE_PERIOD_S, exit=True, file=2)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()
