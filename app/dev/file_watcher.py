"""Waits for a change to any of a set of files.

Only their own directories are watched, and not recursively, so the size of the project does not matter. An event only
prompts a comparison of file states: a write to any other file, such as a log, is not reported.
"""

import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Any

lazy from watchfiles import watch

#: {path: the result of `get_file_state`}
FileStates = dict[str, Any]

#: How long watchfiles groups events.
STEP_MS = 20
#: An editor may save in several steps, so a change is reported once the states have been stable for this long.
SETTLE_S = 0.04
#: States are also compared at this interval. A change just before the watch starts has no event, and nor has one that
#: another machine makes on a network drive.
RECHECK_MS = 1000


def get_file_state(path: Path | str) -> Any:
    """Return JSON values that change when a file does, or when a directory gains or loses an entry."""
    try:
        if Path(path).is_dir():
            return sorted(item.name for item in Path(path).iterdir() if not item.name.startswith((".", "__pycache__")))
        status = Path(path).stat()
    except OSError:
        return None
    return [status.st_mtime_ns, status.st_size, status.st_ino]


def get_file_states(paths: Iterable[Path | str]) -> FileStates:
    return {str(path): get_file_state(path) for path in paths}


def wait_for_change(states: FileStates, stop_event: Event | None = None) -> list[str]:
    """Block until some paths differ from `states`, and return them. A path may be missing, a symlink or a directory.

    Once `stop_event` is set, return even if none differs.
    """
    stop_event = stop_event or Event()
    while not (changed_paths := _find_settled_changes(states)) and not stop_event.is_set():
        try:
            _wait_for_event(states, stop_event)
        except OSError, RuntimeError:
            # A directory was removed before the watch started, or the system has no watches left.
            time.sleep(SETTLE_S)
    return changed_paths


def _find_settled_changes(states: FileStates) -> list[str]:
    previous, current = states, get_file_states(states)
    while current != previous:
        time.sleep(SETTLE_S)
        previous, current = current, get_file_states(states)
    return [path for path in states if current[path] != states[path]]


def _wait_for_event(states: FileStates, stop_event: Event) -> None:
    """Return once a path differs from `states`, other directories need to be watched, or `stop_event` is set."""
    directories = _get_watch_directories(states)
    options: dict[str, Any] = {"step": STEP_MS, "rust_timeout": RECHECK_MS, "yield_on_timeout": True}
    with closing(watch(*directories, watch_filter=None, recursive=False, stop_event=stop_event, **options)) as events:
        for _ in events:
            if get_file_states(states) != states or _get_watch_directories(states) != directories:
                return


def _get_watch_directories(paths: Iterable[str]) -> set[Path]:
    """Return the nearest existing directory of each path and of its symlink target.

    A watch on a file itself would end when an editor replaced the file, and cannot start before the file exists.
    """
    targets = {target for path in map(Path, paths) for target in (path.absolute(), path.resolve())}
    return {next(filter(Path.is_dir, (target, *target.parents)), target).resolve() for target in targets}
