"""A corrupt cache entry is rebuilt, and an intact one is reused."""

import shutil

import pytest
from registries import run_npm_registry

from livefig.runtime import fetch_npm_package
from livefig.runtime.cache import get_cached_directory
from livefig.runtime.deno import run_deno

CORRUPTIONS = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-3]),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "deleted": lambda path: path.unlink(),
}


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("LIVEFIG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def npm_registry(tmp_path, monkeypatch):
    with run_npm_registry(tmp_path) as url:
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", url)
        yield


def fill_entry(directory):
    (directory / "nested").mkdir()
    (directory / "nested/data.bin").write_bytes(b"abcdef")


@pytest.mark.parametrize("name", ["nested/data.bin", ".checksum"])
@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupt_entry_is_rebuilt(corruption, name):
    calls = []
    entry = get_cached_directory("kind", "key", fill_entry)
    CORRUPTIONS[corruption](entry / name)
    get_cached_directory("kind", "key", lambda directory: calls.append(fill_entry(directory)))
    assert len(calls) == 1 and (entry / "nested/data.bin").read_bytes() == b"abcdef"


def test_copied_cache_is_reused(cache_directory, tmp_path, monkeypatch):
    (get_cached_directory("kind", "key", fill_entry) / ".DS_Store").write_bytes(b"added by a file manager")
    copy = shutil.copytree(cache_directory, tmp_path / "copy", copy_function=shutil.copyfile)
    monkeypatch.setenv("LIVEFIG_CACHE", str(copy))
    assert get_cached_directory("kind", "key", lambda _: pytest.fail("the entry was rebuilt")) == copy / "kind/key"


@pytest.mark.parametrize(
    ("pattern", "corruption"),
    [
        ("outer/1.0.0/index.js", "truncated"),
        ("inner/1.0.0/index.js", "zeroed"),
        ("inner/1.0.0/package.json", "deleted"),
        ("inner/registry.json", "truncated"),
        ("outer/registry.json", "deleted"),
    ],
)
def test_corrupt_npm_package_is_downloaded_again(cache_directory, npm_registry, pattern, corruption):
    directory = fetch_npm_package("outer", "1.0.0")
    (path,) = cache_directory.glob(f"deno/npm/*/{pattern}")
    expected = path.read_bytes()
    CORRUPTIONS[corruption](path)
    assert fetch_npm_package("outer", "1.0.0") == directory and path.read_bytes() == expected


def test_deno_never_reads_corrupt_dependency(cache_directory, npm_registry, tmp_path):
    script = tmp_path / "main.js"
    script.write_text('import { value } from "npm:outer@1.0.0"; console.log(value);')
    assert run_deno("run", script, failure="") == "1234\n"
    (path,) = cache_directory.glob("deno/npm/*/inner/1.0.0/index.js")
    # The truncated file is still valid JavaScript, with the value 12.
    CORRUPTIONS["truncated"](path)
    assert run_deno("run", script, failure="") == "1234\n"
