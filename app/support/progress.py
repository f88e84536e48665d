"""Prints the progress of long build steps, which may run on several threads, and passes it to a listener."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from time import perf_counter

from rich.console import Console

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


@dataclass(eq=False)
class Step:
    """A step that is in progress."""

    description: str
    has_spinner: bool
    #: The part that is running, if the step has parts.
    detail: str = ""
    #: The fraction of its parts that are complete.
    fraction: float | None = None

    def update(self, detail: str, fraction: float | None) -> None:
        with _lock:
            self.detail, self.fraction = detail, fraction
            _notify_listeners()


#: Each is called with the active steps, oldest first, whenever they change.
listeners: list[Callable[[list[Step]], None]] = []
_active_steps: list[Step] = []
_spinner = console.status("")
_lock = Lock()


@contextmanager
def report_progress(description: str) -> Iterator[Step]:
    """Print `description`, show a spinner during the block, and then print its duration."""
    console.print(f"{description} ...")
    start_s = perf_counter()
    with track_step(description, has_spinner=True) as step:
        yield step
    console.print(f"{description}: {perf_counter() - start_s:.1f} s", style="dim")


@contextmanager
def track_step(description: str, *, has_spinner: bool = False) -> Iterator[Step]:
    """Pass a step to the listeners during the block, without printing it."""
    step = Step(description, has_spinner)
    with _lock:
        _active_steps.append(step)
        _notify_listeners()
    try:
        yield step
    finally:
        with _lock:
            _active_steps.remove(step)
            _notify_listeners()


def _notify_listeners() -> None:
    if any(step.has_spinner for step in _active_steps):
        _spinner.start()
    else:
        _spinner.stop()
    for listener in listeners:
        listener(_active_steps)
