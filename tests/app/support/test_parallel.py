"""Parallel build steps: their order, their number, and their cancellation."""

import sys
import time
from threading import Barrier, Event
from types import SimpleNamespace

import pytest
from filelock import FileLock

from livefig.runtime.cache import call_if_cached, get_cached_directory
from livefig.support import parallel
from livefig.support.errors import BuildError
from livefig.support.subprocesses import WorkerProcess

TIMEOUT_S = 30


@pytest.fixture(autouse=True)
def cache_directory(monkeypatch, tmp_path):
    monkeypatch.setenv(parallel.JOBS_VARIABLE, "3")
    monkeypatch.setenv("LIVEFIG_CACHE", str(tmp_path))
    return tmp_path


def test_tasks_run_concurrently_and_results_keep_their_order():
    barrier = Barrier(3, timeout=TIMEOUT_S)
    tasks = [lambda index=index: (barrier.wait(), index)[1] for index in range(3)]
    assert parallel.run_in_parallel(tasks) == [0, 1, 2]


def test_error_of_first_task_is_raised_even_if_it_fails_last():
    has_second_failed = Event()

    def fail_first():
        has_second_failed.wait(TIMEOUT_S)
        time.sleep(4 * parallel.POLL_INTERVAL_S)
        raise BuildError("first")

    def fail_second():
        has_second_failed.set()
        raise BuildError("second")

    with pytest.raises(BuildError, match="first"):
        parallel.run_in_parallel([fail_first, fail_second])


def test_interrupt_cancels_waiting_tasks_and_removes_drafts(cache_directory):
    barrier = Barrier(3, timeout=TIMEOUT_S)
    worker = WorkerProcess("A silent worker", [sys.executable, "-c", "import sys; sys.stdin.read()"])

    def wait_for_worker():
        get_cached_directory("kind", "working", lambda _: (barrier.wait(), worker.receive(TIMEOUT_S)))

    def wait_for_lock():
        barrier.wait()
        get_cached_directory("kind", "locked", lambda _: None)

    (cache_directory / "kind").mkdir()
    tasks = [lambda: parallel.run_in_parallel([wait_for_worker]), wait_for_lock]
    lock = FileLock(cache_directory / "kind/locked.lock")
    with lock, pytest.raises(KeyboardInterrupt), parallel.start_tasks(tasks) as futures:
        barrier.wait()
        raise KeyboardInterrupt
    worker.stop()
    assert [type(future.exception()) for future in futures] == [parallel.TaskCancelled] * 2
    assert not list(cache_directory.glob("kind/*/"))


@pytest.mark.parametrize(("core_count", "available_gib", "expected"), [(8, 64, 8), (8, 3.5, 3), (8, 0.2, 1)])
def test_job_count_is_bounded_by_cores_and_memory(monkeypatch, core_count, available_gib, expected):
    monkeypatch.delenv(parallel.JOBS_VARIABLE)
    monkeypatch.setattr("os.process_cpu_count", lambda: core_count)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=int(available_gib * 2**30)))
    assert parallel.get_job_count() == expected


@pytest.mark.parametrize("text", ["0", "-1", "two"])
def test_invalid_job_count_is_named(monkeypatch, text):
    monkeypatch.setenv(parallel.JOBS_VARIABLE, text)
    with pytest.raises(BuildError, match=f"LIVEFIG_JOBS must be .*'{text}'"):
        parallel.get_job_count()


def test_call_if_cached_never_populates_even_in_tasks():
    def get_entry():
        return parallel.run_in_parallel([lambda: get_cached_directory("kind", "key", lambda _: None)])

    assert call_if_cached(get_entry) is None
    assert get_entry() == call_if_cached(get_entry)
