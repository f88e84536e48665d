"""Runs build steps on threads, which mostly wait for worker processes, and cancels them cooperatively."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from threading import Event

import psutil

from .errors import BuildError

JOBS_VARIABLE = "LIVEFIG_JOBS"
#: An allowance for one kernel compiler and one Pyodide.
BYTES_PER_JOB = 1 << 30
#: How often a blocked task checks for cancellation.
POLL_INTERVAL_S = 0.05

#: The events of the task groups that enclose the current task.
_cancel_events: ContextVar[tuple[Event, ...]] = ContextVar("cancel_events", default=())


class TaskCancelled(BaseException):
    """Unwinds a task whose group has ended. It is not an Exception, so that no handler reports it as a failure."""


def raise_if_cancelled() -> None:
    """Raise TaskCancelled if the current task's group has ended. A task calls this while it waits."""
    if any(event.is_set() for event in _cancel_events.get()):
        raise TaskCancelled


def get_job_count() -> int:
    """Return LIVEFIG_JOBS, or else one job for each usable core, as far as the available memory allows."""
    if text := os.environ.get(JOBS_VARIABLE):
        if not text.isdecimal() or int(text) < 1:
            raise BuildError(f"{JOBS_VARIABLE} must be a whole number of at least 1; got {text!r}")
        return int(text)
    return max(1, min(os.process_cpu_count() or 1, psutil.virtual_memory().available // BYTES_PER_JOB))


@contextmanager
def start_tasks[T](tasks: Sequence[Callable[[], T]]) -> Iterator[list[Future[T]]]:
    """Start `tasks` in order, `get_job_count()` at a time. On exit, cancel the unfinished ones and wait for them."""
    cancel_event = Event()

    def run_task(task: Callable[[], T]) -> T:
        with _cancel_events.set((*_cancel_events.get(), cancel_event)):
            raise_if_cancelled()
            return task()

    with ThreadPoolExecutor(get_job_count()) as executor:
        try:
            yield [executor.submit(copy_context().run, run_task, task) for task in tasks]
        finally:
            cancel_event.set()


def run_in_parallel[T](tasks: Sequence[Callable[[], T]]) -> list[T]:
    """Return the results of `tasks`. If several fail, raise the error of the first in `tasks`, whichever ends first."""
    with start_tasks(tasks) as futures:
        return [_wait_for_result(future) for future in futures]


def _wait_for_result[T](future: Future[T]) -> T:
    # On Windows, Ctrl+C does not interrupt a wait that has no timeout.
    while not wait([future], POLL_INTERVAL_S).done:
        raise_if_cancelled()
    return future.result()
