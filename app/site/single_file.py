"""Describes each figure as one HTML file. static/standalone/pack.js writes the file, in the build and in a browser."""

import html
import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urljoin, urlsplit

from ..runtime import Runtime, bundle_scripts
from ..runtime.cache import compute_digest
from ..runtime.deno import run_deno
from ..support.templates import STATIC_DIRECTORY
from .assets import SCENE_CHUNK_PATTERN, Assets

GUARD_ENTRY = STATIC_DIRECTORY / "page" / "guard" / "single-file.js"
PACK_COMMAND = STATIC_DIRECTORY / "standalone" / "pack-command.js"
#: The name under which pack.js puts the manifest in the file itself.
PACKED_MANIFEST = {"name": "manifest.json", "size": 0}
#: An author's text is escaped, so these match only the elements that Markdown produced.
LINK_PATTERN = re.compile(r'<a href="([^"]*)"')
IMAGE_SOURCE_PATTERN = re.compile(r'<img src="(?!data:)[^"]*"')


def bundle_guard() -> str:
    """Return the inline script of a single file."""
    (path,) = bundle_scripts([GUARD_ENTRY], split=False).values()
    return f'(()=>{{"use strict";{path.read_text("utf-8")}}})();'


def add_json(assets: Assets, stem: str, data: bytes) -> dict[str, Any]:
    """Include a JSON file under a name with its content hash, and return its name and size."""
    name = f"{stem}.{compute_digest(data)}.json"
    assets.files[name] = data
    return {"name": name, "size": len(data)}


def add_manifest(
    assets: Assets,
    page: dict[str, Any],
    boot: dict[str, Any],
    *,
    page_files: list[str],
    notices: list[str],
    site_url: str | None,
    render_template: Callable[..., str],
) -> dict[str, Any]:
    """Include the manifest of a figure's single file, and return its name and size.

    It lists `page_files` first, then each file that `boot` names, directly or through another JSON file.
    """
    modules = [module["name"] for module in boot["modules"]]
    modules = [name for name in modules if page["scenes"] or not PurePosixPath(name).match(SCENE_CHUNK_PATTERN)]
    single_boot = {key: value for key, value in boot.items() if key not in {"hub", "hub_script", "modules"}} | {
        "name": page["name"],
        "entry": modules[0],
        "runtime": json.loads(_read_asset(assets, boot["offline"]["name"]))["boot"],
        "single_file": PACKED_MANIFEST,
    }
    article = rewrite_references(page["article"], site_url and f"{site_url}{page['name']}/")
    names = _find_file_names(assets, [page_files, modules, single_boot], set())
    manifest = {
        "name": page["name"],
        "template": render_template("single-file.html", page=page | {"article": article}, boot=single_boot),
        "dialog": render_template("download-figure.html"),
        "files": [_describe_asset(assets, name) for name in names],
        "notices": [_describe_asset(assets, name) for name in notices],
    }
    return add_json(assets, f"{page['name']}/single-file", json.dumps(manifest, separators=(",", ":")).encode())


def select_notices(assets: Assets, runtime: Runtime, pages: Mapping[str, dict[str, Any]], name: str) -> list[str]:
    """Return the names of the site's licence notices, except those that only other figures need."""

    def list_own_notices(page: dict[str, Any]) -> set[Path]:
        libraries = runtime.extra_libraries.get(page["model"], [])
        return {*map(Path, page["notices"]), *(path for library in libraries for path in library.list_licences())}

    excluded = {path for page in pages.values() for path in list_own_notices(page)} - list_own_notices(pages[name])
    return sorted(key for key, file in assets.files.items() if key.startswith("licences/") and file not in excluded)


def rewrite_references(article: str, page_url: str | None) -> str:
    """Point an article's links to the rest of the site at `page_url`, or disable them. Images keep only alt text."""

    def rewrite_link(match: re.Match[str]) -> str:
        target = html.unescape(match[1])
        if target.startswith(("?", "#")) or urlsplit(target).scheme:
            return match[0]
        if target.startswith("../licences/"):
            return '<a href="#licences"'
        return f'<a href="{html.escape(urljoin(page_url, target))}"' if page_url else "<a"

    return IMAGE_SOURCE_PATTERN.sub("<img", LINK_PATTERN.sub(rewrite_link, article))


def list_packed_files(assets: Assets, manifest_name: str) -> dict[str, Path | bytes]:
    """Return the files and notices that a manifest lists, by name."""
    manifest = json.loads(_read_asset(assets, manifest_name))
    return {file["name"]: assets.files[file["name"]] for file in manifest["files"] + manifest["notices"]}


def pack_figures(assets: Assets, manifest_names: Mapping[str, str]) -> dict[str, bytes]:
    """Return each figure's file, by its file name. `manifest_names` maps a figure's name to its manifest's."""
    with TemporaryDirectory() as scratch:
        directories = {name: Path(scratch, str(index)) for index, name in enumerate(manifest_names)}
        for name, directory in directories.items():
            directory.mkdir()
            paths = {}
            for index, (file_name, file) in enumerate(list_packed_files(assets, manifest_names[name]).items()):
                paths[file_name] = path = file.resolve() if isinstance(file, Path) else directory / str(index)
                if isinstance(file, bytes):
                    path.write_bytes(file)
            (directory / "manifest.json").write_bytes(_read_asset(assets, manifest_names[name]))
            (directory / "paths.json").write_text(json.dumps(paths, default=str))
        options = ["--allow-read", "--allow-write", PACK_COMMAND]
        run_deno("run", *map(str, options), *directories.values(), failure="Could not pack the figures. Deno reports:")
        return {f"{name}.html": (directory / "figure.html").read_bytes() for name, directory in directories.items()}


def _find_file_names(assets: Assets, value: Any, visited: set[str]) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _find_file_names(assets, item, visited)
    elif isinstance(value, str) and value in assets.files and value not in visited:
        visited.add(value)
        yield value
        if value.endswith(".json"):
            yield from _find_file_names(assets, json.loads(_read_asset(assets, value)), visited)


def _read_asset(assets: Assets, name: str) -> bytes:
    file = assets.files[name]
    return file if isinstance(file, bytes) else file.read_bytes()


def _describe_asset(assets: Assets, name: str) -> dict[str, Any]:
    file = assets.files[name]
    return {"name": name, "size": len(file) if isinstance(file, bytes) else file.stat().st_size}
