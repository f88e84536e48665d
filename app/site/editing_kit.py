"""Describes the files that a reader can edit, and the project that those edits download as.

A project has only files that the site already publishes, unless panel.yaml has `publish_source: true`.
"""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from importlib.util import decode_source
from pathlib import Path, PurePosixPath
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement

from sims.editing.modules import is_replaceable

from .. import figures, manifest
from ..runtime.imports import Sources, find_sources
from ..support import inline_modules, overrides, user_modules
from ..support.errors import BuildError
from ..support.templates import templates
from .figure_loader import Page, list_built_in_figures
lazy from .plain_dashboard import generate_dashboard

OVERRIDES_DIRECTORY = "overrides"
#: The top-level packages in a model's sources that are not the author's.
LIVEFIG_PACKAGES = {"sims", "numba"}


def describe_editable_files(page: Page, rendered: dict[str, Any]) -> list[dict[str, Any]]:
    """Return an entry for each listed file. The editor shows its "path" and "source", and `sims.editing` reads all."""
    sources = find_sources(rendered["model"], page.root)
    author_packages = sorted({name.partition(".")[0] for name in sources.modules} - LIVEFIG_PACKAGES)
    entries = []
    for module, path in zip(rendered["listed_modules"], map(Path, rendered["listed_sources"]), strict=True):
        text, stem = decode_source(inline_modules.read_source(path, module)), module.replace(".", "/")
        is_block, is_package = bool(inline_modules.get_module(module)), path.stem == "__init__"
        source = text.lstrip("\n") if is_block else text
        is_model_file = sources.model_path is not None and module == rendered["model"].partition(":")[0]
        is_dashboard = module not in sources.modules and path.is_relative_to(page.root) and not page.is_built_in
        packages = {*author_packages, module.partition(".")[0]} - LIVEFIG_PACKAGES if is_dashboard else author_packages
        entries.append(
            {
                "path": stem + ("/__init__.py" if is_package else ".py"),
                "source": source,
                "module": module,
                "filename": stem + ("/__init__.py" if is_package or is_block else ".py"),
                "line_offset": len(text) - len(source),
                "model_name": sources.model_name if is_model_file else "",
                "is_shipped": module in sources.modules,
                "author_packages": sorted(packages),
            }
        )
    return entries


def describe_project(page: Page, rendered: dict[str, Any]) -> dict[str, Any]:
    """Return the project's "name", whether it "has_dashboard", and its "files".

    Each file has a "path", and one of "text", "base64" and "source", which is the path of a listed file. One that is
    "only_if_edited" is omitted unless it differs. The site's defaults, as JSON, follow a text with "append_defaults".
    """
    project = Project(page, rendered)
    return {"name": project.name, "has_dashboard": project.has_dashboard, "files": project.list_files()}


def list_published_paths(page: Page, rendered: dict[str, Any]) -> list[Path]:
    """Return the files that `describe_project` copies."""
    project = Project(page, rendered)
    return [*project.author_files.values(), *project.override_files.values()]


class Project:
    """A site of one figure, with the reader's version of each listed file."""

    def __init__(self, page: Page, rendered: dict[str, Any]) -> None:
        self._page, self._rendered = page, rendered
        self._model_sources = find_sources(rendered["model"], page.root)
        self._listed = {entry["filename"]: entry for entry in describe_editable_files(page, rendered)}
        self._publishes_source = page.manifest.contents.publish_source
        self._is_one_file = page.path.parent == page.root and not page.entry.block

    @cached_property
    def name(self) -> str:
        """The figure's name in the project, which must be valid in panel.yaml."""
        page = self._page
        name = page.entry.block.label if page.entry.block else page.figure_name
        if not re.fullmatch(manifest.NAME_PATTERN, name) or len(name) > manifest.MAX_NAME_LENGTH:
            name = "-".join(re.findall("[a-z][a-z0-9]*", name.lower()[: manifest.MAX_NAME_LENGTH // 2])) or "figure"
        # panel.yaml would take NAME.py for the built-in figure.
        taken_names = {*manifest.RESERVED_NAMES, "sims", OVERRIDES_DIRECTORY} if page.entry.path else set()
        return f"my-{name}" if name in taken_names or (self._is_one_file and name in list_built_in_figures()) else name

    @cached_property
    def _dashboard_module(self) -> str:
        page = self._page
        if page.is_built_in:
            return overrides.DASHBOARD_PREFIX + page.figure_name.replace("-", "_")
        top_level, *rest = [page.name] if page.entry.block else page.path.relative_to(page.root).with_suffix("").parts
        return ".".join([user_modules.get_package_name(top_level, page.root), *rest])

    @cached_property
    def _dashboard_files(self) -> dict[str, Path] | None:
        """The author's files that the dashboard needs, or None if the site may not publish them all."""
        if self._page.is_built_in:
            return {}
        try:
            files = _select_author_files(find_sources(self._dashboard_module, self._page.root))
        except BuildError:
            # The dashboard has something that only the host supports, such as a lazy import.
            files = {self._get_dashboard_filename(): self._page.path}
        is_public = all(name in self._listed or self._is_shipped_whole(name) for name in files)
        return files if is_public or self._publishes_source else None

    @property
    def has_dashboard(self) -> bool:
        return self._dashboard_files is not None

    @cached_property
    def author_files(self) -> dict[str, Path]:
        """By their paths in the browser."""
        return _select_author_files(self._model_sources) | (self._dashboard_files or {})

    @cached_property
    def override_files(self) -> dict[str, Path]:
        """The site's own overrides that the figure needs and that are public, by module name."""
        names = {*self._model_sources.modules, *self._rendered["listed_modules"]}
        names |= {self._dashboard_module} if self._publishes_source else set()
        return {name: path for name, path in overrides.get_overrides().items() if name in names}

    def list_files(self) -> list[dict[str, Any]]:
        override_entries = [*self._generate_override_entries()]
        entries = {entry["path"]: entry for entry in (*override_entries, *self._generate_author_entries())}
        context = {
            "name": self.name,
            "title": " ".join(self._rendered["title"].split()),
            "version": version("livefig"),
            "has_overrides": bool(override_entries),
            "is_built_in": self._page.is_built_in,
            "has_dashboard": self.has_dashboard,
            "is_dashboard_listed": self._get_dashboard_filename() in self._listed,
        }
        readme = templates.get_template("project-readme.md").render(context) + "\n"
        manifest_text = self._format_manifest(has_overrides=bool(override_entries))
        return [
            {"path": "README.md", "text": readme},
            {"path": manifest.FILE_NAME, "text": manifest_text, "append_defaults": True},
            *entries.values(),
        ]

    def _format_manifest(self, has_overrides: bool) -> str:
        """JSON is also YAML."""
        requirements = [*self._page.manifest.contents.packages, *self._rendered["packages"]]
        fields = {
            "version": 1,
            "title": self._rendered["title"],
            "packages": [*dict.fromkeys(filter(_is_public_requirement, requirements))],
            "overrides": OVERRIDES_DIRECTORY * has_overrides,
        }
        lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value]
        # The reader's edits may have removed an exercise's target.
        lines += ["exercises: false"] if self._rendered["has_exercises"] else []
        return "\n".join([*lines, "sections:", "  - figures:", f"      - name: {self.name}", "        defaults: "])

    def _generate_override_entries(self) -> Iterator[dict[str, Any]]:
        """An unedited copy would keep the project from following a later livefig, so it is left out if possible."""
        paths = dict(self.override_files)
        if self._page.is_built_in:
            original = Path(figures.__file__).with_stem(self._dashboard_module.rpartition(".")[2])
            paths.setdefault(self._dashboard_module, original)
        for module, path in paths.items():
            name = module.replace(".", "/") + ("/__init__.py" if path.stem == "__init__" else ".py")
            yield _create_entry(f"{OVERRIDES_DIRECTORY}/{name}", path.read_bytes())
        for entry in self._listed.values():
            if is_replaceable(entry["module"]):
                is_optional = self._page.is_built_in and entry["module"] not in paths
                path_name = f"{OVERRIDES_DIRECTORY}/{entry['path']}"
                yield {"path": path_name, "source": entry["path"], "only_if_edited": is_optional}

    def _generate_author_entries(self) -> Iterator[dict[str, Any]]:
        page, dashboard_filename = self._page, self._get_dashboard_filename()
        for filename, path in self.author_files.items():
            if filename in self._listed:
                continue
            is_whole = filename in (self._dashboard_files or {})
            data = _read_whole(filename, path) if is_whole else self._read_shipped(filename)
            yield _create_entry(self._get_project_path(filename), data)
        for filename, entry in self._listed.items():
            if filename.partition("/")[0].removesuffix(".py") in entry["author_packages"]:
                yield {"path": self._get_project_path(filename), "source": entry["path"], "only_if_edited": False}
        if self.has_dashboard:
            for path in map(Path, (*self._rendered["files"], *self._rendered["notices"])):
                if not page.is_built_in and path.is_relative_to(page.root):
                    relative_path = path.relative_to(page.root).as_posix()
                    directory = f"{self.name}/" * bool(page.entry.block)
                    yield _create_entry(directory + relative_path, path.read_bytes())
        elif dashboard_filename not in self._listed:
            has_model = dashboard_filename in self.author_files
            text = generate_dashboard(page.figure, self._rendered["title"], imports_model=not has_model)
            model_text = decode_source(self._read_shipped(dashboard_filename)) + "\n\n" if has_model else ""
            yield {"path": self._get_project_path(dashboard_filename), "text": model_text + text}

    def _read_shipped(self, filename: str) -> bytes:
        return self._model_sources.read_file(filename)

    def _is_shipped_whole(self, filename: str) -> bool:
        path = self._model_sources.files.get(filename)
        return path is not None and self._read_shipped(filename) == _read_whole(filename, path)

    def _get_dashboard_filename(self) -> str:
        return self._dashboard_module.replace(".", "/") + ("/__init__.py" if self._page.entry.block else ".py")

    def _get_project_path(self, filename: str) -> str:
        """Convert a path in the browser. A block is a package, so it becomes NAME/figure.py, beside what it imports."""
        top_level, *rest = PurePosixPath(filename).parts
        if filename == self._get_dashboard_filename():
            return f"{self.name}.py" if self._is_one_file else f"{self.name}/figure.py"
        if self._page.entry.block and top_level == self._dashboard_module:
            return "/".join([self.name, *rest])
        stem, dot, suffix = top_level.partition(".")
        name = stem.removesuffix(user_modules.COLLISION_SUFFIX)
        is_renamed = user_modules.get_package_name(name, self._page.root) == stem
        return "/".join([(name if is_renamed else stem) + dot + suffix, *rest])


def _select_author_files(sources: Sources) -> dict[str, Path]:
    return {name: path for name, path in sources.files.items() if name.partition("/")[0] not in LIVEFIG_PACKAGES}


def _read_whole(filename: str, path: Path) -> bytes:
    """Of a post, this is only the block whose module is at `filename`."""
    return inline_modules.read_source(path, filename.partition("/")[0])


def _create_entry(path: str, data: bytes) -> dict[str, Any]:
    with suppress(UnicodeDecodeError):
        return {"path": path, "text": data.decode()}
    return {"path": path, "base64": base64.b64encode(data).decode()}


def _is_public_requirement(text: str) -> bool:
    """A path or a URL may be private, and would not work on the reader's machine."""
    try:
        return not (Requirement(text).url or text.endswith(".whl"))
    except InvalidRequirement:
        return False
