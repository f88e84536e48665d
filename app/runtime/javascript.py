"""Fetches npm packages and bundles JavaScript, with Deno."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from .cache import compute_digest, get_cache_directory, get_cached_directory, write_hashed
from .deno import is_package_intact, run_deno

RELATIVE_PATH_PATTERN = re.compile(r"""["'](\.\.?/[^"'\n]+)["']""")


def fetch_npm_package(name: str, version: str) -> Path:
    """Return the directory of an unpacked npm package. It and its dependencies are downloaded unless intact."""
    return fetch_npm_dependencies(name, version)[f"npm:{name}@{version}"]


def fetch_npm_dependencies(name: str, version: str) -> dict[str, Path]:
    """Return the directories of an npm package and all its dependencies, by "npm:NAME@VERSION"."""
    specifier = f"npm:{name}@{version}"

    def download_package(entry: Path) -> None:
        failure = f"Could not fetch {name} {version} from npm. Deno reports:"
        # `deno info` also downloads, but it exits with 0 on failure and omits the cause.
        run_deno("cache", specifier, failure=failure)
        packages = json.loads(run_deno("info", "--json", specifier, failure=failure))["npmPackages"].values()
        directories = {
            f"npm:{package['name']}@{package['version']}": Path(package["localPath"]).relative_to(get_cache_directory())
            for package in packages
            # Optional dependencies for other platforms are listed but not downloaded.
            if Path(package["localPath"]).is_dir()
        }
        (entry / "directories.json").write_text(json.dumps(directories, default=Path.as_posix))

    def read_directories(entry: Path) -> dict[str, Path]:
        directories = json.loads((entry / "directories.json").read_text())
        return {package: get_cache_directory() / directory for package, directory in directories.items()}

    def is_entry_valid(entry: Path) -> bool:
        return all(map(is_package_intact, read_directories(entry).values()))

    return read_directories(get_cached_directory("npm", compute_digest(specifier), download_package, is_entry_valid))


def bundle_scripts(entries: list[Path], *, split: bool = True) -> dict[str, Path]:
    """Return minified ES modules by their content-hashed names: the entries in order, then the chunks they share.

    The files import each other by name, so keep them in one directory.
    """
    entries = [entry.resolve() for entry in entries]

    def populate_entry(directory: Path) -> None:
        with TemporaryDirectory() as scratch:
            options = ["--platform=browser", "--minify", f"--outdir={scratch}", *["--code-splitting"] * split]
            run_deno("bundle", *options, *entries, failure="Could not bundle the page's JavaScript. Deno reports:")
            common_directory = Path(os.path.commonpath([entry.parent for entry in entries]))
            entry_outputs = [Path(scratch, entry.relative_to(common_directory)).with_suffix(".js") for entry in entries]
            chunks = sorted(path for path in Path(scratch).rglob("*") if path.is_file() and path not in entry_outputs)
            outputs = {path: _flatten_imports(path.read_text("utf-8"), chunks) for path in entry_outputs + chunks}
        names = [
            write_hashed(directory, entry_output.name, outputs[entry_output]).name for entry_output in entry_outputs
        ]
        for chunk in chunks:
            (directory / chunk.name).write_bytes(outputs[chunk])
        (directory / "order.json").write_text(json.dumps(names + [chunk.name for chunk in chunks]))

    directory = get_cached_directory(
        "bundles", compute_digest(Path(__file__), split, *entries, *sorted(_find_dependencies(entries))), populate_entry
    )
    return {name: directory / name for name in json.loads((directory / "order.json").read_text())}


def _flatten_imports(code: str, chunks: list[Path]) -> bytes:
    """Rewrite imports of `chunks` as paths in the importer's directory."""
    names = {chunk.name for chunk in chunks}
    return RELATIVE_PATH_PATTERN.sub(
        lambda m: f'"./{Path(m[1]).name}"' if Path(m[1]).name in names else m[0], code
    ).encode()


def _find_dependencies(entries: Iterable[Path]) -> set[Path]:
    """Return `entries` and every file that they refer to by a relative path, transitively."""
    visited, pending = set(), list(entries)
    while pending:
        path = pending.pop()
        if path not in visited and path.is_file():
            visited.add(path)
            references = RELATIVE_PATH_PATTERN.findall(path.read_text("utf-8", errors="replace"))
            pending += [(path.parent / reference).resolve() for reference in references]
    return visited
