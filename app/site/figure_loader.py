"""Loads the figure of each entry of a manifest."""

import importlib
import json
import pkgutil
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import sims
from sims.runtime.player import Player

from .. import figures
from ..manifest import Entry, KeyPath, Manifest
from ..runtime.cache import compute_digest, get_cached_directory
from ..runtime.lock import describe_missing_module
from ..runtime.model_bundle import ModelBundle
from ..support import inline_modules, overrides, user_modules
from ..support.templates import STATIC_DIRECTORY
from . import figure_validation
from .article_source import list_site_blocks
from .figure_import import import_figure
lazy from ..exercise import Exercise
lazy from ..figure import Figure
lazy from .rendering import render_page

THEMES = ("light", "dark")
POSTER_SUFFIX, PREVIEW_SUFFIX = ".webp", ".avif"
RENDERING_PACKAGES = ("bokeh", "latex2mathml", "markdown-it-py", "mdit-py-plugins", "panel", "param", "pygments")


@dataclass
class Page:
    """A figure as one entry presents it."""

    manifest: Manifest
    key_path: KeyPath
    entry: Entry

    def __post_init__(self) -> None:
        self.name = self.entry.name
        self.figure_name = name = self.entry.figure or self.name
        root = self.manifest.root
        candidates = [self.entry.path] if self.entry.path else [root / name / "figure.py", root / f"{name}.py"]
        # A script that happens to have a built-in figure's name must not replace that figure.
        if name in list_built_in_figures():
            candidates = candidates[:1]
        #: Where the author's own figure of this name is, or would be.
        self.path = next(filter(Path.exists, candidates), candidates[0])
        #: The directory that the figure's imports start from.
        self.root = self.path.parent if self.entry.path else root
        self.is_built_in = not self.path.exists()
        if self.is_built_in and name not in list_built_in_figures():
            built_in_names = ", ".join(list_built_in_figures())
            author_names = (
                ", ".join(sorted(path.parent.name for path in self.manifest.root.glob("*/figure.py"))) or "none"
            )
            problem = f"there is no file {name}/figure.py or {name}.py. This directory has {author_names}, "
            problem += f"and the built-in figures are {built_in_names}"
            raise self.manifest.create_error(self.key_path, problem)

    @cached_property
    def figure(self) -> Figure:
        """The dashboard itself."""
        if self.is_built_in:
            module = f"{figures.__name__}.{self.figure_name.replace('-', '_')}"
            # An error in one of the project's overrides is reported as an author's is.
            with user_modules.enable_imports(self.root, module) if overrides.get_overrides() else nullcontext():
                return importlib.import_module(module).figure()
        block = self.entry.block
        with inline_modules.select_module(self.name):
            figure = import_figure(self.path, self.root, block.name if block else "")
            figure_validation.check_model(figure)
            figure_validation.check_plots(figure, self.path)
            figure_validation.check_text(figure, self.path)
            if block:
                figure_validation.check_block_settings(figure, block)
        return figure

    @cached_property
    def exercises(self) -> list[Exercise]:
        """The exercises that the page shows, validated. An override can invalidate even a built-in figure's."""
        if not (self.manifest.contents.exercises and self.figure.exercises):
            return []
        built_in_path = Path(figures.__file__).parent / f"{self.figure_name.replace('-', '_')}.py"
        with inline_modules.select_module(self.name):
            figure_validation.check_exercises(self.figure, built_in_path if self.is_built_in else self.path)
        return [*self.figure.exercises]

    def check_frame(self, model_bundle: ModelBundle) -> None:
        """Validate an author's figure against its model's dry run. The tests do this for the built-in figures."""
        if not self.is_built_in:
            with inline_modules.select_module(self.name):
                figure_validation.check_frame(self.figure, self.path, model_bundle)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The entry's defaults, each parsed from its source text or, if that fails, from YAML's typed value."""
        defaults: dict[str, Any] = {}
        for setting, value in self.entry.defaults.items():
            player = Player(self.figure.model)
            with suppress(ValueError):
                defaults |= player.parse_settings({setting: self.entry.get_default_text(setting)})
                continue
            try:
                defaults |= player.parse_settings({setting: value})
            except ValueError as error:
                raise self.manifest.create_error((*self.key_path, "defaults", setting), str(error)) from None
        return defaults

    @property
    def pictures(self) -> dict[str, Path]:
        """Its snapshot in each theme, if one has been taken."""
        locations = [(self.manifest.root / self.manifest.contents.pictures, self.name)]
        locations += [(STATIC_DIRECTORY / "pictures", self.figure_name)] * self.is_built_in
        candidates = (
            {theme: get_picture_path(directory, stem, theme) for theme in THEMES} for directory, stem in locations
        )
        return next((paths for paths in candidates if all(path.exists() for path in paths.values())), {})

    @property
    def previews(self) -> dict[str, Path]:
        """The animation that was recorded with each of its `pictures`, if any."""
        paths = {theme: path.with_suffix(PREVIEW_SUFFIX) for theme, path in self.pictures.items()}
        return {theme: path for theme, path in paths.items() if path.exists()}

    def render(self) -> dict[str, Any]:
        """Return the result of `render_page`.

        A built-in figure's is cached, so that a rebuild need not import Panel.
        """

        def render_json() -> str:
            return json.dumps(render_page(self), default=str)

        if not self.is_built_in:
            with (
                inline_modules.select_module(self.name),
                user_modules.enable_imports(self.root, self.path, describe_missing_module=describe_missing_module),
            ):
                return json.loads(render_json())
        override_items = [item for pair in overrides.get_overrides().items() for item in pair]
        options = self.entry, self.manifest.load_strings(), self.manifest.contents.exercises
        key = compute_digest(_compute_livefig_digest(), *options, *override_items)
        return json.loads(
            (
                get_cached_directory("pages", key, lambda directory: (directory / "page").write_text(render_json()))
                / "page"
            ).read_text()
        )


def load_pages(manifest: Manifest) -> dict[str, Page]:
    """Return every page of the site by name, those of its articles' blocks included, reloading the author's modules."""
    user_modules.unload_modules()
    overrides.set_overrides(manifest.find_overrides())
    entries = [*manifest.iter_entries()]
    entries += [(("articles",), Entry.from_block(block)) for block in list_site_blocks(manifest)]
    inline_modules.set_modules({entry.name: entry.block.module for _, entry in entries if entry.block})
    return {entry.name: Page(manifest, key_path, entry) for key_path, entry in entries}


def list_built_in_figures() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(figures.__path__)]


def get_picture_path(directory: Path, name: str, theme: str, suffix: str = POSTER_SUFFIX) -> Path:
    return directory / f"{name}-{theme}{suffix}"


@cache
def _compute_livefig_digest() -> str:
    """Hash everything that the rendering of a built-in figure depends on."""
    directories = (Path(sims.__file__).parent, Path(__file__).parent.parent, STATIC_DIRECTORY / "styles")
    files = sorted(
        path for directory in directories for path in directory.rglob("*.*") if "__pycache__" not in path.parts
    )
    return compute_digest(str(STATIC_DIRECTORY), *files, *map(version, RENDERING_PACKAGES))
