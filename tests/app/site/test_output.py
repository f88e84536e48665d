import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from livefig.site import staging
from livefig.site.output import LEDGER_FILE, publish_site
from livefig.support.errors import BuildError


def read_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file() and path.name != LEDGER_FILE)
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


def test_rebuild_removes_only_own_stale_files(tmp_path):
    publish_site({"index.html": b"1", "old/a.js": b"a", "kept/b.js": b"b", "edited.js": b"c"}, tmp_path)
    (tmp_path / "kept/mine.txt").write_bytes(b"mine")
    (tmp_path / "edited.js").write_bytes(b"mine too")
    publish_site({"index.html": b"2"}, tmp_path)
    assert read_files(tmp_path) == {"index.html": b"2", "kept/mine.txt": b"mine", "edited.js": b"mine too"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("foreign_name", ["index.html", "cloth", "cloth/index.html", "new.js/notes", LEDGER_FILE])
def test_foreign_file_stops_build(tmp_path, foreign_name):
    publish_site({"index.html": b"1"}, tmp_path)
    (tmp_path / foreign_name).parent.mkdir(exist_ok=True)
    (tmp_path / foreign_name).write_bytes(b"mine")
    before = read_files(tmp_path)
    with pytest.raises(BuildError, match=foreign_name.split("/")[0]):
        publish_site({"index.html": b"2", "cloth/index.html": b"2", "new.js": b"2"}, tmp_path)
    assert read_files(tmp_path) == before and (tmp_path / foreign_name).read_bytes() == b"mine"


def test_ledger_cannot_delete_outside_site(tmp_path):
    publish_site({"a": b"mine"}, tmp_path / "site")
    (tmp_path / "mine").write_bytes(b"mine")
    ledger = json.loads((tmp_path / "site" / LEDGER_FILE).read_text())
    (tmp_path / "site" / LEDGER_FILE).write_text(json.dumps({"../mine": ledger["a"]}))
    publish_site({"b": b"b"}, tmp_path / "site")
    assert (tmp_path / "mine").exists()


def test_full_disk_keeps_previous_site(tmp_path, monkeypatch):
    publish_site({"index.html": b"1", "a.js": b"a"}, tmp_path)
    write_bytes = Path.write_bytes

    def write_unless_large(path, data):
        if len(data) > 100:
            raise OSError("No space left on device")
        write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_unless_large)
    with pytest.raises(OSError, match="No space"):
        publish_site({"a.js": b"b", "index.html": b"2" * 200}, tmp_path)
    assert read_files(tmp_path) == {"index.html": b"1", "a.js": b"a"}


OLD_SITE = {"index.html": b"1", "embed.js": b"1", "a/index.html": b"1", "assets/old.js": b"1"}
NEW_SITE = {"index.html": b"2", "embed.js": b"2", "a/index.html": b"2", "b/index.html": b"2", "assets/new.js": b"2"}
KILLED_PUBLISH = f"""
import os, sys
from pathlib import Path
from livefig.site.output import publish_site
replace = Path.replace
Path.replace = lambda source, target: os._exit(9) if target.name == sys.argv[2] else replace(source, target)
publish_site({NEW_SITE!r}, Path(sys.argv[1]))
"""


def test_page_is_deleted_only_with_replace(tmp_path):
    publish_site(NEW_SITE, tmp_path)
    with pytest.raises(BuildError, match=r"does not list:\n  b/\n.*--replace"):
        publish_site(OLD_SITE, tmp_path)
    assert read_files(tmp_path) == NEW_SITE
    publish_site(OLD_SITE, tmp_path, replace=True)
    assert read_files(tmp_path) == OLD_SITE and not (tmp_path / "b").exists()


def test_released_ledger_format_is_accepted(tmp_path):
    (tmp_path / "old.js").write_bytes(b"a")
    (tmp_path / "livefig-files.json").write_text('{"old.js": ["ca978112ca1bbdcafac231b39a23dc4d"]}')
    publish_site(NEW_SITE, tmp_path)
    assert read_files(tmp_path) == NEW_SITE


@pytest.mark.parametrize("killed_at", [LEDGER_FILE, "new.js", "embed.js"])
def test_next_build_cleans_up_after_kill(tmp_path, killed_at):
    publish_site(OLD_SITE, tmp_path)
    assert subprocess.run([sys.executable, "-c", KILLED_PUBLISH, tmp_path, killed_at]).returncode == 9
    assert len(list(tmp_path.glob("livefig-draft-*"))) == 1
    (tmp_path / "livefig-draft-notes").mkdir()
    publish_site(NEW_SITE, tmp_path)
    assert read_files(tmp_path) == NEW_SITE
    assert [path.name for path in tmp_path.glob("livefig-draft-*")] == ["livefig-draft-notes"]


@pytest.fixture
def lock_file(monkeypatch):
    """Makes replacing or deleting a path fail `failure_count` times, as it does on Windows while the file is open."""
    remaining_failures = {}
    replace, unlink = Path.replace, Path.unlink

    def check_lock(path):
        if remaining_failures.get(path):
            remaining_failures[path] -= 1
            raise PermissionError(13, "Access is denied", str(path))

    monkeypatch.setattr(Path, "replace", lambda source, target: check_lock(target) or replace(source, target))
    monkeypatch.setattr(Path, "unlink", lambda path: check_lock(path) or unlink(path))
    monkeypatch.setattr(staging, "RETRY_DELAYS_S", (0, 0))
    return lambda path, failure_count=100: remaining_failures.update({path: failure_count})


@pytest.mark.parametrize("name", [LEDGER_FILE, "embed.js", "index.html", "a/index.html"])
def test_locked_file_rolls_back_whole_site(tmp_path, lock_file, name):
    publish_site(OLD_SITE, tmp_path)
    paths, ledger = set(tmp_path.rglob("*")), (tmp_path / LEDGER_FILE).read_bytes()
    lock_file(tmp_path / name)
    with pytest.raises(BuildError, match="Access is denied") as raised:
        publish_site(NEW_SITE, tmp_path)
    assert str(tmp_path / name) in str(raised.value)
    assert (read_files(tmp_path), set(tmp_path.rglob("*")), (tmp_path / LEDGER_FILE).read_bytes()) == (
        OLD_SITE,
        paths,
        ledger,
    )


def test_briefly_locked_file_is_retried(tmp_path, lock_file):
    publish_site(OLD_SITE, tmp_path)
    lock_file(tmp_path / "index.html", failure_count=2)
    publish_site(NEW_SITE, tmp_path)
    assert read_files(tmp_path) == NEW_SITE


def test_locked_stale_file_is_deleted_by_next_build(tmp_path, lock_file):
    publish_site(OLD_SITE, tmp_path)
    lock_file(tmp_path / "assets/old.js", failure_count=1)
    publish_site(NEW_SITE, tmp_path)
    assert read_files(tmp_path) == NEW_SITE | {"assets/old.js": b"1"}
    publish_site(NEW_SITE, tmp_path)
    assert read_files(tmp_path) == NEW_SITE


def test_draft_directory_inherits_permissions(tmp_path, monkeypatch):
    """On Windows, os.mkdir turns the mode 0o700 into an owner-only ACL."""
    modes, mkdir = {}, os.mkdir

    def record_mode(path, mode=0o777):
        modes[Path(path).name] = mode
        mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", record_mode)
    publish_site(NEW_SITE, tmp_path)
    assert [mode for name, mode in modes.items() if name.startswith("livefig-draft-")] == [0o777]
