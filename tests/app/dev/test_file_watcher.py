"""Changes that wake `livefig serve`, and changes that do not."""

import queue
import shutil
import threading
import time

import pytest
import watchfiles

from livefig.dev import file_watcher
from livefig.dev.file_watcher import get_file_states, wait_for_change

TIMEOUT_S = 10
#: Long enough for a watch to start, and for a change to be reported if it is going to be.
QUIET_S = 0.3


@pytest.fixture
def watch_calls(monkeypatch):
    """Records each call of `watch`. The periodic comparison is turned off, so only an event can report a change."""
    calls = queue.SimpleQueue()

    def record_watch(*directories, **options):
        calls.put((set(directories), options["recursive"]))
        return watchfiles.watch(*directories, **options)

    monkeypatch.setattr(file_watcher, "watch", record_watch)
    monkeypatch.setattr(file_watcher, "RECHECK_MS", 0)
    return calls


@pytest.fixture
def model_path(tmp_path):
    (tmp_path / "pendulum").mkdir()
    (tmp_path / "pendulum/model.py").write_text("first")
    return tmp_path / "pendulum/model.py"


def assert_no_report(reports):
    with pytest.raises(queue.Empty):
        reports.get(timeout=QUIET_S)


def start_waiting(*paths):
    """Return a queue that receives the result of `wait_for_change`."""
    reports, states = queue.SimpleQueue(), get_file_states(paths)
    threading.Thread(target=lambda: reports.put(wait_for_change(states)), daemon=True).start()
    assert_no_report(reports)
    return reports


def save_by_rename(path):
    path.with_suffix(".tmp").write_text("second")
    path.with_suffix(".tmp").replace(path)


def save_with_backup(path):
    path.rename(path.with_suffix(".py~"))
    path.write_text("second")


def replace_directory(path):
    draft = shutil.copytree(path.parent, path.parent.with_name("draft"))
    path.parent.rename(path.parent.with_name("backup"))
    draft.rename(path.parent)


SAVES = {
    "write": lambda path: path.write_text("second"),
    "rename": save_by_rename,
    "backup": save_with_backup,
    "directory": replace_directory,
    "delete": lambda path: path.unlink(),
}


@pytest.mark.parametrize("save", SAVES)
def test_save_is_reported(watch_calls, model_path, save):
    reports = start_waiting(model_path)
    SAVES[save](model_path)
    assert reports.get(timeout=TIMEOUT_S) == [str(model_path)]


def test_other_files_are_neither_reported_nor_watched_recursively(watch_calls, model_path, tmp_path):
    (tmp_path / "data/nested").mkdir(parents=True)
    reports = start_waiting(model_path, tmp_path / "panel.yaml")
    for name in ("serve.log", "pendulum/notes.txt", "data/nested/table.csv"):
        (tmp_path / name).write_text("text")
    assert_no_report(reports)
    (tmp_path / "panel.yaml").touch()
    assert reports.get(timeout=TIMEOUT_S) == [str(tmp_path / "panel.yaml")]
    assert watch_calls.get() == ({tmp_path, model_path.parent}, False) and watch_calls.empty()


def test_file_in_missing_directory_is_reported(watch_calls, tmp_path):
    path = tmp_path / "new/nested/figure.py"
    reports = start_waiting(path)
    path.parent.mkdir(parents=True)
    assert_no_report(reports)
    path.touch()
    assert reports.get(timeout=TIMEOUT_S) == [str(path)]


def test_new_entry_in_directory_is_reported(watch_calls, tmp_path):
    reports = start_waiting(tmp_path)
    (tmp_path / "picture.webp").touch()
    assert reports.get(timeout=TIMEOUT_S) == [str(tmp_path)]


def test_edit_during_build_is_reported_without_event(watch_calls, model_path):
    states = get_file_states([model_path])
    model_path.write_text("second")
    assert wait_for_change(states) == [str(model_path)] and watch_calls.empty()


@pytest.mark.parametrize("change", ["target", "link"])
def test_symlink_change_is_reported(watch_calls, model_path, tmp_path, change):
    (tmp_path / "site").mkdir()
    link = tmp_path / "site/model.py"
    link.symlink_to(model_path)
    reports = start_waiting(link)
    save_by_rename(model_path if change == "target" else link)
    assert reports.get(timeout=TIMEOUT_S) == [str(link)]


def test_save_in_several_steps_is_reported_after_last(watch_calls, model_path, monkeypatch):
    monkeypatch.setattr(file_watcher, "SETTLE_S", 1)
    reports = start_waiting(model_path)
    for length in range(6, 14):
        model_path.write_text("x" * length)
        time.sleep(0.2)
        assert reports.empty()
    assert reports.get(timeout=TIMEOUT_S) == [str(model_path)]


@pytest.mark.parametrize("failure", ["no events", "no watches"])
def test_change_is_reported_without_notifications(model_path, tmp_path_factory, monkeypatch, failure):
    def watch_elsewhere(*_, **options):
        if failure == "no watches":
            raise OSError("OS file watch limit reached")
        return watchfiles.watch(tmp_path_factory.mktemp("unrelated"), **options)

    monkeypatch.setattr(file_watcher, "watch", watch_elsewhere)
    reports = start_waiting(model_path)
    model_path.write_text("second")
    assert reports.get(timeout=TIMEOUT_S) == [str(model_path)]
