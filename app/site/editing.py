"""The files that a figure's editor downloads when a reader opens it."""

import json
from typing import Any

from ..runtime.archives import describe_download, get_site_path
from ..runtime.cache import compute_digest
from ..runtime.editing_archive import build_editing_archive
from ..support.page_config import find_script_keys
from ..support.strings import StringTable
from ..support.templates import STATIC_DIRECTORY, read_stylesheets, templates
from .assets import Assets
from .editing_kit import describe_editable_files, describe_project
from .figure_loader import Page

FRAME_ENTRY = STATIC_DIRECTORY / "editor" / "sandbox" / "frame.js"


def add_editor_files(
    assets: Assets, pages: dict[str, Page], rendered: dict[str, dict[str, Any]], strings: StringTable
) -> dict[str, dict[str, Any]]:
    """Include the editor's files, and return each figure's `boot.editor`, which static/editor/editor.js takes."""
    if not pages:
        return {}
    archive_path = build_editing_archive()
    assets.files[get_site_path(archive_path)] = archive_path
    shared_data = {
        "html": templates.get_template("editor.html").render(translate=strings.translate),
        "styles": {"page": read_stylesheets("editor-page"), "panel": read_stylesheets("editor-panel")},
        "strings": {key: strings.strings[key] for key in sorted(find_script_keys("editor"))},
        "frameScript": assets.add_classic_script(FRAME_ENTRY),
    }
    downloads = {}
    for name, page in pages.items():
        data = shared_data | {
            "files": describe_editable_files(page, rendered[name]),
            "hasHtmlTooltips": has_html_tooltips(rendered[name]["dashboard"]),
        }
        downloads[name] = {
            "data": _add_json(assets, f"editor-{name}", data),
            "project": _add_json(assets, f"project-{name}", describe_project(page, rendered[name])),
            "archive": describe_download(archive_path),
        }
    return downloads


def has_html_tooltips(value: Any) -> bool:
    """Return whether a serialised Bokeh document has a tooltip that puts a column's values into markup."""
    if isinstance(value, dict):
        tooltips = value.get("tooltips") or []
        if not isinstance(tooltips, list | tuple) or "safe" in json.dumps(tooltips):
            return True
        value = [*value.values()]
    return isinstance(value, list | tuple) and any(map(has_html_tooltips, value))


def _add_json(assets: Assets, stem: str, value: Any) -> dict[str, Any]:
    content = json.dumps(value, separators=(",", ":")).encode()
    name = f"assets/{stem}.{compute_digest(content)}.json"
    assets.files[name] = content
    return {"name": name, "size": len(content)}
