"""Collects every file that the worker needs for a site's models."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from ..support import inline_modules
from ..support.parallel import run_in_parallel
from ..support.progress import console
from . import pyodide
from .archives import describe_download, get_site_path
from .cache import call_if_cached, compute_digest
from .core_bundle import build_core_bundle, get_chunk_paths
from .extra_packages import build_extra_packages, warn_of_mixed_versions
from .imports import check_module_names, find_sources
from .javascript import bundle_scripts, fetch_npm_package
from .libraries import Library, Package
from .lock import load_lock
from .model_bundle import ModelBundle, build_model_bundle


@dataclass(frozen=True)
class Runtime:
    #: Files in the cache, by their names relative to the site's root.
    files: dict[str, Path]
    shared: dict[str, Path]
    models: dict[str, ModelBundle]
    #: Identifies the player's source, which is in each model's archive and in a reader's memory snapshot.
    player_digest: str = ""
    #: Each model's packages, apart from the base libraries.
    extra_libraries: dict[str, list[Library]] = field(default_factory=dict)

    def get_boot_config(self, model: str) -> dict[str, Any]:
        """Return the configuration with which static/runtime/worker-client.js runs `model`."""
        shared = {role: describe_download(path) for role, path in self.shared.items()}
        parts = [describe_download(path) for path in self.models[model].archives]
        return {"model": model, "player": self.player_digest, **shared, "parts": parts}


def build_runtime(
    models: dict[str, list[str]],
    root: Path | dict[str, Path],
    package_source: str | None = None,
    deferred_models: Collection[str] = (),
) -> Runtime:
    """Build the runtime for `models`, which maps each "module:Class" to its pip requirements.

    `root` is the directory that the author's modules are in, or one for each model. `package_source` is the URL
    or path from which the packages in Pyodide's lock are fetched. Each of `deferred_models` is left out of the result
    unless it is in the cache.
    """
    roots = {model: (root[model] if isinstance(root, dict) else root).resolve() for model in models}
    sources = {model: find_sources(model, roots[model]) for model in models}
    if len({*roots.values()}) > 1:
        check_module_names(sources.values())
    is_all_deferred = deferred_models and models.keys() <= {*deferred_models}
    if not (core := call_if_cached(build_core_bundle) if is_all_deferred else build_core_bundle()):
        return Runtime({}, {}, {})
    get_lock = cache(lambda: load_lock(package_source))

    def run_step[T](step: Callable[[str], T], model: str) -> T | None:
        return call_if_cached(partial(step, model)) if model in deferred_models else step(model)

    def build_packages(model: str) -> dict[Package, Library]:
        return build_extra_packages(models[model], sources[model], core, get_lock)

    def build_model(model: str) -> ModelBundle:
        with inline_modules.select_module(model.partition(":")[0]):
            return build_model_bundle(model, sources[model], roots[model], core, extras[model])

    packages = {model: result for model in models if (result := run_step(build_packages, model)) is not None}
    warn_of_mixed_versions(package for model_packages in packages.values() for package in model_packages)
    extras = {model: [*packages[model].values()] for model in packages}
    results = run_in_parallel([partial(run_step, build_model, model) for model in extras])
    bundles = {model: bundle for model, bundle in zip(extras, results, strict=True) if bundle}
    for warning in (warning for bundle in bundles.values() for warning in bundle.warnings):
        console.print(f"Warning: {warning}", style="yellow")
    (worker,) = bundle_scripts([pyodide.SCRIPT_DIRECTORY / "worker.js"], split=False).values()
    shared = {"worker": worker} | {role: core.get_path(role) for role in ("loader", "emscripten", "pyodide", "core")}

    libraries = core.libraries + [library for model_libraries in extras.values() for library in model_libraries]
    files = get_chunk_paths(libraries)
    files |= {get_site_path(path): path for path in shared.values()}
    files |= {get_site_path(path): path for model in bundles.values() for path in model.archives}
    files |= {f"licences/{path.name}": path for library in libraries for path in library.list_licences()}
    files |= {f"licences/{path.name}": path for path in Path(__file__).with_name("notices").iterdir()}
    files["licences/zstddec.txt"] = fetch_npm_package(*pyodide.DECODER_PACKAGE) / "LICENSE"
    player_files = find_sources("sims.runtime.player", core.directory).files
    player_digest = compute_digest(*(player_files[name] for name in sorted(player_files)))
    return Runtime(files, shared, bundles, player_digest, extras)
