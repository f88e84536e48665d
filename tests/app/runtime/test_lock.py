"""Reading Pyodide's lock, and fetching its files from a package source."""

import hashlib
import json
from dataclasses import replace

import pytest
from public_host import run_public_host
from registries import write_lock, write_wheel

from livefig.runtime import lock, pyodide
from livefig.runtime.lock import SOURCE_VARIABLE, load_lock
from livefig.runtime.wheels import PackageNotFoundError
from livefig.support.errors import BuildError


@pytest.fixture
def wheel_path(mirror_directory):
    return write_wheel(mirror_directory, "solver")


@pytest.fixture
def fetch_from(wheel_path, mirror_directory):
    """Return a function that fetches the wheel at `wheel_path` from a source, by a lock that has its hash."""
    local_lock = load_lock(str(write_lock(mirror_directory)))
    return lambda source: replace(local_lock, source=source).fetch_file(local_lock.entries["solver"])


def test_shipped_lock_maps_modules_to_packages(mirror_directory):
    shipped_lock = load_lock()
    assert shipped_lock.find_provider("scipy").file_name.endswith(f"-{pyodide.PLATFORM}.whl")
    assert "scipy" in shipped_lock.find_provider("sklearn").dependencies
    assert shipped_lock.find_provider("absent_package") is None
    assert shipped_lock.entries["libopenblas"].install_directory == pyodide.SHARED_LIBRARY_DIRECTORY
    dependencies = {name for entry in shipped_lock.entries.values() for name in entry.dependencies}
    assert dependencies <= shipped_lock.entries.keys()


def test_default_source_is_read_from_pyodide():
    url = lock.get_default_source()
    assert url.startswith("https://") and url.endswith(f"/v{pyodide.VERSION}/full/")


def test_default_source_is_used_when_none_is_set(fetch_from, wheel_path, monkeypatch):
    with run_public_host(wheel_path.parent) as url:
        monkeypatch.setattr(lock, "get_default_source", lambda: url)
        assert fetch_from(None).read_bytes() == wheel_path.read_bytes()


def test_source_forms(mirror_directory, monkeypatch):
    assert load_lock().source is None
    assert load_lock("https://example.org/pyodide").source == "https://example.org/pyodide/"
    assert load_lock(mirror_directory.as_uri()).source == mirror_directory
    monkeypatch.chdir(mirror_directory.parent)
    monkeypatch.setenv(SOURCE_VARIABLE, "mirror")
    assert load_lock("https://example.org/pyodide").source == mirror_directory


@pytest.mark.parametrize("source", ["ftp://example.org/", "https://", "http://[", "https://example.org/lock.json"])
def test_invalid_source_is_named(mirror_directory, source):
    with pytest.raises(BuildError, match=f"must be the http or https URL.*package_source.*{SOURCE_VARIABLE}"):
        load_lock(source)


def test_invalid_lock_file_is_named(mirror_directory):
    path = write_lock(mirror_directory)
    path.write_text(path.read_text().replace("2026_0", "2025_0"))
    with pytest.raises(BuildError, match=f"ABI 2025_0, but the browser's platform is {pyodide.PLATFORM}"):
        load_lock(str(path))
    path.write_text(json.dumps([]))
    with pytest.raises(BuildError, match="is not a readable pyodide-lock"):
        load_lock(str(path))


def test_cached_file_needs_no_source(fetch_from, wheel_path):
    with run_public_host(wheel_path.parent) as url:
        fetch_from(url)
    assert fetch_from(url).read_bytes() == wheel_path.read_bytes()


def test_corrupt_cached_file_is_fetched_again(fetch_from, wheel_path):
    fetch_from(wheel_path.parent).write_bytes(b"corrupt")
    assert fetch_from(wheel_path.parent).read_bytes() == wheel_path.read_bytes()


def test_hash_mismatch_is_refused_and_not_cached(fetch_from, wheel_path):
    original = wheel_path.read_bytes()
    wheel_path.write_bytes(original + b"\0")
    expected_hash, actual_hash = (hashlib.sha256(data).hexdigest() for data in (original, original + b"\0"))
    with run_public_host(wheel_path.parent) as url:
        for source in url, wheel_path.parent:
            with pytest.raises(BuildError, match=f"(?s)wrong SHA-256.*{expected_hash}.*{actual_hash}.*Replace the"):
                fetch_from(source)
    wheel_path.write_bytes(original)
    assert fetch_from(wheel_path.parent).read_bytes() == original


def test_lock_file_in_source_directory_is_not_trusted(mirror_directory):
    entry = load_lock().entries["six"]
    write_wheel(mirror_directory, "six", entry.version, "py2.py3-none-any")
    write_lock(mirror_directory)
    mirror_lock = load_lock(str(mirror_directory))
    with pytest.raises(BuildError, match="wrong SHA-256"):
        mirror_lock.fetch_file(mirror_lock.entries["six"])


def test_unreachable_source_gives_remedy_without_password(fetch_from, unreachable_url):
    with pytest.raises(BuildError, match=f"(?s)solver 1.0.*the connection failed.*{SOURCE_VARIABLE}") as raised:
        fetch_from(unreachable_url.replace("://", "://author:secret@"))
    assert unreachable_url in str(raised.value) and "secret" not in str(raised.value)
    assert not isinstance(raised.value, PackageNotFoundError)


def test_missing_file_differs_from_missing_directory(fetch_from, wheel_path):
    wheel_path.unlink()
    with run_public_host(wheel_path.parent) as url, pytest.raises(PackageNotFoundError, match="HTTP 404"):
        fetch_from(url)
    with pytest.raises(PackageNotFoundError, match=f"(?s)no such file.*{wheel_path.name}"):
        fetch_from(wheel_path.parent)
    with pytest.raises(BuildError, match="no such directory") as raised:
        fetch_from(wheel_path.parent / "absent")
    assert not isinstance(raised.value, PackageNotFoundError)
