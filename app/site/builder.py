"""Assembles a site: the gallery, and each figure's page, embed and runtime files."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from .. import runtime
from ..manifest import Manifest
from ..runtime import offline
from ..support.errors import BuildError
from ..support.page_config import EMBED_DIRECTORIES, PAGE_DIRECTORIES, create_page_config
from ..support.progress import track_step
from ..support.templates import STATIC_DIRECTORY, format_palette, read_stylesheets, templates
from . import embedding, figure_loader, gallery, single_file
from .articles import load_articles
from .assets import Assets
from .disclosure import select_author_files
from .editing import add_editor_files
from .editing_kit import list_published_paths
from .media_scripts import bundle_media_scripts
from .output import publish_site
from .prefetch import start_prefetch
from .single_file_output import publish_single_files


@dataclass
class LazyBuild:
    """Limits a build to the figures in `required_names` and those in the cache. Any other gets a page that waits."""

    #: Builds of the same sources have the same id, and their figures share a hub.
    build_id: str
    required_names: Collection[str]
    #: Set by the build: the figures that can run.
    compiled_names: list[str] = field(default_factory=list)


def build_site(
    manifest: Manifest,
    output_directory: Path,
    *,
    replace: bool = False,
    lazy_build: LazyBuild | None = None,
    as_single_files: bool = False,
) -> list[Path]:
    """Write the site to `output_directory`, and return the author's files that it publishes.

    The directory is unchanged unless the whole build succeeds. `replace` allows deleting pages of an earlier build.
    With `as_single_files`, write only NAME.html for each figure.
    """
    strings, site = manifest.load_strings(), manifest.contents
    if manifest.is_from_files and site.title == "Figures":
        site = site.model_copy(update={"title": strings.translate("figures")})
    pages = figure_loader.load_pages(manifest)
    required_names = lazy_build.required_names if lazy_build else pages.keys()
    with start_prefetch(includes_python=not lazy_build):
        rendered = _render_pages(pages)
        runtime_bundle = _build_runtime(manifest, pages, rendered, required_names)
        base_archives = offline.repack_base_libraries(is_fast=bool(lazy_build)) if runtime_bundle.models else []
    compiled_names = _check_frames(pages, rendered, runtime_bundle, required_names)
    assets = Assets(dict(runtime_bundle.files))
    shared = assets.add_shared_files(
        has_scenes=any(page["scenes"] for page in rendered.values()),
        dashboards=[page["dashboard"] for page in rendered.values()],
    )
    for name, page in rendered.items():
        for path in page["notices"]:
            assets.add_notice(Path(path), name)
    pictures = {name: {mode: assets.add(path) for mode, path in page.pictures.items()} for name, page in pages.items()}
    has_gallery = not manifest.is_from_files or len(pages) > 1

    def render_template(template: str, **context: Any) -> str:
        common_context = {
            "site": site,
            "translate": strings.translate,
            "config": create_page_config(strings, site.theme, PAGE_DIRECTORIES if "boot" in context else ()),
            "pictures": pictures,
            "has_gallery": has_gallery,
            "palette": format_palette(),
            "read_stylesheets": read_stylesheets,
        }
        return templates.get_template(template).render(common_context | shared | context)

    def write_page(name: str, template: str, **context: Any) -> None:
        assets.files[name] = render_template(template, top="../" * name.count("/") or "./", **context).encode()

    single_file_context: dict[str, Any] = {
        "config": create_page_config(strings, site.theme, (*PAGE_DIRECTORIES, "standalone")),
        "single_file_script": single_file.bundle_guard(),
        "top": "",
        "has_gallery": False,
        "card": None,
    }
    manifest_names = {}
    embed_config = create_page_config(strings, site.theme, EMBED_DIRECTORIES)
    assets.files["embed.js"] = embedding.build_embed_script(rendered, pictures, embed_config)
    hub = embedding.add_hub(
        assets,
        {model: runtime_bundle.get_boot_config(model) for model in runtime_bundle.models},
        shared["common_boot"]["scripts"],
        embed_config,
        lazy_build.build_id if lazy_build else None,
    )
    editors = add_editor_files(assets, {name: pages[name] for name in compiled_names}, rendered, strings)
    cards = {}
    ordered_pages = list(rendered.values())
    for (name, page), next_page in zip(rendered.items(), ordered_pages[1:] + ordered_pages[:1], strict=True):
        card = cards[name] = embedding.add_social_card(
            assets, manifest.contents, page, pages[name].pictures.get("light")
        )
        paths = {path.name: path for path in map(Path, page["files"])} | bundle_media_scripts(page["spec"])
        files = {file_name: assets.add(path) for file_name, path in paths.items()}
        textures = [{"name": files[file_name], "size": path.stat().st_size} for file_name, path in paths.items()]
        boot = shared["common_boot"] | {
            "runtime": runtime_bundle.get_boot_config(page["model"]) if name in compiled_names else None,
            "hub": hub,
            "textures": textures,
            "editor": editors.get(name),
        }
        if name in compiled_names:
            offline_runtime = offline.build_offline_runtime(runtime_bundle, page["model"], base_archives)
            assets.files |= offline_runtime.files
            boot["offline"] = single_file.add_json(assets, "runtime/offline", offline_runtime.encode_manifest())
            # This packs the files that `boot` names, so add to `boot` before it.
            boot["single_file"] = single_file.add_manifest(
                assets,
                page,
                boot,
                page_files=[*pictures[name].values(), *shared["fonts"].values()],
                notices=single_file.select_notices(assets, runtime_bundle, rendered, name),
                site_url=site.url,
                render_template=partial(render_template, files=files, **single_file_context),
            )
            manifest_names[name] = boot["single_file"]["name"]
        write_page(f"{name}/embed.html", "embed.html", page=page, boot=boot, files=files, card=card)
        write_page(
            f"{name}/index.html", "figure.html", page=page, next_page=next_page, boot=boot, files=files, card=card
        )
    sources = [path for model in runtime_bundle.models.values() for path in model.source_paths]
    sources += [Path(path) for page in rendered.values() for path in page["listed_sources"]]
    sources += [path for name, page in pages.items() for path in list_published_paths(page, rendered[name])]
    if as_single_files:
        with track_step("Packing the figures"):
            publish_single_files(single_file.pack_figures(assets, manifest_names), output_directory)
        packed_files = (single_file.list_packed_files(assets, name).values() for name in manifest_names.values())
        return select_author_files(chain(sources, *packed_files))
    author_models = {name: page.figure.model for name, page in pages.items() if not page.is_built_in}
    articles = load_articles(manifest, rendered, assets, author_models)
    for name, article in articles.items():
        card = article.get_social_card(manifest.contents.url, cards)
        write_page(
            f"{name}/index.html",
            "essay.html",
            article=article,
            card=card,
            links_script=assets.add(STATIC_DIRECTORY / "page" / "article-links.js"),
        )
    if not has_gallery:
        write_page("index.html", "redirect.html", page=ordered_pages[0])
    else:
        previews = {
            name: {theme: assets.add(path) for theme, path in page.previews.items()} for name, page in pages.items()
        }
        layout = {"previews": previews, "arrange_section": gallery.arrange_section}
        subjects = gallery.build_subject_index(rendered.values())
        write_page("index.html", "gallery.html", articles=articles, pages=rendered, subjects=subjects, **layout)
    notices = sorted(name.removeprefix("licences/") for name in assets.files if name.startswith("licences/"))
    write_page("licences/index.html", "licences.html", notices=notices)
    publish_site(assets.files, output_directory, replace=replace)
    if lazy_build:
        lazy_build.compiled_names = compiled_names
    return select_author_files([*assets.files.values(), *sources, *(article.path for article in articles.values())])


def _render_pages(pages: dict[str, figure_loader.Page]) -> dict[str, dict[str, Any]]:
    rendered = {}
    with track_step("Rendering the pages") as step:
        for index, (name, page) in enumerate(pages.items()):
            step.update(f"{name}, {index + 1} of {len(pages)}", index / len(pages))
            rendered[name] = page.render()
    return rendered


def _build_runtime(
    manifest: Manifest,
    pages: dict[str, figure_loader.Page],
    rendered: dict[str, dict[str, Any]],
    required_names: Collection[str],
) -> runtime.Runtime:
    models: dict[str, list[str]] = {}
    for page in rendered.values():
        models.setdefault(page["model"], [*manifest.contents.packages]).extend(page["packages"])
    roots = {page["model"]: pages[name].root for name, page in rendered.items()}
    deferred_models = models.keys() - {page["model"] for name, page in rendered.items() if name in required_names}
    return runtime.build_runtime(models, roots, manifest.package_source, deferred_models)


def _check_frames(
    pages: dict[str, figure_loader.Page],
    rendered: dict[str, dict[str, Any]],
    runtime_bundle: runtime.Runtime,
    required_names: Collection[str],
) -> list[str]:
    """Return the names of the figures that can run. Raise BuildError if one in `required_names` is invalid."""
    valid_names = []
    for name, page in rendered.items():
        if model_bundle := runtime_bundle.models.get(page["model"]):
            try:
                pages[name].check_frame(model_bundle)
                valid_names.append(name)
            except BuildError:
                if name in required_names:
                    raise
    return valid_names
